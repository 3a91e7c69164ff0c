//! Joins the strokes of a sheet into whole ruled lines, and answers what lies between two lines of text.

use super::sheet::{Rect, Sheet};

/// Strokes this close, in points, are one line.
pub(super) const SNAP: f32 = 2.0;
/// The most rules looked at for one question. Only artwork has more between two lines of text.
const MOST: usize = 64;

/// A horizontal or vertical line.
#[derive(Clone)]
pub(super) struct Rule {
    /// Its y if it is horizontal, its x if it is vertical.
    pub(super) at: f32,
    pub(super) start: f32,
    pub(super) end: f32,
    /// Where its strokes meet. Producers draw borders and shading cell by cell, so these are column edges.
    pub(super) joints: Vec<f32>,
}

impl Rule {
    pub(super) fn covers(&self, at: f32) -> bool {
        self.start - SNAP <= at && at <= self.end + SNAP
    }

    pub(super) fn is_like(&self, other: &Rule) -> bool {
        (self.start - other.start).abs() < 2.0 * SNAP && (self.end - other.end).abs() < 2.0 * SNAP
    }
}

/// Each list is in order of `at`.
pub(super) struct Rules {
    pub(super) across: Vec<Rule>,
    pub(super) down: Vec<Rule>,
    /// The horizontal rules together with the top and bottom edges of shading.
    pub(super) dividers: Vec<Rule>,
    /// In order of their tops.
    fills: Vec<Rect>,
}

impl Rules {
    /// `implied` are rules that are not drawn, and count as if they were.
    pub(super) fn new(sheet: &Sheet, implied: &[Rect]) -> Self {
        let rule = |at, start, end| Rule { at, start, end, joints: Vec::new() };
        let (mut across, mut down) = (Vec::new(), Vec::new());
        for rect in sheet.rules.iter().chain(implied) {
            if rect.width() >= rect.height() {
                across.push(rule(rect.middle(), rect.left, rect.right));
            } else {
                down.push(rule(rect.centre(), rect.top, rect.bottom));
            }
        }
        let mut fills = sheet.fills.clone();
        fills.retain(|fill| fill.height() < sheet.height / 2.0);
        fills.sort_by(|a, b| a.top.total_cmp(&b.top));
        let edges =
            fills.iter().flat_map(|fill| [fill.top, fill.bottom].map(|y| rule(y, fill.left, fill.right)));
        let dividers = join(edges.chain(across.iter().cloned()).collect());
        Self { across: join(across), down: join(down), dividers, fills }
    }

    /// The dividers between two heights that run along most of the stretch from `left` to `right`.
    pub(super) fn between(
        &self,
        top: f32,
        bottom: f32,
        (left, right): (f32, f32),
    ) -> impl DoubleEndedIterator<Item = &Rule> {
        let found = within(&self.dividers, top, bottom);
        let spans = move |rule: &&Rule| rule.end.min(right) - rule.start.max(left) > 0.8 * (right - left);
        found[..found.len().min(MOST)].iter().filter(spans)
    }

    /// The right side of the box drawn round some text, less the padding that it has on the left.
    pub(super) fn boxed_margin(&self, text: Rect) -> Option<f32> {
        let is_beside = |rule: &&Rule| rule.start < text.middle() && text.middle() < rule.end;
        let left = within(&self.down, f32::MIN, text.left).iter().rev().take(MOST).find(is_beside)?;
        let right = within(&self.down, text.right, f32::MAX).iter().take(MOST).find(is_beside)?;
        Some(right.at - (text.left - left.at).min(text.height()))
    }

    pub(super) fn is_shaded(&self, text: Rect) -> bool {
        let above = &self.fills[..self.fills.partition_point(|fill| fill.top <= text.middle())];
        above.iter().rev().take(MOST).any(|fill| fill.contains(text.centre(), text.middle()))
    }
}

/// The rules whose `at` is in a range.
pub(super) fn within(rules: &[Rule], from: f32, to: f32) -> &[Rule] {
    let rest = &rules[rules.partition_point(|rule| rule.at < from)..];
    &rest[..rest.partition_point(|rule| rule.at <= to)]
}

fn join(mut strokes: Vec<Rule>) -> Vec<Rule> {
    strokes.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    let mut rest = &mut strokes[..];
    while let Some(at) = rest.first().map(|stroke| stroke.at) {
        let (level, later) = rest.split_at_mut(rest.partition_point(|stroke| stroke.at <= at + SNAP).max(1));
        level.sort_by(|a, b| a.start.total_cmp(&b.start));
        let first = rules.len();
        // Where the last stroke that is long enough to be a cell's side ended.
        let mut ends: Vec<f32> = Vec::new();
        for stroke in level.iter() {
            let is_long = stroke.end - stroke.start > 4.0 * SNAP;
            match rules[first..].last_mut() {
                Some(rule) if stroke.start <= rule.end + 1.25 * SNAP => {
                    let meets =
                        ends.iter().rev().take(4).any(|end| (end - stroke.start).abs() <= 1.25 * SNAP);
                    if is_long && meets && rule.joints.last().is_none_or(|last| stroke.start - last > SNAP) {
                        rule.joints.push(stroke.start);
                    }
                    rule.end = rule.end.max(stroke.end);
                }
                _ => rules.push(Rule { at, ..stroke.clone() }),
            }
            ends.extend(is_long.then_some(stroke.end));
        }
        rest = later;
    }
    rules.retain(|rule| rule.end - rule.start > 3.0 * SNAP);
    rules
}
