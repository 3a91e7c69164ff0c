//! Forms for benchmarks to read, the same on every run.
#![allow(dead_code, reason = "no one benchmark uses all of it")]

#[path = "../../tests/layouts/mod.rs"]
mod layouts;

use std::path::Path;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use self::layouts::{Answer, Item, facts};
pub(crate) use self::layouts::{Facts, Layout};
use crate::timing::Result;

/// The facts of one form after another, each with its own reference.
pub(crate) fn all_facts() -> impl Iterator<Item = Facts> {
    let (strategy, mut runner) = (facts(), TestRunner::deterministic());
    (0..).map(move |number| Facts {
        reference: format!("DOI-{number:06}"),
        ..strategy.new_tree(&mut runner).expect("no facts are rejected").current()
    })
}

/// A word that no other number gives.
pub(crate) fn word(number: usize) -> String {
    const SOUNDS: [&str; 20] = [
        "bar", "cel", "dun", "fen", "gar", "hol", "kir", "lan", "mor", "nes", "pel", "quin", "ros", "sel",
        "tar", "ul", "ver", "wick", "yar", "zen",
    ];
    let word = [1, 20, 400, 8000].map(|place| SOUNDS[number / place % 20]).concat();
    word[..1].to_uppercase() + &word[1..]
}

/// The item with the company of this number in place of its own.
fn renamed(item: &Item, number: usize) -> Item {
    let trade = ["Ferries plc", "Looms Ltd", "Energy plc", "Kitchens Ltd", "Marine LLP"][number % 5];
    Item { entity: format!("{} {trade}", word(number)).leak(), ..item.clone() }
}

/// Forms of many people, which name many companies.
pub(crate) fn varied() -> impl Iterator<Item = Facts> {
    all_facts().enumerate().map(|(number, mut facts)| {
        facts.declarant = format!("Ada {}", word(number)).leak();
        for (section, answer) in facts.answers.iter_mut().enumerate() {
            if let Answer::Items(items) = answer {
                items[0] = renamed(&items[0], (number * 4 + section) % 40_000);
            }
        }
        facts
    })
}

/// One form with so many holdings.
pub(crate) fn long_form(rows: usize) -> Facts {
    let holdings = all_facts().flat_map(|facts| match facts.answers {
        [Answer::Items(items), ..] => items,
        _ => Vec::new(),
    });
    let holdings = holdings.take(rows).enumerate().map(|(number, item)| renamed(&item, number)).collect();
    let facts = all_facts().next().expect("they never end");
    Facts { answers: [Answer::Items(holdings), Answer::Nil, Answer::Silence, Answer::Nil], ..facts }
}

/// Writes the house revisions in turn, and returns their size in bytes.
pub(crate) fn write_forms(folder: &Path, forms: impl Iterator<Item = Facts>) -> Result<usize> {
    std::fs::create_dir_all(folder)?;
    let write = |(facts, layout): (Facts, Layout)| {
        let form = layout.render(&facts);
        std::fs::write(folder.join(format!("{}.txt", facts.reference)), &form)?;
        Ok(form.len())
    };
    forms.zip(Layout::HOUSE.into_iter().cycle()).map(write).sum()
}
