//! A published register as pages. They have no script and load nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::public::{Answer, Entry, Return};
use crate::clock::today;
use crate::words::counted;

/// What every page of a publication says of it.
pub(super) struct Cover<'a> {
    pub(super) title: &'a str,
    pub(super) period: &'a str,
    /// How many returns are not published, since they are not reviewed.
    pub(super) left_out: usize,
}

pub(super) fn page(title: &str, content: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content="affiant";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (content) } }
        }
    };
    page.into_string()
}

fn entry(it: &Entry) -> Markup {
    let facts: Vec<&str> = [&it.kind, &it.holder, &it.amount]
        .into_iter()
        .map(String::as_str)
        .filter(|it| !it.is_empty())
        .collect();
    html! {
        @match it.answer {
            Answer::Interest => strong { bdi { (it.entity) } },
            Answer::Ended => { bdi { (it.entity) } " (ended)" }
            Answer::Nil | Answer::Unnamed => (it.answer.words()),
            Answer::Withheld => span.withheld { (it.answer.words()) },
            _ => span.gap { (it.answer.words()) },
        }
        @if !facts.is_empty() { " " span.quiet { (facts.join(" · ")) } }
    }
}

fn person(it: &Return, number: usize) -> Markup {
    let signed = Some(&it.signed).filter(|it| !it.is_empty()).map(|day| format!("Signed {day}"));
    let facts = [
        Some(it.role.clone()),
        signed,
        (!it.is_reviewed).then(|| "Not yet checked against the form".to_owned()),
    ];
    html! {
        section id={ "p" (number) } {
            h2 { bdi { (it.name) } }
            p.quiet { (facts.into_iter().flatten().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" · ")) }
            table { @for (heading, entries) in &it.sections {
                tr { th scope="row" { bdi { (heading) } } td { ul { @for it in entries { li { (entry(it)) } } } } }
            } }
        }
    }
}

/// The page of a site that a person is on.
fn letter(it: &Return) -> String {
    it.order.chars().next().filter(char::is_ascii_lowercase).map_or("other".to_owned(), String::from)
}

impl Cover<'_> {
    fn head(&self, returns: usize) -> Markup {
        html! {
            h1 { (self.title) }
            p {
                (self.period) " · " (counted(returns, "return", "returns")) " · published " (today()) "."
                @if self.left_out > 0 { " " (counted(self.left_out, "more return is", "more returns are")) " yet to be checked, and not shown." }
            }
            p.quiet {
                "“Nothing to declare” is what the person said. “Not answered” means that they gave no answer. "
                "“Withheld” means that there is an entry, and that it is not published."
            }
        }
    }

    pub(super) fn document(&self, returns: &[Return]) -> String {
        page(
            self.title,
            html! { (self.head(returns.len())) @for (at, it) in returns.iter().enumerate() { (person(it, at)) } },
        )
    }

    /// A list of names, and a page for each letter that a surname starts with.
    pub(super) fn site(&self, returns: &[Return]) -> Vec<(String, String)> {
        let mut letters: Vec<String> = returns.iter().map(letter).collect();
        letters.sort_by_key(|it| (it.len(), it.clone()));
        letters.dedup();
        let top = html! {
            (self.head(returns.len()))
            nav aria-label="Surnames" {
                a href="index.html" { "Everyone" }
                @for it in &letters { a href={ (it) ".html" } { (it.to_uppercase()) } }
                a href="register.csv" { "Download as CSV" }
            }
        };
        let names = html! { (top) ul.names { @for (at, it) in returns.iter().enumerate() {
            li { a href={ (letter(it)) ".html#p" (at) } { bdi { (it.name) } } }
        } } };
        let of_letter = |own: &String| {
            let people = returns.iter().enumerate().filter(|it| letter(it.1) == *own);
            let title = format!("{}: {}", self.title, own.to_uppercase());
            (
                format!("{own}.html"),
                page(&title, html! { (top) @for (at, it) in people { (person(it, at)) } }),
            )
        };
        letters.iter().map(of_letter).chain([("index.html".to_owned(), page(self.title, names))]).collect()
    }
}
