//! The runs of a paragraph.

use super::controls::{self, OpenField};
use super::inherited::Inherited;
use super::{Walker, children};
use crate::model::Style;
use crate::office::ink;
use crate::office::xml::Element;
use crate::ticks;

impl<'a> Walker<'a> {
    pub(super) fn inline(&mut self, parent: &'a Element, inherited: Inherited<'a>) {
        if let Some(ticked) = inherited.ticked {
            let run = parent.find("r").map(|run| self.styles.run(run, inherited.paragraph_style));
            let look = run.map(|run| self.styles.look(&run, inherited)).unwrap_or_default();
            return self.tick(ticked, inherited.style | look);
        }
        for child in children(parent) {
            if controls::is_emptied(child) {
                self.builder.unfilled(inherited.style);
            }
            match child.name.as_str() {
                "r" if inherited.is_unanswered => {
                    self.builder.unfilled(inherited.style);
                    self.builder.space();
                }
                "r" => {
                    let layers = self.styles.run(child, inherited.paragraph_style);
                    let font = layers.attribute("rFonts", "ascii").unwrap_or_default();
                    let look = self.styles.look(&layers, inherited);
                    if layers.is_raised() && ticks::is_note_mark(&child.all_text()) {
                        self.builder.space();
                    }
                    self.run(child, font, look, inherited);
                }
                _ => self.inline(child, inherited.inside(child)),
            }
        }
    }

    fn run(&mut self, run: &'a Element, font: &str, look: Style, inherited: Inherited<'a>) {
        let style = inherited.style | look;
        for child in children(run) {
            match child.name.as_str() {
                "t" | "delText" => self.typed(&ink::printed(font, &child.all_text()), style),
                "tab" | "ptab" => self.builder.space(),
                "br" | "cr" if !style.is_left_out() => self.builder.line_break(),
                "br" | "cr" => self.builder.space(),
                "noBreakHyphen" => self.typed("-", style),
                "sym" => self.typed(&symbol(child).unwrap_or_default(), style),
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    let key =
                        (child.name.trim_end_matches("Reference"), child.attribute("id").unwrap_or_default());
                    // A comment's mark is hidden, and the comment is not.
                    let is_shown = key.0 == "comment" || !style.is_left_out();
                    let own = Inherited {
                        in_cell: inherited.in_cell,
                        style: inherited.style & Style::STRUCK,
                        ..Inherited::default()
                    };
                    self.boxes.extend(self.notes.remove(&key).filter(|_| is_shown).map(|note| (note, own)));
                }
                "drawing" | "pict" | "object" if child.find("txbxContent").is_none() => {
                    if !inherited.is_in_margin {
                        self.drawing(child, style);
                    }
                }
                "drawing" | "pict" if self.drawn_box(child, style) => {}
                "fldChar" => self.field(child, style),
                "txbxContent" => self.boxes.push((child, inherited)),
                _ => self.run(child, font, look, inherited),
            }
        }
    }

    fn field(&mut self, mark: &'a Element, style: Style) {
        match mark.attribute("fldCharType") {
            Some("begin") => {
                let field = OpenField::new(mark, self.builder.end());
                if let Some(ticked) = field.ticked() {
                    self.tick(ticked, style);
                } else if let Some(entry) = field.chosen() {
                    self.write(
                        entry,
                        style | if field.is_untouched() { Style::PRESET } else { Style::ENTERED },
                    );
                }
                self.fields.push(field);
            }
            Some("separate") => self.fields.last_mut().into_iter().for_each(|field| field.in_result = true),
            _ => {
                if self.fields.pop().is_some_and(|field| field.is_unfilled(self.builder.end())) {
                    self.builder.unfilled(style);
                }
            }
        }
    }

    fn typed(&mut self, text: &str, style: Style) {
        match self.fields.last() {
            Some(field) if !field.shows_text() => {}
            Some(field) if field.was_typed(text) => self.write(text, style | Style::ENTERED),
            Some(field) if field.is_form_field() => self.write(text, style | Style::PRESET),
            _ => self.write(text, style),
        }
    }

    pub(super) fn tick(&mut self, ticked: bool, style: Style) {
        self.write(if ticked { " ☒ " } else { " ☐ " }, style - Style::ENTERED);
    }

    pub(super) fn write(&mut self, text: &str, style: Style) {
        if let Some(number) = self.number.take_if(|_| !style.is_left_out() && !text.trim().is_empty()) {
            self.builder.text(&format!(" {number} "), style & Style::BOLD);
        }
        self.builder.text(text, style);
    }
}

fn symbol(sym: &Element) -> Option<String> {
    let code = char::from_u32(u32::from_str_radix(sym.attribute("char")?, 16).ok()?)?;
    Some(ink::printed(sym.attribute("font").unwrap_or_default(), code.encode_utf8(&mut [0; 4])))
}
