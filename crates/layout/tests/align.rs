//! A template is found in a text, and the rest is what was entered.

use affiant_layout::{Fingerprint, Layout, PhraseExt, Piece, Template, copies, groups};
use bumpalo::Bump;

fn with_layout<T>(text: &str, work: impl FnOnce(&Layout) -> T) -> T {
    let (document, arena) = (affiant_document::plain(text.to_owned()), Bump::new());
    work(&Layout::new(&document, &document.blocks, &Default::default(), &arena))
}

fn entered(text: &str) -> Vec<String> {
    let pieces =
        ["1. Employment", "Give the name of each employer and say what the work is.", "2. Land", "Address:"];
    with_layout(text, |layout| {
        let found = Template::new(pieces.map(Piece::new)).align(layout);
        let stretches = (0..layout.lines.len()).flat_map(|line| found.stretches(layout, line));
        let own = stretches.filter(|it| it.piece.is_none() && !it.words.is_blank());
        own.map(|it| it.words.iter().map(|it| it.text).collect::<Vec<_>>().join(" ")).collect()
    })
}

#[test]
fn printed_text_may_be_rewrapped_recased_reworded_or_deleted() {
    for guidance in [
        "Give the name of each employer and say what the work is.",
        "Give the name of each\n\nemployer and say what the work is.",
        "GIVE THE NAME OF EACH EMPLOYER AND SAY WHAT THE WORK IS.",
        "Give the name of every employer and say what the work is.",
        "",
    ] {
        let text = format!("1. Employment\n\n{guidance}\n\nVale Hospice\n\n2. Land\n\nAddress: 4 Mill Lane");
        assert_eq!(entered(&text), ["Vale Hospice", "4 Mill Lane"], "{guidance}");
    }
}

#[test]
fn an_answer_keeps_the_words_that_it_shares_with_the_form() {
    let text = "1. Employment\n\n2 days with the Land Registry\n\n2. Land\n\nAddress: the work address";
    assert_eq!(entered(text), ["2 days with the Land Registry", "the work address"]);
}

const COUNCIL: &str = "Register of members\n\nEach member must give notice of every interest within one month of taking \
                       office, and again whenever anything changes.";
const SCHOOL: &str = "Governors' return\n\nPlease list the businesses that you own or work for, and any member of staff \
                      to whom you are related by blood or marriage.";

#[test]
fn documents_are_grouped_by_the_text_that_they_share() {
    let print = |(form, name): (&str, &str)| with_layout(&format!("{form}\n\n{name}"), Fingerprint::of);
    let mut found =
        groups(&[(COUNCIL, "Ada"), (SCHOOL, "Ben"), (COUNCIL, "Cora"), (SCHOOL, "Dev")].map(print));
    found.iter_mut().for_each(|it| it.sort_unstable());
    found.sort();
    assert_eq!(found, [[0, 2], [1, 3]]);
}

#[test]
fn a_file_is_cut_only_where_its_form_starts_again() {
    assert_eq!(with_layout(&format!("{COUNCIL}\n\nAda\n\n{COUNCIL}\n\nBen"), copies), Some(vec![0..3, 3..6]));
    assert_eq!(with_layout(&format!("{COUNCIL}\n\nRegister of members\n\n{SCHOOL}"), copies), None);
}
