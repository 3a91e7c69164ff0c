//! Tells a file's type from its content.

use affiant_core::{Error, ErrorCode};

pub(crate) enum Container {
    Pdf,
    Picture,
    Text,
    /// A ZIP archive, which may be an Office file.
    Zip,
    /// The container of old Office files, and of new ones that are encrypted.
    Compound,
    Mail,
    /// E-mails one after another, each under a "From " line.
    Mailbox,
    Rtf,
}

const PICTURES: [&[u8]; 5] = [b"\x89PNG", b"\xFF\xD8\xFF", b"II*\0", b"MM\0*", b"GIF8"];
const OTHERS: [(&[u8], &str); 3] =
    [(b"\x1F\x8B", "a gzip archive"), (b"7z\xBC\xAF", "a 7-Zip archive"), (b"Rar!\x1A", "a RAR archive")];

pub(crate) fn container(bytes: &[u8]) -> Result<Container, Error> {
    if bytes.is_empty() {
        return Err(Error::new(ErrorCode::Empty, "the file is empty (0 bytes); ask for it to be sent again"));
    }
    if PICTURES.iter().any(|magic| bytes.starts_with(magic)) {
        return Ok(Container::Picture);
    }
    if let Some((_, name)) = OTHERS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        let message =
            format!("the file is {name}, which affiant does not read; save it as PDF, HTML, CSV or text");
        return Err(Error::new(ErrorCode::UnsupportedFormat, message));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        return Ok(Container::Zip);
    }
    if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Ok(Container::Compound);
    }
    if bytes.starts_with(b"{\\rtf") {
        return Ok(Container::Rtf);
    }
    if bytes.starts_with(b"From ")
        && bytes.splitn(2, |&byte| byte == b'\n').nth(1).is_some_and(has_mail_headers)
    {
        return Ok(Container::Mailbox);
    }
    if has_mail_headers(bytes) {
        return Ok(Container::Mail);
    }
    // PDF readers accept up to a kilobyte of anything before the header.
    let head = &bytes[..bytes.len().min(1024)];
    let is_pdf = head.starts_with(b"%PDF-")
        || (head.contains(&b'%')
            && head
                .split(|&byte| byte == b'%')
                .skip(1)
                .any(|it| it.starts_with(b"PDF-") && it.get(5) == Some(&b'.'))
            && bytes.windows(6).any(|it| it == b"endobj"));
    Ok(if is_pdf { Container::Pdf } else { Container::Text })
}

/// Whether the file opens with headers that a mail program wrote. A person may type "From:" and "Subject:".
fn has_mail_headers(bytes: &[u8]) -> bool {
    const TRANSPORT: [&str; 6] =
        ["mime-version", "content-type", "received", "message-id", "return-path", "delivered-to"];
    const ADDRESSING: [&str; 3] = ["from", "to", "subject"];
    let lines = bytes.split(|&byte| byte == b'\n').take_while(|line| !matches!(line, [] | [b'\r']));
    let (mut is_transported, mut is_addressed) = (false, false);
    for line in lines.filter(|line| !matches!(line, [b' ' | b'\t', ..])) {
        let name = &line[..line.iter().take_while(|&&byte| byte.is_ascii_graphic() && byte != b':').count()];
        let Some(value) = line[name.len()..].strip_prefix(b":") else { return false };
        let is = |known: &&str| name.eq_ignore_ascii_case(known.as_bytes());
        // An office stamps "Received: 3 March" on a letter; a server's line says from or by which host.
        let is_stamp = is(&"received") && !matches!(value.trim_ascii_start(), [b'f' | b'b' | b'(', ..]);
        is_transported |= TRANSPORT.iter().any(is) && !is_stamp;
        is_addressed |= ADDRESSING.iter().any(is);
    }
    is_transported && is_addressed
}

pub(crate) fn is_html(text: &str) -> bool {
    const TAGS: [&str; 14] =
        ["html", "body", "p", "div", "table", "td", "h1", "h2", "h3", "h4", "ul", "dl", "form", "pre"];
    let start = text.trim_start();
    let head = start[..start.floor_char_boundary(16)].to_ascii_lowercase();
    if head.starts_with("<!doctype html") || head.starts_with("<html") {
        return true;
    }
    let named = |rest: &&str| {
        let name = rest.split(['>', ' ', '/', '\n']).next().unwrap_or_default();
        name.eq_ignore_ascii_case("br") || TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
    };
    let tags = text.split('<').skip(1).filter(named).take(8).count();
    if start.starts_with('<') {
        tags > 0 && !has_markdown_heading(text)
    } else {
        tags == 8 && text.contains("</") && !is_markdown(text)
    }
}

fn has_markdown_heading(text: &str) -> bool {
    text.lines().any(|line| {
        line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') && !line.contains("  ")
    })
}

pub(crate) fn is_markdown(text: &str) -> bool {
    let has_bold = |line: &str| {
        line.split_once("**")
            .is_some_and(|(_, rest)| rest.starts_with(|c: char| c != '*' && c != ' ') && rest.contains("**"))
    };
    has_markdown_heading(text)
        || text.contains("<!--")
        || text.contains("~~")
        || (text.contains("**") && text.lines().any(has_bold))
}

/// Whether a file needs a parser other than those for plain text, Markdown, HTML and CSV.
pub fn is_binary(bytes: &[u8]) -> bool {
    !bytes.is_empty() && !matches!(container(bytes), Ok(Container::Text))
}

/// Whether a text has pictures inside it, as a page of HTML may.
pub fn has_pictures(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(";base64,")
}

/// Whether a file is an e-mail.
pub fn is_mail(bytes: &[u8]) -> bool {
    matches!(container(bytes), Ok(Container::Mail))
}
