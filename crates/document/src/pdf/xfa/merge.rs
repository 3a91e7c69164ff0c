//! Fills a template with its data, and with what the saved state shows and hides. Scripts are not run.

use affiant_core::Error;
use rustc_hash::FxHashMap;

use super::data::Data;
use super::node::{Content, Node};
use super::rich;
use crate::limits::exceeded;
use crate::office::xml::Element;

/// Repeats inside repeats multiply, so a small template can ask for any amount of work.
const MOST_ELEMENTS: usize = 2_000_000;
const MOST_TEXT: usize = 64 << 20;

struct Merger<'a> {
    data: Data<'a>,
    elements: usize,
    text: usize,
}

/// `state` is the form packet's copy of the outermost subform.
pub(super) fn form<'a>(
    template: &'a Element,
    data: Option<&'a Element>,
    state: Option<&'a Element>,
) -> Result<Node<'a>, Error> {
    let mut merger = Merger { data: Data::new(data), elements: 0, text: 0 };
    let content = Content::Group(merger.children(template, state, "", None)?);
    Ok(Node { template, path: String::new(), is_hidden: false, content })
}

impl<'a> Merger<'a> {
    /// `chosen` is the value of the exclusion group that `parent` is, if it has one.
    fn children(
        &mut self,
        parent: &'a Element,
        state: Option<&'a Element>,
        path: &str,
        chosen: Option<&str>,
    ) -> Result<Vec<Node<'a>>, Error> {
        let mut saved: FxHashMap<_, Vec<&Element>> = FxHashMap::default();
        for it in state.iter().flat_map(|it| it.children.iter().rev()) {
            saved.entry((it.name.as_str(), it.attribute("name"))).or_default().push(it);
        }
        self.spend(parent.children.len() + state.map_or(0, |it| it.children.len()), 0)?;
        let mut nodes = Vec::new();
        for template in &parent.children {
            let name = template.attribute("name");
            let states = saved.entry((template.name.as_str(), name)).or_default();
            let copies = self.copies(template, states.len());
            for (index, &data) in copies.iter().enumerate() {
                let dot = if path.is_empty() { "" } else { "." };
                let path = match name {
                    Some(name) if copies.len() > 1 => format!("{path}{dot}{name}[{index}]"),
                    Some(name) => format!("{path}{dot}{name}"),
                    None => path.to_owned(),
                };
                self.spend(1, path.len())?;
                nodes.extend(self.node(template, data, states.pop(), path, chosen)?);
            }
        }
        Ok(nodes)
    }

    fn spend(&mut self, elements: usize, text: usize) -> Result<(), Error> {
        (self.elements, self.text) = (self.elements + elements, self.text + text);
        if self.elements > MOST_ELEMENTS || self.text > MOST_TEXT {
            return Err(exceeded("its XFA form repeats too many parts"));
        }
        Ok(())
    }

    /// The data of each copy of a part. `saved` is how many copies the state has.
    fn copies(&mut self, template: &'a Element, saved: usize) -> Vec<Option<&'a Element>> {
        match template.name.as_str() {
            "draw" | "area" | "subformSet" | "pageSet" | "pageArea" => vec![None],
            "field" | "exclGroup" => vec![self.data.take(template, 1).pop()],
            "subform" => {
                let occur = |name| template.child("occur").and_then(|it| it.number::<isize>(name));
                let least = occur("min").unwrap_or(1).max(0);
                let most = usize::try_from(occur("max").unwrap_or(least.max(1))).unwrap_or(usize::MAX);
                let least = if self.data.is_empty() { occur("initial").unwrap_or(least) } else { least };
                let mut copies: Vec<_> = self.data.take(template, most).into_iter().map(Some).collect();
                let count = copies.len().max(least.max(0) as usize).max(saved.min(most));
                copies.resize(count.min(MOST_ELEMENTS), None);
                copies
            }
            _ => Vec::new(),
        }
    }

    fn node(
        &mut self,
        template: &'a Element,
        data: Option<&'a Element>,
        state: Option<&'a Element>,
        path: String,
        chosen: Option<&str>,
    ) -> Result<Option<Node<'a>>, Error> {
        let content = match template.name.as_str() {
            "draw" | "field" => {
                let all = template.descendants().chain(data.iter().flat_map(|it| it.descendants()));
                let (count, text) = all.fold((0, 0), |(count, text), it| (count + 1, text + it.text.len()));
                self.spend(count, text)?;
                let saved = || state?.child("value").map(rich::plain).filter(|it| !it.is_empty());
                leaf(template, data.map(rich::plain).or(chosen.map(str::to_owned)).or_else(saved))
            }
            kind => {
                // An exclusion group's data is the value of the button that is on, or a value for each.
                let is_value = |it: &&Element| it.children.iter().all(|child| child.name.is_empty());
                let chosen = data.filter(|it| kind == "exclGroup" && is_value(it)).map(rich::plain);
                let depth = self.data.scopes.len();
                self.data.scopes.extend(data);
                let children = self.children(template, state, &path, chosen.as_deref())?;
                self.data.scopes.truncate(depth);
                Some(Content::Group(children))
            }
        };
        let Some(content) = content else { return Ok(None) };
        let mut node = Node { template, path, is_hidden: false, content };
        let hides = |it: &Element| it.attribute("presence").map(|presence| presence != "visible");
        // A script shows a hidden part when it is needed, so one that holds an answer was shown.
        let is_locked = template.attribute("access").is_some_and(|access| access != "open");
        let starts_hidden = hides(template) == Some(true);
        if starts_hidden && is_locked && state.and_then(hides) != Some(false) {
            return Ok(None);
        }
        node.is_hidden = state.and_then(hides).unwrap_or(starts_hidden && !node.is_answered());
        Ok(Some(node))
    }
}

/// What a `draw` or `field` shows. `given` is the value that it has been given, if any.
fn leaf<'a>(template: &Element, given: Option<String>) -> Option<Content<'a>> {
    if template.name == "draw" {
        let print = rich::print(template, template);
        return (!print.lines.is_empty()).then_some(Content::Text(print));
    }
    let caption =
        template.child("caption").filter(|it| it.attribute("presence").is_none_or(|it| it == "visible"));
    let caption = caption.map(|it| rich::print(it, template)).unwrap_or_default();
    let has = |widget| template.child("ui").is_some_and(|ui| ui.child(widget).is_some());
    let default = template.child("value").map(rich::plain).unwrap_or_default();
    let value = given.unwrap_or_else(|| default.clone());
    let items = |list: &Element| -> Vec<String> {
        list.children.iter().filter(|it| !it.name.is_empty()).map(rich::plain).collect()
    };
    Some(if has("button") {
        Content::Button(caption)
    } else if has("checkButton") {
        let on = template.child("items").and_then(|list| items(list).into_iter().next());
        let is_on = value == on.as_deref().unwrap_or("1");
        Content::Tick { caption, is_on, is_entered: is_on && value != default }
    } else if ["passwordEdit", "imageEdit", "signature", "barcode"].into_iter().any(has) {
        Content::Text(caption)
    } else {
        let is_entered = !value.is_empty() && value != default;
        // A list may save one thing and show another.
        let (saved, shown): (Vec<_>, Vec<_>) =
            template.all("items").partition(|it| it.attribute("save") == Some("1"));
        let [saved, shown] =
            [saved, shown].map(|lists| lists.first().map(|it| items(it)).unwrap_or_default());
        let label = |line: &str| {
            let chosen = saved.iter().zip(&shown).find(|pair| pair.0 == line);
            chosen.map_or(line, |pair| pair.1).to_owned()
        };
        Content::Entry { caption, value: value.lines().map(label).collect::<Vec<_>>().join("\n"), is_entered }
    })
}
