//! `gaps`, `find` and `changes`.

use serde_json::json;

use super::{ANSWERS, Office, each, form};

fn staffed(office: Office) -> Office {
    let office = office
        .with("in/1.txt", form("Ada Quill", "Reference: E1\nDate: 1 May 2025", ANSWERS))
        .with(
            "in/2.txt",
            form(
                "Bo Fell",
                "Date: 1 May 2025",
                ["Shares in Tarn Watter Ltd.", "Prefer not to say.", "None.", "None."],
            ),
        )
        .with(
            "in/3.txt",
            form(
                "Cy Vale",
                "Reference: E3\nDate: 1 May 2024",
                ["I hold shares in a small company.", "None.", "None.", "None."],
            ),
        )
        .with("in/4.pdf", "%PDF-1.7 torn");
    assert_eq!(office.run("add in").code, 1);
    office
}

on_both_stores! {
    fn gaps_names_the_unanswered_and_those_who_sent_no_form(office) {
        let saved: Vec<u8> = "\u{FEFF}Staff list\r\nStaff no;Name\r\nE1;Ada Quill\r\nE2;Boris Fell\r\nE3;Cy Vale\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let office = staffed(office).with("roster.csv", saved);
        let gaps = office.json("gaps --roster roster.csv");
        assert_eq!(each(&gaps["tallies"], &["section", "reason", "count"]), ["directorships refused 1", "outside_engagements blank 1"]);
        assert_eq!(each(&gaps["no_form"]["items"], &["name", "same_name"]), ["Boris Fell []", "Cy Vale []"]);
        assert_eq!(json!([gaps["no_form_period"], gaps["failures"]]), json!(["2025", 1]));
        assert_eq!(each(&office.json("gaps --reason refused")["declarations"]["items"], &["title"]), ["Bo Fell"]);
        assert!(office.run("gaps --period 2052").stderr.contains("the register has: 2024, 2025"));

        office.serve("").review(2, json!({"action": "link", "roster_id": "E2"})).ok();
        assert_eq!(each(&office.json("gaps --roster roster.csv")["no_form"]["items"], &["name"]), ["Cy Vale"]);
    }

    fn find_marks_near_spellings_and_says_where_it_can_not_see(office) {
        let office = staffed(office).with("names.txt", "TARN WATER\r\n\r\nOrlop Marine\r\n");
        let found = office.json("find --list names.txt");
        assert_eq!(each(&found["hits"]["items"], &["name", "likeness"]), ["TARN WATER same", "TARN WATER near"]);
        assert_eq!(found["without_rows"], json!(["Orlop Marine"]));
        assert_eq!(each(&found["blind"]["declarations"]["items"], &["title"]), ["Ada Quill", "Bo Fell", "Cy Vale"]);
        assert_eq!(each(&found["blind"]["failures"]["items"], &["source"]), ["in/4.pdf"]);
        assert_eq!(each(&office.json("find Orlop --section securities")["blind"]["tallies"], &["reason"]), ["unnamed"]);
        assert_eq!(office.run("find Orlop --section secrets").code, 2);

        let shown = office.run("find Orlop").stdout;
        assert!(["No row names Orlop.", "securities: no name given", "in/4.pdf"].iter().all(|it| shown.contains(it)), "{shown}");
        let page = office.serve("").get("find?name=tarn&limit=1&offset=1");
        assert_eq!(json!([page["hits"]["total"], page["hits"]["next"], page["hits"]["items"][0]["row"]["entity"]]), json!([2, null, "Tarn Watter Ltd"]));
    }

    fn what_is_undated_attached_or_waiting_is_never_passed_over(office) {
        let office = office.with("a.txt", form("Ada Quill", "Date: 1 May 2025", ["None."; 4])).with("b.txt", form("Bo Fell", "", ANSWERS));
        let office = office.with("note.txt", "I am also a director of Orlop Ltd.").with("roster.csv", "id,name\nE2,Bo Fell\n");
        let office = office.with("suppliers.csv", "Id,Supplier,Town\n41,*Tarn Water*,Leeds\n42,Orlop,Hull\n");
        office.add("a.txt b.txt");
        office.add("note.txt --to 1");
        office.lines("add roster.csv --queue");
        let found = office.json("find --list suppliers.csv --period 2025");
        assert_eq!((each(&found["hits"]["items"], &["name"]), &found["without_rows"]), (vec!["*Tarn Water*".into()], &json!(["Orlop"])));
        assert_eq!(each(&found["blind"]["tallies"], &["reason"]), ["blank"]);
        assert_eq!(each(&found["mentions"]["items"], &["name", "within"]), ["Orlop attachment"]);
        let gaps = office.json("gaps --period 2025 --roster roster.csv");
        assert_eq!(json!([gaps["declarations"]["total"], gaps["no_form"]["items"][0]["same_name"], gaps["waiting"]]), json!([1, [2], 1]));
        assert_eq!(office.run("list --period 1999").code, 2);
    }

    fn an_interest_under_a_silence_has_not_ended(office) {
        office.add("examples/register/returns");
        let changes = &office.json("changes okonedo")["comparisons"][0]["differences"];
        let expected = ["securities changed", "securities no_longer_listed", "directorships not_known", "outside_engagements added"];
        assert_eq!(each(changes, &["section", "shift"]), expected);
    }
}
