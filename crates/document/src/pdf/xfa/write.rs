//! Writes a filled form in the order in which it is seen.

use super::length::measure;
use super::node::{Content, Node, Print, RichLine};
use super::rich::USUAL_SIZE;
use crate::builder::Builder;
use crate::model::{Document, Format, Kind, Style};

/// A heading has at most this many words.
const LONGEST_HEADING: usize = 16;
/// Parts whose tops are further apart than this, in points, are not on one line.
const LINE_REACH: f32 = 10.0;
const WIDEST_MERGE: usize = 64;

#[derive(Default)]
struct Writer {
    builder: Builder,
    in_table: bool,
    /// Whether what comes next may carry on the open paragraph.
    is_open: bool,
    /// Answers in hidden parts, with their paths.
    hidden: Vec<(String, String)>,
}

pub(super) fn document(form: &Node<'_>) -> Document {
    let mut writer = Writer::default();
    // What the first master page prints above the body is the form's title, and the rest its footer.
    let master = children(form).iter().find(|it| it.template.name == "pageSet").and_then(first_page);
    let top = master.and_then(|it| measure(it.template.child("contentArea")?, "y")).unwrap_or(0.0);
    let lines = master.map(lines).unwrap_or_default();
    let (above, below) = lines.split_at(lines.partition_point(|line| at(line[0], "y") < top));
    writer.lines(above);
    writer.node(form);
    writer.lines(&below.iter().map(|line| fields(line)).collect::<Vec<_>>());
    let Writer { mut builder, hidden, .. } = writer;
    builder.end_table();
    for node in below.iter().flatten().filter(|node| !node.is_hidden) {
        let Content::Text(print) = &node.content else { continue };
        print
            .lines
            .iter()
            .for_each(|it| builder.running(text(it).split_whitespace().map(|word| (word, None))));
    }
    for (path, value) in hidden {
        builder.locate(format!("field {path}"));
        builder.text(&value, Style::HIDDEN);
        builder.end_paragraph();
    }
    builder.finish(Format::Pdf)
}

fn children<'n, 'a>(node: &'n Node<'a>) -> &'n [Node<'a>] {
    if let Content::Group(children) = &node.content { children } else { &[] }
}

fn first_page<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Node<'a>> {
    if node.template.name == "pageArea" { Some(node) } else { children(node).iter().find_map(first_page) }
}

fn fields<'n, 'a>(line: &[&'n Node<'a>]) -> Vec<&'n Node<'a>> {
    line.iter().copied().filter(|node| !matches!(node.content, Content::Text(_))).collect()
}

/// The children of a part, through the sets that only group them.
fn parts<'n, 'a>(node: &'n Node<'a>) -> Vec<&'n Node<'a>> {
    let inner = |child: &'n Node<'a>| match child.template.name.as_str() {
        "subformSet" => parts(child),
        "pageSet" => Vec::new(),
        _ => vec![child],
    };
    children(node).iter().flat_map(inner).collect()
}

fn at(node: &Node<'_>, attribute: &str) -> f32 {
    measure(node.template, attribute).unwrap_or(0.0)
}

/// The children of a part, line by line.
fn lines<'n, 'a>(node: &'n Node<'a>) -> Vec<Vec<&'n Node<'a>>> {
    let layout = node.template.attribute("layout").unwrap_or("position");
    let mut parts = parts(node);
    if layout == "position" {
        parts.sort_by(|a, b| at(a, "y").total_cmp(&at(b, "y")));
    }
    let room = measure(node.template, "w").unwrap_or(f32::MAX);
    let mut lines: Vec<Vec<&Node<'a>>> = Vec::new();
    let mut used = 0.0;
    for part in parts {
        used += at(part, "w");
        let fits = |line: &&mut Vec<&Node<'a>>| match layout {
            "position" => {
                let reach = measure(line[0].template, "h").map_or(LINE_REACH, |height| 0.6 * height);
                at(part, "y") - at(line[0], "y") <= reach.min(LINE_REACH)
            }
            "tb" => false,
            _ => used <= room + 1.0,
        };
        match lines.last_mut().filter(fits) {
            Some(line) => line.push(part),
            None => {
                lines.push(vec![part]);
                used = at(part, "w");
            }
        }
    }
    if layout == "position" {
        // A title may be laid over the corner of its text, which is then the wider.
        let order = |a: &&Node<'_>, b: &&Node<'_>| {
            at(a, "x").total_cmp(&at(b, "x")).then(at(a, "w").total_cmp(&at(b, "w")))
        };
        lines.iter_mut().for_each(|line| line.sort_by(order));
    }
    lines
}

fn text(line: &RichLine) -> String {
    line.iter().map(|run| run.0.as_str()).collect()
}

fn is_printed(node: &Node<'_>) -> bool {
    !matches!(node.content, Content::Entry { .. } | Content::Tick { .. })
        && children(node).iter().all(is_printed)
}

impl Writer {
    fn lines(&mut self, lines: &[Vec<&Node<'_>>]) {
        for (index, line) in lines.iter().enumerate() {
            self.is_open &= index == 0;
            line.iter().for_each(|node| self.node(node));
        }
        self.is_open &= lines.len() <= 1;
    }

    fn node(&mut self, node: &Node<'_>) {
        if node.is_hidden {
            return self.hide(node);
        }
        self.builder.locate(format!("field {}", node.path));
        match &node.content {
            Content::Group(_) if node.template.attribute("layout") == Some("table") && !self.in_table => {
                self.table(node)
            }
            Content::Group(_) => self.lines(&lines(node)),
            Content::Text(print) => self.print(print, !self.in_table),
            Content::Button(_) => {}
            Content::Tick { caption, is_on, .. } => {
                self.carry_on(Kind::Body);
                self.builder.word(if *is_on { "☒" } else { "☐" }, Style::ENTERED, None);
                self.print(caption, false);
            }
            Content::Entry { caption, value, is_entered } => {
                self.is_open &= caption.lines.is_empty();
                self.print(caption, false);
                self.is_open |= !caption.lines.is_empty();
                self.carry_on(Kind::Body);
                self.builder.end_label();
                if value.is_empty() {
                    self.builder.unfilled(Style::empty());
                }
                for line in value.lines() {
                    self.builder.text(line, if *is_entered { Style::ENTERED } else { Style::empty() });
                    self.builder.end_paragraph();
                }
                self.is_open = false;
            }
        }
    }

    fn hide(&mut self, node: &Node<'_>) {
        if let Content::Entry { value, is_entered: true, .. } = &node.content {
            self.hidden.push((node.path.clone(), value.clone()));
        }
        children(node).iter().for_each(|child| self.hide(child));
    }

    /// Goes on in the open paragraph, or starts one.
    fn carry_on(&mut self, kind: Kind) {
        if !std::mem::replace(&mut self.is_open, true) {
            self.builder.paragraph(kind, 0, !self.in_table);
        }
        self.builder.space();
    }

    fn print(&mut self, print: &Print, may_head: bool) {
        for (index, line) in print.lines.iter().enumerate() {
            let is_bold = line.iter().all(|run| run.1.contains(Style::BOLD) || run.0.trim().is_empty());
            let is_large = print.size > 1.15 * USUAL_SIZE;
            let is_short = text(line).split_whitespace().count() <= LONGEST_HEADING;
            let is_heading = may_head && is_short && (is_bold || is_large);
            let level = 3 - u8::from(print.size > USUAL_SIZE) - u8::from(print.size > 1.3 * USUAL_SIZE);
            self.carry_on(if is_heading { Kind::Heading(level) } else { Kind::Body });
            let style = |own: Style| if is_heading { own | Style::BOLD } else { own };
            line.iter().for_each(|run| self.builder.text(&run.0, style(run.1)));
            // A form's author may break a sentence by hand.
            let runs_on = |next: &RichLine| {
                text(next).trim_start().starts_with(char::is_lowercase)
                    && !text(line).trim_end().ends_with(['.', ':', ';'])
            };
            self.is_open = print.lines.get(index + 1).map_or(index == 0, runs_on);
        }
    }

    fn table(&mut self, table: &Node<'_>) {
        let mut is_header = true;
        for row in parts(table) {
            if row.is_hidden {
                self.hide(row);
                continue;
            }
            self.is_open = false;
            if row.template.attribute("layout") != Some("row") {
                self.builder.end_table();
                self.node(row);
                continue;
            }
            is_header &= is_printed(row);
            self.builder.row(is_header);
            self.in_table = true;
            for cell in parts(row) {
                self.builder.cell();
                self.is_open = false;
                match &cell.content {
                    // A heading is made a button so that it can show help.
                    Content::Button(caption) if is_header && !cell.is_hidden => {
                        self.builder.locate(format!("field {}", cell.path));
                        self.print(caption, false);
                    }
                    _ => self.node(cell),
                }
                let span = cell.template.number("colSpan").unwrap_or(1).min(WIDEST_MERGE);
                (1..span).for_each(|_| self.builder.cell());
            }
            self.in_table = false;
        }
        self.builder.end_table();
        self.is_open = false;
    }
}
