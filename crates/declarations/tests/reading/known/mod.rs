//! Returns on a form that is known from its blank or from its round.

mod alone;
mod answers;
mod blanks;
mod confidence;
mod exports;
mod languages;
mod rounds;

use affiant_declarations::{Declaration, Settings};
use affiant_document::Document;

use super::short;

/// A form's body in HTML, with `{}` for each place where an answer goes.
struct Form<'t>(&'t str);

const COUNCIL: Form = Form(
    "<h2>1. Employment</h2><p>Name each employer, for example Anytown Foods Ltd.</p>
     <table><tr><th>Member</th><th>Spouse or partner</th></tr><tr><td>{}</td><td>{}</td></tr></table>
     <h2>2. Land and property</h2><p>Give the address of any land in the district. Write None if there is none.</p>
     <table><tr><th>Member</th><th>Spouse or partner</th></tr><tr><td>{}</td><td>{}</td></tr></table>
     <h2>3. Gifts</h2><p>Have you accepted a gift worth more than £25?</p><p>[{}] Yes [{}] No</p>
     <table><tr><td>If yes, give details</td><td>{}</td></tr></table>",
);

impl Form<'_> {
    /// One person's return. A box is ticked by an "x", and a place with no answer is left empty.
    fn html(&self, name: &str, answers: &[&str]) -> String {
        let mut answers = answers.iter().chain(std::iter::repeat(&""));
        let mut parts = self.0.split("{}");
        let first = parts.next().unwrap().to_owned();
        let body = parts.fold(first, |all, part| all + answers.next().unwrap() + part);
        let date = if name.is_empty() { "" } else { "14 May 2025" };
        format!(
            "<h1>Declaration of interests</h1><p>Tarnside District Council asks every member to answer each \
             question below once a year, and to return the form to the clerk.</p>
             <table><tr><td>Full name</td><td>{name}</td></tr></table>{}
             <table><tr><td>Signed</td><td>{name}</td></tr><tr><td>Date</td><td>{date}</td></tr></table>",
            body.replace("[]", "☐").replace("[x]", "☒")
        )
    }

    fn filled(&self, name: &str, answers: &[&str]) -> Document {
        page(&self.html(name, answers))
    }

    fn settings(&self) -> Settings {
        let blank = affiant_declarations::from_blank(&self.filled("", &[])).unwrap();
        Settings { forms: vec![blank], ..Settings::default() }
    }

    /// A return, read against the blank.
    fn read(&self, answers: &[&str]) -> Declaration {
        read(&self.filled("Ada Quill", answers), &self.settings())
    }
}

fn page(body: &str) -> Document {
    affiant_document::read("form.html", format!("<!doctype html><html><body>{body}</body></html>").as_bytes())
        .unwrap()
}

fn read(document: &Document, settings: &Settings) -> Declaration {
    affiant_declarations::read(document, "", settings).unwrap().remove(0)
}

/// Each section's rows in few words, apart by "; ".
fn sections(declaration: &Declaration) -> Vec<String> {
    let sections = declaration.rows().chunk_by(|one, other| one.section() == other.section());
    sections.map(|rows| rows.iter().map(short).collect::<Vec<_>>().join("; ")).collect()
}

fn headings(declaration: &Declaration) -> Vec<&str> {
    let mut headings: Vec<&str> = declaration.rows().iter().filter_map(|it| it.heading()).collect();
    headings.dedup();
    headings
}
