//! What `add` stores, and whose it is.

use serde_json::{Value, json};

use super::{ANSWERS, Office, as_read, each, form};
use crate::common::fields;

const YEAR: &str = "Period: 1 January 2025 to 31 December 2025";

fn placed(office: &Office, field: &str) -> Vec<Value> {
    office.lines("export").iter().map(|it| it["register"][field].clone()).collect()
}

on_both_stores! {
    fn what_is_exported_is_what_was_read_and_adding_twice_adds_nothing(office) {
        let paths = "examples/declarations examples/register/returns examples/packs/motor examples/filings";
        office.lines(&format!("add {paths}"));
        let listed = office.lines("list");
        assert_eq!(as_read(office.lines("export")), office.lines("extract examples/declarations examples/register/returns"));
        assert_eq!(as_read(office.lines("export --kind packs")), office.lines("pack examples/packs/motor"));
        assert_eq!(fields(&office.lines("export --kind filings"), &["fiscal_year"]), ["2023", "2024"]);

        assert!(office.lines(&format!("add {paths}")).iter().all(|it| it["outcome"] == "duplicate"));
        assert_eq!(office.lines("list"), listed);
    }

    fn a_long_sheet_is_stored_as_it_is_extracted(office) {
        let header = "Timestamp,Name,Staff number,Shares and securities,Directorships,Outside employment,Family interests\n";
        let response = |id| format!("2025-03-17,Ada Quill,E{id},Ordinary shares in Tarn Water plc,None,,None\n");
        let office = office.with("responses.csv", header.to_owned() + &(0..1010).map(response).collect::<String>());
        office.add("responses.csv");
        let stored = as_read(office.lines("export"));
        assert_eq!(stored.len(), 1010);
        assert_eq!(stored, office.lines("extract responses.csv"));
        assert_eq!(office.run("register reread 1 1010").code, 0);
        assert_eq!(as_read(office.lines("export")), stored);
    }

    fn a_file_that_fails_is_kept_with_its_cause_and_can_be_read_later(office) {
        let office = office.with("in/a.txt", "").with("in/b.txt", "").with("in/c.txt", form("Ada Quill", "", ANSWERS));
        let run = office.run("add in examples/invoice absent.txt");
        assert_eq!(run.code, 1);
        assert!(run.stderr.contains("1 file added, 0 there already, 5 not read"), "{}", run.stderr);
        let failed = office.lines("list --kind failures");
        assert_eq!(fields(&failed, &["title"]), ["a.txt", "b.txt", "invoice.txt", "order.txt"]);
        office.run("add in");
        assert_eq!(office.lines("list --kind failures"), failed);

        office.add("examples/invoice --schema invoice");
        assert_eq!(fields(&office.lines("list --kind failures"), &["title"]), ["a.txt", "b.txt"]);
        assert_eq!(office.json("export --kind packs")["schema"], "invoice");
    }

    fn people_are_matched_by_an_id_and_never_by_a_name_alone(office) {
        let forms = [
            ("Ada Quill", "Reference: E1\nDate: 1 May 2024"),
            ("QUILL, Ada", "Reference: e-1\nDate: 1 May 2025"),
            ("Ada Quill", "Date: 2 May 2025"),
            ("Cy Vale", "Reference: HR7\nDate: 1 May 2025"),
            ("Bo Fell", "Reference: HR7\nDate: 1 May 2025"),
            ("Cy Vale", "Reference: HR7\nDate: 2 May 2025"),
        ];
        let office = (1..).zip(forms).fold(office, |office, (at, it)| office.with(&format!("in/{at}.txt"), form(it.0, it.1, ANSWERS)));
        office.add("in");
        assert_eq!(json!(placed(&office, "person")), json!([1, 1, 2, 3, 4, 5]));

        let server = office.serve("");
        assert_eq!(each(&server.get("records/3")["namesakes"], &["person"]), ["1"]);
        assert_eq!(server.review(3, json!({"action": "link", "person": 1})).ok()["others"].as_array().unwrap().len(), 2);
        assert_eq!(server.review(6, json!({"action": "distinguish", "person": 3})).ok()["namesakes"], json!([]));
        assert_eq!(server.review(3, json!({"action": "undo", "review": 1})).ok()["person"], 2);

        let office = office.with("roster.csv", "id,name\nS88,Di Moss\n").with("s88_a.txt", form("Di Moss", "", ANSWERS)).with("b.txt", form("D. Moss", "", ANSWERS));
        assert_eq!(office.run("register roster roster.csv").code, 0);
        office.add("s88_a.txt");
        office.add("b.txt --person S88");
        assert_eq!(json!([&placed(&office, "person")[6..], &placed(&office, "roster_id")[6..]]), json!([[6, 6], ["S88", "S88"]]));
    }

    fn neither_a_year_nor_an_id_that_belies_the_name_joins_two_forms(office) {
        let coded = |name: &str, day: u8| form(name, &format!("Reference: COI-2025\n{YEAR}\nDate: {day} May 2026"), ANSWERS);
        let office = office.with("roster.csv", "id,name\n2025,Bo Fell\nE2,Bo Fell\nE1,Ada Quill\n").with("a.txt", coded("Ada Quill", 1)).with("c.txt", coded("Cy Vale", 2));
        let office = office.with("in/fell_2025.txt", coded("Bo Fell", 1)).with("in/other_fell_2025.txt", coded("Bo Fell", 2));
        office.run("register roster roster.csv");
        office.add("in");
        assert!(office.run("add a.txt --person E9").stderr.contains("no one in the roster has the id E9"));
        assert_eq!(office.json("add a.txt --person E1")["notice"], Value::Null);
        assert!(office.run("add c.txt --person E1").stderr.contains("is not linked to E1, since the names differ"));
        assert!(office.run("add a.txt --period 2024").stderr.contains("keeps its period"));
        assert_eq!(json!([placed(&office, "person"), placed(&office, "roster_id")]), json!([[1, 2, 3, 4], [null, null, "E1", null]]));
        assert_eq!(office.lines("list --to-review")[0]["doubts"], json!(["1 name that does not fit the id given"]));
        office.lines("register reread 3 --period 2024");
        assert_eq!(placed(&office, "period")[2], "2024");
    }

    fn a_later_whole_form_supersedes_and_one_that_refers_back_does_not(office) {
        let signed = |day: &str, answers| form("Ada Quill", &format!("Reference: E1\n{YEAR}\nDate: {day} 2026"), answers);
        let office = office
            .with("in/1.txt", signed("9 February", ["None."; 4]))
            .with("in/2.txt", signed("9 January", ANSWERS))
            .with("in/3.txt", signed("9 March", ["As before.", "None.", "None.", "None."]));
        office.add("in");
        assert_eq!(json!(placed(&office, "superseded_by")), json!([null, 1, null]));
        assert_eq!(each(&office.json("gaps")["tallies"], &["section", "reason"]), ["securities deferred"]);
        assert_eq!(office.lines("export --current").len(), 2);

        let server = office.serve("");
        server.review(1, json!({"action": "supersede", "by": 2})).refused(422, "one that it supersedes");
        server.review(1, json!({"action": "supersede", "by": 3})).ok();
        server.review(2, json!({"action": "supersede"})).ok();
        assert_eq!(json!(placed(&office, "superseded_by")), json!([3, null, null]));
    }

    fn an_attachment_stays_with_its_return(office) {
        let office = office.with("statement.txt", "Portfolio statement\nFell Bank plc 200 shares\n");
        let record = office.add("fixtures/declaration.eml");
        office.add(&format!("statement.txt --to {record}"));
        office.lines("register reread");
        let attached = each(&office.json("export")["register"]["attachments"], &["source", "part"]);
        assert_eq!(attached, ["fixtures/declaration.eml message", "statement.txt"]);
        assert_eq!(office.run("add statement.txt --to 99").code, 2);
    }

    fn loose_files_are_grouped_into_packs_and_a_late_one_joins_its_own(office) {
        let document = |title: &str, number: &str, plate: &str| {
            format!("{title}\n\nPolicy number: {number}\nInsurer: Harrowfen Insurance Limited\nPolicyholder: Mrs Ada Quill\nRegistration: {plate}\n\
                     Make: Skoda\nModel: Fabia\nCover: Comprehensive\nStart date: 10 March 2025\nExpiry date: 9 March 2026\n")
        };
        let (schedule, certificate) = ("Motor Policy Schedule", "Certificate of Motor Insurance");
        let booklet = std::fs::read(office.folder.path().join("examples/packs/motor/doc4.pdf")).unwrap();
        let texts = [document(schedule, "TM4410", "LD21 VXN"), document(schedule, "TM4411", "KP19 ROB"), document(certificate, "TM4411", "KP19 ROB")];
        let server = office.serve("");
        let upload = server.upload(json!({}), &[("a.txt", texts[0].as_bytes()), ("b.txt", texts[1].as_bytes()), ("c.txt", texts[2].as_bytes()), ("d.pdf", &booklet)]);
        assert_eq!((&upload["added"], each(&upload["records"], &["title"])), (&json!(4), vec!["TM4410".into(), "TM4411".into()]));

        let office = office.with("late.txt", document(certificate, "TM4410", "LD21 VXN"));
        office.add("late.txt");
        let files: Vec<_> = office.lines("export --kind packs").iter().map(|it| each(&it["documents"], &["file"]).join(" ")).collect();
        assert_eq!(files, ["a.txt d.pdf late.txt", "b.txt c.txt d.pdf"]);
        assert_eq!(office.lines("list --kind failures"), [] as [Value; 0]);
    }
}

#[test]
fn a_register_that_is_not_there_is_never_taken_for_an_empty_one() {
    let office = Office::new(None);
    for arguments in ["gaps", "find Tarn", "export", "list"] {
        let run = office.run(arguments);
        assert_eq!((run.code, &*run.stdout, run.stderr.contains("there is no register")), (2, "", true));
    }
    let run = office.run("list --register mysql://ada:s3cret@localhost/forms");
    assert!(run.code == 2 && !run.stderr.contains("s3cret"), "{}", run.stderr);
}
