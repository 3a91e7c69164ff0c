//! Plain text, Markdown, HTML and CSV, from bytes to rows.

#![no_main]

use affiant_declarations::Settings;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if affiant_document::is_binary(bytes) {
        return Corpus::Reject;
    }
    // The name settles texts that could be two things. Choosing it by length lets any real file be a seed.
    let file = ["form.txt", "form.md", "form.csv"][bytes.len() % 3];
    affiant_fuzz::check(file, bytes, &Settings::default());
    Corpus::Keep
});
