//! An officer's year on the command line: forms, questions, people, rounds, publishing and accuracy.

use serde_json::{Value, json};

use super::{Office, each};
use crate::common::fields;

fn parish(office: Office) -> (Office, String) {
    office.lines("add fixtures/round/returns --blank fixtures/round/blank.txt --jobs 1");
    let form = office.json("register forms")["id"].as_str().unwrap().to_owned();
    (office, form)
}

#[track_caller]
fn done(office: &Office, arguments: &str) -> String {
    let run = office.run(arguments);
    assert_eq!(run.code, 0, "{arguments}: {}", run.stderr);
    run.stdout
}

/// Changes the form's line that has these words, and gives the form's id.
#[track_caller]
fn change(office: &Office, form: &str, words: &str, how: &str) -> String {
    let lines = office.json(&format!("register forms {form}"))["lines"].clone();
    let line = lines.as_array().unwrap().iter().find(|it| it["text"].as_str().unwrap().contains(words));
    done(office, &format!("register forms {form} --line {} {how}", line.unwrap()["line"]));
    office.json("register forms")["id"].as_str().unwrap().to_owned()
}

fn rows_of(office: &Office, name: &str) -> Value {
    office.lines("export").into_iter().find(|it| it["declarant"] == name).unwrap()["rows"].clone()
}

on_both_stores! {
    fn each_change_to_a_form_reads_the_round_again_and_keeps_the_reviews(office) {
        let (office, form) = parish(office);
        done(&office, "review 3 correct --item 5 --set amount=£400");
        let before = office.lines("export");
        let is_kept = || rows_of(&office, "Cy Vale").as_array().unwrap().iter().any(|it| it["amount_cents"] == 40000);

        let form = change(&office, &form, "Do you hold shares", "--merge");
        assert_eq!((office.lines("questions").len(), is_kept()), (4, true));
        let form = change(&office, &form, "Do you hold shares", "--split");
        assert_eq!((office.lines("questions").len(), is_kept()), (5, true));
        let form = change(&office, &form, "paid employment", "--holder spouse");
        assert_eq!(rows_of(&office, "Cy Vale")[0]["holder"], "spouse");
        let form = change(&office, &form, "any gifts", "--ignore");
        assert!(!office.json("export").to_string().contains("any_gifts"));

        (0..4).fold(form, |form, _| {
            done(&office, &format!("register forms {form} --undo"));
            office.json("register forms")["id"].as_str().unwrap().to_owned()
        });
        assert_eq!(office.lines("export"), before);
    }

    fn identical_answers_are_confirmed_together_and_reviews_give_a_golden_set(office) {
        let (office, _) = parish(office);
        office.add("fixtures/round/late.txt");
        let section = office.lines("questions")[3]["section"].as_str().unwrap().to_owned();
        let answers = office.lines(&format!("questions {section}"));
        let same = answers.iter().find(|it| it["rows"][0]["answer"] == "None").unwrap()["same"].as_str().unwrap();
        done(&office, &format!("questions {section} --confirm {same}"));
        assert_eq!(office.lines("questions")[3]["to_review"], 3);

        done(&office, "review 3 correct --item 1 --set entity=Ambergill");
        ["1", "3"].iter().for_each(|record| _ = done(&office, &format!("review {record} verify")));
        assert_eq!(office.json("accuracy")["all"], json!({"name": "All", "confirmed": 9, "corrected": 1, "missed": 0}));
        done(&office, "export --format golden --out golden.zip");
        let packed = std::fs::File::open(office.folder.path().join("golden.zip")).unwrap();
        zip::ZipArchive::new(packed).unwrap().extract(office.folder.path().join("golden")).unwrap();
        let report = done(&office, "eval run golden --blank fixtures/round/blank.txt");
        assert!(report.contains("2 forms, 10 rows") && report.contains("\"ambergill ferries\" for \"ambergill\""), "{report}");
    }

    fn a_name_that_fits_two_people_links_neither_and_a_roster_is_undone(office) {
        let office = office.with("roster.csv", "id,name\nE1,Dr Ada Quill\nE2,Bo Fell\nE3,Bo Fell\nE4,Cyril Vale\n");
        let (office, _) = parish(office.with("other.csv", "id,name\nE9,Di Moss\n"));
        done(&office, "register roster roster.csv --preview");
        assert_eq!(office.json("gaps")["no_form"], Value::Null);
        done(&office, "register roster roster.csv");
        let absent = || each(&office.json("gaps")["no_form"]["items"], &["id"]);
        assert_eq!(absent(), ["E4", "E2", "E3"]);
        let links = office.json("register links");
        let offered = links["unsettled"]["items"].as_array().unwrap().iter().map(|it| it["suggestions"].as_array().unwrap().len());
        assert_eq!(offered.collect::<Vec<_>>(), [2, 1]);

        done(&office, "review 1 link --roster-id E3");
        done(&office, "register roster other.csv");
        assert_eq!(absent(), ["E9"]);
        assert_eq!(office.run("register roster examples/round/raman.pdf").code, 2);
        done(&office, "register roster --undo");
        assert_eq!(absent(), ["E2", "E4"]);
    }

    fn a_round_takes_the_forms_of_its_dates_until_a_reviewer_moves_one(office) {
        let (office, _) = parish(office);
        done(&office, "register rounds Spring --opens 2025-04-01 --closes 2025-05-31");
        done(&office, "register rounds Summer --opens 2025-06-01 --closes 2025-08-31");
        assert_eq!(office.run("register rounds Both --opens 2025-05-01 --closes 2025-07-01").code, 2);
        assert_eq!(fields(&office.lines("register rounds"), &["name", "declarations"]), ["Spring 2", "Summer 1"]);
        done(&office, "review 1 period --period Spring");
        done(&office, "register reread");
        assert_eq!(fields(&office.lines("register rounds"), &["name", "declarations"]), ["Spring 3", "Summer 0"]);
    }

    fn a_site_is_written_again_with_nothing_left_of_what_was_withheld_since(office) {
        let (office, _) = parish(office);
        ["1", "2", "3"].iter().for_each(|record| _ = done(&office, &format!("review {record} verify")));
        let site = || {
            done(&office, "publish --out site");
            let files = walkdir::WalkDir::new(office.folder.path().join("site")).into_iter().flatten();
            files.filter_map(|it| std::fs::read_to_string(it.path()).ok()).collect::<String>()
        };
        let text = site();
        assert!(["Vale Joinery", "Withheld", "Not answered", "Nothing to declare"].iter().all(|it| text.contains(it)));
        assert!(!["Mill Lane", "Old Forge", "example.org", "S101", "Kestrelby"].iter().any(|it| text.contains(it)));
        done(&office, "review 3 withhold --item 0");
        assert!(!site().contains("Vale Joinery"));
    }
}
