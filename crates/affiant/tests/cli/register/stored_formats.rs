//! A register that a release wrote must always open, whole. No fixture is ever edited or made again.

use serde_json::{Value, json};

use super::postgres::Postgres;
use super::{Office, each};
use crate::common::fields;

/// An office whose register is a copy of the fixture of a format.
fn of_format(format: i64) -> Office {
    let stored = std::fs::read(format!(
        "{}/tests/fixtures/register-{format}/register.sqlite",
        env!("CARGO_MANIFEST_DIR")
    ));
    Office::new(None).with(
        "register/register.sqlite",
        stored.expect("each format needs a fixture; see scripts/make-register-fixture.sh"),
    )
}

/// Whether `now` has all that `then` had. Later releases may add fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

fn assert_whole(office: &Office, format: i64) {
    let then = std::fs::read_to_string(
        office.folder.path().join(format!("fixtures/register-{format}/export.jsonl")),
    )
    .unwrap();
    let now: Vec<Value> = ["declarations", "packs", "filings", "failures"]
        .iter()
        .flat_map(|kind| office.lines(&format!("export --kind {kind}")))
        .collect();
    assert!(keeps(
        &json!(now),
        &then.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
    ));
    assert_eq!(
        fields(&office.run("export --format reviews").records(), &["action"]),
        ["correct", "add", "flag", "undo", "link", "verify", "choose"]
    );
    assert_eq!(each(&office.json("gaps")["no_form"]["items"], &["id"]), ["E1088"]);

    let server = office.serve("");
    let signed_in = server.post("session", json!({"name": "ines", "password": "an example password"}));
    let cookie = [("cookie", signed_in.header("set-cookie").split(';').next().unwrap())];
    let get = |path: &str| server.send(&format!("GET /api/v1/{path}"), &cookie, "");
    assert_eq!(affiant_register::sha256(get("records/1/documents/0/original").body), now[0]["sha256"]);
    assert!(get("records/1/documents/0/text").ok()["text"].as_str().unwrap().contains("Ambergill"));
    super::office::until("the file that waited is read", || get("overview").ok()["waiting"] == 0);
    assert!(office.add("examples/declarations/3-tick-boxes.txt") > now.len() as i64);
    assert_eq!(get("records/1").ok()["title"], "Imogen Thackwray");
    assert_eq!(server.send("GET /records/1", &cookie, "").status, 200);

    if format > 1 {
        let late = office.json("add fixtures/round/late.txt");
        assert_eq!(late["records"][0]["form"]["known_from"], "round");
        assert_eq!(
            fields(&office.lines("register forms"), &["known_from", "returns"]),
            ["round 4", "blank 0"]
        );
        office.lines("add fixtures/round/late.txt --blank fixtures/round/blank.txt");
        assert_eq!(
            fields(&office.lines("register forms"), &["known_from", "returns"]),
            ["blank 0", "blank 4"]
        );
    }
}

#[test]
fn a_register_of_each_format_opens_whole() {
    (1..=affiant_register::FORMAT).for_each(|format| assert_whole(&of_format(format), format));
}

#[test]
fn a_register_is_copied_whole_into_postgres_and_never_over_another() {
    for format in 1..=affiant_register::FORMAT {
        let (mut office, postgres) = (of_format(format), Postgres::new());
        let copy = format!("register copy --to {}", postgres.url());
        assert_eq!(office.run(&copy).code, 0);
        assert!(office.run(&copy).stderr.contains("is not empty"));
        office.postgres = Some(postgres);
        assert_whole(&office, format);
    }
}

#[test]
fn a_reading_from_before_there_were_forms_gains_their_fields_and_keeps_its_reviews() {
    let office = of_format(1);
    let before = office.lines("export");
    assert_eq!(
        json!([before[0].get("past"), before[0]["rows"][0].get("heading").is_some()]),
        json!([[], true])
    );
    assert_eq!(office.run("export").records()[0]["heading"], "");

    assert_eq!(office.json("register reread")["reopened"], json!([]));
    let after = office.lines("export");
    assert!(after[1]["form"].is_object() && after[1]["rows"][0]["answer"].is_string());
    assert_eq!(after[1]["register"]["status"], "reviewed");
    assert_eq!(after[0]["rows"][0]["review"], before[0]["rows"][0]["review"]);
}

#[test]
fn a_retention_period_deletes_what_was_added_before_it() {
    // The fixture's records were added more than a day before any run of this test.
    let office = of_format(1);
    office.add("examples/declarations/3-tick-boxes.txt");
    let _worker = office.spawn("worker --retention 1d");
    super::office::until("the old records are deleted", || {
        !fields(&office.lines("list"), &["kind"]).contains(&"pack".into())
    });
    assert!(fields(&office.lines("list"), &["title"]).contains(&"Sunniva Aldercott".into()));
}
