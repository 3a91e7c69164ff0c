//! The ways in which an e-mail is saved, and which of its bodies is shown.

use std::io::{Cursor, Write};

use affiant_document::open;

use crate::common::lines;
use crate::containers::{HEAD, parts};

#[test]
fn the_html_body_is_the_one_that_is_shown() {
    let mail = format!(
        "{HEAD}Content-Type: multipart/alternative; boundary=B\n\n--B\nContent-Type: text/plain\n\nTarn plc None\n\
         --B\nContent-Type: text/html\n\n<p><s>Tarn plc</s> None</p>\n--B--\n"
    );
    assert_eq!(lines(open("mail", mail.as_bytes())[0].document.as_ref().unwrap()).last().unwrap(), "None");
}

#[test]
fn a_mailbox_is_its_mails() {
    let mail = |body| {
        format!(
            "From zoe@example.org Mon Feb 24 23:30:00 2025\n{HEAD}Content-Transfer-Encoding: quoted-printable\n\n{body}\n\n"
        )
    };
    let [only] = &parts(mail("Or=\nrin plc").as_bytes())[..] else { panic!("one mail is one part") };
    assert!(only.starts_with("message: From: Zoë") && only.ends_with("Orrin plc"), "{only}");
    let both = parts((mail("Tarn plc") + &mail("None")).as_bytes());
    assert!(both[0].starts_with("mail 1 > message") && both[1].ends_with("None"), "{both:?}");
}

#[test]
fn an_outlook_message_is_its_body_and_its_attachments() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_storage("__attach_version1.0_#00000000").unwrap();
    for (name, content) in [
        ("__properties_version1.0", vec![0; 32]),
        ("__substg1.0_0C1A001F", wide("Zoë Quill")),
        ("__substg1.0_0037001F", wide("Interests")),
        ("__substg1.0_10130102", b"<p>Shares: None</p>".to_vec()),
        ("__attach_version1.0_#00000000/__substg1.0_3707001F", wide("more.txt")),
        ("__attach_version1.0_#00000000/__substg1.0_37010102", b"Tarn plc".to_vec()),
    ] {
        file.create_stream(name).unwrap().write_all(&content).unwrap();
    }
    let want = ["message: From: Zoë Quill\nSubject: Interests\n\nShares: None", "more.txt: Tarn plc"];
    assert_eq!(parts(file.into_inner().get_ref()), want);
}
