//! The model and hybrid readers, against endpoints on loopback.

mod context;
mod endpoints;
mod lies;
mod privacy;
mod proxies;
pub(crate) mod server;
mod structure;
mod truth;

use serde_json::{Value, json};

use self::server::Server;
use crate::common::{FORM, Folder, Run};

fn nil(section: &str, quote: &str) -> Value {
    json!({"section": section, "outcome": "NIL_DECLARED", "quote": quote})
}

fn item(section: &str, quote: &str, entity: &str, holder: &str, interest_type: &str) -> Value {
    json!({"section": section, "outcome": "EXTRACTED", "quote": quote, "entity": entity, "holder": holder, "interest_type": interest_type})
}

fn with(mut row: Value, more: Value) -> Value {
    row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    row
}

/// The right rows for [`FORM`].
fn right() -> Vec<Value> {
    let shares = item(
        "securities",
        "Shares in Café Ambergill plc, worth £1,250.50",
        "Café Ambergill plc",
        "self",
        "equity_security",
    );
    vec![
        with(shares, json!({"amount": "1250.50", "currency": "GBP"})),
        nil("directorships", "None."),
        json!({"section": "outside_engagements", "outcome": "NOT_STATED", "reason": "blank"}),
        item(
            "family_interests",
            "My wife is a director of Orlop Marine Ltd",
            "Orlop Marine Ltd",
            "spouse",
            "directorship",
        ),
    ]
}

fn extract(folder: &Folder, server: &Server, reader: &str, flags: &str) -> Run {
    folder.run(&format!("extract form.txt -f jsonl {} {flags}", server.flags(reader)))
}

fn form() -> Folder {
    Folder::new().with("form.txt", FORM)
}

/// The messages of a declaration's warnings of one kind.
fn warnings(declaration: &Value, code: &str) -> Vec<String> {
    let all = declaration["warnings"].as_array().unwrap().iter();
    all.filter(|it| it["code"] == code).map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}
