//! Deleting a person's documents, and what has been kept long enough.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;

use super::office::Process;
use super::{ANSWERS, Office, each, form};
use crate::common::{Run, fields};
use crate::model::server::{Response, Server};

const SHEET: [[&str; 6]; 4] = [
    ["Name", "Date", "Shares", "Directorships", "Outside employment", "Family interests"],
    ["Bo Fell", "2 May 2025", "Fell Bank plc", "None", "None", "None"],
    ["Ada Quillfeather", "1 May 2025", "Zennorby plc", "None", "None", "None"],
    ["Cy Vale", "3 May 2025", "None", "None", "None", "None"],
];

/// Whether some bytes have these words, as they stand or inside any ZIP file that they are.
pub(super) fn holds(bytes: &[u8], words: &str) -> bool {
    let inner = zip::ZipArchive::new(std::io::Cursor::new(bytes)).is_ok_and(|mut zip| {
        (0..zip.len()).any(|at| {
            let mut member = Vec::new();
            zip.by_index(at).is_ok_and(|mut it| std::io::copy(&mut it, &mut member).is_ok())
                && holds(&member, words)
        })
    });
    inner || bytes.windows(words.len()).any(|it| it.eq_ignore_ascii_case(words.as_bytes()))
}

/// Whether any file of the folder's register or of the cache holds these words, or any row of the database.
fn is_on_disk(office: &Office, words: &str) -> bool {
    let files = ["register", "cache"]
        .into_iter()
        .flat_map(|it| walkdir::WalkDir::new(office.folder.path().join(it)))
        .flatten();
    let dump = office.postgres.iter().map(super::postgres::Postgres::dump);
    let hex: String = words.bytes().map(|it| format!("{it:02x}")).collect();
    files
        .flat_map(|it| std::fs::read(it.path()))
        .chain(dump)
        .any(|bytes| holds(&bytes, words) || holds(&bytes, &hex))
}

/// The pages, exports, texts and originals that hold these words.
pub(super) fn showing(server: &Process, headers: &[(&str, &str)], words: &str) -> Vec<String> {
    let pages = "/ /queue /records /records?kind=failure /people /gaps /find?name=plc /roster /forms /questions /questions/securities \
        /links /changes /publish?name=a /uploads/1 /evaluations /rounds /account /metrics";
    let api = "records queue overview uploads uploads/1/files roster links gaps changes accuracy questions/securities find?name=plc \
        publication/entries?name=a";
    let mut paths: Vec<String> =
        pages.split(' ').map(str::to_owned).chain(api.split(' ').map(|it| format!("/api/v1/{it}"))).collect();
    paths.extend(
        "csv xlsx jsonl datapackage ftm reviews chase changes golden"
            .split(' ')
            .map(|it| format!("/api/v1/export?format={it}")),
    );
    paths.extend(
        "site csv report".split(' ').map(|it| format!("/api/v1/publication?unreviewed=true&format={it}")),
    );
    for id in 1..=5 {
        paths
            .extend(["records", "people", "api/v1/records", "api/v1/people"].map(|it| format!("/{it}/{id}")));
        paths.extend(
            ["0/text", "0/original", "1/text", "1/original"]
                .map(|it| format!("/api/v1/records/{id}/documents/{it}")),
        );
    }
    paths.retain(|path| {
        let reply = server.send(&format!("GET {path}"), headers, "");
        assert!(reply.status < 500, "{path}: {}", String::from_utf8_lossy(&reply.body));
        holds(&reply.body, words)
    });
    paths
}

#[track_caller]
fn assert_gone(office: &Office, server: &Process) {
    for words in ["Quillfeather", "Zennorby"] {
        assert!(!is_on_disk(office, words), "{words}");
        assert_eq!(showing(server, &[], words), [""; 0]);
    }
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub(super) fn sheet(rows: usize) -> String {
    SHEET[..rows].iter().map(|it| it.join(",") + "\n").collect()
}

fn theirs() -> String {
    form("Ada Quillfeather", "Date: 1 May 2025", ["Shares in Zennorby plc.", "None.", "", "None."])
}

/// Three returns in one PDF, a page each. Hers is the second.
pub(super) fn bundle() -> Vec<u8> {
    let mut pdf = pdf_writer::Pdf::new();
    let id = pdf_writer::Ref::new;
    pdf.catalog(id(1)).pages(id(2));
    pdf.pages(id(2)).kids([10, 20, 30].map(id)).count(3);
    pdf.type1_font(id(3)).base_font(pdf_writer::Name(b"Helvetica"));
    let plain =
        |name| form(name, "Date: 2 May 2025", ["Shares in Fell Bank plc.", "None.", "None.", "None."]);
    for (text, number) in [plain("Bo Fell"), theirs(), plain("Cy Vale")].iter().zip([10, 20, 30]) {
        let lines: String = text.lines().map(|it| format!("({it}) Tj T* ")).collect();
        pdf.stream(id(number + 1), format!("BT /F 12 Tf 18 TL 60 760 Td {lines} ET").as_bytes());
        let mut page = pdf.page(id(number));
        page.parent(id(2)).media_box(pdf_writer::Rect::new(0.0, 0.0, 595.0, 842.0)).contents(id(number + 1));
        page.resources().fonts().pair(pdf_writer::Name(b"F"), id(3));
    }
    pdf.finish()
}

fn original(server: &Process, record: i64) -> Vec<u8> {
    let reply = server.send(&format!("GET /api/v1/records/{record}/documents/0/original"), &[], "");
    assert_eq!(reply.status, 200);
    reply.body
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

        let counts = |flags: &str| fields(&[office.json(&format!("register forget --person 1 {flags}"))], &["name", "records", "files", "replies"]);
        assert_eq!(counts(""), ["Ada Quillfeather 1 1 1"]);
        assert!(is_on_disk(&office, "Zennorby") && office.lines("export").len() == 2);
        assert_eq!(counts("--yes"), ["Ada Quillfeather 1 1 1"]);
        assert_gone(&office, &server);
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell"]);
        assert_eq!(office.json("find Zennorby")["hits"]["total"], 0);
        assert_eq!(office.run("export --format reviews").records().len(), 0);
        server.send("GET /api/v1/records/1/documents/0/original", &[], "").refused(404, "no record 1");
    }

    fn a_shared_workbook_loses_their_row_and_keeps_the_others(office) {
        let mut book = rust_xlsxwriter::Workbook::new();
        book.add_worksheet().write_row_matrix(0, 0, SHEET[..3].to_vec()).unwrap();
        let office = office.with("all.xlsx", book.save_to_buffer().unwrap()).with("later.csv", sheet(4));
        office.add("all.xlsx later.csv");
        let (server, before) = (office.serve(""), office.lines("export"));
        assert!(showing(&server, &[], "Zennorby").iter().any(|it| it.ends_with("/1/documents/0/original")));
        assert_eq!(office.json("register forget --person 2 --yes")["cut"].as_array().unwrap().len(), 2);
        assert_gone(&office, &server);
        assert_eq!(office.lines("export"), [before[0].clone(), before[2].clone()]);
        assert!(holds(&original(&server, 1), "Fell Bank plc") && holds(&original(&server, 3), "Cy Vale"));
        assert_eq!(office.json("register reread")["kept"], json!([]));
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell", "Cy Vale"]);
        office.json("register forget --person 1 --yes");
        assert!(!is_on_disk(&office, "Fell Bank") && !holds(&original(&server, 3), "Fell Bank"));
    }

    fn the_other_members_of_an_archive_and_pages_of_a_bundle_stay(office) {
        let mail = |name: &str, text: &str| {
            format!("From: {name} <x@example.org>\nSubject: My form\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n\
                Here it is. {name}\n--b\nContent-Disposition: attachment; filename=form.txt\n\n{text}\n--b--\n")
        };
        let (hers, his) = (mail("Ada Quillfeather", &theirs()), mail("Di Moss", &form("Di Moss", "", ANSWERS)));
        let archive = zipped(&[("Quillfeather.eml", hers.as_bytes()), ("moss.eml", his.as_bytes()), ("torn.pdf", b"%PDF-1.7 torn")]);
        let office = office.with("in.zip", archive).with("all.pdf", bundle()).with("roster.csv", "id,name\nE1,Ada Quillfeather\n");
        office.run("register roster roster.csv");
        let server = office.serve("");
        server.upload(json!({}), &[("in.zip", &std::fs::read(office.folder.path().join("in.zip")).unwrap())]);
        office.add("all.pdf");
        let page = |record: i64, page: u32| server.send(&format!("GET /api/v1/records/{record}/documents/0/pages/{page}?width=400"), &[], "").body;
        let hers = page(4, 2);

        let done = office.json("register forget --person 1 --yes");
        assert_eq!((&done["records"], each(&done["may_be_theirs"], &["kind"])), (&json!(2), vec!["failure".to_owned()]));
        assert_gone(&office, &server);
        assert_eq!([original(&server, 2), original(&server, 3)], [his.into_bytes(), b"%PDF-1.7 torn".to_vec()]);
        assert!(page(4, 2).len() < hers.len() / 2 && page(6, 3).len() > hers.len() / 2, "her page is empty, and the next is not");
        assert!(server.get("records/6/documents/0/text")["text"].as_str().unwrap().contains("Cy Vale"));
        assert_eq!(office.json("register reread 2")["kept"], json!([]));
    }

    fn a_leaver_leaves_the_roster_and_what_may_be_theirs_is_named(office) {
        let older = form("A. Quillfeather-Smith", "Date: 1 May 2023", ANSWERS);
        let office = office.with("a.txt", theirs()).with("old.txt", older).with("quillfeather.pdf", "%PDF-1.7 torn");
        let office = office.with("b.txt", form("Bo Fell", "Date: 1 May 2025", ANSWERS)).with("roster.csv", "id,name\nE1,Ada Quillfeather\nE2,Bo Fell\n");
        ["register roster roster.csv", "register roster --set E1 --unit Estates", "add a.txt old.txt b.txt quillfeather.pdf"].iter().for_each(|it| _ = office.run(it));
        let asked = office.run("register forget --person 1").stdout;
        assert!(["delete Ada Quillfeather", "line in the roster", "may be theirs", "old.txt", "quillfeather.pdf"].iter().all(|it| asked.contains(it)), "{asked}");
        assert_eq!(office.json("register forget --person 1 --also 2,4 --yes")["records"], 3);
        office.run("register roster --undo");
        assert_gone(&office, &office.serve(""));
        assert_eq!(office.json("gaps")["no_form"]["total"], 0);
    }

    fn a_shared_file_is_deleted_whole_on_purpose(office) {
        let office = office.with("all.csv", [0, 2, 1].map(|at| SHEET[at].join(",") + "\n").concat());
        office.add("all.csv");
        assert_eq!(office.json("register forget --person 1 --yes --shared")["others"], 1);
        assert!(!is_on_disk(&office, "Zennorby"));
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell"]);
        assert_eq!(office.json("register forget --older-than 1d --yes")["records"], 0);
        office.add("all.csv");
        assert_eq!(fields(&office.lines("export"), &["declarant"]), ["Bo Fell", "Ada Quillfeather"]);
        assert_eq!(office.json("register reread")["unchanged"], 2);
    }

    fn an_unread_file_goes_with_the_person_that_it_was_added_for(office) {
        let office = office.with("a.txt", form("Ada Quill", "", ANSWERS)).with("hers.txt", "").with("other.txt", " ");
        office.run("add a.txt hers.txt --person E1");
        office.run("add other.txt");
        assert!(office.run("register forget --person 1 --yes").stdout.contains("may be theirs too"));
        assert_eq!(fields(&office.lines("list"), &["title"]), ["other.txt"]);
        assert_eq!(office.run("export --person 1").code, 2);
    }
}

#[test]
fn an_export_that_is_held_open_holds_nothing_up() {
    let name = |it: u8| format!("Di M{}{}ss", char::from(b'a' + it / 20), char::from(b'a' + it % 20));
    let rows: String =
        (0..200).map(|it| format!("{},1 May 2025,Tarn plc,None,None,None\n", name(it))).collect();
    let office = Office::new(None).with("all.csv", sheet(3) + &rows);
    office.add("all.csv");
    let mut export = office.command("export --format jsonl").stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(export.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    assert_eq!(office.json("register forget --person 2 --yes")["unfinished"], json!(null));
    assert!(export.try_wait().unwrap().is_none() && !is_on_disk(&office, "Quillfeather"));
    drop(export.stdout.take());
    export.wait().unwrap();

    let mut cut_short =
        office.command("export --format xlsx").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(cut_short.stdout.take());
    assert_eq!(String::from_utf8(cut_short.wait_with_output().unwrap().stderr).unwrap(), "");
}

#[test]
fn deleting_that_a_full_disk_stops_says_so_and_can_be_finished() {
    let filler = (0..40_000).map(|it| format!("{it:x} ")).collect::<String>().repeat(4);
    let office = Office::new(None)
        .with("a.txt", theirs())
        .with("b.txt", form("Bo Fell", "", ANSWERS))
        .with("long.txt", filler);
    office.add("a.txt b.txt");
    office.add("long.txt --to 2");
    // A limit on the size of files leaves room for the deletion's log, and none for a new copy of the database.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1200; exec \"$0\" register forget --person 1 --yes --register register",
    ]);
    let run = Run::of(limited.arg(env!("CARGO_BIN_EXE_affiant")).current_dir(office.folder.path()));
    assert!(
        run.code == 1 && run.stderr.contains("still in the register's files, because the disk is full"),
        "{}",
        run.stderr
    );
    assert!(run.stdout.starts_with("Began to delete Ada"), "{}", run.stdout);
    assert_eq!(office.run("register forget --person 1 --yes").stdout, "Nothing is left to delete.\n");
    assert!(!is_on_disk(&office, "Quillfeather"));
    assert_eq!(office.run("register forget --person 1 --yes").code, 2);
}
