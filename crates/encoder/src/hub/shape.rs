//! Tells a model's file from whatever else a network sent in its place, such as a proxy's block page.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde_json::{Map, Value};

use super::names::{CONFIG, TOKENIZER_CONFIG, VOCABULARY};

/// The safetensors format allows no larger header.
const LARGEST_HEADER: u64 = 100_000_000;

fn object(bytes: &[u8]) -> Option<Map<String, Value>> {
    serde_json::from_slice(bytes).ok()
}

/// Whether the header's tensors end where the file does. Only the header is read.
fn is_safetensors(path: &Path) -> Option<bool> {
    let (mut file, mut length, mut header) = (File::open(path).ok()?, [0; 8], Vec::new());
    file.read_exact(&mut length).ok()?;
    let length = Some(u64::from_le_bytes(length)).filter(|&it| it <= LARGEST_HEADER)?;
    (&file).take(length).read_to_end(&mut header).ok()?;
    let end = object(&header)?.values().filter_map(|tensor| tensor["data_offsets"][1].as_u64()).max()?;
    Some(end.checked_add(8 + length)? == file.metadata().ok()?.len())
}

/// Whether one of a model's files has the form that its name promises.
pub(super) fn is_right(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let bytes = || fs::read(&path).unwrap_or_default();
    let is_setting =
        |key: &String| ["token", "case", "max_len", "name_or_path"].iter().any(|it| key.contains(it));
    match name {
        CONFIG => object(&bytes()).is_some_and(|it| it.contains_key("model_type")),
        TOKENIZER_CONFIG => object(&bytes()).is_some_and(|it| it.is_empty() || it.keys().any(is_setting)),
        VOCABULARY => String::from_utf8_lossy(&bytes()).lines().any(|line| line == "[UNK]"),
        _ => is_safetensors(&path).unwrap_or(false),
    }
}
