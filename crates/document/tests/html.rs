//! What a web page says without plain text.

use affiant_document::{Document, Style, read};

fn page(body: &str) -> Document {
    read("form.html", format!("<!DOCTYPE html><html><body>{body}</body></html>").as_bytes()).unwrap()
}

#[test]
fn an_empty_control_is_a_space() {
    let document = page(
        "<p>Land <input></p><p>Gifts <input value=None><input hidden></p><p>Other</p><textarea> </textarea>",
    );
    let before: Vec<&str> = document.spaces.iter().map(|&at| &document.source.text()[..at]).collect();
    assert_eq!(before, ["Land:", "Land:\n\nGifts: None\n\nOther"]);
}

#[test]
fn an_underlined_or_highlighted_choice_is_marked() {
    let document = page("<p><u>Yes</u> / No</p><p>Yes/<mark>No</mark></p>");
    let marked = document.marks.iter().filter(|mark| mark.style == Style::MARKED);
    assert_eq!(marked.map(|mark| document.source.slice(mark.span)).collect::<Vec<_>>(), ["Yes", "No"]);
}
