//! Lengths as a template writes them.

use crate::office::xml::Element;

/// A measurement in points. Without a unit it is in inches.
fn points(measure: &str) -> Option<f32> {
    let number = measure.trim().trim_end_matches(char::is_alphabetic);
    let unit = match &measure.trim()[number.len()..] {
        "pt" | "px" => 1.0,
        "mm" => 72.0 / 25.4,
        "cm" => 72.0 / 2.54,
        _ => 72.0,
    };
    number.parse::<f32>().ok().map(|number| number * unit).filter(|it| it.is_finite())
}

pub(super) fn measure(element: &Element, attribute: &str) -> Option<f32> {
    points(element.attribute(attribute)?)
}
