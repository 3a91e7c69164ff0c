//! A model that finds a form's questions, and the holders and types that the rules have no words for.

use serde_json::{Value, json};

use super::server::{Request, Response, Server};
use super::{item, nil, with};
use crate::common::{Folder, rows};

/// Nothing in its last question's words or look says that it is one.
const BLANK: &str = "Declaration of interests\n\nFull name: {}\n\n\
    1. Employment\nName each employer.\n{}\n\n2. Land and property\nGive the address of any land.\n{}\n\n\
    3. Gifts\nList any gift worth more than £25.\n{}\n\nWhom else do you sail with, trade with or answer to?\n{}\n\n\
    Signed: {}\n";

fn filled(answers: [&str; 6]) -> String {
    answers.iter().fold(BLANK.to_owned(), |form, answer| form.replacen("{}", answer, 1))
}

fn round() -> Folder {
    Folder::new()
        .with("blank.txt", filled([""; 6]))
        .with(
            "in/quill.txt",
            filled(["Ada Quill", "Orlop Marine Ltd", "None", "", "Tesk Yachts Ltd", "A. Quill"]),
        )
        .with("in/vale.txt", filled(["Ben Vale", "None", "None", "None", "", "B. Vale"]))
        .with("in/fell.txt", filled(["Cora Fell", "None", "", "None", "None", "C. Fell"]))
}

fn is_about_the_form(request: &Request) -> bool {
    request.body["messages"][0]["content"].as_str().unwrap().contains("with nobody's answers")
}

fn read(folder: &Folder, structure: Value, answer: Vec<Value>) -> (Server, Vec<Value>) {
    let server = Server::new(move |request| match is_about_the_form(request) {
        true => Response::content(&structure),
        false => Response::rows(answer.clone()),
    });
    let run =
        folder.run(&format!("extract in --blank blank.txt -f jsonl --no-mask {}", server.flags("model")));
    assert_eq!(run.code, 0, "{}", run.stderr);
    (server, run.lines())
}

fn questions(more: &[&str]) -> Value {
    let all = [&["Employment", "Land and property", "Gifts"], more].concat();
    json!({"questions": all, "particulars": []})
}

#[test]
fn a_model_is_asked_once_for_a_forms_questions_and_sees_no_answer_then() {
    let section = "whom_else_do_you_sail_with";
    let (server, got) = read(&round(), questions(&["Whom else do you sail with"]), Vec::new());
    let asked: Vec<Request> = server.requests().into_iter().filter(is_about_the_form).collect();
    assert!(
        matches!(&asked[..], [only] if !["Quill", "Orlop", "Vale"].iter().any(|it| only.document().contains(it)))
    );
    assert!(got.iter().all(|it| it["form"]["questions"] == 4));
    let last = |at: usize| rows(&got[at]).pop().unwrap();
    assert!(last(2).starts_with(section) && last(2).ends_with("NOT_STATED blank"), "{}", last(2));
}

#[test]
fn a_model_that_lies_about_the_form_makes_no_nil_and_loses_no_answer() {
    let label = |quote: &str, field: &str| json!({"quote": quote, "field": field});
    let lies = [
        json!({"questions": [], "particulars": []}),
        json!({"questions": ["Pets", "Signed", "Employment", "Name each employer", "Full name"], "particulars": []}),
        json!({"questions": ["Gifts"], "particulars": [label("Employment", "name"), label("List any gift", "role")]}),
    ];
    let nils: Vec<Value> = ["employment", "land_and_property", "gifts"]
        .iter()
        .flat_map(|section| ["None", "List any gift worth more than £25."].map(|quote| nil(section, quote)))
        .collect();
    for lie in lies {
        let (_, got) = read(&round(), lie.clone(), nils.clone());
        let own = got[1]["rows"].as_array().unwrap();
        let nils: Vec<_> =
            own.iter().filter(|it| it["outcome"] == "NIL_DECLARED").map(|it| &it["section"]).collect();
        assert_eq!(
            (&got[1]["declarant"], nils),
            (&json!("Ada Quill"), vec![&json!("land_and_property")]),
            "{lie}"
        );
        let answers: String = own.iter().filter_map(|it| it["answer"].as_str()).collect();
        assert!(answers.contains("Orlop Marine Ltd") && answers.contains("Tesk Yachts Ltd"), "{lie}");
    }
}

#[test]
fn a_holder_in_words_that_the_rules_lack_needs_its_quote() {
    let answer = "Vaimoni: Orlop Marine Ltd";
    let folder = Folder::new()
        .with("blank.txt", filled([""; 6]))
        .with("in/quill.txt", filled(["Ada Quill", answer, "", "", "", ""]));
    let row = item("employment", answer, "Orlop Marine Ltd", "spouse", "outside_employment");
    let holder = |quote: Value| {
        let got = read(&folder, questions(&[]), vec![with(row.clone(), json!({"holder_quote": quote}))]).1;
        std::fs::remove_dir_all(folder.path().join("cache")).unwrap();
        got[0]["rows"][0]["holder"].clone()
    };
    assert_eq!(holder(json!("Vaimoni")), "spouse");
    for lie in [Value::Null, json!("wife"), json!("Orlop")] {
        assert_eq!(holder(lie), "self");
    }
}

#[test]
fn one_box_for_the_whole_form_and_an_answer_that_points_elsewhere_can_be_quoted() {
    let blank = "Declaration of interests\n\nFull name: {}\n\n[ ] I have no interests to declare\n\n\
                 1. Employment\nName each employer.\n{}\n\n2. Shares\nName each company.\n{}\n\nSigned:\n";
    let filled =
        |answers: [&str; 3]| answers.iter().fold(blank.to_owned(), |form, it| form.replacen("{}", it, 1));
    let folder = Folder::new()
        .with("blank.txt", filled([""; 3]))
        .with("in/quill.txt", filled(["Ada Quill", "Orlop Marine Ltd", "As above"]))
        .with("in/vale.txt", filled(["Ben Vale", "", ""]).replace("[ ]", "[x]"));
    let answer = vec![
        item("employment", "Orlop Marine Ltd", "Orlop Marine Ltd", "self", "outside_employment"),
        item("shares", "As above", "Orlop Marine Ltd", "self", "equity_security"),
        nil("employment", "I have no interests to declare"),
        nil("shares", "I have no interests to declare"),
    ];
    let (_, got) = read(&folder, json!({"questions": ["Employment", "Shares"], "particulars": []}), answer);
    assert_eq!(rows(&got[0])[1], "shares EXTRACTED self equity_security orlop marine");
    assert_eq!(rows(&got[1]), ["employment NIL_DECLARED", "shares NIL_DECLARED"]);
}
