//! A bad input gives an error line and no rows, and the other files are still read.

use crate::common::{FORM, Folder, fields, rows};

#[track_caller]
fn gives_error(folder: Folder, name: &str, code: &str) {
    let folder = folder.with("good.txt", FORM);
    let run = |format: &str| folder.run(&format!("extract good.txt {name} good.txt --format {format}"));

    let jsonl = run("jsonl");
    let [before, bad, after] = &jsonl.lines()[..] else { panic!("not three lines: {}", jsonl.stdout) };
    assert_eq!((bad["source"].as_str(), bad["error"]["code"].as_str()), (Some(name), Some(code)), "{bad}");
    assert_eq!(bad.get("rows"), None);
    assert_eq!((rows(before).len(), before), (4, after));

    let message = bad["error"]["message"].as_str().unwrap();
    let (csv, table) = (run("csv"), run("table"));
    assert_eq!([jsonl.code, csv.code, table.code], [1; 3]);
    assert!(jsonl.stderr.contains(&format!("error: {name}: {message}")), "{}", jsonl.stderr);
    assert!(table.stdout.contains(message), "{}", table.stdout);
    assert_eq!(fields(&csv.records(), &["source", "outcome", "error_code"])[4], format!("{name}  {code}"));
}

#[track_caller]
fn file_gives_error(name: &str, content: impl AsRef<[u8]>, code: &str) {
    gives_error(Folder::new().with(name, content), name, code);
}

#[test]
fn an_empty_file() {
    file_gives_error("empty.txt", "", "empty");
    file_gives_error("spaces.txt", " \r\n\t\n", "empty");
}

#[test]
fn a_folder_with_no_files() {
    gives_error(Folder::new().with("in/.keep", ""), "in", "empty");
}

#[test]
fn a_corrupt_pdf() {
    file_gives_error("cut.pdf", "%PDF-1.7\n1 0 obj\n<< /Type /Cata", "corrupt");
}

#[test]
fn binary_junk() {
    let junk: Vec<u8> = (0..2048_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    file_gives_error("junk.txt", junk, "corrupt");
}

#[test]
fn a_cut_picture() {
    file_gives_error("scan.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0", "corrupt");
}

#[test]
fn a_missing_path() {
    gives_error(Folder::new(), "nowhere.txt", "io");
}

#[test]
fn a_document_that_is_no_declaration() {
    let recipe = "Leek soup\n\n1. Stock\nSimmer the trimmings for an hour.\n\n2. Garnish\nNone.\n";
    file_gives_error("soup.txt", recipe, "not_a_declaration");
}
