//! E-mail as Outlook saves it: a `.msg` file.

use affiant_core::Error;
use mail_parser::DateTime;
use msg_parser::{Outlook, Person};

use super::{Attachment, Content, Mail, mime, person};
use crate::errors::damaged;
use crate::limits::{DEEPEST_NESTING, exceeded};
use crate::office::rtf::html::wrapped_html;

pub(crate) fn parse(bytes: &[u8]) -> Result<Mail, Error> {
    Ok(mail(Outlook::from_slice(bytes).map_err(damaged)?, 0))
}

fn mail(message: Outlook, depth: usize) -> Mail {
    let name = |it: &Person| person(Some(&it.name), Some(&it.email));
    let filled = |text: &str| Some(text.trim_matches(['\0', ' ']).to_owned()).filter(|it| !it.is_empty());
    let date = DateTime::parse_rfc822(&message.headers.date)
        .or_else(|| DateTime::parse_rfc3339(&message.client_submit_time));
    let attachment = |it: &msg_parser::Attachment| Attachment {
        name: [&it.long_file_name, &it.file_name, &it.display_name].into_iter().find_map(|it| filled(it)),
        content: match it.is_embedded_message() {
            true if depth == DEEPEST_NESTING => Err(exceeded("its e-mails are nested too deep")),
            true => it
                .as_message()
                .and_then(Result::ok)
                .map(|inner| Content::Mail(Box::new(mail(inner, depth + 1))))
                .ok_or_else(|| damaged("the attached e-mail can't be read")),
            false => Ok(Content::File(it.payload_bytes.clone())),
        },
        media_type: it.mime_tag.to_ascii_lowercase(),
        id: filled(&it.content_id),
        is_inline: !it.content_id.is_empty(),
    };
    Mail {
        from: filled(&name(&message.sender)),
        to: filled(&message.to.iter().map(name).collect::<Vec<_>>().join(", ")),
        date: date.as_ref().and_then(mime::day),
        subject: filled(&message.subject),
        html: hex::decode(&message.html)
            .ok()
            .and_then(|it| crate::decode(&it).ok())
            .or_else(|| Some(message.html.clone()))
            .and_then(|it| filled(&it))
            .or_else(|| wrapped_html(&message.rtf_decompressed()?))
            .unwrap_or_default(),
        attachments: message.attachments.iter().map(attachment).collect(),
        plain: message.body.replace('\0', ""),
    }
}
