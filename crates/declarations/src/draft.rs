//! Drafts a profile from one form.

use std::fmt::Write;

use affiant_core::{Error, ErrorCode};
use affiant_document::Document;
use bumpalo::Bump;
use toml::Value as Toml;

use crate::answer::is_guidance;
use crate::context::Cx;
use crate::entries::{self, Entry};
use crate::legend::Legend;
use crate::outline::{self, Part};
use crate::profile::{Column, Cue, Profile};
use affiant_layout::{Phrase, PhraseExt};

/// A heading is known by this many of its first words.
const HEADING_WORDS: usize = 6;

fn list(texts: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = texts.into_iter().map(|text| Toml::String(text).to_string()).collect();
    if items.len() > 1 {
        format!("[\n  {},\n]", items.join(",\n  "))
    } else {
        format!("[{}]", items.concat())
    }
}

/// A pattern for the words that a label opens with, up to any punctuation.
fn pattern(label: Phrase, most: usize) -> Option<String> {
    let words = label.trimmed().iter().take_while(|word| word.is_word() || word.is_number()).take(most);
    let words: Vec<String> = words.map(|word| word.text.to_lowercase().replace('’', "'")).collect();
    (!words.is_empty()).then(|| format!("^ {}", words.join(" ")))
}

/// A profile for the form, as TOML. If `is_blank`, nothing on it is anyone's answer.
pub fn draft(document: &Document, name: &str, is_blank: bool) -> Result<String, Error> {
    let (arena, printed) = (Bump::new(), Profile::named("printed")?);
    let cx = Cx::new(document, &printed, None, &arena);
    let (_, entries) = entries::read(&cx, &mut Legend::default()).by_declarant().next().unwrap_or_default();
    let outline = outline::read(&cx, entries);
    let title = outline
        .letterhead
        .iter()
        .find(|words| cx.words[Cue::Title].any(words))
        .or(outline.letterhead.first())
        .map(|words| cx.printed(words));
    let mut toml =
        format!("name = {}\ntitle = {}\n", Toml::from(name), Toml::from(title.clone().unwrap_or_default()));
    let _ = writeln!(toml, "recognise = {}", list(title));
    let mut sections = 0;
    for part in &outline.parts {
        let Some(heading) =
            part.heading.as_ref().filter(|heading| !outline.further[heading.sections[0]].is_parent)
        else {
            continue;
        };
        let Some(words) = pattern(heading.label, HEADING_WORDS) else { continue };
        sections += 1;
        let _ = writeln!(
            toml,
            "\n[[section]]\nname = {}",
            Toml::from(outline.section_name(&cx, heading.sections[0]))
        );
        heading.number.iter().for_each(|number| _ = writeln!(toml, "number = \"{number}\""));
        let _ = writeln!(toml, "headings = {}", list([words]));
        entity_column(part)
            .into_iter()
            .for_each(|column| _ = writeln!(toml, "columns = {{ entity = {} }}", list([column + " ... $"])));
        let own = own_text(&cx, part, is_blank);
        if !own.is_empty() {
            let _ = writeln!(toml, "printed = {}", list(own));
        }
    }
    if sections == 0 {
        return Err(Error::new(
            ErrorCode::NotADeclaration,
            "no section headings were found in the form; write its profile by hand",
        ));
    }
    Ok(toml)
}

fn entity_column(part: &Part) -> Option<String> {
    let record = part
        .entries
        .iter()
        .find_map(|entry| if let Entry::Record(record) = entry { Some(record) } else { None })?;
    pattern(
        record.values.iter().find(|value| matches!(value.column, Column::Entity | Column::Name))?.label,
        HEADING_WORDS,
    )
}

/// The form's own text under a heading: all of it on a blank form, and otherwise what reads as guidance.
fn own_text<'a>(cx: &Cx<'a>, part: &Part<'a>, is_blank: bool) -> Vec<String> {
    let texts = part.entries.iter().filter(|entry| !entry.asks_holder(cx)).map(|entry| entry.words(cx));
    texts
        .filter(|words| {
            words.size() > 0
                && !words.iter().any(|word| word.is_tick())
                && (is_blank || is_guidance(cx, words) && !words.has("?"))
        })
        .map(|words| cx.printed(words))
        .collect()
}
