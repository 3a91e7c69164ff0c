//! What a reply holds besides a reading: the document's text, and what a model was paid.

use affiant_core::Error;
use affiant_document::{Document, Format};
use affiant_eval::run::Tokens;
use affiant_eval::{Case, Reply, Set};
use affiant_model::Usage;

use crate::opener::Opener;
use crate::reader::Calls;
use crate::text::Text;

/// A case's document, without reading it as anything.
pub fn text(set: &Set, case: &Case, opener: &Opener) -> Result<Text, Error> {
    opener.text_of_bytes(&case.file, &affiant_document::load(&set.path(case))?, case.part.as_deref())
}

/// A reply from a reader that did not open the document, with the text that the report shows.
pub fn described(reply: Reply, set: &Set, case: &Case, opener: &Opener) -> Reply {
    text(set, case, opener).iter().fold(reply, |reply, text| with_text(reply, case, text.document()))
}

/// The reply with its document's text, and how the document was made.
pub(super) fn with_text(reply: Reply, case: &Case, document: &Document) -> Reply {
    let is_mail = case.file.to_lowercase().ends_with(".eml");
    let source = match document.format {
        _ if document.pages.iter().any(|page| page.scanned) => "scan",
        Format::Text | Format::Markdown | Format::Html if is_mail => "e-mail",
        Format::Text | Format::Markdown => "typed",
        _ => "native",
    };
    Reply { text: Some(document.source.text().to_owned()), source: Some(source.to_owned()), ..reply }
}

pub(super) fn with_calls(reply: Reply, calls: &Calls) -> Reply {
    let Usage { input, cached, output, reasoning, from_cache, .. } = calls.usage;
    Reply {
        ungrounded: calls.ungrounded.as_ref().and_then(|it| it.as_object()).cloned(),
        raw: calls.replies.clone(),
        usage: Tokens { input, cached, output, reasoning },
        // A reply from the cache says nothing of the endpoint's speed.
        latency_ms: reply.latency_ms.filter(|_| from_cache == 0),
        ..reply
    }
}
