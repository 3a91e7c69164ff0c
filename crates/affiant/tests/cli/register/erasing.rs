//! Deleting a person's documents, and what has been kept long enough.

use serde_json::json;

use super::{ANSWERS, Office, form};
use crate::common::fields;
use crate::model::server::{Response, Server};

/// Whether any file of the folder's register, or of the cache, holds these words.
fn is_on_disk(office: &Office, words: &str) -> bool {
    let files = ["register", "cache"]
        .into_iter()
        .flat_map(|it| walkdir::WalkDir::new(office.folder.path().join(it)))
        .flatten();
    files
        .flat_map(|it| std::fs::read(it.path()))
        .any(|bytes| bytes.windows(words.len()).any(|it| it.eq_ignore_ascii_case(words.as_bytes())))
}

on_both_stores! {
    fn nothing_of_a_deleted_person_is_left(office) {
        let model = Server::new(|_| Response::rows(json!([{"section": "securities", "outcome": "EXTRACTED", "quote": "Shares in Zennorby plc", "entity": "Zennorby plc"}])));
        let office = office.with("b.txt", form("Bo Fell", "", ANSWERS));
        let server = office.serve(&model.flags("model"));
        let theirs = form("Ada Quillfeather", "", ["Shares in Zennorby plc.", "None.", "", "None."]);
        assert_eq!(server.upload(json!({}), &[("quillfeather.txt", theirs.as_bytes())])["added"], 1);
        server.review(1, json!({"action": "flag", "item": 1, "note": "Zennorby is misspelt"})).ok();
        office.add("b.txt");

        let counts = json!({"records": 1, "files": 1, "replies": 1, "others": 0, "forms": 0});
        assert_eq!(office.json("register forget --person 1"), counts);
        assert!(is_on_disk(&office, "Zennorby") && office.lines("export").len() == 2);
        assert_eq!(office.json("register forget --person 1 --yes"), counts);
        assert!(!is_on_disk(&office, "Zennorby") && !is_on_disk(&office, "Quillfeather"));
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell"]);
        assert_eq!(office.json("find Zennorby")["hits"]["total"], 0);
        assert_eq!(office.run("export --format reviews").records().len(), 0);
        server.send("GET /api/v1/records/1/documents/0/original", &[], "").refused(404, "no record 1");
    }

    fn a_file_that_holds_other_people_is_deleted_only_on_purpose(office) {
        let sheet = "Name,Date,Shares,Directorships,Outside employment,Family interests\n\
                     Ada Quill,1 May 2025,Zennorby plc,None,None,None\nBo Fell,2 May 2025,None,None,None,None\n";
        let office = office.with("all.csv", sheet);
        office.add("all.csv");
        let refused = office.run("register forget --person 1 --yes");
        assert!(refused.code == 2 && refused.stderr.contains("also holds 1 other"), "{}", refused.stderr);
        assert_eq!(office.json("register forget --person 1 --yes --shared")["others"], 1);
        assert!(!is_on_disk(&office, "Zennorby"));
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell"]);
        assert_eq!(office.json("register forget --older-than 1d --yes")["records"], 0);
        office.add("all.csv");
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell", "Ada Quill"]);
        assert_eq!(office.json("register reread")["unchanged"], 2);
    }

    fn an_unread_file_goes_with_the_person_that_it_was_added_for(office) {
        let office = office.with("a.txt", form("Ada Quill", "", ANSWERS)).with("hers.txt", "").with("other.txt", " ");
        office.run("add a.txt hers.txt --person E1");
        office.run("add other.txt");
        assert!(office.run("register forget --person 1 --yes").stderr.contains("may be theirs too"));
        assert_eq!(fields(&office.lines("list"), &["title"]), ["other.txt"]);
        assert_eq!(office.run("export --person 1").code, 2);
    }
}
