//! Lengths as Office files write them.

/// A length such as `2.5cm`, in points.
pub(super) fn points(length: &str) -> Option<f32> {
    let units = [("pt", 1.0), ("in", 72.0), ("cm", 28.35), ("mm", 2.835), ("px", crate::pasted::PIXEL)];
    units
        .into_iter()
        .find_map(|(unit, size)| Some(length.trim().strip_suffix(unit)?.parse::<f32>().ok()? * size))
}
