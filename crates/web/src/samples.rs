//! The invented examples, which are built in so that they are there wherever affiant is installed.

macro_rules! samples {
    ($($path:literal,)*) => {
        &[$((concat!("examples/", $path), include_bytes!(concat!("../samples/", $path)))),*]
    };
}

/// Each file's name and content.
pub(crate) const FILES: &[(&str, &[u8])] = samples![
    "declarations/1-prose.txt",
    "declarations/2-table.txt",
    "declarations/3-tick-boxes.txt",
    "declarations/4-letter.txt",
    "declarations/5-web-form.html",
    "declarations/6-spreadsheet.csv",
    "register/returns/okonedo-2024.txt",
    "register/returns/okonedo-2025.txt",
    "register/returns/pellow-2025.pdf",
    "packs/motor/doc1.pdf",
    "packs/motor/doc2.pdf",
    "packs/motor/doc3.pdf",
    "packs/motor/doc4.pdf",
    "filings/halvard-2023.txt",
    "filings/halvard-2024.html",
];
