//! E-mail as it is sent: an `.eml` file, or a mailbox of them.

use affiant_core::Error;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Address, DateTime, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{Attachment, Content, Mail, escaped, person};
use crate::errors::damaged;

pub(crate) fn parse(bytes: &[u8]) -> Result<Mail, Error> {
    let message =
        MessageParser::default().parse(bytes).ok_or_else(|| damaged("its mail headers can't be read"))?;
    let people =
        |all: &Address| all.iter().map(|it| person(it.name(), it.address())).collect::<Vec<_>>().join(", ");
    let plain = message.text_bodies().filter(|part| matches!(part.body, PartType::Text(_)));
    // A gateway may add a plain footer to an HTML message.
    let shown = |part: &MessagePart| match &part.body {
        PartType::Html(html) => html.to_string(),
        PartType::Text(text) => format!("<pre>{}</pre>", escaped(text)),
        _ => String::new(),
    };
    let has_html =
        message.html_bodies().any(|it| matches!(&it.body, PartType::Html(html) if !html.trim().is_empty()));
    let attachment = |part: &MessagePart| Attachment {
        name: part.attachment_name().map(str::to_owned),
        content: content(&message, part)
            .map(Content::File)
            .ok_or_else(|| damaged("the attachment can't be decoded")),
        media_type: part.content_type().map_or_else(String::new, |it| {
            format!("{}/{}", it.ctype(), it.subtype().unwrap_or_default()).to_ascii_lowercase()
        }),
        id: part.content_id().map(str::to_owned),
        is_inline: part.content_disposition().map_or(part.content_id().is_some(), |it| it.is_inline()),
    };
    Ok(Mail {
        from: message.from().map(people),
        to: message.to().map(people),
        date: message.date().and_then(day),
        subject: message.subject().map(str::to_owned),
        plain: plain.filter_map(MessagePart::text_contents).collect::<Vec<_>>().join("\n\n"),
        html: message.html_bodies().filter(|_| has_html).map(shown).collect(),
        attachments: message.attachments().map(attachment).collect(),
    })
}

pub(super) fn day(date: &DateTime) -> Option<String> {
    date.is_valid().then(|| format!("{:04}-{:02}-{:02}", date.year, date.month, date.day))
}

/// The e-mails in a mailbox.
pub(crate) fn mailbox(bytes: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    MessageIterator::new(bytes).map(|it| Ok(it.map_err(damaged)?.unwrap_contents())).collect()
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
