//! `affiant profile`.

use crate::common::{Folder, fields};

fn harbour_form(moorings: &str, contracts: &str) -> String {
    format!(
        "Tarn Harbour Board: members' return of interests\nName: Ada Quill\n\n\
         1. Moorings and land\nBerths in Gannet Basin count too.\n{moorings}\n\n\
         2. Contracts\nAnything supplied to the Board.\n{contracts}\n\n\
         3. Gifts\nNone\n\n"
    )
}

#[test]
fn every_listed_profile_can_be_shown_and_passes_its_check() {
    let listed = Folder::new().run("profile list").stdout;
    let names: Vec<&str> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["standard", "printed", "us-oge-278e", "us-senate-efd", "us-house-fd", "au-house"]);
    for name in names {
        let shown = Folder::new().run(&format!("profile show {name}")).stdout;
        let run = Folder::new().with("copy.toml", shown).run("profile check copy.toml");
        assert_eq!((run.code, run.stdout), (0, format!("copy.toml: `{name}` has no mistakes\n")));
    }
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    let run =
        Folder::new().with("a.toml", "name = \"a\"\ntitle = \"A\"\ncolour = 3\n").run("profile check a.toml");
    assert_eq!(run.code, 1);
    assert!(run.stderr.contains("a.toml: line 3"), "{}", run.stderr);
}

#[test]
fn text_on_a_blank_form_is_never_an_answer() {
    let folder = Folder::new().with("blank.txt", harbour_form("", ""));
    let drafted = folder.run("profile draft --blank --name harbour blank.txt");
    assert_eq!(drafted.code, 0, "{}", drafted.stderr);
    let declaration = folder
        .with("harbour.toml", drafted.stdout)
        .with("filled.txt", harbour_form("None", "Orlop Marine Ltd"))
        .declaration("--profile harbour.toml filled.txt");
    assert_eq!(
        fields(declaration["rows"].as_array().unwrap(), &["section_number", "outcome", "entity", "reason"]),
        ["1 NIL_DECLARED", "2 EXTRACTED Orlop Marine Ltd", "3 NOT_STATED blank"]
    );
}
