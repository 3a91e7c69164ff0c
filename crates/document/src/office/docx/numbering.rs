//! Automatic numbers and bullets, which Word works out when it shows a document and does not store.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::office::ink;
use crate::office::xml::Element;
use crate::ticks::may_be_empty_box;

const LEVELS: usize = 9;

pub(super) enum Label {
    /// With what stands for it, if it could be a tick box.
    Bullet(Option<char>),
    Printed(String),
}

impl Label {
    /// The label that another format has worked out, as a `label` element with a `val` and a `font`.
    pub(super) fn of(label: &Element) -> Self {
        let (text, font) =
            (label.attribute("val").unwrap_or_default().trim(), label.attribute("font").unwrap_or_default());
        if text.chars().count() == 1 && !text.contains(char::is_numeric) {
            bullet(font, text)
        } else {
            Label::Printed(text.to_owned())
        }
    }
}

/// One list: a `num` element and the `abstractNum` that it refines.
#[derive(Clone, Copy)]
struct List<'a> {
    own: &'a Element,
    shared: &'a Element,
}

impl<'a> List<'a> {
    fn change(self, level: usize) -> Option<&'a Element> {
        self.own.all("lvlOverride").find(|it| it.number("ilvl") == Some(level))
    }

    fn level(self, level: usize) -> Option<&'a Element> {
        let changed = self.change(level).and_then(|it| it.child("lvl"));
        changed.or_else(|| self.shared.all("lvl").find(|it| it.number("ilvl") == Some(level)))
    }

    fn restart(self, level: usize) -> Option<u32> {
        self.change(level)?.child("startOverride")?.number("val")
    }

    fn start(self, level: usize) -> u32 {
        self.restart(level).or_else(|| self.level(level)?.child("start")?.number("val")).unwrap_or(1)
    }
}

pub(super) struct Numbering<'a> {
    lists: FxHashMap<&'a str, List<'a>>,
    /// The last number at each level. Lists of one `abstractNum` count together.
    counts: FxHashMap<Option<&'a str>, [Option<u32>; LEVELS]>,
    begun: FxHashSet<(&'a str, usize)>,
}

impl<'a> Numbering<'a> {
    pub(super) fn new(root: &'a Element) -> Self {
        let shared: FxHashMap<_, _> =
            root.all("abstractNum").map(|it| (it.attribute("abstractNumId"), it)).collect();
        let list = |own: &'a Element| {
            let named = *shared.get(&own.value("abstractNumId"))?;
            let link = named.value("numStyleLink");
            let linked = link.and_then(|_| root.all("abstractNum").find(|it| it.value("styleLink") == link));
            Some((own.attribute("numId")?, List { own, shared: linked.unwrap_or(named) }))
        };
        let lists = root.all("num").filter_map(list).collect();
        Self { lists, counts: FxHashMap::default(), begun: FxHashSet::default() }
    }

    /// Counts one more paragraph of a list, and gives its label.
    pub(super) fn next(&mut self, id: &'a str, level: usize) -> Option<Label> {
        let list = *self.lists.get(id)?;
        let definition = list.level(level).filter(|_| level < LEVELS)?;
        let counts = self.counts.entry(list.shared.attribute("abstractNumId")).or_default();
        if self.begun.insert((id, level)) && list.restart(level).is_some() {
            counts[level] = None;
        }
        counts[level] = Some(counts[level].map_or(list.start(level), |last| last.saturating_add(1)));
        counts[level + 1..].fill(None);

        let pattern = definition.value("lvlText").unwrap_or_default();
        if definition.value("numFmt") == Some("bullet") {
            let font = definition.find("rFonts").and_then(|it| it.attribute("ascii"));
            return Some(bullet(font.unwrap_or_default(), pattern));
        }
        let is_legal = definition.switch("isLgl") == Some(true);
        let label = (0..=level).fold(pattern.to_owned(), |label, at| {
            let format = list.level(at).and_then(|it| it.value("numFmt")).filter(|_| !is_legal);
            let number = spell(counts[at].unwrap_or(list.start(at)), format.unwrap_or_default());
            label.replace(&format!("%{}", at + 1), &number)
        });
        Some(Label::Printed(label))
    }
}

/// Forms use a bullet that is a box as a tick box. Word's shadowed squares may be ornaments, and bare ticks are.
fn bullet(font: &str, pattern: &str) -> Label {
    let may_be_ornament = pattern.ends_with(['q', 'r', '\u{F071}', '\u{F072}']);
    match ink::printed(font, pattern) {
        shown if matches!(shown.as_str(), "☐" | "☒" | "☑") && !may_be_ornament => Label::Printed(shown),
        shown => Label::Bullet(shown.contains(may_be_empty_box).then_some(crate::ticks::UNKNOWN_MARK)),
    }
}

pub(in crate::office) fn spell(number: u32, format: &str) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    const TENS: [&str; 10] = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
    let number = number as usize;
    let spelled = match (format, number) {
        ("none", _) => String::new(),
        ("decimalZero", _) => format!("{number:02}"),
        ("lowerRoman" | "upperRoman", 1..100) => [TENS[number / 10], UNITS[number % 10]].concat(),
        // After z come aa, bb, cc.
        ("lowerLetter" | "upperLetter", 1..=780) => {
            char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26))
        }
        _ => number.to_string(),
    };
    if format.starts_with("upper") { spelled.to_uppercase() } else { spelled }
}
