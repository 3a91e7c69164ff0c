//! The page from which a register is published, and on which entries are released or withheld.

use affiant_register::words::counted;
use affiant_register::{Listed, Paging, Role};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};
use serde_json::json;

use super::frame::{Page, page};
use super::parts;
use crate::api::{InPeriod, Looking};
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::User;

const SHAPES: [(&str, &str, &str); 4] = [
    ("site", "Website", "A ZIP file of pages, for any web host"),
    ("document", "Document", "Opens here, to print or save as PDF"),
    ("csv", "CSV", "One line an entry"),
    ("report", "Board report", "One page of counts and charts"),
];

fn entry(it: &Listed, may_decide: bool) -> Markup {
    let action = if it.withheld.is_some() { "release" } else { "withhold" };
    html! {
        tr {
            th scope="row" { a href={ "/records/" (it.declaration.id) "#" (it.item) } { bdi { (it.declaration.title) } } }
            td { bdi { (it.entry) } div.facts { bdi { (it.declaration.heading(&it.section)) } } }
            td {
                @match it.withheld {
                    Some(why) => span.chip.unclear { "Withheld" span.why { (why.words()) } },
                    None => span.chip.named { "Published" },
                }
                @if let Some(decision) = &it.decision {
                    div.facts { @if let Some(wording) = &decision.wording { "As " q { (wording) } ". " } (decision.by) ", " (parts::time(&decision.at)) }
                }
            }
            @if may_decide { td {
                form.actions.level data-api={ "POST /api/v1/records/" (it.declaration.id) "/reviews" } data-refresh="#entries"
                    data-with=(json!({"action": action, "item": it.item, "seen": it.version})) {
                    @if it.withheld.is_some() { input name="wording" aria-label="Other words to publish" placeholder="In other words, if you wish"; }
                    button { (parts::capital(action)) }
                }
            } }
        }
    }
}

pub(super) async fn publish(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(which): Query<InPeriod>,
    Query(Looking { name }): Query<Looking>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (ready, periods) = (
        app.register.readiness(which.period.as_deref(), name.as_deref(), paging).await?,
        app.register.periods().await?,
    );
    let (period, may_decide) = (ready.period.as_deref().unwrap_or(""), user.is(Role::Reviewer));
    let lead = "A published register has no originals, quotes or contact details. Addresses and what may be a relative's name are withheld until you release them.";
    Ok(page(
        &user,
        "/publish",
        "Publish",
        lead,
        html! {
            form.fields role="search" { (parts::periods(&periods, ready.period.as_deref(), false)) button { "Show" } }
            p {
                strong { (counted(ready.reviewed, "return is", "returns are")) " reviewed" } ", and will be published. "
                @if ready.unreviewed > 0 { a href=(parts::url("/queue", &[("period", period)])) { (counted(ready.unreviewed, "is", "are")) " not" } ", and will be left out. " }
                @if ready.undated > 0 { a href="/people?period=undated" { (counted(ready.undated, "has", "have")) " no date" } ", and must be put in a round first." }
            }
            form action="/api/v1/publication" {
                input type="hidden" name="period" value=(period);
                input type="hidden" name="show" value="true";
                div.fields {
                    label.wide { "Title" input name="title" placeholder="Register of interests"; }
                    label.tick { input type="checkbox" name="unreviewed" value="true"; "Publish unreviewed returns too, marked as such" }
                }
                div.figures { @for (format, name, about) in SHAPES { button.card.choice name="format" value=(format) { strong { (name) } (about) } } }
            }
            h2 { @if let Some(name) = &name { "The entries of " bdi { (name) } } @else { "Entries that are withheld" } }
            form.fields role="search" aria-label="Entries" {
                input type="hidden" name="period" value=(period);
                label { "To withhold another, look its declarant up" input type="search" name="name" value=[&name]; }
                button { "Look up" }
            }
            div #entries {
                @if ready.entries.total == 0 { (parts::empty("There are none.")) } @else {
                    (parts::table("Entries", &["Declarant", "Entry", "In the register", "Change"][..3 + usize::from(may_decide)], html! {
                        @for it in &ready.entries.items { (entry(it, may_decide)) }
                    }))
                    (parts::pager(&uri, "entries", "", &ready.entries))
                }
            }
        },
    ))
}
