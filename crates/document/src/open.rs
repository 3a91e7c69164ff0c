//! A file as the documents that it holds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use affiant_core::{Error, ErrorCode};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::archive::Archive;
use crate::decode::decode;
use crate::detect::{self, Container};
use crate::errors::empty;
use crate::limits::{self, Budget, DEEPEST_NESTING};
use crate::mail::{self, Content, Mail};
use crate::model::Document;
use crate::office::contents::Contents;
use crate::text::plain;
use crate::{delimited, html, markdown, office, pdf, picture};

/// The name of the part that is an e-mail's own text. No other part has it.
pub const MESSAGE: &str = "message";

/// One document of a file, or the reason why it could not be read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opened {
    /// Which part of the file it is; `None` for a file that is one document.
    pub part: Option<String>,
    /// The SHA-256 of the innermost file, in hexadecimal.
    pub sha256: String,
    /// The document.
    pub document: Result<Document, Error>,
}

/// The documents in a file, in order. There is at least one result.
pub fn open(file: &str, bytes: &[u8]) -> Vec<Opened> {
    let mut opener = Opener::default();
    opener.file(file, bytes);
    for document in opener.opened.iter_mut().filter_map(|it| it.document.as_mut().ok()) {
        document.source.set_file(file);
    }
    opener.opened
}

/// Reads a file's bytes. `file` is the name that evidence carries; the type comes from the content, and the
/// name's ending only settles texts that could be two things.
pub fn read(file: &str, bytes: &[u8]) -> Result<Document, Error> {
    let mut document = match detect::container(bytes)? {
        Container::Pdf => pdf::read(bytes)?,
        Container::Picture => picture::read(bytes)?,
        Container::Rtf => office::rtf::read(bytes)?,
        Container::Zip | Container::Compound | Container::Mail | Container::Mailbox => only(file, bytes)?,
        Container::Text => read_text(file, decode(bytes)?)?,
    };
    if document.source.text().trim().is_empty() {
        return Err(empty());
    }
    document.source.set_file(file);
    Ok(document)
}

fn read_text(file: &str, text: String) -> Result<Document, Error> {
    let extension = file.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default();
    Ok(if detect::is_html(&text) {
        html::read(&text, &|_| None)?
    } else if let Some(delimiter) = delimited::sniff(&text, matches!(extension.as_str(), "csv" | "tsv")) {
        delimited::read(&text, delimiter)
    } else if detect::is_markdown(&text) || matches!(extension.as_str(), "md" | "markdown") {
        markdown::read(&text)
    } else {
        plain(text)
    })
}

/// The content of an archive's member or an e-mail's attachment, by the name that [`open`] gives it.
pub(crate) fn member(bytes: &[u8], part: &str) -> Option<Vec<u8>> {
    let mut opener = Opener { wanted: Some(part.to_owned()), ..Opener::default() };
    opener.file("", bytes);
    opener.found
}

/// The files that are directly inside an archive, a mailbox, an e-mail or a PDF, each by the name that [`open`] gives it.
pub fn members(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut opener = Opener { members: Some(Vec::new()), ..Opener::default() };
    opener.file("", bytes);
    opener.members.unwrap_or_default()
}

/// The document in a file that could hold several.
fn only(file: &str, bytes: &[u8]) -> Result<Document, Error> {
    let several = |_| Error::new(ErrorCode::UnsupportedFormat, "the file holds several documents; name one");
    let [opened] = <[Opened; 1]>::try_from(open(file, bytes)).map_err(several)?;
    opened.document
}

/// The documents that can be read in a file which is embedded in another.
fn embedded(bytes: &[u8]) -> Vec<Document> {
    open("", bytes).into_iter().flat_map(|it| it.document).collect()
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[derive(Default)]
struct Opener {
    opened: Vec<Opened>,
    budget: Budget,
    /// The names of the parts that lead to the file being read.
    path: Vec<String>,
    /// The one part whose content is wanted, in which case no document is read.
    wanted: Option<String>,
    found: Option<Vec<u8>>,
    /// Where members are only to be collected, those so far.
    members: Option<Vec<(String, Vec<u8>)>>,
}

impl Opener {
    fn file(&mut self, name: &str, bytes: &[u8]) {
        let sha256 = sha256(bytes);
        if let Err(error) = self.contents(name, bytes, &sha256) {
            self.push(None, &sha256, Err(error));
        }
    }

    fn contents(&mut self, name: &str, bytes: &[u8], sha256: &str) -> Result<(), Error> {
        let contents = match detect::container(bytes)? {
            Container::Mail => return self.mail(mail::mime::parse(bytes)?, sha256),
            Container::Mailbox => return self.mailbox(bytes, sha256),
            Container::Pdf => return self.pdf(bytes, sha256),
            Container::Compound if office::is_outlook(bytes) => {
                return self.mail(mail::outlook::parse(bytes)?, sha256);
            }
            Container::Compound => office::read_compound(bytes)?,
            Container::Zip => {
                let mut archive = Archive::new(bytes)?;
                match office::kind(&archive) {
                    Some(kind) => {
                        office::read_package(kind, bytes, &mut archive, &mut self.budget, embedded)?
                    }
                    None => return self.archive(archive, sha256),
                }
            }
            _ => Contents::One(Box::new(read(name, bytes)?)),
        };
        match contents {
            Contents::One(document) => self.push(None, sha256, Ok(*document)),
            Contents::Sheets(sheets) => {
                let mut names = Names::default();
                for (name, document) in sheets {
                    self.push(Some(&names.unique(&name)), sha256, Ok(document));
                }
            }
        }
        Ok(())
    }

    fn archive(&mut self, mut archive: Archive, sha256: &str) -> Result<(), Error> {
        let files = archive.files();
        if files.is_empty() {
            return Err(Error::new(
                ErrorCode::Empty,
                "the archive holds no files; ask for it to be sent again",
            ));
        }
        self.admit(files.len())?;
        let mut names = Names::default();
        for (done, &index) in files.iter().enumerate() {
            if self.budget.is_spent() {
                let left = files.len() - done;
                return Err(limits::exceeded(format_args!("the archive's last {left} files were not read")));
            }
            let name = archive.names[index].clone();
            match archive.read(index, &mut self.budget) {
                Ok(bytes) => self.part(names.unique(&name), &name, &bytes),
                Err(error) => self.push(Some(&names.unique(&name)), sha256, Err(error)),
            }
        }
        Ok(())
    }

    fn mail(&mut self, mut mail: Mail, sha256: &str) -> Result<(), Error> {
        self.admit(mail.attachments.len())?;
        self.push(Some(MESSAGE), sha256, mail.take_body());
        let mut names = Names::default();
        for (attachment, number) in mail.attachments.into_iter().zip(1..) {
            let name = attachment.name.unwrap_or_else(|| format!("attachment {number}"));
            match attachment.content {
                Ok(Content::File(bytes)) => self.part(names.unique(&name), &name, &bytes),
                Ok(Content::Mail(inner)) => {
                    self.path.push(names.unique(&name));
                    self.mail(*inner, sha256).unwrap_or_else(|error| self.push(None, sha256, Err(error)));
                    self.path.pop();
                }
                Err(error) => self.push(Some(&names.unique(&name)), sha256, Err(error)),
            }
        }
        Ok(())
    }

    fn mailbox(&mut self, bytes: &[u8], sha256: &str) -> Result<(), Error> {
        let mails = mail::mime::mailbox(bytes)?;
        if let [only] = &mails[..] {
            return self.mail(mail::mime::parse(only)?, sha256);
        }
        self.admit(mails.len())?;
        mails.iter().zip(1..).for_each(|(mail, number)| self.part(format!("mail {number}"), "", mail));
        Ok(())
    }

    /// A PDF's own pages, unless they are only a portfolio's cover, and then the documents attached to it.
    fn pdf(&mut self, bytes: &[u8], sha256: &str) -> Result<(), Error> {
        let (pages, attached) = pdf::read_with_attachments(bytes)?;
        if let Some(pages) = pages {
            self.push(None, sha256, pages);
        }
        if !attached.is_empty() {
            self.admit(attached.len())?;
        }
        let mut names = Names::default();
        attached.iter().for_each(|(name, bytes)| self.part(names.unique(name), name, bytes));
        Ok(())
    }

    /// Checks that a container of so many files may be opened at this depth.
    fn admit(&mut self, files: usize) -> Result<(), Error> {
        if self.path.len() >= DEEPEST_NESTING {
            let what = format_args!("archives and e-mails are nested more than {DEEPEST_NESTING} deep");
            return Err(limits::exceeded(what));
        }
        self.budget.add_parts(files)
    }

    /// Reads a member or an attachment. A parser's panic costs that part alone.
    fn part(&mut self, part: String, name: &str, bytes: &[u8]) {
        self.path.push(part);
        let here = self.path.join(" > ");
        if let Some(members) = &mut self.members {
            members.push((here, bytes.to_vec()));
        } else if self.wanted.as_ref() == Some(&here) {
            self.found = Some(bytes.to_vec());
        } else if self.wanted.as_ref().is_none_or(|wanted| wanted.starts_with(&format!("{here} > ")))
            && catch_unwind(AssertUnwindSafe(|| self.file(name, bytes))).is_err()
        {
            let message = "affiant failed on this part, which is a bug; please report it";
            self.push(None, &sha256(bytes), Err(Error::new(ErrorCode::Internal, message)));
        }
        self.path.pop();
    }

    fn push(&mut self, last: Option<&str>, sha256: &str, document: Result<Document, Error>) {
        let names: Vec<&str> = self.path.iter().map(String::as_str).chain(last).collect();
        let part = (!names.is_empty()).then(|| names.join(" > "));
        self.opened.push(Opened { part, sha256: sha256.to_owned(), document });
    }
}

/// The names given to the parts of one container.
#[derive(Default)]
struct Names {
    given: FxHashSet<String>,
    copies: FxHashMap<String, usize>,
}

impl Names {
    fn unique(&mut self, name: &str) -> String {
        let mut unique = name.to_owned();
        while unique == MESSAGE || !self.given.insert(unique.clone()) {
            let copy = self.copies.entry(name.to_owned()).or_insert(1);
            *copy += 1;
            unique = format!("{name} ({copy})");
        }
        unique
    }
}
