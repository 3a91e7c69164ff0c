//! Many writers at once, and large files.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;

use super::office::until;
use super::postgres::Postgres;
use super::{ANSWERS, Office, form};
use crate::common::fields;

on_both_stores! {
    fn a_file_of_several_pieces_comes_back_whole(office) {
        let bytes: Vec<u8> = (0..9_000_000_u32).map(|it| (it % 251) as u8).collect();
        let server = office.serve("");
        assert_eq!(server.upload(json!({}), &[("large.bin", &bytes)])["failed"], 1);
        assert!(server.send("GET /api/v1/records/1/documents/0/original", &[], "").body == bytes);
    }
}

#[test]
fn writers_beside_each_other_store_a_return_once_and_make_one_person_of_one_number() {
    let mut office = Office::new(Some(Postgres::new()));
    for number in 0..240 {
        let particulars = format!("Reference: E{}\nDate: 1 May {}", number % 60, 2020 + number / 60 % 3);
        office = office.with(&format!("in/{number:03}.txt"), form("Ada Quill", &particulars, ANSWERS));
    }
    office.lines("add in --queue --profile standard");
    let _workers = [(); 3].map(|()| office.spawn("worker --jobs 2"));
    let server = office.serve("--jobs 0");
    until("all are read", || server.get("uploads/1")["state"] == "done");
    assert_eq!(fields(&[server.get("uploads/1")], &["added", "duplicate", "failed"]), ["180 60 0"]);
    let people: std::collections::HashSet<String> =
        fields(&office.lines("list --limit 1000"), &["person"]).into_iter().collect();
    assert_eq!(people.len(), 60);
}

#[test]
fn several_adds_make_one_private_register_whatever_its_folder_is_called() {
    let office = (0..4).fold(Office::new(None), |office, it| {
        office.with(&format!("{it}.txt"), form("Ada Quill", &format!("Reference: E{it}"), ANSWERS))
    });
    for round in 0..3 {
        let folder = office.folder.path().join(format!("my%20forms#{round}?"));
        std::fs::create_dir(&folder).unwrap();
        let add = |it| {
            office
                .command(&format!("add {it}.txt --queue"))
                .env("AFFIANT_REGISTER", &folder)
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap()
        };
        for ended in [0, 1, 2, 3].map(add).map(|it| it.wait_with_output().unwrap()) {
            assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        }
        let modes: Vec<u32> = folder
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().metadata().unwrap().permissions().mode() & 0o777)
            .collect();
        assert!(modes.len() >= 2 && modes.iter().all(|it| *it == 0o600), "{modes:?}");
    }
}
