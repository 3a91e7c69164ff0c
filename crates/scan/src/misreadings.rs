//! Puts right the few misreadings that tesseract makes again and again.

use crate::ink::Blot;
use crate::tesseract::{LEGIBLE, OcrWord};

/// Mends the words of one phrase, each of which comes with its ink.
pub(crate) fn mend(words: &mut [(OcrWord, Vec<&Blot>)]) {
    for at in 0..words.len() {
        let precedes_name = words.get(at + 1).is_some_and(|next| next.0.text.starts_with(char::is_uppercase));
        let is_last = at + 1 == words.len();
        let follows_name = at > 0 && words[at - 1].0.text.starts_with(char::is_uppercase);
        let (guess, blots) = &mut words[at];
        let number = |marks: &[char]| guess.text.strip_suffix(marks)?.parse::<u8>().ok();
        // A comma is taller than it is wide.
        let last = blots.iter().map(|blot| blot.area).max_by_key(|area| area.right);
        let ends_in_dot = last.is_some_and(|area| area.height() <= area.width() + 2);
        let ends_in_slash =
            is_last && blots.iter().max_by_key(|it| it.area.right).is_some_and(|it| is_slash(it));
        if let Some(number) = number(&[',']).filter(|_| at == 0 && ends_in_dot) {
            guess.text = format!("{number}.");
        } else if let Some(number) = number(&['™', '"', '”']).filter(|_| precedes_name) {
            guess.text = ordinal(number);
        } else if let Some(label) =
            guess.text.strip_suffix(['’', '\'', '"']).filter(|_| ends_in_dot && is_last)
        {
            // The lower dot of a colon goes with the dotted line that follows it.
            guess.text = format!("{label}:");
        } else if let Some(word) =
            guess.text.strip_suffix(['!', 'l', 'i', 'f', '/']).filter(|it| ends_in_slash && it.len() > 2)
        {
            // A line that ends in a slash is in no dictionary.
            (guess.text, guess.confidence) = (format!("{word}/"), guess.confidence.max(LEGIBLE));
        } else if follows_name && matches!(guess.text.trim_end_matches(['.', ',', ';', ')']), "pic" | "Pic") {
            // Its dictionary has "pic" and lacks "plc".
            guess.text.replace_range(1..2, "l");
        } else if matches!(&*guess.text, "|" | "\\") {
            // Rules are gone by now, so a bare stroke is "I" or, less often, "1".
            guess.text = "I".into();
            guess.confidence = if at == 0 { guess.confidence } else { LEGIBLE };
        }
    }
}

/// Whether a blot is one straight stroke that leans to the right.
fn is_slash(blot: &Blot) -> bool {
    let (top, bottom) = (blot.runs[0], blot.runs[blot.runs.len() - 1]);
    let height = blot.area.height();
    blot.runs.len() as i32 == height
        && 5 * (top.centre().0 - bottom.centre().0) > height
        && blot.runs.iter().all(|it| 3 * it.width() < height)
}

fn ordinal(number: u8) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}
