//! Judges a scanner's own text layer.

use crate::page::Page;
use crate::tesseract::OcrWord;

/// Whether some words look like language, and not like the rubbish that failed OCR gives.
pub fn is_plausible<'a>(words: impl IntoIterator<Item = &'a str>) -> bool {
    let (mut sound, mut all) = (0, 0);
    for word in words {
        let weight = word.chars().count();
        all += weight;
        sound += if is_sound(word) { weight } else { 0 };
    }
    5 * sound >= 4 * all
}

fn is_sound(word: &str) -> bool {
    let core = word.trim_matches(|c| ".,:;?()[]\"'‘’“”$£€%*•-–_☐☒".contains(c));
    core.split(['-', '/', '\'', '’', '.', ',', '(', '@', '&']).all(|part| {
        let capitals = part.chars().skip(1).filter(|c| c.is_uppercase()).count();
        let is_word = part.chars().all(char::is_alphabetic)
            && (part == part.to_uppercase()
                || (capitals <= 1
                    && (part.len() < 4 || part.to_lowercase().contains(['a', 'e', 'i', 'o', 'u', 'y']))));
        is_word || part.trim_end_matches(char::is_lowercase).chars().all(|c| c.is_ascii_digit())
    })
}

/// The layer's words for each phrase of a page. Words that lie on no ink are left out.
pub(crate) fn deal(page: &Page, layer: &[(String, affiant_core::BBox)]) -> Vec<Vec<OcrWord>> {
    let mut dealt = vec![Vec::new(); page.phrases.len()];
    for (text, place) in layer {
        let area = page.frame.area(*place);
        let shared = page.phrases.iter().map(|phrase| phrase.area.intersection(area).size());
        if let Some((index, _)) = shared.enumerate().max_by_key(|it| it.1).filter(|it| 4 * it.1 > area.size())
        {
            let confidence = if is_sound(text) { 90.0 } else { 50.0 };
            dealt[index].push(OcrWord { text: text.clone(), area, confidence, line: 0 });
        }
    }
    dealt.iter_mut().for_each(|words| words.sort_by_key(|word| word.area.left));
    dealt
}

/// Whether the layer has nearly all the words that were read afresh, given both for some phrases.
pub(crate) fn agrees<'a>(pairs: impl Iterator<Item = (&'a [OcrWord], &'a [OcrWord])>) -> bool {
    let (mut same, mut all) = (0, 0);
    for (layer, fresh) in pairs {
        all += fresh.len().max(layer.len());
        same += fresh.iter().filter(|word| layer.iter().any(|other| other.text == word.text)).count();
    }
    all > 0 && 20 * same >= 19 * all
}
