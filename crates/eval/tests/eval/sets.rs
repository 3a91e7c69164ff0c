//! Keys, good and bad.

use affiant_eval::score::Support;
use serde_json::json;

use crate::{key, load, run};

const CSV: &str = "\
id,file,declared_on,section,outcome,holder,entity,interest_type,amount_cents,currency,percent
A,a.txt,17 March 2025,securities,EXTRACTED,self,Tarn Water plc,equity_security,90000,GBP,
A,a.txt,,securities,EXTRACTED,self,Orlop Marine Ltd,equity_security,,,

,,,directorships,EXTRACTED,self,Quill Press Ltd,directorship,,,
,,,outside_engagements,NIL_DECLARED,,,,,,
,,,family_interests,NOT_STATED,,,,,,
";

#[track_caller]
fn assert_problems(files: &[(&str, &str)], expected: &[(usize, &str)]) {
    let problems = load(files).unwrap_err().0;
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, (line, words)) in problems.iter().zip(expected) {
        assert!(problem.line == Some(*line) && problem.message.contains(words), "{problem}");
    }
}

#[test]
fn a_key_is_the_same_in_jsonl_and_however_its_csv_was_saved() {
    let hash = load(&[("gold.jsonl", &key().to_string())]).unwrap().hash();
    let excel = format!(
        "\u{FEFF}Key for 2025\r\n{}",
        CSV.replace(',', ";").replace('\n', "\r\n").replacen("id;file", "ID;File", 1)
    );
    for csv in [CSV, &excel] {
        assert_eq!(load(&[("gold.csv", csv)]).unwrap().hash(), hash);
    }
    assert_ne!(load(&[("gold.csv", &CSV.replace("90000", "9000"))]).unwrap().hash(), hash);
}

#[test]
fn every_fault_of_a_jsonl_key_is_given_with_its_line() {
    let with = |id: &str, from: &str, to: &str| {
        key().to_string().replace("\"A\"", &format!("\"{id}\"")).replacen(from, to, 1)
    };
    let lines = [
        key().to_string(),
        "{\"id\": ".to_owned(),
        String::new(),
        key().to_string(),
        with("B", "a.txt", "b.txt"),
        with("C", "NIL_DECLARED", "NONE"),
        with("D", "directorships", "directorship"),
        with("E", "2025-03-17", "03/04/2025"),
        with("F", "\"rows\"", "\"severity\":\"dire\",\"lines\""),
    ];
    let expected = [
        (2, "not valid JSON"),
        (4, "duplicate id `A`; it is first used on line 1"),
        (5, "`b.txt` is missing"),
        (6, "row 4: `NONE` is an unknown `outcome`"),
        (7, "write `directorships`"),
        (8, "read one way only"),
        (9, "unknown `severity`"),
        (9, "`rows` must be there"),
    ];
    assert_problems(&[("gold.jsonl", &lines.join("\n"))], &expected);
}

#[test]
fn a_fault_in_a_csv_key_is_given_with_its_own_line() {
    assert_problems(&[("gold.csv", &CSV.replace("self,Quill", "me,Quill"))], &[(5, "unknown `holder`")]);
    assert_problems(&[("gold.csv", &CSV.replace("A,a.txt,,", "A,b.txt,,"))], &[(3, "under the same id")]);
    assert_problems(&[("gold.csv", &CSV.replace("outcome", "result"))], &[(1, "no `outcome` column")]);
}

#[test]
fn a_fault_in_the_rubric_is_given_with_its_line() {
    assert_problems(
        &[("gold.csv", CSV), ("set.toml", "[normalise]\nentity_norm = ['roughly']")],
        &[(2, "unknown variant")],
    );
    assert_problems(
        &[("gold.csv", CSV), ("set.toml", "identity = ['item']\nname = 'title'")],
        &[(2, "not one of the `identity`")],
    );
}

#[test]
fn slices_and_coverage_show_what_the_set_lacks() {
    let case = |number: usize| {
        let mut key = key();
        let (family, locale) = if number < 30 { ("common", "en-GB") } else { ("rare", "en-NZ") };
        (key["id"], key["family"], key["slices"]) = (json!(number), json!(family), json!({"locale": locale}));
        key
    };
    let keys: Vec<_> = (0..32).map(case).collect();
    let set =
        load(&[("gold.jsonl", &keys.iter().map(|key| format!("{key}\n")).collect::<String>())]).unwrap();
    let score = run(&set, "rules", &keys[..31]).score;
    let slices: Vec<_> = score
        .slices
        .iter()
        .map(|it| format!("{} {} {}/{}", it.slice, it.value, it.row_exact.hits, it.row_exact.total))
        .collect();
    assert!(
        slices.contains(&"locale en-NZ 1/2".to_owned()) && slices.contains(&"length short 31/31".to_owned()),
        "{slices:?}"
    );
    let cells: Vec<_> =
        score.coverage.iter().filter(|cell| cell.slice == "locale").map(|cell| cell.support).collect();
    assert_eq!(cells, [Support::Enough, Support::Empty, Support::Empty, Support::TooSmall]);
}
