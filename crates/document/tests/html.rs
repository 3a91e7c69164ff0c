//! What a web page says without plain text.

use affiant_document::{Document, read};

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
