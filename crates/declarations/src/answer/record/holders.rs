//! Makes a row for each holder that a row names, in its cell for the holder or by a mark under a holder's heading.

use affiant_layout::{Phrase, PhraseExt, Token, TokenKind, depths};

use crate::answer::reader::PartReader;
use crate::context::Context;
use crate::entries::entry::Value;
use crate::phrase::holder;
use crate::profile::keys::{Column, Cue};
use crate::record::Holder;

/// A heading of more words than this asks something, and names no holder.
const LONGEST_HEADING: usize = 4;

/// The words for each holder in a cell such as "Spouse and dependent child".
fn listed<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<Phrase<'a>> {
    let of = |words: Phrase<'a>| holder::in_cell(cx, None, words).map(|it| it.holder);
    let is_join = |it: &Token| it.is_any(&["and", "&", "+", ",", ";", "/", "plus"]) || it.is_break();
    if words.iter().any(|it| it.is("or"))
        || words.iter().any(|it| of(std::slice::from_ref(it)) == Some(Holder::Joint))
    {
        return vec![words];
    }
    let joins = (0..words.len()).zip(depths(words)).filter(|&(at, depth)| depth == 0 && is_join(&words[at]));
    let ends: Vec<usize> = joins.map(|it| it.0).chain([words.len()]).collect();
    let (mut parts, mut from) = (Vec::new(), 0);
    for pair in ends.windows(2) {
        let (own, join, next) = (&words[from..pair[0]], &words[pair[0]], &words[pair[0] + 1..pair[1]]);
        let is_partner = |it: Holder| matches!(it, Holder::Spouse | Holder::DomesticPartner);
        // "Spouse/partner" and "relative, my aunt" each name one person, and "spouse, director" does too.
        let is_another = of(own).zip(of(next)).is_some_and(|(one, other)| {
            join.is_any(&["and", "&", "+", "plus"])
                || one != other
                    && !(is_partner(one) && is_partner(other))
                    && cx.words.holders.any(next)
                    && (one != Holder::OtherFamily || words[pair[1]..].has("and"))
        });
        if is_another {
            parts.push(own);
            from = pair[0] + 1;
        }
    }
    parts.push(&words[from..]);
    parts
}

/// Whether a cell under a holder's heading says that the interest is theirs; `None` if it says something else.
fn is_theirs(cx: &Context, words: Phrase) -> Option<bool> {
    let is_mark = |it: &Token| {
        it.kind == TokenKind::Tick(true)
            || it.is_any(&["x", "yes", "y", "true", "✓", "✔", "√", "×", "•", "●"])
    };
    if words.iter().any(is_mark) && words.size() <= 1 || words.iter().any(Token::is_figure) {
        return Some(true);
    }
    let is_unmarked = |it: &Token| !it.is_content() || it.is_tick() || it.is_any(&["no", "n", "false"]);
    (words.iter().all(is_unmarked) || cx.words[Cue::Nil].whole(words).is_some()).then_some(false)
}

/// The holder whose column a heading says that it is. A column headed "Director" is about the post.
pub(super) fn headed_by<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Holder> {
    let is_holder = match label.size() {
        1 if !cx.words.types.any(label) || label.has("partner") => true,
        size => size <= LONGEST_HEADING && cx.words.holders.any(label),
    };
    Some(is_holder.then(|| holder::in_cell(cx, None, label))??.holder)
}

/// The columns that are each headed by a holder, with that holder and whether the row marks them.
fn columns<'a>(cx: &Context<'a>, values: &[Value<'a>], entity: Option<usize>) -> Vec<(usize, Holder, bool)> {
    let column = |(at, value): (usize, &Value<'a>)| {
        Some((at, headed_by(cx, value.label)?, is_theirs(cx, value.words(cx))?))
    };
    let columns: Vec<_> =
        values.iter().enumerate().filter(|it| Some(it.0) != entity).filter_map(column).collect();
    let is_plain = |&(at, holder, _): &(usize, Holder, bool)| {
        cx.words.holders.any(values[at].label) && (columns.len() > 1 || holder == Holder::Spouse)
    };
    if columns.iter().any(is_plain) { columns } else { Vec::new() }
}

impl<'a> PartReader<'a, '_> {
    /// The row once for each of its holders, and whether its figures are for all of them together.
    fn by_holder(&mut self, values: Vec<Value<'a>>, entity: Option<usize>) -> (Vec<Vec<Value<'a>>>, bool) {
        let cx = self.cx;
        let columns = columns(cx, &values, entity);
        let has_sum = |at: usize| values[at].words(cx).iter().any(Token::is_figure);
        let is_joint = columns
            .iter()
            .any(|&(at, holder, is_marked)| is_marked && holder == Holder::Joint && !has_sum(at));
        let marked = columns.iter().filter(|it| it.2 && (!is_joint || it.1 == Holder::Joint)).map(|it| it.0);
        let under_heading = |at: usize| {
            let (mut row, own) = (values.clone(), &values[at]);
            for &(other, ..) in &columns {
                row[other] = Value { column: Column::Other, label: &[], paragraphs: Vec::new() };
            }
            row[at] = Value { column: Column::Holder, label: &[], paragraphs: vec![own.label] };
            if has_sum(at) {
                row.push(Value { column: Column::Amount, ..own.clone() });
            }
            row
        };
        let rows: Vec<Vec<Value>> = marked.clone().map(under_heading).collect();
        if !rows.is_empty() {
            self.out.set_aside.extend(columns.iter().map(|it| values[it.0].words(cx)));
            let is_shared = rows.len() > 1 && !marked.clone().any(has_sum);
            return (rows, is_shared);
        }
        let Some(at) = values.iter().position(|it| it.column == Column::Holder && !it.is_blank()) else {
            return (vec![values], false);
        };
        let holders = listed(cx, values[at].words(cx));
        if holders.len() < 2 {
            return (vec![values], false);
        }
        let in_cell = |words: Phrase<'a>| {
            let mut row = values.clone();
            row[at].paragraphs = vec![words];
            row
        };
        (holders.into_iter().map(in_cell).collect(), true)
    }

    /// Reads a row for each of its holders.
    pub(super) fn rows_of_holders(&mut self, values: Vec<Value<'a>>, entity: Option<usize>) {
        let (first, (rows, is_shared)) = (self.out.claims.len(), self.by_holder(values, entity));
        rows.iter().for_each(|row| self.row(row, entity));
        for claim in self.out.claims.iter_mut().skip(first).filter(|_| is_shared) {
            if claim.item().is_some_and(|it| it.amount.is_some() || it.percent.is_some()) {
                claim.doubts.push("the form gives one figure for several holders together".to_owned());
            }
        }
    }
}
