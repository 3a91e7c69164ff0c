//! Tells the heading of an Item from a cross-reference that stands on a line of its own.

use std::sync::LazyLock;

use affiant_document::{Kind, Paragraph};
use regex::Regex;

use crate::regexes::regex;

/// No more cross-references than this stand one after another.
const LONGEST_RUN: usize = 3;

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?:PART [IV]+[.,]? +)?(?i:items?)\s+([0-9]{1,2})([A-Ca-c]?)(?:[.:]|\s+[-–—A-Z\[|]|$)")
});
/// The end of a line whose sentence goes on.
static OPEN: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?:\b(?:[Ss]ee|also|in|under|to|and|with|entitled|captioned)|\b[Ss]ee:|[IV],|[“(])$"#)
});

/// A line that opens with an Item's number.
struct Mention {
    start: usize,
    /// Its number and letter, which sort as the form does.
    item: (u8, String),
    is_heading: bool,
    /// The next line goes on with its sentence.
    runs_on: bool,
}

fn mentions(text: &str, paragraphs: &[&Paragraph]) -> Vec<Mention> {
    let words = |at: usize| {
        let spans = &paragraphs.get(at)?.spans;
        Some(text[spans[0].start..spans[spans.len() - 1].end].trim())
    };
    let mention = |(at, paragraph): (usize, &&Paragraph)| {
        let start = paragraph.spans[0].start;
        let line = text[start..].lines().next()?.trim_end_matches([' ', '|']);
        // A line of the contents ends with its page.
        let is_listed = line.rsplit([' ', '.']).next()?.parse::<u16>().is_ok() && line.len() > 10;
        let found = ITEM.captures(line).filter(|_| !is_listed && !line.contains(", and elsewhere"))?;
        let is_heading = matches!(paragraph.kind, Kind::Heading(_));
        let is_led_to = at.checked_sub(1).and_then(words).is_some_and(|it| OPEN.is_match(it));
        let next = words(at + 1).and_then(|it| it.split_whitespace().next());
        let runs_on =
            next.is_some_and(|it| it.starts_with([',', '.', ')', '”']) || it.chars().all(char::is_lowercase));
        let item = (found[1].parse().ok()?, found[2].to_uppercase());
        (is_heading || !is_led_to).then_some(Mention { start, item, is_heading, runs_on })
    };
    paragraphs.iter().enumerate().filter_map(mention).collect()
}

/// Where each Item starts.
pub(super) fn find(text: &str, paragraphs: &[&Paragraph]) -> Vec<(usize, String)> {
    let (all, mut kept) = (mentions(text, paragraphs), Vec::<&Mention>::new());
    for (at, own) in all.iter().enumerate() {
        let later = &all[at + 1..];
        let is_reference = kept.last().filter(|_| !own.is_heading).is_some_and(|last| {
            let mut near = later.iter().take(LONGEST_RUN);
            if own.item > last.item {
                // The Items go on from where they were, and this one has its own heading further down.
                let is_early = near.any(|it| last.item <= it.item && it.item < own.item);
                let is_repeated =
                    |it: &Mention| it.item == own.item && (is_early || own.runs_on || it.is_heading);
                later.iter().any(is_repeated)
            } else {
                let goes_on = near.next().is_some_and(|it| it.item > last.item);
                own.item < last.item && (goes_on || own.runs_on) && kept.iter().any(|it| it.item == own.item)
            }
        });
        kept.extend((!is_reference).then_some(own));
    }
    kept.into_iter().map(|it| (it.start, format!("{}{}", it.item.0, it.item.1))).collect()
}
