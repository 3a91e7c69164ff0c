//! How far a name runs: which small words join its parts, and which end it.

use affiant_layout::Case;

use super::finder::NameFinder;
use super::{LINKS, has_legal_form, is_strong};
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

impl NameFinder<'_, '_> {
    /// Where the run of a name's words from `start` ends. With `links` it may cross "of", "and" and the like.
    pub(super) fn run(&self, start: usize, links: bool) -> usize {
        let words = self.words;
        if let Some(end) = self.seated(start).filter(|_| links) {
            return end;
        }
        let mut end = start + 1 + self.nil_link(start).map_or(0, |length| length + 1);
        while let Some(next) = words.get(end) {
            let last = &words[end - 1];
            let goes_on = self.is_capital(end + 1) || self.is_legal(end + 1);
            let is_closed =
                end - 1 > start && self.is_legal(end - 1) && !(last.is("spa") && self.is_capital(end));
            end += match () {
                () if self.is_legal(end)
                    && (next.text.len() > 2 || next.is_capitalised() || self.capital[end]) =>
                {
                    1
                }
                () if next.is_any(&[",", "."])
                    && self.is_legal(end + 1)
                    && (next.is(",") || self.cx.is(List::Abbreviations, last) || last.is("corp"))
                    && (words[end + 1].text.len() > 2 || words[end + 1].is_capitalised()) =>
                {
                    2
                }
                () if next.is("&") && words.get(end + 1).is_some_and(|word| word.is("co")) => 2,
                () if last.is("limited") && self.capital[end] && next.is_in(Wording::AfterLimited) => 1,
                () if is_closed => break,
                () if self.capital[end]
                    || (next.glued
                        && (next.is_word() || next.is_number())
                        && !next.is_any(&["is", "am", "have", "will", "not"])) =>
                {
                    1
                }
                () if next.is(".")
                    && goes_on
                    && (last.text.len() == 1
                        || last.text.contains('.')
                        || self.cx.is(List::Abbreviations, last)) =>
                {
                    2
                }
                () if next.is_any(&["&", "+", "!"]) && goes_on => 2,
                () if next.is("/")
                    && next.glued
                    && goes_on
                    && words[end + 1].glued
                    && !self.role[end + 1]
                    && !self.role[end - 1] =>
                {
                    2
                }
                () if next.is_number()
                    && goes_on
                    && !next.text.contains(',')
                    && (!self.role[end + 1] || self.cx.is(List::Funds, &words[end + 1]))
                    && !self.role[end - 1] =>
                {
                    2
                }
                () if next.is_number()
                    && next.text.len() <= 3
                    && words.get(end + 1).is_none_or(|after| !after.is_content())
                    && !self.is_known(end - 1)
                    && !next.apart =>
                {
                    1
                }
                () if next.is("(") => match words[end..].iter().take(6).position(|word| word.is(")")) {
                    Some(close)
                        if self.is_legal(end + close + 1)
                            || (self.is_capital(end + close + 1)
                                && is_strong(
                                    self.cx,
                                    &words[end + close..self.run(end + close + 1, false)],
                                )) =>
                    {
                        close + 2
                    }
                    _ => break,
                },
                // "Tarn, Orrin & Vale LLP"
                () if links
                    && next.is(",")
                    && self.is_capital(end + 1)
                    && (start..end).all(|at| !self.is_known(at))
                    && end - start <= 3
                    && words[start..end].iter().skip(1).step_by(2).all(|word| word.is(","))
                    && start > 0
                    && words[start - 1].is_any(&LINKS)
                    && self.is_partners(end + 1) =>
                {
                    2
                }
                () if links => match self.link(start, end) {
                    Some(length) => length + 1,
                    None => break,
                },
                () => break,
            };
        }
        end
    }

    /// Where a name ends that is set out as in a continental register, with its legal form and then its town:
    /// "Verein der Freunde von Tarnau e.V., Berlin". Such a name may have any words in it.
    fn seated(&self, start: usize) -> Option<usize> {
        let (cx, words) = (self.cx, self.words);
        if start > 1 || cx.language.is_none_or(|it| it.is_english()) {
            return None;
        }
        let is_part = |&at: &usize| {
            (!self.role[at] || cx.is(List::Bodies, &words[at]))
                && !words[at].is_figure()
                && !words[at].is_break()
                && !words[at].is_any(&[":", ";", "(", "i", "my"])
                && (!words[at].is(",") || words[at - 1].is("-"))
        };
        let form = (start..words.len()).take(16).take_while(is_part).find(|&it| self.is_legal(it))?;
        let end = form + 1 + usize::from(words.get(form + 1).is_some_and(|it| it.is(".")));
        (words.get(end)?.is(",")
            && self.is_capital(end + 1)
            && !self.is_legal(end + 1)
            && !cx.words.holders.any(&words[start..form]))
        .then_some(end)
    }

    /// The number of small words after a "Nil" or "None" at `at` that opens a name, as in "Nil by Mouth Trust".
    /// Only a role in that body tells such a name from a denial.
    fn nil_link(&self, at: usize) -> Option<usize> {
        let words = self.words;
        if words[at].case != Case::Title || !words[at].is_any(&["nil", "none", "nothing", "no"]) {
            return None;
        }
        let small = &words[at + 1..];
        let length = match small {
            [of, the, ..] if of.is("of") && the.is("the") && the.case == Case::Lower => 2,
            [link, ..] if link.is_any(&["by", "to", "but", "so", "like"]) && link.case == Case::Lower => 1,
            _ => return None,
        };
        if !self.is_capital(at + 1 + length) {
            return None;
        }
        let end = self.run(at + 1 + length, false);
        let follows_role = at > 1 && words[at - 1].is_any(&LINKS[..5]) && self.role[at - 2];
        // "None but Tarn Ltd" is an exception.
        let has_role_after = || {
            !small[0].is("but")
                && is_strong(self.cx, &words[at + 1 + length..end])
                && matches!(&words[end..], [pause, _, ..] if !pause.is_content())
                && self.cx.words.types.opening(&words[end..]).is_some_and(|hit| hit.value.strong)
        };
        (follows_role || has_role_after()).then_some(length)
    }

    /// Whether the rest of a firm's list of partners starts here: single names, an ampersand and a legal form.
    fn is_partners(&self, at: usize) -> bool {
        match self.words.get(at + 1) {
            Some(next) if next.is(",") => self.is_capital(at + 2) && self.is_partners(at + 2),
            Some(next) => next.is("&") && is_strong(self.cx, &self.words[at..self.run(at, false)]),
            None => false,
        }
    }

    /// The number of small words at `at`, if they join the name before them to more of it.
    fn link(&self, start: usize, at: usize) -> Option<usize> {
        let (cx, words) = (self.cx, self.words);
        let length = words[at..]
            .iter()
            .take(2)
            .take_while(|word| {
                cx.is(List::NameLinks, word)
                    || word.is_any(&["in", "to"])
                    || (word.is_word()
                        && word.text.len() <= 3
                        && !word.is_capitalised()
                        && !self.caseless
                        && !cx.is_everyday(word)
                        && !cx.words.used.has(word))
            })
            .count();
        if length == 0 || !self.is_capital(at + length) {
            return None;
        }
        let (left, link) = (&words[start..at], &words[at]);
        let right = &words[at + length..self.run(at + length, false)];
        let after_link = start > 0 && (words[start - 1].is_any(&LINKS) || words[start - 1].is("the"));
        let ends_as_body = cx.is(List::Bodies, &words[at - 1]);
        let is_role = self.role[at - 1] && !(ends_as_body && (start..at).any(|it| !self.is_known(it)));
        let is_opening_word = left.len() == 1 && self.starts_clause(start) && !ends_as_body;
        let right_is_strong = is_strong(cx, right);
        let right_is_generic =
            right.iter().all(|word| cx.is(List::Bodies, word) || cx.is(List::LegalForms, word));
        let joins = match () {
            () if cx.words[Cue::TradePair].at(words, at - 1).is_some() => true,
            () if link.is("and") => {
                let is_listed = start >= 2
                    && words[start - 1].is(",")
                    && (self.capital[start - 2] && !self.role[start - 2] || self.is_legal(start - 2));
                let is_distributed =
                    words[at..].iter().any(|word| word.is_any(&["each", "both", "respectively"]));
                let is_whole = (ends_as_body && left.len() > 1)
                    || (is_role && !after_link)
                    || left.iter().any(|word| word.is("&") || word.is("and"));
                let sizes_fit = if right_is_strong {
                    left.len() == 1
                        || right.len() == 2
                        || has_legal_form(cx, right)
                        || right.len() <= 3 && left.len() <= 3
                } else {
                    // "Orrin and Vale Oil and Gas Ltd"
                    let goes_on =
                        || cx.words[Cue::TradePair].at(words, at + length + right.len() - 1).is_some();
                    left.len() == 1 && (right.len() == 1 || goes_on())
                };
                length == 1
                    && (right_is_generic && !is_role
                        || left.len() > 2
                            && left[left.len() - 3..].iter().any(|word| word.is_any(&["of", "for"]))
                            && right.len() <= 2
                            && !right_is_strong
                        || !is_whole && !is_listed && !is_distributed && sizes_fit)
            }
            () if is_role && (self.is_office(at - 1) || !(after_link && right_is_strong)) => false,
            () if link.is_any(&["in", "on", "to", "for"])
                && !ends_as_body
                && after_link
                && right.len() == 1
                && cx.is(List::Ordinary, &right[0]) =>
            {
                true
            }
            () if link.is("of") => {
                let is_common_word = (is_opening_word && self.is_known(start))
                    || (left.len() == 1 && cx.is(List::NotNames, &left[0]));
                let is_title =
                    left.len() > 1 && !ends_as_body && right_is_strong && self.starts_clause(start);
                !(is_common_word || is_title)
            }
            () if link.is("for") => {
                (ends_as_body || after_link) && !right.iter().all(|word| cx.is(List::NotNames, word))
            }
            () if link.is("the") && left.len() == 1 && left[0].is_any(&["none", "not"]) => right_is_strong,
            () if link.is_any(&["in", "on", "an", "the", "to"]) => {
                left.len() == 1
                    && start > 0
                    && !self.words[start - 1].is_any(&[".", ":"])
                    && !cx.is(List::NotNames, &left[0])
                    && (right_is_strong && after_link || self.is_known(start) && !ends_as_body)
            }
            () => true,
        };
        joins.then_some(length)
    }
}
