//! Questions about filings, and answers whose citations lead to the page.

use affiant_filings::Citation;
use affiant_register::{Filter, Kind, Paging};
use axum::Extension;
use axum::http::HeaderMap;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::frame::{Page, page};
use super::parts;
use crate::api::{Answered, Question, answer};
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::{User, header};

const PASSAGES_SHOWN: usize = 5;
const LONGEST_QUOTE: usize = 280;

#[derive(Deserialize)]
pub(super) struct Asked {
    q: Option<String>,
    record: Option<i64>,
    reader: Option<String>,
}

/// What the viewer needs to show a place.
#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    quote: String,
    start: usize,
    end: usize,
    page: Option<u32>,
    bbox: Option<[f32; 4]>,
}

/// A link to a place in a filing. On that filing's own page, the script follows it without leaving.
fn cited(answered: &Answered, citation: &Citation, label: &str, content: Markup) -> Markup {
    let (Some((record, file)), it) = (answered.filing(citation), &citation.evidence) else { return content };
    let quote = it.quote().chars().take(60).collect();
    let place = parts::data(&[Place {
        file,
        quote,
        start: it.start(),
        end: it.end(),
        page: it.page(),
        bbox: it.bbox(),
    }]);
    let fragment = serde_urlencoded::to_string([("at", &place)]).unwrap_or_default();
    html! { a.cite href={ "/records/" (record) "#" (fragment) } data-evidence=(place) aria-label=[Some(label).filter(|it| !it.is_empty())] { (content) } }
}

/// Words in which each [1] is a link.
fn linked(answered: &Answered, words: &str) -> Markup {
    let citation = |piece| {
        str::split_once(piece, ']').and_then(|(number, rest)| {
            Some((
                number,
                answered.answer.citations.get(number.parse::<usize>().ok()?.checked_sub(1)?)?,
                rest,
            ))
        })
    };
    html! {
        @for (at, piece) in words.split('[').enumerate() {
            @match citation(piece).filter(|_| at > 0) {
                Some((number, it, rest)) => { (cited(answered, it, &format!("Citation {number}"), html! { "[" (number) "]" })) (rest) }
                None => { @if at > 0 { "[" } (piece) }
            }
        }
    }
}

fn sources<'a>(answered: &Answered, citations: impl Iterator<Item = &'a Citation>) -> Markup {
    html! {
        ol.sources {
            @for it in citations {
                @let (quote, page) = (it.evidence.quote(), it.evidence.page().map(|page| page.to_string()));
                li {
                    (cited(answered, it, "", html! {
                        (it.company) ", FY" (it.fiscal_year)
                        @if let Some(item) = &it.item { ", Item " (item) }
                        @if let Some(page) = page.as_ref().or(it.printed_page.as_ref()) { ", page " (page) }
                    }))
                    div.facts {
                        @if let Some(label) = &it.label { (label) ": " }
                        q { (&quote[..quote.floor_char_boundary(LONGEST_QUOTE)]) @if quote.len() > LONGEST_QUOTE { "…" } }
                    }
                }
            }
        }
    }
}

fn shown(answered: &Answered) -> Markup {
    let answer = &answered.answer;
    let nearest = answer.passages.iter().take(PASSAGES_SHOWN).map(|it| &it.citation);
    html! {
        section #answer .card aria-label="The answer" {
            @match &answer.answer {
                Some(words) => p.answer { (linked(answered, words)) },
                None => p.answer { span.chip.unanswered { "No answer" } " " (parts::capital(answer.reason.as_deref().unwrap_or(""))) },
            }
            @for warning in &answer.warnings { p.notice { (parts::message(warning.message())) } }
            @if !answer.steps.is_empty() { h2 { "Steps" } ul { @for step in &answer.steps { li { (linked(answered, step)) } } } }
            @if !answer.citations.is_empty() { h2 { "Citations" } (sources(answered, answer.citations.iter())) }
            @if !answer.passages.is_empty() { details open[answer.citations.is_empty()] { summary { "The nearest passages" } (sources(answered, nearest)) } }
        }
    }
}

impl Asked {
    /// The form, and the answer if there is a question. `which` is the choice of filing, or `record` is the only one.
    pub(super) async fn form(
        self,
        app: &State,
        headers: &HeaderMap,
        record: Option<i64>,
        which: Markup,
    ) -> Result<Markup> {
        // A link from elsewhere must not be able to spend on a model.
        let is_ours = header(headers, "sec-fetch-site").is_none_or(|it| it == "same-origin");
        let (records, reader) = (
            record.or(self.record).into_iter().collect(),
            if is_ours { self.reader } else { Some("rules".into()) },
        );
        let answered = match self.q.clone() {
            Some(question) => match answer(app, Question { question, records, reader }).await {
                Ok(answer) => shown(&answer),
                Err(refusal) if refusal.code == "invalid" => {
                    html! { p.notice { (parts::message(&refusal.message)) } }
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
