//! Sets a reading's records against the key's, and gives each difference one class.
//!
//! Records are taken off the table pass by pass, so the order of the passes is the order of the classes.

use super::mistake::Class;
use crate::record::{AMBIGUOUS, NIL, Record, SILENT};
use crate::rubric::Rubric;

/// A mistake, by the positions of its records.
pub(super) struct Difference {
    pub(super) class: Class,
    pub(super) want: Vec<usize>,
    pub(super) got: Vec<usize>,
}

pub(super) struct Pairing<'a> {
    rubric: &'a Rubric,
    want: &'a [Record<'a>],
    got: &'a [Record<'a>],
    free_want: Vec<usize>,
    free_got: Vec<usize>,
    /// For each of the key's records, the reading's record that stands for it.
    pub(super) partners: Vec<Option<usize>>,
    pub(super) differences: Vec<Difference>,
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether `long` holds the words of `short` in a run, and more.
fn extends(long: Option<&str>, short: Option<&str>) -> bool {
    let Some((long, short)) = long.map(words).zip(short.map(words)) else { return false };
    !short.is_empty() && long.len() > short.len() && long.windows(short.len()).any(|run| run == short)
}

fn boundary(want: Option<&str>, got: Option<&str>) -> Option<Class> {
    extends(got, want).then_some(Class::SpanTooLong).or(extends(want, got).then_some(Class::SpanTooShort))
}

/// The class of a difference in these value fields.
pub(super) fn value_class(want: &Record, got: &Record, fields: &[String]) -> Class {
    let is_moved = |from: &String| {
        got.get(from).is_none()
            && fields
                .iter()
                .any(|to| want.get(to).is_none() && got.get(to).is_some() && got.get(to) == want.get(from))
    };
    let is_text = |field: &String| want.get(field).is_some_and(|it| it.chars().any(char::is_alphabetic));
    match fields {
        _ if fields.iter().any(is_moved) => Class::ValueInWrongField,
        _ if fields.iter().all(|field| got.get(field).is_none()) => Class::ValueOmitted,
        _ if fields.iter().all(|field| want.get(field).is_none()) => Class::ValueInvented,
        [field] if is_text(field) => boundary(want.get(field), got.get(field)).unwrap_or(Class::WrongValue),
        _ => Class::WrongValue,
    }
}

impl<'a> Pairing<'a> {
    /// `text` is the document's, where it is known. It tells an invented name from a wrong one.
    pub(super) fn new(rubric: &'a Rubric, want: &'a [Record], got: &'a [Record], text: Option<&str>) -> Self {
        let (free_want, free_got) = ((0..want.len()).collect(), (0..got.len()).collect());
        let partners = vec![None; want.len()];
        let mut this = Self { rubric, want, got, free_want, free_got, partners, differences: Vec::new() };

        this.pair(|want, got| want.is_equal(got).then_some(None));
        this.pair(|want, got| {
            want.is_same(got).then(|| Some(value_class(want, got, &want.differences(got, &rubric.values))))
        });
        this.merged_and_split();
        this.pair(|want, got| {
            (want.name().is_some() && want.name() == got.name()).then_some(Some(Class::WrongLabel))
        });
        this.pair(|want, got| boundary(want.name(), got.name()).map(Some));
        this.pair(|want, got| {
            let is_unnamed =
                |record: &Record| record.outcome() == AMBIGUOUS && record.reason() != Some("unparsed");
            (is_unnamed(want) && is_unnamed(got)).then_some(Some(Class::WrongLabel))
        });
        this.knock_ons();
        this.outcomes();
        let printed = text
            .map(|text| words(&affiant_core::name::entity_norm(&text.replace(['(', ')', '[', ']'], " "))));
        this.pair(|want, got| {
            let is_absent = |word: &String| printed.as_ref().is_some_and(|printed| !printed.contains(word));
            let is_invented =
                want.name().is_none() || words(got.name().unwrap_or_default()).iter().any(is_absent);
            let class = match got.name() {
                _ if want.group() != got.group() || want.is_absence() != got.is_absence() => return None,
                Some(_) if is_invented => Class::NameInvented,
                Some(_) => Class::WrongName,
                None if want.name().is_some() => Class::ValueOmitted,
                None if rubric.name.is_none() => {
                    value_class(want, got, &want.differences(got, &rubric.identity))
                }
                None => Class::WrongLabel,
            };
            Some(Some(class))
        });
        this.leftovers();
        this
    }

    fn take(&mut self, class: Option<Class>, want: Vec<usize>, got: Vec<usize>) {
        self.free_want.retain(|at| !want.contains(at));
        self.free_got.retain(|at| !got.contains(at));
        if let (Some(&want), Some(&got)) = (want.first(), got.first()) {
            self.partners[want] = Some(got);
        }
        self.differences.extend(class.map(|class| Difference { class, want, got }));
    }

    /// Pairs each free record with the closest that `test` accepts. A pair with no class is no mistake.
    fn pair(&mut self, test: impl Fn(&Record, &Record) -> Option<Option<Class>>) {
        for at in self.free_want.clone() {
            let want = &self.want[at];
            let accepted =
                self.free_got.iter().filter_map(|&other| Some((other, test(want, &self.got[other])?)));
            let closest = accepted.min_by_key(|&(other, _)| {
                want.differences(&self.got[other], self.rubric.record_fields()).len()
            });
            if let Some((other, class)) = closest {
                self.take(class, vec![at], vec![other]);
            }
        }
    }

    fn free_want(&self, test: impl Fn(&Record) -> bool) -> Vec<usize> {
        self.free_want.iter().copied().filter(|&at| test(&self.want[at])).collect()
    }

    fn free_got(&self, test: impl Fn(&Record) -> bool) -> Vec<usize> {
        self.free_got.iter().copied().filter(|&at| test(&self.got[at])).collect()
    }

    fn merged_and_split(&mut self) {
        for at in self.free_got.clone() {
            let parts = self.free_want(|want| extends(self.got[at].name(), want.name()));
            if parts.iter().any(|&part| self.want[part].name() != self.want[parts[0]].name()) {
                self.take(Some(Class::RecordsMerged), parts, vec![at]);
            }
        }
        for at in self.free_want.clone() {
            let parts = self.free_got(|got| extends(self.want[at].name(), got.name()));
            if parts.len() > 1 {
                self.take(Some(Class::RecordSplit), vec![at], parts);
            }
        }
    }

    /// An item in the wrong group leaves a silence behind it and displaces an absence. That is one mistake,
    /// unless what it leaves behind is a nil.
    fn knock_ons(&mut self) {
        for at in 0..self.differences.len() {
            let Difference { want, got, .. } = &self.differences[at];
            let (from, to) = (self.want[want[0]].group(), self.got[got[0]].group());
            if from != to {
                let displaced = self.free_want(|want| want.group() == to && want.is_absence());
                let left = self.free_got(|got| got.group() == from && got.outcome() == SILENT);
                self.free_want.retain(|at| !displaced.contains(at));
                self.free_got.retain(|at| !left.contains(at));
                self.differences[at].want.extend(displaced);
                self.differences[at].got.extend(left);
            }
        }
    }

    fn outcomes(&mut self) {
        let is = |want_is: &'static str, got_is: &'static str, class| {
            move |want: &Record, got: &Record| {
                (want.group() == got.group() && (want.outcome(), got.outcome()) == (want_is, got_is))
                    .then_some(Some(class))
            }
        };
        self.pair(is(SILENT, NIL, Class::SilenceAsNil));
        self.items_as(NIL, Class::ItemAsNil);
        self.pair(is(NIL, SILENT, Class::NilAsSilence));
        self.items_as(SILENT, Class::ItemAsSilence);
        self.pair(|want, got| {
            let is_unread =
                got.outcome() == AMBIGUOUS && (got.reason() == Some("unparsed") || !want.is_absence());
            (want.group() == got.group() && is_unread).then_some(Some(Class::NotMadeOut))
        });
    }

    /// One absence hides all the items of its group.
    fn items_as(&mut self, outcome: &str, class: Class) {
        for at in self.free_got(|got| got.outcome() == outcome) {
            let group = self.got[at].group();
            let hidden = self.free_want(|want| want.group() == group && !want.is_absence());
            let has_items = self.want.iter().any(|want| want.group() == group && !want.is_absence());
            if !hidden.is_empty() || (has_items && outcome == NIL) {
                self.take(Some(class), hidden, vec![at]);
            }
        }
    }

    fn leftovers(&mut self) {
        for at in self.free_want(|want| !want.is_absence()) {
            self.take(Some(Class::RecordDropped), vec![at], Vec::new());
        }
        for at in self.free_got.clone() {
            let got = &self.got[at];
            let is_repeat = self.want.iter().any(|want| want.is_same(got));
            let class = if is_repeat { Class::RecordRepeated } else { Class::RecordInvented };
            let displaced = self.free_want(|want| want.group() == got.group());
            self.take(Some(class), displaced, vec![at]);
        }
        for at in self.free_want.clone() {
            self.take(Some(Class::SectionOmitted), vec![at], Vec::new());
        }
    }
}
