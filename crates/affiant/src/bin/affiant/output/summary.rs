//! The counts that close a run.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use affiant::{FormUsed, KnownFrom, Outcome};
use affiant_register::words::counted;

#[derive(Clone, Copy)]
enum Count {
    Declarations,
    Unreadable,
    Interests,
    Ambiguous,
    Nils,
    Unanswered,
    WithUnanswered,
    Doubtful,
}

#[derive(Default)]
pub(crate) struct Summary([usize; Count::Doubtful as usize + 1], Forms);

/// The forms that were known from more than one file, by their ids, each with how many returns it has.
type Forms = BTreeMap<String, (FormUsed, usize)>;

/// The summary names no more forms than this.
const MOST_FORMS: usize = 12;

impl Summary {
    pub(crate) fn count(&mut self, result: &super::Outcome) {
        let mut add = |count: Count, when: bool| self.0[count as usize] += usize::from(when);
        add(Count::Unreadable, result.is_err());
        let Ok(declaration) = result else { return };
        add(Count::Declarations, true);
        let (form, is_export) =
            (declaration.form(), declaration.part().is_some_and(|it| it.contains("row ")));
        if form.known_from() != KnownFrom::File || is_export {
            self.1.entry(form.id().to_owned()).or_insert_with(|| (form.clone(), 0)).1 += 1;
        }
        add(Count::WithUnanswered, declaration.rows().iter().any(|row| row.outcome() == Outcome::NotStated));
        for row in declaration.rows() {
            add(Count::Interests, row.outcome() == Outcome::Extracted);
            add(Count::Ambiguous, row.outcome() == Outcome::Ambiguous);
            add(Count::Nils, row.outcome() == Outcome::NilDeclared);
            add(Count::Unanswered, row.outcome() == Outcome::NotStated);
            add(Count::Doubtful, !row.doubts().is_empty());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|&count| count == 0)
    }

    pub(crate) fn has_failures(&self) -> bool {
        self.0[Count::Unreadable as usize] > 0
    }

    fn forms(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut forms: Vec<&(FormUsed, usize)> = self.1.values().collect();
        forms.sort_by_key(|it| std::cmp::Reverse(it.1));
        for (form, returns) in forms.iter().take(MOST_FORMS) {
            let how = match form.known_from() {
                KnownFrom::Blank => "from its blank",
                KnownFrom::Round => "learned from its returns",
                KnownFrom::Profile => "from its profile",
                _ => "from its header row",
            };
            let title =
                form.title().map_or_else(|| form.id().to_owned(), |it| format!("\"{}\"", super::plain(it)));
            let (returns, questions) =
                (counted(*returns, "return", "returns"), counted(form.questions(), "question", "questions"));
            write!(f, "\nForm {title} ({how}): {returns}, {questions}.")?;
        }
        if forms.len() > MOST_FORMS {
            write!(f, "\nAnd {}.", counted(forms.len() - MOST_FORMS, "more form", "more forms"))?;
        }
        match self.0[Count::Declarations as usize] - forms.iter().map(|it| it.1).sum::<usize>() {
            alone @ 1.. if !forms.is_empty() => write!(
                f,
                "\nOn no known form, and read alone: {}.",
                counted(alone, "declaration", "declarations")
            ),
            _ => Ok(()),
        }
    }

    fn of(&self, count: Count, one: &str, many: &str) -> String {
        counted(self.0[count as usize], one, many)
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Summary) {
        self.0.iter_mut().zip(other.0).for_each(|(own, more)| *own += more);
        for (id, (form, returns)) in other.1 {
            self.1.entry(id).or_insert((form, 0)).1 += returns;
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Read {}", self.of(Count::Declarations, "declaration", "declarations"))?;
        if self.0[Count::Declarations as usize] > 0 {
            let (interests, nils) =
                (self.of(Count::Interests, "interest", "interests"), self.of(Count::Nils, "nil", "nils"));
            write!(f, ": {interests}, {}, {nils}", self.of(Count::Ambiguous, "ambiguous", "ambiguous"))?;
        }
        write!(f, ".")?;
        self.forms(f)?;
        if self.0[Count::Unanswered as usize] > 0 {
            let (sections, forms) = (
                self.of(Count::Unanswered, "section", "sections"),
                self.of(Count::WithUnanswered, "declaration", "declarations"),
            );
            write!(f, "\nNOT STATED: {sections} in {forms}. An unanswered section is not a nil.")?;
        }
        if self.0[Count::Doubtful as usize] > 0 {
            write!(
                f,
                "\nTo check first: {}.",
                self.of(Count::Doubtful, "row with a doubt", "rows with doubts")
            )?;
        }
        if self.has_failures() {
            write!(f, "\nCould not be read: {}.", self.of(Count::Unreadable, "file", "files"))?;
        }
        Ok(())
    }
}
