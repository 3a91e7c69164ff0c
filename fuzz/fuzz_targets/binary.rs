//! PDF, ZIP, Office and the other formats that the command line parses in a child process.

#![no_main]

use affiant_declarations::Settings;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !affiant_document::is_binary(bytes) {
        return Corpus::Reject;
    }
    affiant_fuzz::check("form", bytes, &Settings::default());
    Corpus::Keep
});
