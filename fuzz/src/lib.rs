//! What must hold for any input.

use affiant_declarations::{Row, Settings};

/// Reads a file to its rows, and checks that every quote is the text at its offsets.
pub fn check(file: &str, bytes: &[u8], settings: &Settings) {
    let parts = affiant_document::open(file, bytes);
    assert!(!parts.is_empty(), "a file gives at least one result");
    for part in parts {
        let Ok(document) = part.document else { continue };
        serde_json::to_vec(&document.view()).expect("a document can be printed");
        let Ok(declarations) = affiant_declarations::read(&document, &part.sha256, settings) else {
            continue;
        };
        let text: Vec<char> = document.source.text().chars().collect();
        for declaration in declarations {
            serde_json::to_vec(&declaration).expect("a declaration can be printed");
            let warned = declaration.warnings().iter().flat_map(|warning| warning.evidence());
            for evidence in declaration.rows().iter().flat_map(Row::evidence).chain(warned) {
                assert_eq!(evidence.quote(), String::from_iter(&text[evidence.start()..evidence.end()]));
                assert!(evidence.bbox().into_iter().flatten().all(|edge| (0.0..=1.0).contains(&edge)));
            }
        }
    }
}
