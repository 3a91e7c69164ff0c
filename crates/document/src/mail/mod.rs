//! E-mail: the message as a letter, and the files attached to it.

pub(crate) mod mime;
pub(crate) mod outlook;

use std::cell::RefCell;

use affiant_core::Error;

use crate::decode::decode;
use crate::model::{Document, Format};
use crate::{html, text};

/// Phones send a photographed form inline too, so size tells it from a logo.
const LARGEST_LOGO: usize = 48 << 10;
/// What mail programs attach by themselves.
const STATIONERY: [&str; 6] =
    ["pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "pgp-keys", "vcard", "x-vcard"];

/// One e-mail, however it was saved.
#[derive(Default)]
pub(crate) struct Mail {
    from: Option<String>,
    to: Option<String>,
    /// The day is the sender's own, in the sender's time zone.
    date: Option<String>,
    subject: Option<String>,
    plain: String,
    /// Empty if it has none.
    html: String,
    pub(crate) attachments: Vec<Attachment>,
}

pub(crate) struct Attachment {
    pub(crate) name: Option<String>,
    pub(crate) content: Result<Content, Error>,
    /// Such as `image/png`.
    media_type: String,
    /// What the HTML calls it.
    id: Option<String>,
    is_inline: bool,
}

pub(crate) enum Content {
    File(Vec<u8>),
    Mail(Box<Mail>),
}

impl Attachment {
    fn is_stationery(&self) -> bool {
        let (kind, subtype) = self.media_type.split_once('/').unwrap_or_default();
        let is_small = matches!(&self.content, Ok(Content::File(bytes)) if bytes.len() <= LARGEST_LOGO);
        kind == "image" && self.is_inline && is_small || STATIONERY.contains(&subtype)
    }
}

impl Mail {
    /// The headers that a reader sees, then the body that a mail program shows, which is the HTML one if there is
    /// one. The pictures that stand in the body are no longer attachments afterwards, and nor is stationery.
    pub(crate) fn take_body(&mut self) -> Result<Document, Error> {
        let lines =
            [("From", &self.from), ("To", &self.to), ("Date", &self.date), ("Subject", &self.subject)];
        let line = |(label, value): (&str, &Option<String>)| {
            Some(format!("{label}: {}", value.as_ref()?.replace('\n', " ")))
        };
        let head = lines.into_iter().filter_map(line).collect::<Vec<_>>().join("\n");
        let placed = RefCell::new(Vec::new());
        let picture = |id: &str| {
            let own = self.attachments.iter().find(|it| it.id.as_deref() == Some(id))?;
            let Ok(Content::File(bytes)) = &own.content else { return None };
            // A photographed page is a part of its own, so that its evidence has places on it.
            let is_page = affiant_scan::dimensions(bytes).is_some_and(|it| it.0.min(it.1) >= 700);
            placed.borrow_mut().extend((!is_page).then(|| id.to_owned()));
            (!is_page).then(|| bytes.clone())
        };
        let body = if self.html.is_empty() {
            decode(format!("{head}\n\n{}", self.plain).as_bytes())
                .map(|it| text::read(it, Format::Text, Vec::new()))
        } else {
            let page = format!("<p>{}</p>{}", escaped(&head).replace('\n', "<br>"), self.html);
            decode(page.as_bytes()).and_then(|it| html::read(&it, &picture))
        };
        let placed = placed.into_inner();
        self.attachments
            .retain(|it| !it.is_stationery() && it.id.as_ref().is_none_or(|id| !placed.contains(id)));
        body
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn person(name: Option<&str>, address: Option<&str>) -> String {
    match (name.filter(|it| !it.is_empty()), address.filter(|it| it.contains('@'))) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    }
}
