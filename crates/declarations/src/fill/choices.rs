//! Which printed options were chosen: by a tick, a typed X, a highlight, or by striking out the others.

use affiant_document::Style;
use affiant_layout::{Phrase, PhraseExt, Token, TokenKind};

use super::aligned::AlignedReturn;
use super::answers::{Chosen, Return};
use crate::profile::form::{Means, Role};
use crate::profile::keys::Cue;

/// A chosen option's stretch, and any doubt about it.
pub(super) type Selection = (usize, Option<&'static str>);

pub(super) fn is_mark(token: &Token) -> bool {
    token.kind == TokenKind::Tick(true) || token.is_any(&["x", "xx"])
}

/// Whether the words are only boxes and marks.
pub(super) fn are_marks(words: Phrase) -> bool {
    words.iter().all(|it| !it.is_content() || it.is_tick() || is_mark(it))
}

impl<'a> AlignedReturn<'a, '_> {
    /// Notes what is left of a printed "I have / do not have" from which one half was deleted or struck out.
    pub(super) fn deletions(&self, filled: &mut Return<'a>) {
        let (cx, mut seen) = (self.cx, None);
        for own in self.stretches.iter().filter(|it| matches!(it.role, Some(Role::Text | Role::Label(_)))) {
            let Some((element, question)) =
                own.element.zip(own.question).filter(|it| seen.replace(it.0) != Some(it.0))
            else {
                continue;
            };
            let text = &self.form.elements[element].text;
            let printed =
                if text.contains('/') && !self.layout.is_scanned() { cx.words_of(text) } else { &[] };
            // A form that was worked out from returns may have only the half that they left, and the slash.
            let Some(pair) =
                [Cue::EitherOr, Cue::HalfDeleted].iter().find_map(|&cue| cx.words[cue].first(printed))
            else {
                continue;
            };
            let line = self.layout.lines[own.line].words;
            let words = &line[line.iter().position(|it| it.span == own.words[0].span).unwrap_or(0)..];
            let opening = &words[..words.len().min(pair.end + 1)];
            let is_opening = words[0].key == printed[0].key || pair.start == 0;
            let is_kept =
                opening.iter().skip(pair.start).take(2).any(|it| {
                    printed[pair.start..pair.end].iter().any(|own| own.is_word() && own.key == it.key)
                });
            if is_opening && is_kept && !cx.words[Cue::EitherOr].any(words) {
                let means = if opening.iter().any(|it| it.is_any(&["not", "no"])) {
                    Means::Nil
                } else {
                    Means::Interest
                };
                filled.answers[question].chosen.push(Chosen { means, words, holder: None, doubt: None });
            }
        }
    }

    fn is_option(&self, at: usize) -> bool {
        matches!(self.stretches[at].role, Some(Role::Choice(_)))
    }

    /// The option that a mark beside it is for.
    fn option_beside(&self, at: usize) -> Option<Selection> {
        let is_near = |&it: &usize| self.are_in_row(it, at);
        let is_word = |it: &usize| !are_marks(self.stretches[*it].words) || self.is_option(*it);
        let (before, after) = (self.before(at).find(is_word), self.after(at).find(is_word));
        let (before, after) = (
            before.filter(|it| is_near(it) && self.is_option(*it)),
            after.filter(|it| is_near(it) && self.is_option(*it)),
        );
        let (Some(left), Some(right)) = (before, after) else { return before.or(after).map(|it| (it, None)) };
        let options: Vec<usize> = (at.saturating_sub(12)..self.stretches.len().min(at + 12))
            .filter(|it| is_near(it) && self.is_option(*it))
            .collect();
        let (first, last) = (options[0], options[options.len() - 1]);
        let own = self.stretches[left].words;
        match self.cell(at).filter(|_| self.stretches[left].line != self.stretches[at].line) {
            _ if self.stretches[left].element == self.stretches[right].element => Some((left, None)),
            Some(own) if self.cell(left) == Some(own) => Some((left, None)),
            // Boxes in cells of their own stand before their words if the last cell has words.
            Some(own) => Some((
                if self.cell(last).is_some_and(|it| it.column + 1 == own.width) { right } else { left },
                None,
            )),
            None if own.last().is_some_and(Token::is_tick) => Some((left, None)),
            None if own[0].is_tick() => {
                Some((left, Some("an X stands between two choices, and was taken to mark the one before it")))
            }
            None => {
                let line = self.layout.lines[self.stretches[first].line].words;
                let lead = line
                    .iter()
                    .take_while(|it| it.span.start < self.stretches[first].words[0].span.start)
                    .last();
                let trails =
                    self.stretches[last].words.last().zip(line.last()).is_some_and(|(a, b)| a.span != b.span);
                Some((
                    if lead.is_some_and(|it| it.is_break() || it.is_tick()) && !trails {
                        right
                    } else {
                        left
                    },
                    None,
                ))
            }
        }
    }

    /// The option of a pair that was picked out with no mark: the other is gone, or this one is highlighted.
    fn picked_out(&self, group: &[usize]) -> Option<usize> {
        let (cx, elements) = (self.cx, &self.form.elements);
        let own = self.stretches[group[0]].element?;
        let is_option = |it: &usize| {
            matches!(elements[*it].role, Role::Choice(_))
                || elements[*it].role == Role::Text && elements[*it].text.len() <= 4
        };
        let (from, to) = (
            (0..own).rev().take_while(is_option).last().unwrap_or(own),
            (own..elements.len()).take_while(is_option).last()?,
        );
        let has = |wanted: &[Means]| {
            elements[from..=to]
                .iter()
                .any(|it| matches!(it.role, Role::Choice(means) if wanted.contains(&means)))
        };
        if !has(&[Means::Yes, Means::Interest]) || !has(&[Means::No, Means::Nil]) || self.layout.is_scanned()
        {
            return None;
        }
        if let [only] = *group {
            let words = self.stretches[only].words;
            let near = affiant_core::Span::new(
                words[0].span.start.saturating_sub(12),
                words[words.len() - 1].span.end + 12,
            );
            let is_struck = cx.document.marks_in(near).iter().any(|it| it.style.contains(Style::STRUCK));
            let has_box = self
                .layout
                .row(self.stretches[only].line)
                .any(|it| self.layout.lines[it].words.iter().any(Token::is_tick));
            return (is_struck || !has_box && (words.size() <= 2 || !elements[own].text.contains('☐')))
                .then_some(only);
        }
        [Style::MARKED, Style::BOLD].into_iter().find_map(|style| {
            let words =
                |at: usize| cx.keep(self.stretches[at].words.iter().filter(|it| !it.is_tick()).copied());
            let mut styled = group.iter().copied().filter(|&it| cx.style(words(it)).contains(style));
            styled
                .next()
                .filter(|&it| styled.next().is_none() && (style == Style::MARKED || words(it).size() == 1))
        })
    }

    /// The options that were chosen, in order. The marks that chose them are taken out of the stretches.
    pub(super) fn choices(&mut self) -> Vec<Selection> {
        let (cx, mut chosen) = (self.cx, Vec::new());
        for at in 0..self.stretches.len() {
            let own = self.stretches[at];
            if self.is_option(at) {
                let printed = own.element.map_or("", |it| &self.form.elements[it].text);
                let is_marked = own.words.iter().any(|it| {
                    is_mark(it)
                        && (it.is_tick()
                            || !printed
                                .split(|c: char| !c.is_alphabetic())
                                .any(|word| word.eq_ignore_ascii_case("x")))
                });
                chosen.extend(is_marked.then_some((at, None)));
                continue;
            }
            let marks =
                own.words.iter().take_while(|it| !it.is_content() || it.is_tick() || is_mark(it)).count();
            let agrees = own.words.size() == 1 && cx.words[Cue::YesChoice].whole(own.words).is_some();
            if own.element.is_some() || !agrees && !own.words[..marks].iter().any(is_mark) {
                continue;
            }
            let is_statement = |it: &Selection| {
                matches!(
                    self.stretches[it.0].role,
                    Some(Role::Choice(Means::Nil | Means::NilPart | Means::Interest))
                )
            };
            let is_apart = |it: &Selection| {
                marks == own.words.len()
                    || it.0 < at
                        && self.stretches[it.0].line == own.line
                        && own.words.get(marks).is_some_and(|it| it.apart || !it.glued)
            };
            if let Some(choice) =
                self.option_beside(at).filter(|it| if agrees { is_statement(it) } else { is_apart(it) })
            {
                chosen.push(choice);
                self.stretches[at].words = if agrees { &[] } else { &own.words[marks..] };
            }
        }
        for group in self.groups() {
            if !chosen.iter().any(|it| group.contains(&it.0)) {
                chosen.extend(self.picked_out(&group).map(|it| (it, None)));
            }
        }
        chosen.sort_unstable();
        chosen
    }

    /// The runs of options that are printed together.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for at in (0..self.stretches.len()).filter(|&it| self.is_option(it)) {
            let element = self.stretches[at].element.unwrap_or(0);
            let goes_on = |group: &&mut Vec<usize>| {
                let last = self.stretches[group[group.len() - 1]].element.unwrap_or(0);
                let is_again = group.iter().any(|&it| {
                    self.stretches[it].role == self.stretches[at].role
                        && self.stretches[it].element != Some(element)
                        && self.stretches[at].role != Some(Role::Choice(Means::Other))
                });
                !is_again
                    && last <= element
                    && self.form.elements[last..element].iter().all(|it| {
                        matches!(it.role, Role::Choice(_)) || it.role == Role::Text && it.text.len() <= 4
                    })
            };
            match groups.last_mut().filter(goes_on) {
                Some(group) if self.stretches[group[group.len() - 1]].element == Some(element) => {}
                Some(group) => group.push(at),
                None => groups.push(vec![at]),
            }
        }
        groups
    }
}
