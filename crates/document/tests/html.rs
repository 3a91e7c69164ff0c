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

#[test]
fn a_raised_number_joins_no_figure_and_black_on_black_is_redacted() {
    let raised = page("<p>£900<span style='position:relative;top:-0.4em'>1</span></p>");
    assert_eq!(raised.source.text().trim(), "£900 1");
    let blacked = page("<p>Shares in <span style='background:#000'>Tarn Water plc</span></p>");
    assert_eq!(blacked.source.text().trim(), "Shares in [redacted]");
}

#[test]
fn a_page_that_nests_too_deep_is_refused() {
    let error = read("page", format!("<html>{}", "<div>".repeat(5000)).as_bytes()).unwrap_err();
    assert_eq!(error.code(), affiant_core::ErrorCode::LimitExceeded);
    assert!(read("page", format!("<html>{}", "<div><p>None<br></div>".repeat(5000)).as_bytes()).is_ok());
}
