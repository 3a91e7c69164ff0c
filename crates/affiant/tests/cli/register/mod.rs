//! The register and its server, in a folder and in PostgreSQL.

/// Makes two tests of each function of an office: one with a folder's register, and one with PostgreSQL's.
macro_rules! on_both_stores {
    ($(fn $name:ident($office:ident) $body:block)*) => {
        $(fn $name($office: Office) $body)*

        mod folder {
            $(#[test] fn $name() { super::$name(super::Office::new(None)) })*
        }
        mod postgres {
            $(#[test] fn $name() { super::$name(super::Office::new(Some(crate::register::postgres::Postgres::new()))) })*
        }
    };
}

mod access;
mod adding;
mod erasing;
mod exports;
mod faults;
mod forms;
mod load;
mod lookups;
mod office;
mod postgres;
mod reviews;
mod stored_formats;
mod units;
mod year;

use serde_json::Value;

use self::office::Office;
use crate::common::fields;

/// A form with these particulars and these four answers.
fn form(name: &str, particulars: &str, [shares, posts, work, family]: [&str; 4]) -> String {
    format!(
        "Declaration of interests\n\nName: {name}\n{particulars}\n\n1. Shares\n{shares}\n\n2. Directorships\n{posts}\n\n\
         3. Outside employment\n{work}\n\n4. Family interests\n{family}\n"
    )
}

const ANSWERS: [&str; 4] = ["Shares in Tarn Water plc, worth £900.", "None.", "", "None."];

/// These fields of each object in a list.
fn each(list: &Value, names: &[&str]) -> Vec<String> {
    fields(list.as_array().unwrap(), names)
}

/// Records without what only a register adds to them.
fn as_read(mut records: Vec<Value>) -> Vec<Value> {
    records.iter_mut().for_each(|it| _ = it.as_object_mut().unwrap().shift_remove("register").unwrap());
    records
}
