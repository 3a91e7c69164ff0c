//! E-mail: the message as a letter, and the files attached to it.

use affiant_core::Error;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Addr, Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use crate::archive::damaged;
use crate::decode::decode;
use crate::model::{Document, Format};
use crate::{html, text};

/// Phones send a photographed form inline too, so size tells it from a logo.
const LARGEST_LOGO: usize = 48 << 10;
/// Subtypes of what mail programs attach by themselves.
const STATIONERY: [&str; 6] =
    ["pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "pgp-keys", "vcard", "x-vcard"];

pub(crate) fn parse(bytes: &[u8]) -> Result<Message<'_>, Error> {
    MessageParser::default().parse(bytes).ok_or_else(|| damaged("its mail headers can't be read"))
}

/// The headers that a reader sees, then the plain body, or else the HTML one.
pub(crate) fn body(message: &Message) -> Result<Document, Error> {
    let head = head(message);
    let plain = message.text_bodies().filter(|part| matches!(part.body, PartType::Text(_)));
    let plain = plain.filter_map(MessagePart::text_contents).collect::<Vec<_>>().join("\n\n");
    let rich = message.html_bodies().filter(|part| matches!(part.body, PartType::Html(_)));
    let rich: String = rich.filter_map(MessagePart::text_contents).collect();
    if plain.trim().is_empty() && !rich.is_empty() {
        let head = head.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>");
        return Ok(html::read(&decode(format!("<p>{head}</p>{rich}").as_bytes())?));
    }
    Ok(text::read(decode(format!("{head}\n\n{plain}").as_bytes())?, Format::Text, Vec::new()))
}

fn head(message: &Message) -> String {
    // The day is the sender's own, in the sender's time zone.
    let date = message.date().filter(|it| it.is_valid());
    let lines = [
        ("From", message.from().map(people)),
        ("To", message.to().map(people)),
        ("Date", date.map(|it| format!("{:04}-{:02}-{:02}", it.year, it.month, it.day))),
        ("Subject", message.subject().map(str::to_owned)),
    ];
    let line =
        |(label, value): (&str, Option<String>)| Some(format!("{label}: {}", value?.replace('\n', " ")));
    lines.into_iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

fn people(address: &Address) -> String {
    let person = |it: &Addr| match (it.name(), it.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    };
    address.iter().map(person).collect::<Vec<_>>().join(", ")
}

/// Each attached file's name and bytes.
pub(crate) fn attachments<'a>(
    message: &'a Message,
) -> impl Iterator<Item = (String, Result<Vec<u8>, Error>)> + 'a {
    message.attachments().filter(|part| !is_stationery(part)).zip(1..).map(|(part, number)| {
        let name = part.attachment_name().map_or_else(|| format!("attachment {number}"), str::to_owned);
        (name, content(message, part).ok_or_else(|| damaged("the attachment can't be decoded")))
    })
}

/// The bytes as they were attached. The parser's own copy of a text is recoded, and so has another hash.
fn content(message: &Message, part: &MessagePart) -> Option<Vec<u8>> {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        _ if part.is_encoding_problem => None,
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.to_vec()),
    }
}

fn is_stationery(part: &MessagePart) -> bool {
    let Some(kind) = part.content_type() else { return false };
    let is_inline = part.content_disposition().map_or(part.content_id().is_some(), |it| it.is_inline());
    let is_logo = kind.ctype().eq_ignore_ascii_case("image") && is_inline && part.len() <= LARGEST_LOGO;
    is_logo || kind.subtype().is_some_and(|subtype| STATIONERY.contains(&subtype))
}
