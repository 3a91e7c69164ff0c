//! What is one declarant's own in a document: their text, and what makes their return the same in another file.

use affiant_declarations::DeclarationData;

use crate::clock::today;
use crate::db::Db;
use crate::digest::sha256;
use crate::engine::How;
use crate::fault::Result;
use crate::files::keep_text;
use crate::record::document::Document;
use crate::text::Text;
use crate::text::excerpt::{SharedSheet, is_bundled, is_row};

/// A document's text, if it is a sheet from which each declarant gets only the header and their own rows.
#[derive(Default)]
pub(crate) struct Shared(Option<SharedSheet>);

/// What one declarant has of a document.
#[derive(Default)]
pub(crate) struct Own {
    text: Option<Text>,
    pub(crate) fingerprint: Option<String>,
}

impl Shared {
    pub(crate) fn of(text: Text) -> Self {
        Self(text.pages.is_empty().then(|| SharedSheet::new(text)))
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.0.is_some()
    }

    /// Declarants must come in the document's order.
    pub(crate) fn own(&mut self, read: &DeclarationData, how: &How) -> Own {
        let part = read.part.as_deref();
        let Some((text, said)) = self.0.as_mut().map(|it| it.cut(read)) else {
            // Two people can send the same unsigned words.
            let within =
                part.and_then(|it| it.rsplit(" > ").next()).filter(|_| is_row(part) || is_bundled(part));
            let fingerprint =
                read.declarant.as_ref().map(|name| sha256(format!("{} {within:?} {name}", read.sha256)));
            return Own { text: None, fingerprint };
        };
        // A row with no date may be given again, word for word, in another year.
        let when = read
            .declared_on
            .is_none()
            .then(|| how.period.clone().unwrap_or_else(|| today().year().to_string()));
        Own {
            text: Some(text),
            fingerprint: said.filter(|_| read.declarant.is_some()).map(|it| sha256(format!("{it} {when:?}"))),
        }
    }
}

impl Own {
    /// Stores the declarant's own text, if they have one, and makes it the document's.
    pub(crate) async fn keep(&self, db: &mut Db, document: &mut Document) -> Result<()> {
        if self.text.is_some() {
            document.text = keep_text(db, &document.file, self.text.as_ref()).await?;
        }
        Ok(())
    }
}
