//! Rich Text Format.

pub(crate) mod html;
mod tree;

use affiant_core::Error;
use encoding_rs::{Encoding, WINDOWS_1252};
use rustc_hash::FxHashMap;

use self::tree::{Node, SYMBOLS, groups, name, number, parse, within};
use super::docx::Parts;
use super::flow::{self, CellFormat, Flow, FormField, ParagraphFormat, RunFormat};
use super::xml::Element;
use crate::model::{Document, Format};

/// Groups that hold nothing that is printed.
const UNPRINTED: [&str; 12] = [
    "info",
    "stylesheet",
    "listtable",
    "listoverridetable",
    "revtbl",
    "nonshppict",
    "shprslt",
    "sp",
    "xe",
    "tc",
    "atnid",
    "nonesttables",
];
/// Groups that readers may skip, and that this one does not.
const WANTED: [&str; 3] = ["shpinst", "shppict", "do"];

/// What a group passes on to those inside it.
#[derive(Clone, Default)]
struct State {
    look: RunFormat,
    /// How many characters stand in for each `\u`, for readers that do not know it.
    fallback: usize,
    depth: usize,
}

/// One story, such as the body or a footnote, as far as it is read.
#[derive(Default)]
struct Story {
    flow: Flow,
    setting: ParagraphFormat,
    is_in_table: bool,
    slots: Vec<CellFormat>,
    slot: CellFormat,
    /// The first half of a character that takes two `\u`.
    surrogate: Option<u16>,
}

struct Reader {
    parts: Parts,
    encoding: &'static Encoding,
    fonts: FxHashMap<i32, String>,
    colours: Vec<Option<String>>,
}

pub(crate) fn read(bytes: &[u8]) -> Result<Document, Error> {
    let root = parse(bytes)?;
    let encoding = tree::encoding(&root);
    let mut reader =
        Reader { parts: Parts::default(), encoding, fonts: FxHashMap::default(), colours: Vec::new() };
    reader.parts.body =
        Element::named("body", reader.story(&root, &State { fallback: 1, ..State::default() }));
    reader.parts.read(Format::Rtf)
}

impl Reader {
    /// A group's own text, without that of the groups in it.
    fn plain(&self, group: &[Node]) -> String {
        group
            .iter()
            .filter_map(
                |it| if let Node::Bytes(bytes) = it { Some(self.encoding.decode(bytes).0) } else { None },
            )
            .collect()
    }

    fn story(&mut self, group: &[Node], outer: &State) -> Vec<Element> {
        let mut story = Story::default();
        if outer.depth < Flow::DEEPEST {
            self.content(
                group,
                State { look: RunFormat::default(), depth: outer.depth + 1, ..*outer },
                &mut story,
            );
        }
        story.flow.finish()
    }

    fn content(&mut self, group: &[Node], mut state: State, story: &mut Story) {
        let mut skipped = 0;
        for node in group {
            match node {
                Node::Bytes(bytes) => {
                    let own = bytes.get(std::mem::take(&mut skipped)..).unwrap_or_default();
                    let encoding =
                        if state.look.font.contains("dings") { WINDOWS_1252 } else { self.encoding };
                    story.flow.text(&encoding.decode_without_bom_handling(own).0, &state.look);
                }
                Node::Word(name, Some(code)) if name == "u" => {
                    let units: Vec<u16> = story.surrogate.take().into_iter().chain([*code as u16]).collect();
                    match String::from_utf16(&units) {
                        Ok(text) => story.flow.text(&text, &state.look),
                        Err(_) => story.surrogate = Some(*code as u16),
                    }
                    skipped = state.fallback;
                }
                Node::Word(name, value) => self.word(name, *value, &mut state, story),
                Node::Group(inner) => self.group(inner, &state, story),
            }
        }
    }

    fn word(&self, name: &str, value: Option<i32>, state: &mut State, story: &mut Story) {
        let (look, is_on, number) = (&mut state.look, value != Some(0), value.unwrap_or(0));
        let colour = || self.colours.get(number as usize).cloned().flatten();
        match name {
            "plain" => *look = RunFormat::default(),
            "b" => look.is_bold = is_on,
            "i" => look.is_italic = is_on,
            "ul" | "uldb" | "ulw" | "ulnone" => look.is_underlined = is_on && name != "ulnone",
            "strike" | "striked" => look.is_struck = is_on,
            "deleted" => look.is_deleted = is_on,
            "v" => look.is_hidden = is_on,
            "super" | "nosupersub" => look.is_raised = name == "super",
            "f" => look.font = self.fonts.get(&number).cloned().unwrap_or_default(),
            "fs" => look.size = u32::try_from(number).ok(),
            "cf" => look.colour = colour(),
            "highlight" | "chcbpat" => look.highlight = colour(),
            "uc" => state.fallback = number as usize,
            "pard" => {
                (story.setting, story.is_in_table) = (
                    ParagraphFormat { label: story.setting.label.take(), ..ParagraphFormat::default() },
                    false,
                )
            }
            "intbl" => story.is_in_table = true,
            "outlinelevel" => story.setting.heading = u8::try_from(number).ok(),
            "cbpat" => story.setting.is_shaded = colour().is_some_and(|it| super::ink::is_coloured(&it)),
            "line" => story.flow.push([look.run(Element::named("br", []))]),
            "par" | "sect" | "nestrow" | "cell" => {
                if name == "cell" {
                    story.flow.end_cell(&story.setting)
                } else {
                    story.flow.end_paragraph(&story.setting, story.is_in_table)
                }
                story.setting.label = None;
            }
            "trowd" => story.slots.clear(),
            "clvmrg" => story.slot.continues_above = true,
            "clcbpat" => story.slot.is_shaded = colour().is_some_and(|it| super::ink::is_coloured(&it)),
            "cellx" => story.slots.push(std::mem::take(&mut story.slot)),
            "row" => story.flow.end_row(&story.slots),
            _ => SYMBOLS.iter().filter(|it| it.0 == name).for_each(|it| story.flow.text(it.1, look)),
        }
    }

    fn group(&mut self, group: &[Node], state: &State, story: &mut Story) {
        let points = |name| number(group, name).map(|twips| twips as f32 / 20.0);
        match name(group) {
            ("fonttbl", _) => {
                let fonts =
                    group.iter().filter_map(|it| if let Node::Group(font) = it { Some(font) } else { None });
                let named = |font: &Vec<Node>| {
                    Some((number(font, "f")?, self.plain(font).trim_matches([';', ' ']).to_owned()))
                };
                self.fonts = fonts.filter_map(named).collect();
            }
            ("colortbl", _) => {
                let colour = |own: &[Node]| {
                    Some(format!(
                        "{:02X}{:02X}{:02X}",
                        number(own, "red")?,
                        number(own, "green")?,
                        number(own, "blue")?
                    ))
                };
                self.colours = group
                    .split(|it| matches!(it, Node::Bytes(bytes) if bytes.contains(&b';')))
                    .map(colour)
                    .collect();
            }
            (
                "header" | "headerl" | "headerr" | "headerf" | "footer" | "footerl" | "footerr" | "footerf",
                _,
            ) => {
                let own = Element::named("body", self.story(group, state));
                if name(group).0.starts_with('h') {
                    self.parts.headers.push(own)
                } else {
                    self.parts.footers.push(own)
                }
            }
            ("footnote" | "annotation" | "shptxt" | "dptxbxtext", _) => {
                story.flow.push([flow::aside(self.story(group, state))])
            }
            ("listtext" | "pntext", _) => {
                let text = Element::named("", self.story(group, state));
                let font = text.descendants().find_map(|it| it.attribute("ascii")).unwrap_or_default();
                story.setting.label = Some((text.all_text(), font.to_owned()));
            }
            ("pict", _) => {
                let digits: String = self.plain(group).split_whitespace().collect();
                let scaled =
                    |side, scale| Some(points(side)? * number(group, scale).unwrap_or(100) as f32 / 100.0);
                let size = scaled("picwgoal", "picscalex").zip(scaled("pichgoal", "picscaley"));
                story.flow.push([state
                    .look
                    .run(self.parts.picture(hex::decode(digits).unwrap_or_default(), size))]);
            }
            ("shpinst", _) if groups(group, "shptxt").next().is_none() => {
                let side = |from, to| Some(points(to)? - points(from)?);
                match groups(group, "pict").next() {
                    Some(picture) => self.group(picture, state, story),
                    None => story.flow.push([state.look.run(flow::drawing(
                        None,
                        side("shpleft", "shpright").zip(side("shptop", "shpbottom")),
                    ))]),
                }
            }
            ("field", _) => self.field(group, state, story),
            (name, may_skip) if UNPRINTED.contains(&name) || may_skip && !WANTED.contains(&name) => {}
            _ => self.content(group, state.clone(), story),
        }
    }

    fn field(&mut self, field: &[Node], state: &State, story: &mut Story) {
        let code: String = groups(field, "fldinst")
            .take(1)
            .flat_map(within)
            .map(|it| self.plain(std::slice::from_ref(it)))
            .collect();
        // 25 stands for the default.
        let result = number(field, "ffres").filter(|&it| it != 25).or(number(field, "ffdefres"));
        let texts = |name| groups(field, name).map(|it| self.plain(it));
        let words: Vec<&str> = code.split_whitespace().collect();
        let own = match words[..] {
            ["FORMCHECKBOX", ..] => {
                Some(FormField::Tick(result.map(|it| it == 1).or(number(field, "fftype").map(|_| false))))
            }
            ["FORMDROPDOWN", ..] => Some(FormField::List {
                entries: texts("ffl").collect(),
                chosen: result.map(|it| it as usize),
            }),
            ["FORMTEXT", ..] => Some(FormField::Text { default: texts("ffdeftext").collect() }),
            ["SYMBOL", number, ..] => {
                let look = RunFormat {
                    font: code.split('"').nth(1).unwrap_or_default().to_owned(),
                    ..state.look.clone()
                };
                let symbol = number.parse::<u8>().ok().and_then(|it| char::from_u32(0xF000 + u32::from(it)));
                return story.flow.text(&symbol.unwrap_or(crate::ticks::UNKNOWN_MARK).to_string(), &look);
            }
            _ => None,
        };
        let is_form_field = own.map(|it| story.flow.push(it.begin(&state.look))).is_some();
        groups(field, "fldrslt").take(1).for_each(|it| self.content(it, state.clone(), story));
        story.flow.push(is_form_field.then(FormField::end));
    }
}
