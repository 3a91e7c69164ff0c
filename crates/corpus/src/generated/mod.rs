//! The generated corpus: facts are planted first, then printed and keyed separately.

mod blocks;
mod constructions;
mod dice;
mod entities;
mod facts;
mod key;
mod people;
mod pipes;
mod print;
mod prose;

use crate::form::Form;
use constructions::CONSTRUCTIONS;
use dice::Dice;
use facts::Facts;

type Printer = fn(&Facts, &mut Dice) -> String;

const REVISIONS: [(&str, Printer); 3] =
    [("house_2019", prose::print), ("house_2022", blocks::print), ("house_2025", pipes::print)];

/// Enough forms for every construction in every revision.
pub const DEFAULT_COUNT: usize = CONSTRUCTIONS.len() * REVISIONS.len();

/// The first `count` forms of the corpus for `seed`, the same bytes on every run and platform.
///
/// Three consecutive forms print the same facts in the three house revisions. After [`DEFAULT_COUNT`]
/// forms the constructions repeat with new facts.
pub fn generate(seed: u64, count: usize) -> impl Iterator<Item = Form> {
    (0..count).map(move |index| form(seed, index))
}

fn form(seed: u64, index: usize) -> Form {
    let (case, revision) = (index / REVISIONS.len(), index % REVISIONS.len());
    let (family, construction) = CONSTRUCTIONS[case % CONSTRUCTIONS.len()];
    let (layout, print) = REVISIONS[revision];
    let facts = constructions::plant(construction, Dice::for_facts(seed, case));
    let id = format!("G{:04}", index + 1);
    let file = format!("forms/{id}.txt");
    Form {
        text: print(&facts, &mut Dice::for_wording(seed, index)),
        key: key::key(&id, &file, family, layout, &facts),
        file,
    }
}
