//! Reviews, and what becomes of them when a file is read again.

use serde_json::json;

use super::{ANSWERS, Office, each, form};
use crate::common::rows;

on_both_stores! {
    fn reviews_are_appended_and_each_can_be_undone(office) {
        let office = office.with("a.txt", form("Ada Quill", "", ANSWERS));
        let (record, server) = (office.add("a.txt"), office.serve(""));
        let before = office.json("export");
        for request in [
            json!({"action": "correct", "item": 0, "values": {"declarant": "Ada Quille", "declared_on": "3 May 2025"}}),
            json!({"action": "correct", "item": 1, "values": {"amount": "£950", "holder": "joint"}}),
            json!({"action": "verify", "item": 1}),
            json!({"action": "flag", "item": 2, "note": "it is struck out"}),
            json!({"action": "add", "values": {"section": "outside_engagements", "entity": "Fell Bank"}, "source": "Letter of 4 May"}),
            json!({"action": "verify"}),
        ] {
            server.review(record, request).ok();
        }
        let after = office.json("export");
        assert_eq!(rows(&after)[..3], ["securities EXTRACTED joint equity_security tarn water GBP 95000", "directorships NIL_DECLARED", "outside_engagements EXTRACTED fell bank"]);
        let marks: Vec<_> = after["rows"].as_array().unwrap().iter().map(|it| it["review"].clone()).collect();
        assert_eq!(each(&json!(marks), &["status", "by", "source"]), ["corrected ines", "flagged ines", "added ines Letter of 4 May", "verified ines"]);
        assert_eq!(marks[0]["was"], json!({"holder": "self", "amount_cents": 90000}));
        assert_eq!(json!([after["declarant"], after["register"]["period"], after["register"]["status"]]), json!(["Ada Quille", "2025", "flagged"]));
        assert_eq!(office.json("gaps")["declarations"]["total"], 0);
        assert_eq!(each(&office.json("find Fell")["blind"]["tallies"], &["section", "reason"]), ["directorships misread"]);

        server.review(record, json!({"action": "undo", "review": 2})).refused(409, "undo that first");
        (1..=6).rev().for_each(|review| _ = server.review(record, json!({"action": "undo", "review": review})).ok());
        assert_eq!(office.json("export"), before);
        assert_eq!(office.run("export --format reviews").records().len(), 12);
    }

    fn a_silence_becomes_a_nil_only_with_a_place_or_a_source(office) {
        let office = office.with("a.txt", form("Zoë Quill", "", ANSWERS)).with("note.txt", "Dear Ines – I have no outside work.");
        let (record, server) = (office.add("a.txt"), office.serve(""));
        let nil = |more: serde_json::Value| {
            let mut request = json!({"action": "correct", "item": 3, "values": {"outcome": "NIL_DECLARED"}});
            request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
            server.review(record, request)
        };
        nil(json!({"note": "surely"})).refused(422, "a nil needs the place");
        nil(json!({"source": "  "})).refused(422, "a nil needs the place");
        nil(json!({"place": {"start": 900, "end": 904}})).refused(422, "none of the document's words");
        server.review(record, json!({"action": "add", "values": {"section": "gifts", "outcome": "NIL_DECLARED"}})).refused(422, "needs the place");
        server.review(record, json!({"action": "remove", "item": 3})).refused(422, "only row");
        server.review(record, json!({"action": "remove", "item": 1})).refused(422, "only row");

        office.add(&format!("note.txt --to {record}"));
        let row = &nil(json!({"place": {"document": 1, "start": 12, "end": 34}})).ok()["record"]["rows"][2];
        assert_eq!(each(&row["evidence"], &["file", "quote"]), ["note.txt I have no outside work"]);
        assert_eq!(row["review"]["was"], json!({"outcome": "NOT_STATED", "reason": "blank"}));
    }

    fn only_a_review_of_the_same_item_is_a_conflict(office) {
        let office = office.with("a.txt", form("Ada Quill", "", ANSWERS));
        let (record, server) = (office.add("a.txt"), office.serve(""));
        let seen = server.get("records/1")["version"].clone();
        let correct = |name: &str| server.review(record, json!({"action": "correct", "item": 1, "values": {"entity": name}, "seen": seen})).status;
        let mut statuses = std::thread::scope(|scope| ["Tarn Gas", "Tarn Oil", "Tarn Ore"].map(|it| scope.spawn(move || correct(it))).map(|it| it.join().unwrap()));
        statuses.sort();
        assert_eq!(statuses, [200, 409, 409]);
        server.review(record, json!({"action": "verify", "item": 2, "seen": seen})).ok();
    }

    fn reading_again_keeps_reviews_and_reopens_those_whose_reading_changed(office) {
        let office = office.with("a.txt", form("Ada Quill", "", ["Shares in Tarn Water plc, worth $900.", "I am a director of Fell Bank plc.", "", "None."]));
        let (record, server) = (office.add("a.txt"), office.serve(""));
        server.review(record, json!({"action": "correct", "item": 2, "values": {"entity": "Fell Bank Ltd"}})).ok();
        server.review(record, json!({"action": "correct", "item": 1, "values": {"holder": "joint"}})).ok();
        server.review(record, json!({"action": "verify"})).ok();
        assert_eq!(office.json("register reread")["unchanged"], 1);

        assert_eq!(office.json("register reread --dollar AUD")["reopened"], json!([record]));
        let view = server.get("records/1");
        assert_eq!(each(&view["reviews"], &["standing"]), ["stands", "reopened", "stands"]);
        assert_eq!(rows(&view["record"])[..2], ["securities EXTRACTED self equity_security tarn water AUD 90000", "directorships EXTRACTED self directorship fell bank"]);
        assert_eq!(view["record"]["rows"][1]["entity"], "Fell Bank Ltd");
        assert_eq!(each(&server.get("queue")["items"], &["status"]), ["reopened"]);
        assert_eq!(server.review(record, json!({"action": "verify", "item": 1})).ok()["status"], "reviewed");
    }

    fn a_correction_to_a_pack_has_the_type_of_its_field(office) {
        let (record, server) = (office.add("examples/packs/motor"), office.serve(""));
        let items = each(&server.get(&format!("records/{record}"))["items"], &["name"]);
        let correct = |name: &str, value: &str, source: &str| {
            let item = items.iter().position(|it| it.ends_with(name));
            server.review(record, json!({"action": "correct", "item": item, "values": {"value": value}, "source": source}))
        };
        correct("annual_mileage", "many", "").refused(422, "a whole number");
        correct("issue_date", "soon", "").refused(422, "a date");
        correct("tracker_fitted", "yes", "").refused(422, "needs the place");
        correct("tracker_fitted", "yes", "Call of 3 May").ok();
        correct("estimated_value", "£9,000", "").ok();
        let add = |name: &str| server.review(record, json!({"action": "add", "name": name, "values": {"value": "Cy Vale"}, "source": "Call"}));
        add("driver_details[7].name").refused(422, "number 2");
        add("driver_details[2].hobby").refused(422, "no field");
        add("driver_details[2].name").ok();

        let record = &office.json("export --kind packs")["record"];
        let vehicle = &record["vehicle_details"];
        assert_eq!(json!([vehicle["security"]["tracker_fitted"], vehicle["estimated_value"], record["driver_details"][2]["name"]]), json!([true, "9000.00", "Cy Vale"]));
    }
}
