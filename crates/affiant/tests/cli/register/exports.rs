//! Each shape of export, with a correction in it and text that a spreadsheet would run.

use std::io::Read;

use serde_json::{Value, json};

use super::{ANSWERS, Office, each, form};
use crate::common::fields;

fn member(office: &Office, file: &str, name: &str) -> String {
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(office.folder.path().join(file)).unwrap()).unwrap();
    let mut text = String::new();
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

on_both_stores! {
    fn a_correction_reaches_every_export_and_text_stays_text(office) {
        let office = office.with("=cmd.txt", form("Ada Quill", "Date: 1 May 2025", ANSWERS)).with("torn.pdf", "%PDF-1.7").with("roster.csv", "id,name\nE9,Cy Vale\n");
        office.run("add =cmd.txt torn.pdf");
        office.run("register roster roster.csv");
        office.serve("").review(1, json!({"action": "correct", "item": 1, "values": {"entity": "=SUM(A1) Ltd", "holder": "spouse"}})).ok();

        let csv = office.run("export");
        assert_eq!(fields(&csv.records()[..1], &["source", "entity", "review", "corrected_from"]), ["'=cmd.txt '=SUM(A1) Ltd corrected holder: self; entity: Tarn Water plc"]);
        assert!(csv.stderr.contains("1 file that could not be read gave no rows"));
        assert_eq!(fields(&office.run("export -f reviews").records(), &["by", "action", "now"]), ["ines correct holder: spouse; entity: =SUM(A1) Ltd"]);

        assert_eq!(office.run("export --out all.xlsx").code, 0);
        let sheets = [1, 2, 3].map(|at| member(&office, "all.xlsx", &format!("xl/worksheets/sheet{at}.xml")));
        assert!(sheets.iter().all(|it| !it.contains("<f>")));
        for (sheet, words) in [(0, ">=SUM(A1) Ltd<"), (0, ">corrected<"), (0, "<v>90000</v>"), (1, ">blank<"), (1, ">file_not_read<"), (1, ">Cy Vale<"), (2, ">=cmd.txt<")] {
            assert!(sheets[sheet].contains(words), "{words}");
        }

        assert_eq!(office.run("export --format datapackage --out all.zip").code, 0);
        let package: Value = serde_json::from_str(&member(&office, "all.zip", "datapackage.json")).unwrap();
        assert_eq!(each(&package["resources"], &["name"]), ["rows", "gaps", "sources", "reviews"]);
        for resource in package["resources"].as_array().unwrap() {
            let table = member(&office, "all.zip", resource["path"].as_str().unwrap());
            assert_eq!(table.lines().next().unwrap(), each(&resource["schema"]["fields"], &["name"]).join(","));
        }
        assert_eq!(member(&office, "all.zip", "rows.csv"), csv.stdout);

        let entities = office.run("export --format ftm").lines();
        assert_eq!(fields(&entities, &["schema"]).join(" "), "Document Person Company Person Family Ownership Note Note Note");
        let owned = &entities[5]["properties"];
        assert_eq!(json!([owned["owner"][0], owned["asset"][0], owned["sharesValue"]]), json!([entities[3]["id"], entities[2]["id"], ["900"]]));
        assert!(owned["status"][0].as_str().unwrap().starts_with("corrected by ines"));
        assert_eq!(entities[7]["properties"]["name"], json!(["2025, outside_engagements: not answered (blank)"]));
    }
}
