//! Gives figures to the items that were claimed before them.

use affiant_layout::{Phrase, Token};

use super::reader::PartReader;
use crate::claim::Says;
use crate::entries::entry::Value;

impl<'a> PartReader<'a, '_> {
    /// "worth £500 each" is the amount of every item before it; "£500 in all" is the amount of none.
    pub(super) fn share_figures(&mut self, first: usize, words: Phrase<'a>) {
        let first = first.min(self.out.claims.len());
        let sums: Vec<usize> = (0..words.len()).filter(|&at| words[at].money().is_some()).collect();
        if self.out.claims.len() < first + 2 || sums.is_empty() {
            return;
        }
        let says = |list: &[&str]| words.iter().any(|word: &Token| word.is_any(list));
        let is_total = says(&["total", "together", "combined", "altogether", "totalling", "totaling"]);
        let (is_each, is_in_turn) = (says(&["each", "apiece"]), says(&["respectively"]));
        let mut claims = self.out.claims.split_off(first);
        let count = claims.len();
        for (index, claim) in claims.iter_mut().enumerate() {
            let at = match sums[..] {
                [only] if is_each => Some(only),
                [_] if is_total => {
                    claim.doubts.push(
                        "the form gives one amount for several interests together, so this one has none"
                            .to_owned(),
                    );
                    None
                }
                _ if is_in_turn && sums.len() == count => Some(sums[index]),
                _ => continue,
            };
            if let Some(item) = claim.item_mut() {
                self.sums().give(item, at.and_then(|at| Some((*words[at].money()?, &words[at..=at]))));
            }
        }
        self.out.claims.extend(claims);
    }

    /// Gives the row's figures and details to the item that its free text declared.
    pub(super) fn complete(&mut self, first: usize, values: &[Value<'a>], entity: Option<usize>) {
        let Some(at) = (first.min(self.out.claims.len())..self.out.claims.len())
            .rfind(|&at| self.out.claims[at].item().is_some())
        else {
            return;
        };
        let mut item = self.out.claims[at].item().expect("checked above").clone();
        if item.details.is_empty() {
            self.sums().cell_figures(&mut item, values, entity);
            item.introduces &= values.iter().filter(|value| !value.is_blank()).count() < 2;
            self.out.claims[at].says = Says::Item(Box::new(item));
        }
    }
}
