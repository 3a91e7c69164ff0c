//! Questions about filings with their key, and the scoring of answers in the shape of `affiant ask`.

use std::path::{Path, PathBuf};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::problem::{Problem, Problems, read_text};
use crate::rate::Rate;

/// What a question's answer is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A printed figure.
    Fact,
    /// A figure made from several.
    Computed,
    /// Words.
    Narrative,
    /// There is none in the filing.
    Unanswerable,
}

/// One line of a file of questions. Only a key has more than the first two fields.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Question {
    /// The question.
    pub question: String,
    /// The one filing that it is put to.
    pub file: Option<PathBuf>,
    kind: Option<Kind>,
    value: Option<Value>,
    /// The pages of a PDF, or the printed ones of an HTML file, that hold the evidence.
    pages: Option<Vec<Value>>,
    /// Some words of the evidence.
    quote: Option<String>,
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn decimal(value: &Value) -> Option<Decimal> {
    text(value).parse().ok()
}

impl Question {
    /// A question with no file and no key.
    pub fn new(question: &str) -> Self {
        Self { question: question.to_owned(), ..Self::default() }
    }

    /// Whether the key says that the filing answers it.
    pub fn is_answerable(&self) -> bool {
        self.kind != Some(Kind::Unanswerable)
    }

    fn is_figure(&self) -> bool {
        matches!(self.kind, Some(Kind::Fact | Kind::Computed))
    }

    /// Whether a citation or a passage is the key's evidence, if the key gives any.
    fn is_shown_by(&self, evidence: &Value) -> Option<bool> {
        let fold = |text: &str| {
            text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
        };
        let page =
            text(if evidence["page"].is_null() { &evidence["printed_page"] } else { &evidence["page"] });
        let by_page = self
            .pages
            .as_ref()
            .filter(|it| !it.is_empty())
            .map(|pages| pages.iter().any(|it| text(it) == page));
        by_page.or(self.quote.as_ref().map(|quote| fold(&text(&evidence["quote"])).contains(&fold(quote))))
    }
}

/// The file of questions that a path is or holds, if it is no other kind of set.
pub fn key_at(path: &Path) -> Option<PathBuf> {
    let file = if path.is_dir() { path.join("questions.jsonl") } else { path.to_owned() };
    let first: Value =
        serde_json::from_str(read_text(&file).ok()?.lines().find(|line| !line.trim().is_empty())?).ok()?;
    first.get("question").map(|_| file)
}

/// Reads a file of questions. Each `file` is taken from its folder.
pub fn load(file: &Path, is_key: bool) -> Result<Vec<Question>, Problems> {
    let (mut questions, mut problems) = (Vec::new(), Problems::default());
    for (line, text) in (1..).zip(read_text(file)?.lines()).filter(|it| !it.1.trim().is_empty()) {
        match serde_json::from_str::<Question>(text) {
            Ok(it) if is_key && it.kind.is_none() => problems.0.push(Problem::at(
                file,
                line,
                "it needs a `kind`: fact, computed, narrative or unanswerable",
            )),
            Ok(it) if is_key && it.is_figure() && it.value.as_ref().and_then(decimal).is_none() => {
                problems.0.push(Problem::at(
                    file,
                    line,
                    "a figure needs a `value`, as a decimal in whole units",
                ));
            }
            Ok(it) => {
                questions.push(Question { file: it.file.map(|own| file.with_file_name("").join(own)), ..it })
            }
            Err(error) => problems.0.push(Problem::at(file, line, error)),
        }
    }
    if questions.is_empty() && problems.0.is_empty() {
        problems.0.push(Problem::in_file(file, "it holds no questions"));
    }
    problems.or(questions)
}

/// How one question went.
#[derive(Debug, Clone, Serialize)]
pub struct Case {
    /// The question.
    pub question: String,
    /// What went wrong, if anything did.
    pub mistake: Option<String>,
    pub(crate) kind: Option<Kind>,
    pub(crate) said: String,
    pub(crate) confidence: Option<f64>,
    is_answered: bool,
    is_refused: bool,
    /// For a figure.
    is_right: Option<bool>,
    is_cited: bool,
    has_evidence: bool,
    /// The place of the first passage that is the key's evidence, from 1.
    rank: Option<usize>,
}

impl Case {
    fn new(question: &Question, answer: &Value) -> Self {
        let list = |name: &str| answer[name].as_array().map_or(&[][..], Vec::as_slice);
        let (is_answered, is_refused) = (answer["status"] == "answered", answer["status"] == "abstained");
        let want = question.value.as_ref().and_then(decimal).filter(|_| question.is_figure());
        // A thousandth of the value, for figures that are printed rounded.
        let is_near = |want: Decimal| {
            decimal(&answer["value"]).is_some_and(|got| {
                got.saturating_sub(want).abs() <= (want.abs() / Decimal::ONE_THOUSAND).max(Decimal::new(1, 4))
            })
        };
        let is_right = want.map(|want| is_answered && is_near(want));
        let rank =
            list("passages").iter().position(|it| question.is_shown_by(it) == Some(true)).map(|at| at + 1);
        let has_evidence = question.is_answerable() && question.is_shown_by(&Value::Null).is_some();
        let said = answer["answer"]
            .as_str()
            .or(answer["reason"].as_str())
            .unwrap_or("it could not be read")
            .to_owned();
        let mistake = match (question.is_answerable(), want) {
            (false, _) => (!is_refused).then(|| "it should have been refused".to_owned()),
            (true, _) if !is_answered => Some(format!("no answer: {said}")),
            (true, Some(want)) if is_right != Some(true) => {
                Some(format!("{} for {want}", text(&answer["value"])))
            }
            _ => (has_evidence && rank.is_none_or(|it| it > 5))
                .then(|| "the evidence is not among the first five passages".to_owned()),
        };
        let is_cited = list("citations").iter().any(|it| question.is_shown_by(it) != Some(false));
        let confidence = answer["confidence"].as_f64();
        Self {
            question: question.question.clone(),
            mistake,
            kind: question.kind,
            said,
            confidence,
            is_answered,
            is_refused,
            is_right,
            is_cited,
            has_evidence,
            rank,
        }
    }
}

/// A set of questions, scored.
#[derive(Debug, Clone)]
pub struct Score {
    /// In the key's order.
    pub cases: Vec<Case>,
}

impl Score {
    /// There is an answer for each question, which is null if it could not be had.
    pub fn new(questions: &[Question], answers: &[Value]) -> Self {
        Self {
            cases: questions
                .iter()
                .zip(answers)
                .map(|(question, answer)| Case::new(question, answer))
                .collect(),
        }
    }

    /// Each rate with its name and its title.
    pub fn rates(&self) -> Vec<(&'static str, &'static str, Rate)> {
        let rate = |of: &dyn Fn(&Case) -> Option<bool>| self.cases.iter().filter_map(of).collect::<Rate>();
        let hit = |most: usize| rate(&|it| it.has_evidence.then(|| it.rank.is_some_and(|rank| rank <= most)));
        let is = |case: &Case, kind| case.kind == Some(kind);
        vec![
            ("right", "Figures right", rate(&|it| it.is_right)),
            ("wrong", "Figures wrong", rate(&|it| it.is_right.map(|is_right| it.is_answered && !is_right))),
            ("figures_abstained", "Figures not given", rate(&|it| it.is_right.map(|_| !it.is_answered))),
            (
                "narrative_answered",
                "Narrative questions answered",
                rate(&|it| is(it, Kind::Narrative).then_some(it.is_answered)),
            ),
            (
                "abstained",
                "Unanswerable questions refused",
                rate(&|it| is(it, Kind::Unanswerable).then_some(it.is_refused)),
            ),
            (
                "cited",
                "Answers that cite the evidence",
                rate(&|it| (it.is_answered && !is(it, Kind::Unanswerable)).then_some(it.is_cited)),
            ),
            ("hit_at_1", "Evidence first", hit(1)),
            ("hit_at_5", "Evidence in the first five", hit(5)),
            ("hit_at_10", "Evidence in the first ten", hit(10)),
            (
                "narrative_hit_at_5",
                "The same in five, for narrative",
                rate(&|it| {
                    (it.has_evidence && is(it, Kind::Narrative))
                        .then(|| it.rank.is_some_and(|rank| rank <= 5))
                }),
            ),
        ]
    }

    /// The figures that a gate can hold it to.
    pub fn figures(&self) -> Vec<(String, Option<f64>)> {
        self.rates().into_iter().map(|(name, _, rate)| (name.to_owned(), rate.rate)).collect()
    }

    /// The figures by name, the rates with their intervals, and the cases.
    pub fn to_json(&self) -> Value {
        let mut all = json!({"questions": self.cases.len()});
        self.figures().into_iter().for_each(|(name, value)| all[name] = json!(value));
        all["rates"] = self.rates().into_iter().map(|(name, _, rate)| (name, json!(rate))).collect();
        all["mistakes"] = self.cases.iter().filter(|it| it.mistake.is_some()).map(|it| json!({"question": it.question, "kind": it.kind, "mistake": it.mistake, "answer": it.said})).collect();
        all
    }
}
