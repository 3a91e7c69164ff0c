//! Reads what a page's annotations hold: the values of form fields, comments, redactions, strike-outs and highlights.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{self, Affine};

use super::canvas::rect;
use crate::pdf::layout::sheet::Rect;

/// The annotation flags Hidden and NoView.
const UNSEEN: u32 = 1 << 1 | 1 << 5;
const MULTILINE: u32 = 1 << 12;
const PASSWORD: u32 = 1 << 13;
const RADIO: u32 = 1 << 15;
const PUSH_BUTTON: u32 = 1 << 16;
/// A field's chain of parents may be a loop.
const MOST_PARENTS: usize = 32;
/// PDFDocEncoding from 0x80 to 0xa0. The rest of it is as Latin-1.
const DOC_ENCODING: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

#[derive(Default)]
pub(super) struct Annotations {
    pub(super) fields: Vec<Widget>,
    pub(super) redactions: Vec<Rect>,
    /// The boxes of the struck words.
    pub(super) strike_outs: Vec<Rect>,
    /// The boxes of the highlighted, underlined and circled words.
    pub(super) choices: Vec<Rect>,
    /// The comments, each with the place of its icon or of the words that it is about.
    pub(super) notes: Vec<(Rect, String)>,
    /// The comments' icons, which are no tick boxes.
    pub(super) icons: Vec<Rect>,
    /// The strokes of a pen, each with its width if it is so wide and black that it hides words.
    pub(super) strokes: Vec<(kurbo::Line, Option<f32>)>,
}

pub(super) struct Widget {
    pub(super) rect: Rect,
    pub(super) value: Value,
}

pub(super) enum Value {
    Text(FieldText),
    Tick(bool),
    /// A button or a password.
    Nothing,
}

pub(super) struct FieldText {
    pub(super) text: String,
    /// The type size, unless it is left to the viewer.
    pub(super) size: Option<f32>,
    pub(super) is_multiline: bool,
    /// From 0 for flush left to 1 for flush right.
    pub(super) alignment: f32,
    /// Whether the appearance may rightly differ from the value, as "£1,250.00" does from 1250.
    pub(super) is_formatted: bool,
    /// Whether it is the form's own default.
    pub(super) is_preset: bool,
}

pub(super) fn read(pdf: &Pdf, page: &Page<'_>, transform: Affine) -> Annotations {
    let mut found = Annotations::default();
    let Some(list) = page.raw().get::<Array<'_>>(b"Annots") else { return found };
    let root = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id());
    let form = root.and_then(|root| root.get::<Dict<'_>>(b"AcroForm")).unwrap_or_default();
    let place = |[x0, y0, x1, y1]: [f64; 4]| {
        rect(transform.transform_rect_bbox(kurbo::Rect::new(x0, y0, x1, y1).abs()))
    };
    for annotation in list.iter::<Object<'_>>().filter_map(Object::into_dict) {
        let Some(bounds) = annotation.get::<[f64; 4]>(b"Rect").map(place) else { continue };
        let marked = || {
            let points = annotation.get::<Vec<f64>>(b"QuadPoints").unwrap_or_default();
            let corner = |at: &[f64]| place([at[0], at[1], at[0], at[1]]);
            let quads =
                points.chunks_exact(8).filter_map(|quad| quad.chunks(2).map(corner).reduce(Rect::union));
            let quads: Vec<Rect> = quads.collect();
            if quads.is_empty() { vec![bounds] } else { quads }
        };
        let is_seen = annotation.get::<u32>(b"F").unwrap_or(0) & UNSEEN == 0;
        let (kind, comment) =
            (annotation.get::<Name<'_>>(b"Subtype"), annotation.get::<Object<'_>>(b"Contents").map(text));
        let comment = comment.filter(|it| is_seen && !it.trim().is_empty());
        match kind.as_deref() {
            Some(b"FreeText") if !annotation.contains_key(b"AP") => {
                let size = annotation.get::<Object<'_>>(b"DA").and_then(type_size);
                let entry = |text| FieldText {
                    text,
                    size,
                    is_multiline: true,
                    alignment: 0.0,
                    is_formatted: false,
                    is_preset: false,
                };
                found.fields.extend(comment.map(|it| Widget { rect: bounds, value: Value::Text(entry(it)) }));
            }
            Some(b"Text" | b"Caret" | b"FileAttachment") => {
                found.icons.push(bounds);
                found.notes.extend(
                    comment.filter(|_| kind.as_deref() != Some(b"FileAttachment")).map(|it| (bounds, it)),
                );
            }
            Some(
                b"Highlight" | b"Underline" | b"Squiggly" | b"StrikeOut" | b"Circle" | b"Square" | b"Ink"
                | b"Line",
            ) => {
                found.notes.extend(comment.map(|it| (bounds, it)));
            }
            _ => {}
        }
        match kind.as_deref() {
            Some(b"Redact") => found.redactions.extend(marked()),
            _ if !is_seen => {}
            Some(b"Square") if is_black(&annotation, b"IC") => found.redactions.push(bounds),
            Some(b"Ink" | b"Line" | b"PolyLine") => found.strokes.extend(strokes(&annotation, transform)),
            Some(b"StrikeOut") => found.strike_outs.extend(marked()),
            Some(b"Highlight" | b"Underline" | b"Squiggly" | b"Circle") => found.choices.extend(marked()),
            Some(b"Widget") => {
                found.fields.extend(value(annotation, &form).map(|value| Widget { rect: bounds, value }))
            }
            _ => {}
        }
    }
    found
}

/// Some programs copy every value that they fill in to its field's default. Then no default is the form's own.
pub(super) fn settle_defaults<'a>(pages: impl Iterator<Item = &'a mut Annotations>) {
    let entry =
        |field: &'a mut Widget| if let Value::Text(entry) = &mut field.value { Some(entry) } else { None };
    let mut filled: Vec<&mut FieldText> = pages.flat_map(|it| &mut it.fields).filter_map(entry).collect();
    filled.retain(|it| !it.text.trim().is_empty());
    if filled.iter().all(|it| it.is_preset) && filled.iter().any(|it| it.text != filled[0].text) {
        filled.iter_mut().for_each(|it| it.is_preset = false);
    }
}

fn strokes(annotation: &Dict<'_>, transform: Affine) -> Vec<(kurbo::Line, Option<f32>)> {
    /// A pen at least this wide, in points, is a marker.
    const MARKER: f32 = 5.0;
    let width = annotation.get::<Dict<'_>>(b"BS").and_then(|it| it.get::<f32>(b"W")).unwrap_or(1.0);
    if width >= MARKER && !is_black(annotation, b"C") {
        return Vec::new();
    }
    let mut paths = annotation.get::<Vec<Vec<f64>>>(b"InkList").unwrap_or_default();
    paths.extend(annotation.get::<Vec<f64>>(b"L").or_else(|| annotation.get(b"Vertices")));
    let step = |it: &[f64]| {
        (transform * kurbo::Line::new((it[0], it[1]), (it[2], it[3])), Some(width).filter(|&it| it >= MARKER))
    };
    paths.iter().flat_map(|path| path.windows(4).step_by(2).map(step)).collect()
}

fn is_black(annotation: &Dict<'_>, colour: &[u8]) -> bool {
    let is_black = match annotation.get::<Vec<f32>>(colour).as_deref() {
        Some([_, _, _, black]) => *black > 0.85,
        Some(parts @ [_, ..]) => parts.iter().all(|&part| part < 0.15),
        _ => false,
    };
    is_black && annotation.get::<f32>(b"CA").is_none_or(|opacity| opacity > 0.85)
}

/// `None` for a signature, whose appearance is read as any other text.
fn value<'a>(widget: Dict<'a>, form: &Dict<'a>) -> Option<Value> {
    let parents = std::iter::successors(Some(widget), |field| field.get::<Dict<'_>>(b"Parent"));
    let chain: Vec<Dict<'a>> = parents.take(MOST_PARENTS).chain([form.clone()]).collect();
    let get = |key: &str| chain.iter().find_map(|field| field.get::<Object<'a>>(key));
    let flags = get("Ff").and_then(Object::into_i32).unwrap_or(0) as u32;
    match &*get("FT")?.into_name()? {
        b"Btn" if flags & PUSH_BUTTON != 0 => Some(Value::Nothing),
        b"Btn" => Some(Value::Tick(is_ticked(&chain[0], get("V").map(text), flags & RADIO != 0))),
        b"Tx" if flags & PASSWORD != 0 => Some(Value::Nothing),
        b"Tx" | b"Ch" => {
            let options = get("Opt").and_then(Object::into_array);
            let shown = |value| label(text(value), options.as_ref());
            let text = match get("V") {
                Some(Object::Array(chosen)) => chosen.iter().map(shown).collect::<Vec<_>>().join("; "),
                value => value.map(shown).unwrap_or_default(),
            };
            let has_format = get("AA").and_then(Object::into_dict).is_some_and(|it| it.contains_key(b"F"));
            Some(Value::Text(FieldText {
                is_preset: get("DV").map(shown).is_some_and(|it| it == text),
                text,
                size: get("DA").and_then(type_size),
                is_multiline: flags & MULTILINE != 0,
                alignment: f32::from(get("Q").and_then(Object::into_u8).unwrap_or(0).min(2)) / 2.0,
                is_formatted: has_format && form.get::<bool>(b"NeedAppearances") != Some(true),
            }))
        }
        _ => None,
    }
}

/// Programs that fill forms often set only one of the field's value and the widget's state.
fn is_ticked(widget: &Dict<'_>, value: Option<String>, is_radio: bool) -> bool {
    let is_on = |state: &String| !state.is_empty() && state != "Off";
    let state = widget.get::<Object<'_>>(b"AS").map(text);
    let Some(value) = value.filter(is_on) else { return state.as_ref().is_some_and(is_on) };
    let states = widget.get::<Dict<'_>>(b"AP").and_then(|it| it.get::<Object<'_>>(b"N")?.into_dict());
    let states: Vec<String> = states.iter().flat_map(Dict::keys).map(|name| decode(&name)).collect();
    let is_alone = !is_radio && widget.contains_key(b"T");
    states.contains(&value)
        || state.as_ref() == Some(&value)
        || (is_alone && states.is_empty() && value != "No")
        || (state.as_ref().is_some_and(is_on)
            && (is_alone || value.parse::<u8>().is_ok() && states.is_empty()))
}

/// What a list shows for one of its values.
fn label(value: String, options: Option<&Array<'_>>) -> String {
    let pairs = options.into_iter().flat_map(Array::iter::<Object<'_>>).filter_map(Object::into_array);
    let mut pairs = pairs.map(|pair| pair.iter().map(text).collect::<Vec<_>>());
    pairs.find(|pair| pair.first() == Some(&value)).and_then(|mut pair| pair.pop()).unwrap_or(value)
}

fn type_size(appearance: Object<'_>) -> Option<f32> {
    let operators = text(appearance);
    let size = operators.split_once("Tf")?.0.split_whitespace().next_back()?;
    size.parse().ok().filter(|size| (4.0..100.0).contains(size))
}

pub(in crate::pdf) fn text(value: Object<'_>) -> String {
    match value {
        Object::String(string) => decode(object::String::as_bytes(&string)),
        Object::Name(name) => decode(&name),
        Object::Stream(stream) => stream.decoded().map(|bytes| decode(&bytes)).unwrap_or_default(),
        Object::Number(number) => number.as_f64().to_string(),
        _ => String::new(),
    }
}

fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    }
    let special = |byte: u8| DOC_ENCODING.chars().nth(byte.checked_sub(0x80)?.into());
    // Some programs write UTF-8 without its mark, and other text is hardly ever valid as UTF-8.
    String::from_utf8(bytes.to_vec())
        .unwrap_or_else(|_| bytes.iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect())
}
