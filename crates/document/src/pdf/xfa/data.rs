//! Finds the data that a subform or field is bound to.

use std::ptr;

use rustc_hash::FxHashSet;

use crate::office::xml::Element;

pub(super) struct Data<'a> {
    /// The `data` element, whose child is the record.
    root: Option<&'a Element>,
    /// The groups that the open subforms are bound to, outermost first.
    pub(super) scopes: Vec<&'a Element>,
    used: FxHashSet<*const Element>,
}

impl<'a> Data<'a> {
    pub(super) fn new(root: Option<&'a Element>) -> Self {
        let record = root.and_then(|it| it.children.iter().find(|child| !child.name.is_empty()));
        Self { root, scopes: record.into_iter().collect(), used: FxHashSet::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    /// Takes the data for up to `most` copies of a part of the template.
    pub(super) fn take(&mut self, template: &'a Element, most: usize) -> Vec<&'a Element> {
        let (bind, name) = (template.child("bind"), template.attribute("name"));
        let mut found = match (bind.and_then(|it| it.attribute("match")), name) {
            (Some("dataRef"), _) => self.follow(bind.and_then(|it| it.attribute("ref")).unwrap_or_default()),
            (Some("none"), _) | (_, None) => Vec::new(),
            (Some("global"), Some(name)) => self.root.and_then(|it| it.find(name)).into_iter().collect(),
            (_, Some(name)) => {
                let is_free = |it: &&Element| !self.used.contains(&ptr::from_ref(*it));
                // A field's value may stand in an outer group, as it does in flat data.
                let reach = if template.name == "subform" { 1 } else { usize::MAX };
                let scopes = self.scopes.iter().rev().take(reach);
                let mut found = scopes.map(|it| it.all(name).filter(is_free).take(most).collect::<Vec<_>>());
                found.find(|it| !it.is_empty()).unwrap_or_default()
            }
        };
        found.truncate(most);
        self.used.extend(found.iter().map(|&it| ptr::from_ref(it)));
        found
    }

    /// The elements that a path such as `$.gifts.gift[*]` names.
    fn follow(&self, path: &'a str) -> Vec<&'a Element> {
        let mut steps = path.split('.').peekable();
        let start = match steps.next_if(|step| step.starts_with('$')) {
            Some("$record") => self.scopes.first().copied(),
            Some("$data") => self.root,
            _ => self.scopes.last().copied(),
        };
        steps.fold(start.into_iter().collect(), |parents: Vec<&'a Element>, step| {
            let (name, index) = step.trim_end_matches(']').split_once('[').unwrap_or((step, "0"));
            let (skip, take) = index.parse().map_or((0, usize::MAX), |index| (index, 1));
            parents.into_iter().flat_map(|it| it.all(name).skip(skip).take(take)).collect()
        })
    }
}
