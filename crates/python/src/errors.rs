//! The library's errors as the exceptions of `affiant._errors`.

use std::fmt::Display;

use affiant::{Error, Fault, Unreadable};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

fn raised(maker: &str, arguments: impl for<'py> PyCallArgs<'py>) -> PyErr {
    Python::attach(|py| {
        let exception = py.import("affiant._errors").and_then(|it| it.getattr(maker)?.call1(arguments));
        exception.map_or_else(|failure| failure, PyErr::from_value)
    })
}

pub(crate) fn error(error: Error) -> PyErr {
    raised("error_for", (error.code().as_str(), error.to_string()))
}

pub(crate) fn unreadable(failure: Unreadable) -> PyErr {
    let (source, part) = (failure.source().to_owned(), failure.part().map(str::to_owned));
    raised("error_for", (failure.error().code().as_str(), failure.error().to_string(), source, part))
}

pub(crate) fn fault(fault: Fault) -> PyErr {
    raised("RegisterError", ("register", fault.to_string()))
}

/// An argument that is wrong.
pub(crate) fn invalid(name: &str, why: impl Display) -> PyErr {
    raised("SettingsError", ("invalid_argument", format!("{name}: {why}")))
}
