//! The JSON API. A route's `security` names the least role that may use it, and the guard enforces that.

mod accounts;
mod documents;
mod forms;
mod intake;
mod records;
mod roster;
mod round;
mod searches;
mod service;

use axum::Router;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use self::accounts::owner;
pub(crate) use self::roster::{Looking, Previewed};
pub(crate) use self::round::InPeriod;
pub(crate) use self::searches::{Answered, Question, Which, answer, search_in};
use crate::refusal::Refused;
use crate::running::Shared;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "affiant",
        description = "Stored documents, their readings and their reviews.",
        license(name = "MIT")
    ),
    components(schemas(Refused, affiant_register::Kind, affiant_register::Status))
)]
struct Document;

pub(crate) fn router() -> (Router<Shared>, utoipa::openapi::OpenApi) {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(service::health))
        .routes(routes!(service::metrics))
        .routes(routes!(service::openapi))
        .routes(routes!(service::evaluations))
        .routes(routes!(service::report))
        .routes(routes!(records::overview))
        .routes(routes!(records::list))
        .routes(routes!(records::queue))
        .routes(routes!(records::record, records::erase_record))
        .routes(routes!(records::review))
        .routes(routes!(records::reread))
        .routes(routes!(records::person, records::erase_person))
        .routes(routes!(documents::text))
        .routes(routes!(documents::original))
        .routes(routes!(documents::page))
        .routes(routes!(documents::export))
        .routes(routes!(searches::gaps, searches::gaps_against))
        .routes(routes!(searches::find, searches::find_many))
        .routes(routes!(searches::ask))
        .routes(routes!(intake::uploads, intake::begin))
        .routes(routes!(intake::upload))
        .routes(routes!(intake::files, intake::receive))
        .routes(routes!(intake::close))
        .routes(routes!(intake::examples))
        .routes(routes!(roster::list, roster::keep))
        .routes(routes!(roster::preview))
        .routes(routes!(roster::undo))
        .routes(routes!(roster::add))
        .routes(routes!(roster::change, roster::remove))
        .routes(routes!(roster::links))
        .routes(routes!(roster::rounds, roster::set_round, roster::remove_round))
        .routes(routes!(round::questions))
        .routes(routes!(round::answers))
        .routes(routes!(round::confirm))
        .routes(routes!(round::changes))
        .routes(routes!(round::accuracy))
        .routes(routes!(round::publication))
        .routes(routes!(round::entries))
        .routes(routes!(records::preview))
        .routes(routes!(records::recast))
        .routes(routes!(searches::list))
        .routes(routes!(forms::edit, forms::undo))
        .routes(routes!(forms::forms, forms::blank))
        .routes(routes!(forms::form, forms::forget))
        .routes(routes!(accounts::me, accounts::sign_in, accounts::sign_out))
        .routes(routes!(accounts::change_password))
        .routes(routes!(accounts::list, accounts::add))
        .routes(routes!(accounts::set, accounts::remove))
        .routes(routes!(accounts::tokens, accounts::make_token))
        .routes(routes!(accounts::revoke_token))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let refused = ContentBuilder::new().schema(Some(Ref::from_schema_name("Refused"))).build();
    let refused = ResponseBuilder::new()
        .description("The cause, and what to do")
        .content("application/json", refused)
        .build();
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".into(), refused.clone().into());
            // Handlers in different modules may share a name.
            operation.operation_id = operation
                .tags
                .iter()
                .flatten()
                .chain(&operation.operation_id)
                .cloned()
                .reduce(|a, b| format!("{a}_{b}"));
        }
    }
    (router, document)
}

/// The API's OpenAPI document, as `/api/v1/openapi.json` gives it.
pub fn openapi() -> utoipa::openapi::OpenApi {
    router().1
}
