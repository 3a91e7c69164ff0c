//! Routes that put a question to the register.

use affiant_filings::{Answer, Citation};
use affiant_register::{
    Fault, Filter, Findings, Gaps, How, Kind, Original, Paging, Search, blocking, names_in,
};
use axum::Json;
use axum::extract::RawQuery;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::documents::saved_as;
use super::roster::roster_in;
use crate::refusal::{Body, File, Pages, Query, Result};
use crate::running::State;

/// A question reads every filing that it is put to.
const MOST_FILINGS: usize = 40;
const MOST_NAMES: usize = 200_000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Which {
    /// Only this period's.
    pub(crate) period: Option<String>,
    /// Only sections that are unanswered for this reason.
    pub(crate) reason: Option<String>,
}

/// A question about stored filings.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Question {
    pub(crate) question: String,
    /// The filings' ids. Without any, all are asked.
    #[serde(default)]
    pub(crate) records: Vec<i64>,
    /// `rules`, `model` or `hybrid`.
    pub(crate) reader: Option<String>,
}

/// Unanswered sections by person and reason, and who in the stored roster sent no form.
#[utoipa::path(get, path = "/api/v1/gaps", tag = "searches", params(Which, Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "The gaps", body = Gaps)))]
pub(super) async fn gaps(
    app: State,
    Query(which): Query<Which>,
    Pages(pagings): Pages,
) -> Result<Json<Gaps>> {
    Ok(Json(app.register.gaps(which.period.as_deref(), which.reason.as_deref(), None, &pagings).await?))
}

/// The same against the roster file in the body, which is not stored.
#[utoipa::path(post, path = "/api/v1/gaps", tag = "searches", params(Which, Paging), request_body(content_type = "application/octet-stream"),
    security(("token" = ["viewer"])), responses((status = 200, description = "The gaps", body = Gaps)))]
pub(super) async fn gaps_against(
    app: State,
    Query(which): Query<Which>,
    Pages(pagings): Pages,
    file: File,
) -> Result<Json<Gaps>> {
    let roster = roster_in(&app, file).await?;
    Ok(Json(
        app.register.gaps(which.period.as_deref(), which.reason.as_deref(), Some(&roster), &pagings).await?,
    ))
}

/// The search in a query string. A `name` may hold several, one a line.
pub(crate) async fn search_in(app: &State, query: Option<&str>) -> Result<Search> {
    let pairs = crate::refusal::pairs(query);
    let all = |key: &str| -> Vec<String> {
        let lines = pairs.iter().filter(|it| it.0 == key).flat_map(|it| it.1.lines());
        lines.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
    };
    let mut names = all("name");
    for id in all("list") {
        names.extend(app.register.kept_list::<Vec<String>>(&id).await?);
    }
    Ok(Search { names, period: all("period").pop(), sections: all("section") })
}

/// Keeps the list of names in the body for a day: one a line, or a table with a column of them.
#[utoipa::path(post, path = "/api/v1/lists", tag = "searches", request_body(content_type = "application/octet-stream"),
    security(("token" = ["viewer"])), responses((status = 201, description = "Its `id`, and how many `names` it has", body = Value)))]
pub(super) async fn list(app: State, File(bytes): File) -> Result<(StatusCode, Json<Value>)> {
    let library = app.library.clone();
    let names = blocking(move || names_in(&bytes, &library.table(&bytes)?)).await??;
    if !(1..=MOST_NAMES).contains(&names.len()) {
        return Err(Fault::invalid(format!("a list has from 1 to {MOST_NAMES} names")).into());
    }
    Ok((
        StatusCode::CREATED,
        Json(json!({"id": app.register.keep_list(&names).await?, "names": names.len()})),
    ))
}

/// The rows that name something, and beside them where a name would not be found.
#[utoipa::path(get, path = "/api/v1/find", tag = "searches", security(("token" = ["viewer"])),
    params(("name" = Option<Vec<String>>, Query), ("list" = Option<String>, Query, description = "The id of a list of names"),
        ("format" = Option<String>, Query, description = "`csv` gives all the results as a file"), ("period" = Option<String>, Query),
        ("section" = Option<Vec<String>>, Query, description = "The sections whose holes matter; all by default"), Paging),
    responses((status = 200, description = "What was found, which is no verdict", body = Findings)))]
pub(super) async fn find(app: State, RawQuery(query): RawQuery, Pages(pagings): Pages) -> Result<Response> {
    let (search, mut bytes) = (search_in(&app, query.as_deref()).await?, Vec::new());
    if !crate::refusal::pairs(query.as_deref()).iter().any(|it| it.0 == "format" && it.1 == "csv") {
        return Ok(Json(app.register.find(&search, &pagings).await?).into_response());
    }
    app.register.find(&search, &Paging::first(u32::MAX).into()).await?.write_csv(&mut bytes)?;
    Ok((
        [(CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, saved_as("found.csv"))],
        bytes,
    )
        .into_response())
}

/// The same for a list of names that is too long for a URL.
#[utoipa::path(post, path = "/api/v1/find", tag = "searches", params(Paging), request_body = Search, security(("token" = ["viewer"])),
    responses((status = 200, description = "What was found, which is no verdict", body = Findings)))]
pub(super) async fn find_many(
    app: State,
    Pages(pagings): Pages,
    Body(search): Body<Search>,
) -> Result<Json<Findings>> {
    let _turn = app.heavy.acquire().await;
    Ok(Json(app.register.find(&search, &pagings).await?))
}

/// An answer, and the filings that were asked.
pub(crate) struct Answered {
    /// Two filings can have one name, so the `file` of its evidence is a record's id.
    pub(crate) answer: Answer,
    /// Each record's id, and the name of its file.
    filings: Vec<(i64, String)>,
}

impl Answered {
    /// The id and the file's name of the record that is cited.
    pub(crate) fn filing(&self, citation: &Citation) -> Option<&(i64, String)> {
        self.filings.iter().find(|it| citation.evidence.file().parse() == Ok(it.0))
    }

    /// The JSON of `affiant ask`, with the id of its `record` on each citation and passage.
    fn json(&self) -> Value {
        let mut json = affiant_register::Body::of(&self.answer).tree();
        let citations = self.answer.citations.iter().enumerate().map(|it| ("citations", it));
        let passages =
            self.answer.passages.iter().map(|it| &it.citation).enumerate().map(|it| ("passages", it));
        for (list, (at, citation)) in citations.chain(passages) {
            if let Some((id, name)) = self.filing(citation) {
                let cited = &mut json[list][at];
                (cited["file"], cited["record"]) = (name.as_str().into(), (*id).into());
            }
        }
        json
    }
}

pub(crate) async fn answer(app: &State, asked: Question) -> Result<Answered> {
    let Question { question, mut records, reader } = asked;
    if !(1..=2000).contains(&question.trim().chars().count()) {
        return Err(Fault::invalid("a question has from 1 to 2,000 characters").into());
    }
    if records.is_empty() {
        let filter = Filter { kind: Some(Kind::Filing), ..Filter::default() };
        records = app
            .register
            .list(&filter, Paging::first(Paging::MOST))
            .await?
            .items
            .iter()
            .map(|it| it.id)
            .collect();
    }
    match records.len() {
        0 => return Err(Fault::invalid("the register has no filing to ask; add one").into()),
        count if count > MOST_FILINGS => {
            return Err(Fault::invalid(format!("choose at most {MOST_FILINGS} filings to ask")).into());
        }
        _ => {}
    }
    let (_turn, mut filings) = (app.heavy.acquire().await, Vec::new());
    for &id in &records {
        if app.register.record(id).await?.entry.kind != Kind::Filing {
            return Err(Fault::invalid(format!("record {id} is no filing")).into());
        }
        filings.push(app.register.original(id, 0).await?);
    }
    let by_id = |(it, id): (&mut Original, i64)| (id, std::mem::replace(&mut it.name, id.to_string()));
    let names = filings.iter_mut().zip(records).map(by_id).collect();
    let (engine, how) =
        (app.engine.clone(), How { reader: reader.or(Some(app.settings.reader.clone())), ..How::default() });
    let answer = blocking(move || engine.ask(&question, &filings, &how)).await??;
    Ok(Answered { answer, filings: names })
}

/// Answers a question about stored filings with citations, or says what is missing.
#[utoipa::path(post, path = "/api/v1/ask", tag = "searches", request_body = Question, security(("token" = ["viewer"])),
    responses((status = 200, description = "The JSON of `affiant ask`, with each citation's `record`", body = Value)))]
pub(super) async fn ask(app: State, Body(question): Body<Question>) -> Result<Json<Value>> {
    Ok(Json(answer(&app, question).await?.json()))
}
