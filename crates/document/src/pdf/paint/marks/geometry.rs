//! How a rectangle lies among others.

use crate::pdf::layout::sheet::Rect;

/// Whether the lines along two or more of a rectangle's sides run on past it, as a table's do.
pub(super) fn is_cell(rect: Rect, rules: &[Rect]) -> bool {
    let runs_on = |side: &Rect| {
        let reach = side.grown(1.2);
        rules.iter().any(|rule| {
            let shared = rule.intersection(reach);
            shared.width().min(shared.height()) >= 0.0
                && if side.width() > side.height() {
                    rule.width() > rule.height()
                        && (rule.left < rect.left - 4.0 || rule.right > rect.right + 4.0)
                } else {
                    rule.height() > rule.width()
                        && (rule.top < rect.top - 4.0 || rule.bottom > rect.bottom + 4.0)
                }
        })
    };
    rect.edges().into_iter().filter(runs_on).count() >= 2
}

pub(super) fn holds_centre(outer: Rect, inner: Rect) -> bool {
    outer.contains(inner.centre(), inner.middle())
}
