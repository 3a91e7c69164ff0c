//! Why an `eval` command did not get to its end.

use std::io;

use affiant_eval::{Problem, Problems};

pub(super) enum Stop {
    Refused(Problems),
    Output(io::Error),
}

impl From<Problems> for Stop {
    fn from(problems: Problems) -> Self {
        Self::Refused(problems)
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem.into())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
