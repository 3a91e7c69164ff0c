//! What lies over the cells of an Excel sheet: comments, text boxes, pictures and tick boxes.

use affiant_core::Error;

use super::worksheet::{CellAddress, Floating, place};
use crate::office::binary::{string, word};
use crate::office::package::{Link, Package};
use crate::office::xml::Element;

fn lines(element: &Element) -> String {
    let text = |it: &Element| match it.name.as_str() {
        "t" => it.all_text(),
        "p" | "br" => "\n".to_owned(),
        _ => String::new(),
    };
    element.descendants().map(text).collect::<String>().trim().to_owned()
}

/// A comment without the name that Excel puts over it, or the notice that it puts round a threaded one.
pub(super) fn comment(text: &str, author: &str) -> String {
    let threaded =
        text.strip_prefix("[Threaded comment]").and_then(|it| it.split_once("Comment:")).map(|it| it.1);
    let own = threaded.or_else(|| text.strip_prefix(author)?.strip_prefix(':')).unwrap_or(text);
    // The file may have lost its author, as it does when it is saved in another format.
    let is_name = |line: &str| {
        line.split_whitespace().count() <= 3
            && line.split_whitespace().all(|it| it.starts_with(char::is_uppercase))
    };
    let own = own.split_once(":\n").filter(|it| is_name(it.0) && it.0.contains(' ')).map_or(own, |it| it.1);
    own.trim().to_owned()
}

/// `sheet` is the path of the sheet's member.
pub(super) fn of_xlsx(package: &mut Package, sheet: &str) -> Result<Vec<(CellAddress, Floating)>, Error> {
    let mut found = Vec::new();
    let links = package.links(sheet)?;
    for link in &links {
        match link.kind.as_str() {
            "comments" => {
                let list = package.xml(&link.member)?;
                let authors: Vec<String> =
                    list.descendants().filter(|it| it.name == "author").map(Element::all_text).collect();
                found.extend(list.descendants().filter(|it| it.name == "comment").filter_map(|it| {
                    let author = it.number::<usize>("authorId").and_then(|at| authors.get(at));
                    Some((
                        place(it.attribute("ref")?)?,
                        Floating::Text(comment(&lines(it), author.map_or("", String::as_str))),
                    ))
                }));
            }
            "drawing" => {
                let media = package.media(&link.member)?;
                found.extend(
                    package
                        .xml(&link.member)?
                        .children
                        .iter()
                        .filter(|it| it.name.ends_with("Anchor"))
                        .filter_map(|anchor| {
                            let at = |name| {
                                anchor
                                    .child("from")
                                    .map_or(Some(0), |it| it.child(name)?.all_text().parse().ok())
                            };
                            let own =
                                match anchor.find("blip").and_then(|it| media.get(it.attribute("embed")?)) {
                                    Some(bytes) => Floating::Picture(bytes.clone(), None),
                                    None => Floating::Text(Some(lines(anchor)).filter(|it| !it.is_empty())?),
                                };
                            Some(((at("row")?, at("col")?), own))
                        }),
                );
            }
            "vmlDrawing" => {
                // Excel leaves `<br>` unclosed here, so this is not always XML.
                let bytes = package.archive.find(&link.member).map(|it| package.bytes(it)).transpose()?;
                let closed = String::from_utf8_lossy(&bytes.unwrap_or_default()).replace("<br>", " ");
                let shapes = crate::office::xml::parse(closed.as_bytes()).unwrap_or_default();
                let mut states = states(package, &links)?.into_iter();
                found.extend(shapes.all("shape").filter_map(|it| control(it, &mut states)));
            }
            _ => {}
        }
    }
    Ok(found)
}

/// Whether each tick box is ticked, as the file says a second time. Some programs say it only there.
fn states(package: &mut Package, links: &[Link]) -> Result<Vec<bool>, Error> {
    let mut members: Vec<&str> =
        links.iter().filter(|it| it.kind == "ctrlProp").map(|it| it.member.as_str()).collect();
    members.sort_by_key(|it| (it.len(), *it));
    let controls = members.into_iter().map(|it| package.xml(it)).collect::<Result<Vec<_>, _>>()?;
    let boxes = controls.iter().filter(|it| matches!(it.attribute("objectType"), Some("CheckBox" | "Radio")));
    Ok(boxes.map(|it| it.attribute("checked") == Some("Checked")).collect())
}

fn control(shape: &Element, states: &mut impl Iterator<Item = bool>) -> Option<(CellAddress, Floating)> {
    let data = shape.child("ClientData")?;
    let corners: Vec<f32> =
        data.child("Anchor")?.all_text().split(',').filter_map(|it| it.trim().parse().ok()).collect();
    let &[left, _, top, down, _, _, bottom, reach] = &corners[..] else { return None };
    let own = match data.attribute("ObjectType")? {
        "Checkbox" | "Radio" => Floating::Tick(
            states
                .next()
                .unwrap_or_else(|| data.child("Checked").is_some_and(|it| it.all_text().trim() == "1")),
            shape.child("textbox").map(Element::all_text).unwrap_or_default(),
        ),
        "Pict" | "Drop" | "List" => Floating::Text(affiant_scan::UNREADABLE.to_owned()),
        _ => return None,
    };
    Some(((middle((top as u32, down / 20.0), (bottom as u32, reach / 20.0)), left as u32), own))
}

/// The row that a control's middle is in, from the row of each of its edges and how far down that row it is.
fn middle(top: (u32, f32), bottom: (u32, f32)) -> u32 {
    ((top.0 as f32 + top.1.min(1.0) + bottom.0 as f32 + bottom.1.min(1.0)) / 2.0) as u32
}

/// The same from the records of an Excel 97-2003 sheet, as [MS-XLS] lays them out.
pub(super) fn of_xls<'r>(records: impl Iterator<Item = (u16, &'r [u8])>) -> Vec<(CellAddress, Floating)> {
    const DRAWING: u16 = 0xEC;
    const OBJECT: u16 = 0x5D;
    const TEXT: u16 = 0x1B6;
    const CONTINUATION: u16 = 0x3C;
    const NOTE: u16 = 0x1C;
    const ANCHOR: [u8; 6] = [0x10, 0xF0, 18, 0, 0, 0];
    // One in the first rows is a letterhead.
    const PICTURE: u16 = 0x08;
    const TICK_BOX: u16 = 0x0B;
    const BUTTON: u16 = 0x0C;
    const COMMENT: u16 = 0x19;
    let (mut objects, mut place, mut awaited) = (Vec::<(u16, CellAddress, Floating)>::new(), (0, 0), 0);
    for (kind, data) in records {
        match kind {
            DRAWING => {
                if let Some(at) = data.windows(6).rposition(|it| it == ANCHOR) {
                    let edge =
                        |row| (u32::from(word(data, at + row)), f32::from(word(data, at + row + 2)) / 256.0);
                    place = (middle(edge(12), edge(20)).min(edge(12).0 + 1), word(data, at + 8).into());
                }
            }
            OBJECT => {
                // The state opens the sub-record 0x0A or 0x12.
                let parts =
                    std::iter::successors(Some(0), |&at| Some(at + 4 + usize::from(word(data, at + 2))));
                let state =
                    parts.take_while(|&at| at < data.len()).find(|&at| matches!(word(data, at), 0x0A | 0x12));
                let own = match word(data, 4) {
                    TICK_BOX | BUTTON => {
                        Floating::Tick(state.is_some_and(|at| word(data, at + 4) == 1), String::new())
                    }
                    PICTURE if place.0 > 2 => Floating::Text(affiant_scan::UNREADABLE.to_owned()),
                    _ => Floating::Text(String::new()),
                };
                objects.push((if word(data, 4) == COMMENT { word(data, 6) } else { u16::MAX }, place, own));
            }
            TEXT => awaited = usize::from(word(data, 10)),
            CONTINUATION if awaited > 0 => {
                let text = string(data, 0, awaited);
                awaited = awaited.saturating_sub(text.encode_utf16().count());
                if let Some((_, _, Floating::Text(own) | Floating::Tick(_, own))) = objects.last_mut() {
                    own.push_str(&text);
                }
            }
            NOTE => {
                if let Some((_, place, Floating::Text(text))) =
                    objects.iter_mut().find(|it| it.0 == word(data, 6))
                {
                    *place = (word(data, 0).into(), word(data, 2).into());
                    *text = comment(text, &string(data, 10, word(data, 8).into()));
                }
            }
            _ => {}
        }
    }
    objects
        .into_iter()
        .filter(|it| !matches!(&it.2, Floating::Text(text) if text.is_empty()))
        .map(|it| (it.1, it.2))
        .collect()
}
