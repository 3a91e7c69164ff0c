//! Questions about filings, and answers whose citations lead to the page.

use affiant_register::{Filter, Kind, Paging, flat};
use axum::Extension;
use axum::http::HeaderMap;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Page, page, parts};
use crate::api::{Question, answer};
use crate::guard::{self, User};
use crate::refusal::{Query, Result};
use crate::{Running, State};

const PASSAGES_SHOWN: usize = 5;
const LONGEST_QUOTE: usize = 280;

#[derive(Deserialize)]
pub(super) struct Asked {
    q: Option<String>,
    record: Option<i64>,
    reader: Option<String>,
}

fn list<'a>(answer: &'a Value, name: &str) -> &'a [Value] {
    answer[name].as_array().map_or(&[], Vec::as_slice)
}

/// A link to a place in a filing. On that filing's own page, the script follows it without leaving.
fn cited(evidence: &Value, label: &str, content: Markup) -> Markup {
    let opening: String = flat::text(&evidence["quote"]).chars().take(60).collect();
    let place = json!([{"file": evidence["file"], "quote": opening, "start": evidence["start"], "end": evidence["end"], "page": evidence["page"], "bbox": evidence["bbox"]}]);
    let fragment = serde_urlencoded::to_string([("at", place.to_string())]).unwrap_or_default();
    html! { a.cite href={ "/records/" (evidence["record"]) "#" (fragment) } data-evidence=(place) aria-label=[Some(label).filter(|it| !it.is_empty())] { (content) } }
}

/// Words in which each [1] is a link.
fn linked(words: &str, citations: &[Value]) -> Markup {
    let citation = |piece| {
        str::split_once(piece, ']').and_then(|(number, rest)| {
            Some((number, citations.get(number.parse::<usize>().ok()?.checked_sub(1)?)?, rest))
        })
    };
    html! {
        @for (at, piece) in words.split('[').enumerate() {
            @match citation(piece).filter(|_| at > 0) {
                Some((number, evidence, rest)) => { (cited(evidence, &format!("Citation {number}"), html! { "[" (number) "]" })) (rest) }
                None => { @if at > 0 { "[" } (piece) }
            }
        }
    }
}

fn sources(evidence: &[Value]) -> Markup {
    html! {
        ol.sources {
            @for it in evidence {
                @let (quote, page) = (flat::text(&it["quote"]), if it["page"].is_null() { &it["printed_page"] } else { &it["page"] });
                li {
                    (cited(it, "", html! {
                        (flat::text(&it["company"])) ", FY" (it["fiscal_year"])
                        @if let Some(item) = it["item"].as_str() { ", Item " (item) }
                        @if !page.is_null() { ", page " (flat::text(page)) }
                    }))
                    div.facts {
                        @if let Some(label) = it["label"].as_str() { (label) ": " }
                        q { (&quote[..quote.floor_char_boundary(LONGEST_QUOTE)]) @if quote.len() > LONGEST_QUOTE { "…" } }
                    }
                }
            }
        }
    }
}

fn shown(answer: &Value) -> Markup {
    let (citations, passages) = (list(answer, "citations"), list(answer, "passages"));
    html! {
        section #answer .card aria-label="The answer" {
            @match answer["answer"].as_str() {
                Some(words) => p.answer { (linked(words, citations)) },
                None => p.answer { span.chip.unanswered { "No answer" } " " (parts::capital(&flat::text(&answer["reason"]))) },
            }
            @for warning in list(answer, "warnings") { p.notice { (flat::text(&warning["message"])) } }
            @if !list(answer, "steps").is_empty() { h2 { "Steps" } ul { @for step in list(answer, "steps") { li { (linked(&flat::text(step), citations)) } } } }
            @if !citations.is_empty() { h2 { "Citations" } (sources(citations)) }
            @if !passages.is_empty() { details open[citations.is_empty()] { summary { "The nearest passages" } (sources(&passages[..passages.len().min(PASSAGES_SHOWN)])) } }
        }
    }
}

impl Asked {
    /// The form, and the answer if there is a question. `which` is the choice of filing, or `record` is the only one.
    pub(super) async fn form(
        self,
        app: &Running,
        headers: &HeaderMap,
        record: Option<i64>,
        which: Markup,
    ) -> Result<Markup> {
        // A link from elsewhere must not be able to spend on a model.
        let is_ours = guard::header(headers, "sec-fetch-site").is_none_or(|it| it == "same-origin");
        let (records, reader) = (
            record.or(self.record).into_iter().collect(),
            if is_ours { self.reader } else { Some("rules".into()) },
        );
        let answered = match self.q.clone() {
            Some(question) => match answer(app, Question { question, records, reader }).await {
                Ok(answer) => shown(&answer),
                Err(refusal) if refusal.code == "invalid" => {
                    html! { p.notice { (parts::capital(&refusal.message)) } }
                }
                Err(refusal) => return Err(refusal),
            },
            None => html! {},
        };
        Ok(html! {
            form.fields role="search" data-busy-label="Reading…" {
                label.wide { "Question" input name="q" value=[&self.q] required placeholder="How much did revenue grow in 2024?"; }
                (which)
                (parts::readers(&app.settings))
                button.primary { "Ask" }
            }
            (answered)
        })
    }
}

pub(super) async fn ask(
    app: State,
    user: Extension<User>,
    headers: HeaderMap,
    Query(asked): Query<Asked>,
) -> Result<Page> {
    let filter = Filter { kind: Some(Kind::Filing), ..Filter::default() };
    let filings = app.register.list(&filter, Paging::first(Paging::MOST)).await?.items;
    let which = html! {
        label { "Filing" select name="record" {
            option value="" { "All filings" }
            @for it in &filings { option value=(it.id) selected[asked.record == Some(it.id)] { (it.title) ", FY" (it.period.as_deref().unwrap_or("")) } }
        } }
    };
    let content = match filings.is_empty() {
        true => parts::empty("The register has no 10-K filing yet. Add one, or load the examples."),
        false => asked.form(&app, &headers, None, which).await?,
    };
    Ok(page(
        &user,
        "/ask",
        "Ask a filing",
        "Figures are computed from the statements, and each leads to where it is printed.",
        content,
    ))
}
