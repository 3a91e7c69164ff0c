//! Forms are learned from returns and from blanks, and remembered.

use serde_json::{Value, json};

use super::{ANSWERS, Office, as_read, each, form};
use crate::common::fields;

const RETURNS: &str = "fixtures/round/returns";
const BLANK: &str = "fixtures/round/blank.txt";
const LATE: &str = "fixtures/round/late.txt";
const NAMES: [&str; 3] = ["fell.txt", "quill.txt", "vale.txt"];
const TITLE: &str = "Register of members' interests";

fn text(office: &Office, path: &str) -> String {
    std::fs::read_to_string(office.folder.path().join(path)).unwrap()
}

fn returns(office: &Office) -> [(&'static str, String); 3] {
    NAMES.map(|name| (name, text(office, &format!("{RETURNS}/{name}"))))
}

/// How the form of each stored declaration was known.
fn known_from(office: &Office) -> Vec<String> {
    each(&office.lines("export").iter().map(|it| it["form"].clone()).collect(), &["known_from"])
}

fn remembered(office: &Office) -> Vec<String> {
    fields(&office.lines("register forms"), &["known_from", "questions", "returns"])
}

fn by_source(mut records: Vec<Value>) -> Vec<Value> {
    records.sort_by_key(|it| it["source"].to_string());
    records
}

/// A return that is not taken for a declaration when it is read alone.
fn slight(name: &str, gifts: &str, land: &str) -> String {
    format!(
        "Fellside Parish Council\nYearly check\n\nName: {name}\n\nHave you received any gifts in the past year?\n{gifts}\n\n\
         Do you own any land in the parish?\n{land}\n"
    )
}

on_both_stores! {
    fn a_round_is_read_as_extract_reads_it_and_a_late_return_as_the_rest(office) {
        let run = office.run(&format!("add {RETURNS} examples/declarations/1-prose.txt"));
        let said = format!("Form \"{TITLE}\" (learned from its returns): 3 returns, 5 questions.\nOn no known form, and read alone: 1 declaration.");
        assert!(run.stderr.contains(&said), "{}", run.stderr);
        assert_eq!(as_read(office.lines("export")), office.lines(&format!("extract {RETURNS} examples/declarations/1-prose.txt")));

        office.add(LATE);
        assert_eq!(as_read(office.lines("export")).pop(), office.lines(&format!("extract {RETURNS} {LATE}")).pop());
        let next_year = returns(&office).map(|(name, text)| (format!("next/{name}"), text.replace("2025", "2026")));
        let office = next_year.iter().fold(office, |office, (name, text)| office.with(name, text));
        office.add("next");
        assert_eq!(remembered(&office), ["round 5 7"]);
        assert!(office.run("register forms").stdout.contains(TITLE));
    }

    fn an_upload_is_read_the_same_in_any_order(office) {
        let (files, server) = (returns(&office), office.serve(""));
        let office = files.iter().fold(office, |office, (name, text)| office.with(name, text));
        let extracted = office.lines(&format!("extract {}", NAMES.join(" ")));
        for order in [[0, 1, 2], [2, 0, 1]] {
            let upload = server.upload(json!({}), &order.map(|at| (files[at].0, files[at].1.as_bytes())));
            assert_eq!(each(&upload["forms"]["known"], &["title", "returns"]), [format!("{TITLE} 3")]);
            assert_eq!(by_source(as_read(office.lines("export"))), extracted);
            for record in upload["records"].as_array().unwrap() {
                server.send(&format!("DELETE /api/v1/records/{}", record["id"]), &[], "").ok();
            }
            server.send(&format!("DELETE /api/v1/forms/{}", extracted[0]["form"]["id"].as_str().unwrap()), &[], "").ok();
            assert_eq!(server.get("forms"), json!([]));
        }
    }

    fn a_blank_is_remembered_from_the_queue_and_the_api_and_replaces_a_learned_form(office) {
        office.add(RETURNS);
        let office = office.with("note.txt", "The car park is closed on Monday.");
        let refused = office.run(&format!("add {LATE} --blank note.txt"));
        assert!(refused.code == 2 && refused.stderr.contains("note.txt: no question"), "{}", refused.stderr);
        office.lines(&format!("add {LATE} --queue --blank {BLANK}"));
        let server = office.serve("");
        server.finished(&json!(1));
        assert_eq!(as_read(office.lines("export")).pop(), office.lines(&format!("extract {LATE} --blank {BLANK}")).pop());
        assert_eq!(remembered(&office), ["blank 5 4"]);
        office.lines("register reread");
        assert_eq!(known_from(&office), ["blank"; 4]);

        let id = office.json("register forms")["id"].as_str().unwrap().to_owned();
        assert_eq!([0, 1].map(|_| office.run(&format!("register forms --forget {id}")).code), [0, 2]);
        assert_eq!((remembered(&office).len(), known_from(&office).len()), (0, 4));
        server.send("POST /api/v1/forms", &[], text(&office, "note.txt")).refused(422, "no question");
        assert_eq!(server.send("POST /api/v1/forms", &[], text(&office, BLANK)).ok()["id"], id);
        assert_eq!(remembered(&office), ["blank 5 4"]);
    }

    fn returns_that_came_one_at_a_time_are_read_again_and_keep_their_reviews(office) {
        let office = office.with("other.txt", form("Eli Brook", "", ANSWERS));
        office.add(&format!("{RETURNS}/quill.txt"));
        office.add("other.txt");
        let (server, files) = (office.serve(""), returns(&office));
        server.review(1, json!({"action": "correct", "item": 0, "values": {"role": "Chair"}})).ok();
        let other = server.get("records/2")["version"].clone();
        server.upload(json!({}), &[(files[0].0, files[0].1.as_bytes())]);
        assert_eq!(known_from(&office), ["file"; 3]);

        let run = office.run(&format!("add {RETURNS}/vale.txt"));
        assert!(run.stderr.contains("Read again, now that the form is known: 3 returns"), "{}", run.stderr);
        assert_eq!(known_from(&office), ["round", "file", "round", "round"]);
        let view = server.get("records/1");
        assert_eq!(view["record"]["rows"], office.lines(&format!("extract {RETURNS}"))[1]["rows"]);
        assert_eq!(json!([view["record"]["about"]["role"], view["reviews"][0]["standing"]]), json!(["Chair", "stands"]));
        assert_eq!(server.get("records/2")["version"], other);
    }

    fn a_return_that_was_refused_alone_is_read_once_its_form_is_known(office) {
        let server = office.serve("");
        let first = server.upload(json!({}), &[("a.txt", slight("Ada Quill", "No", "14 Mill Lane").as_bytes())]);
        assert_eq!(first["failed"], 1);
        let office = office.with("b.txt", slight("Bo Fell", "A hamper from Zennorby Homes Ltd", "No")).with("c.txt", slight("Cy Vale", "None", "None"));
        assert_eq!([office.run("add b.txt").code, office.run("add c.txt").code], [1, 0]);
        assert_eq!(fields(&office.lines("list"), &["kind", "title"]), ["declaration Ada Quill", "declaration Bo Fell", "declaration Cy Vale"]);
        assert_eq!(fields(&[server.get("uploads/1")], &["added", "failed"]), ["1 0"]);
    }

    fn a_return_whose_number_is_read_only_against_its_form_joins_its_person(office) {
        let renamed = |path: &str| text(&office, path).replace("Staff number:", "What is your staff number?");
        let (blank, late) = (renamed(BLANK), renamed(LATE));
        let office = office.with("blank.txt", blank).with("late.txt", late).with("roster.csv", "id,name\nS104,Di Moss\nS105,Di Moss\n");
        office.run("register roster roster.csv");
        assert_eq!(office.json("add late.txt")["records"][0]["roster_id"], Value::Null);
        office.lines("register reread --blank blank.txt");
        assert_eq!(known_from(&office), ["blank"]);
        assert_eq!(office.json("export")["register"]["roster_id"], "S104");
    }

    fn reading_again_learns_forms_unless_a_profile_is_named(office) {
        office.add(&format!("{RETURNS} --profile printed"));
        office.lines("register reread");
        assert_eq!(remembered(&office).len(), 0);
        office.lines("register reread --profile auto");
        assert_eq!((remembered(&office), known_from(&office)), (vec!["round 5 3".into()], vec!["round".into(); 3]));
    }

    fn a_rare_form_in_a_large_batch_is_learned_too(office) {
        let common = |at: usize| form(&format!("Ada Quill{}", char::from(b'a' + (at % 26) as u8)), &format!("Reference: E{at}"), ANSWERS);
        let office = (0..400).fold(office, |office, at| office.with(&format!("in/{at}.txt"), common(at)));
        let run = office.run(&format!("add in {RETURNS}"));
        assert!(run.stderr.contains(&format!("\"{TITLE}\" (learned from its returns): 3 returns")), "{}", run.stderr);
        assert_eq!(as_read(office.lines("export")).split_off(400), office.lines(&format!("extract {RETURNS}")));
    }

    fn a_blank_among_the_returns_is_not_needed(office) {
        office.add(&format!("{BLANK} {RETURNS}"));
        office.lines("register forget --record 1 --yes");
        office.add(LATE);
        office.lines("register reread");
        assert_eq!(known_from(&office), ["round"; 4]);
    }

    fn a_learned_form_goes_with_a_person_whom_it_names(office) {
        let office = office.with("clerk.txt", form("Mrs Odile Marchbanks", "", ANSWERS));
        office.add(&format!("clerk.txt {RETURNS}"));
        assert_eq!(office.json("register forget --person 2 --yes")["forms"], 0);
        assert_eq!((office.json("register forget --person 1")["forms"].as_u64(), remembered(&office).len()), (Some(1), 1));
        assert!(office.run("register forget --person 1 --yes").stdout.contains("1 learned form with their name"));
        assert_eq!(remembered(&office).len(), 0);
    }

    fn a_return_on_a_known_form_is_no_pack_and_a_pack_is_no_return(office) {
        let schedule = "Motor Policy Schedule\n\nPolicy number: TM4410\nInsurer: Harrowfen Insurance Limited\nRegistration: LD21 VXN\n\
                        Make: Skoda\nModel: Fabia\nCover: Comprehensive\n\n";
        let [blank, late] = [BLANK, LATE].map(|path| format!("{schedule}{}", text(&office, path)));
        let office = office.with("blank.txt", blank).with("a.txt", &late).with("b.txt", late.replace("Di Moss", "Jo Moss"));
        office.add("a.txt --profile printed");
        office.add("b.txt examples/packs/motor --blank blank.txt");
        assert_eq!(fields(&office.lines("export"), &["source"]), ["b.txt"]);
        assert_eq!(fields(&office.lines("export --kind packs"), &["source"]), ["a.txt", "examples/packs/motor"]);
    }

    fn a_covering_message_is_an_attachment_and_no_second_return(office) {
        let mail = format!(
            "From: Di Moss <moss@example.org>\nTo: clerk@example.org\nSubject: My form\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n\
             --b\nContent-Type: text/plain\n\nDear Odile,\n\nMy register of interests form is attached.\n\nKind regards,\nDi Moss\n\
             --b\nContent-Type: text/plain\nContent-Disposition: attachment; filename=form.txt\n\n{}\n--b--\n",
            text(&office, LATE)
        );
        let office = office.with("a.eml", mail);
        office.add(&format!("a.eml --blank {BLANK}"));
        assert_eq!(as_read(office.lines("export")), office.lines(&format!("extract a.eml --blank {BLANK}")));
        assert_eq!(each(&office.json("export")["register"]["attachments"], &["part"]), ["message"]);
    }

    fn exports_have_the_questions_and_answers_and_no_past_interest_as_a_row(office) {
        office.add(RETURNS);
        let server = office.serve("");
        for kind in ["land", "gift", "hospitality", "relationship", "debt"] {
            server.review(2, json!({"action": "correct", "item": 1, "values": {"interest_type": kind}})).ok();
        }
        server.review(2, json!({"action": "correct", "item": 0, "values": {"email": "ada@example.org"}})).ok();
        let ada = office.json("export --person 2");
        let added = json!({"action": "add", "values": {"section": ada["rows"][2]["section"], "entity": "Fell Bank", "interest_type": "hospitality"}, "source": "Call"});
        server.review(2, added).ok();
        assert_eq!(each(&ada["past"], &["entity"]), ["Kestrelby Mining Ltd"]);

        let rows = office.run("export --person 2").records();
        assert_eq!(fields(&rows[..3], &["interest_type", "heading", "answer", "email"]), [
            "debt Do you have any paid employment or run a business? Bookkeeper at Tarn Water plc, three days a week. ada@example.org",
            "land Do you own or rent any land in the parish? 14 Mill Lane, Fellside ada@example.org",
            "hospitality Have you received any gifts or hospitality in the past year?  ada@example.org",
        ]);
        assert_eq!(rows[0]["form"], ada["form"]["id"]);
        let entities = office.run("export --person 2 --format ftm");
        assert_eq!(fields(&entities.lines()[..6], &["schema"]).join(" "), "Document Person LegalEntity UnknownLink RealEstate Ownership");
        for words in ["ada@example.org", "run a business? — Bookkeeper at Tarn Water plc, three days", "\"role\":[\"debt\"]"] {
            assert!(entities.stdout.contains(words), "{words}");
        }
        assert!(!entities.stdout.contains("Kestrelby") && !office.run("export").stdout.contains("Kestrelby"));
        assert_eq!(office.json("find Kestrelby")["hits"]["total"], 0);
    }
}
