//! Word documents, workbooks, archives and e-mail.

mod common;
mod containers;
mod word;
mod workbooks;
