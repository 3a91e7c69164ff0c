//! The counts that close a run.

use std::fmt;
use std::ops::AddAssign;

use affiant_core::Outcome;
use affiant_register::words::counted;
use affiant_register::{FormFacts, FormsFound};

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
pub(crate) struct Summary([usize; Count::Doubtful as usize + 1], FormsFound);

impl Summary {
    pub(crate) fn count(&mut self, result: &affiant_engine::Extracted) {
        let mut add = |count: Count, when: bool| self.0[count as usize] += usize::from(when);
        add(Count::Unreadable, result.is_err());
        let Ok(declaration) = result else { return };
        add(Count::Declarations, true);
        match FormFacts::from(declaration.form()) {
            form if form.is_known(declaration.part()) => self.1.count(form, 1),
            _ => self.1.alone += 1,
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

    fn of(&self, count: Count, one: &str, many: &str) -> String {
        counted(self.0[count as usize], one, many)
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Summary) {
        self.0.iter_mut().zip(other.0).for_each(|(own, more)| *own += more);
        self.1.alone += other.1.alone;
        other.1.known.into_iter().for_each(|it| self.1.count(it.form, it.returns));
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
        self.1.lines().iter().try_for_each(|line| write!(f, "\n{}", crate::terminal::plain(line)))?;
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
