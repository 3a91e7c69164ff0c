use affiant_core::ErrorCode;
use affiant_document::{Opened, is_binary, open};

use crate::common::{lines, zip};

pub(crate) const HEAD: &str = "From: =?utf-8?q?Zo=C3=AB_Quill?= <zoe@example.org>\nTo: clerk@example.org\n\
                    Date: Mon, 24 Feb 2025 23:30:00 -0800\nSubject: Interests\nMIME-Version: 1.0\n";

/// Each part's name, with its text or its error's code.
pub(crate) fn parts(bytes: &[u8]) -> Vec<String> {
    let describe = |it: Opened| {
        let content =
            it.document.as_ref().map_or_else(|error| error.code().as_str(), |it| it.source.text().trim());
        format!("{}: {content}", it.part.as_deref().unwrap_or("-"))
    };
    open("outer", bytes).into_iter().map(describe).collect()
}

/// Where each member's entry in the archive's directory starts.
fn entries(archive: &[u8]) -> Vec<usize> {
    (0..archive.len()).filter(|&at| archive[at..].starts_with(b"PK\x01\x02")).collect()
}

#[test]
fn members_are_parts_and_litter_is_skipped() {
    let inner = zip(&[("b.txt", b"Two")]);
    let litter: &[u8] = b"x";
    let archive = zip(&[
        ("in/", b""),
        ("in/a.txt", b"One"),
        ("__MACOSX/a", litter),
        ("in/.DS_Store", litter),
        ("more.zip", &inner),
    ]);
    assert_eq!(parts(&archive), ["in/a.txt: One", "more.zip > b.txt: Two"]);
    let nested = open("outer", &archive).remove(1);
    assert_eq!(nested.sha256, open("b.txt", b"Two")[0].sha256);
    assert_eq!(nested.document.unwrap().source.file(), "outer");
    assert_eq!(parts(&zip(&[])), ["-: empty"]);
}

#[test]
fn members_of_one_name_are_all_read() {
    let mut archive = zip(&[("a.txt", b"One"), ("b.txt", b"Two")]);
    let name = entries(&archive)[1] + 46;
    archive[name] = b'a';
    assert_eq!(parts(&archive), ["a.txt: One", "a.txt (2): Two"]);
}

#[test]
fn a_bad_member_costs_only_itself() {
    let mut archive = zip(&[("locked", b"One"), ("broken", b"Two"), ("vast", b"Three"), ("good", b"Four")]);
    let entries = entries(&archive);
    let (flags, checksum, top_of_size) = (8, 16, 27);
    archive[entries[0] + flags] |= 1;
    archive[entries[1] + checksum] ^= 1;
    archive[entries[2] + top_of_size] = 0x70;
    assert_eq!(
        parts(&archive),
        ["locked: password_protected", "broken: corrupt", "vast: limit_exceeded", "good: Four"]
    );
}

#[test]
fn deep_nesting_and_too_many_attachments_are_refused() {
    let deep = (0..12).fold(b"Core".to_vec(), |inner, _| zip(&[("z", &inner)]));
    assert_eq!(parts(&deep), [format!("{}: limit_exceeded", ["z"; 8].join(" > "))]);
    let many = "--b\nContent-Type: application/pdf\n\nx\n".repeat(20_001);
    let mail = format!("{HEAD}Content-Type: multipart/mixed; boundary=b\n\n{many}--b--\n");
    assert_eq!(
        open("a.eml", mail.as_bytes())[0].document.as_ref().unwrap_err().code(),
        ErrorCode::LimitExceeded
    );
}

#[test]
fn a_mail_is_its_message_and_its_attachments() {
    let mail = format!(
        "{HEAD}Content-Type: multipart/mixed; boundary=b\n\n\
         --b\nContent-Type: text/plain\n\nNone.\n> Any shares?\n\
         --b\nContent-Type: image/png\nContent-ID: <logo>\nContent-Disposition: inline\n\nlogo\n\
         --b\nContent-Type: text/plain\nContent-Disposition: attachment; filename=form.txt\n\
         Content-Transfer-Encoding: base64\n\nozQw\n\
         --b\nContent-Type: message/rfc822\n\nFrom: ben@example.org\nMessage-ID: <1@example.org>\n\nNil\n--b--\n"
    );
    let message = "message: From: Zoë Quill <zoe@example.org>\nTo: clerk@example.org\nDate: 2025-02-24\n\
                   Subject: Interests\n\nNone.\n> Any shares?";
    assert_eq!(
        parts(mail.as_bytes()),
        [message, "form.txt: £40", "attachment 2 > message: From: ben@example.org\n\nNil"]
    );
}

#[test]
fn a_mail_with_only_html_keeps_its_tables() {
    let mail = format!("{HEAD}Content-Type: text/html\n\n<html><table><tr><td>Shares<td>Nil</table></html>");
    let lines = lines(&open("a.eml", mail.as_bytes()).remove(0).document.unwrap());
    assert_eq!([&lines[0], &lines[4]], ["From: Zoë Quill <zoe@example.org>", "Shares|Nil"]);
}

#[test]
fn typed_headers_do_not_make_a_mail() {
    let letter = "From: Ada\nTo: The clerk\nReceived: 3 March 2025\nSubject: Interests\n\nNone.";
    assert_eq!(parts(letter.as_bytes()), [format!("-: {letter}")]);
    assert!(!is_binary(letter.as_bytes()) && is_binary(HEAD.as_bytes()) && is_binary(&zip(&[])));
}
