//! Word documents, workbooks, archives and e-mail.

mod common;
mod containers;
mod mail;
mod word;
mod word_extras;
mod workbooks;
