//! Runs the `tesseract` program. Pictures go to it through a pipe, so no copy of them is left on disk.

use std::fmt;
use std::io::{Cursor, ErrorKind, Write};
use std::process::{Command, Stdio};

use affiant_core::language::Language;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray8;

use crate::area::Area;
use crate::picture::Picture;

/// Below this confidence a word is uncertain.
pub(crate) const SURE: f32 = 70.0;
/// Below this confidence a word is no reading at all, unless it stands among better ones.
pub(crate) const LEGIBLE: f32 = 45.0;

const VARIABLE: &str = "AFFIANT_TESSERACT";

/// Why OCR could not be run. It prints as the cause and what to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    /// The program was not found.
    Missing,
    /// The program failed, with what it said.
    Failed(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => write!(f, "the OCR program tesseract was not found; install it")?,
            Self::Failed(said) => {
                write!(f, "the OCR program tesseract failed ({said}); install it with its English data")?;
            }
        }
        write!(
            f,
            " (`sudo apt install tesseract-ocr`, `brew install tesseract`, or on Windows \
             `winget install UB-Mannheim.TesseractOCR`) and put it on PATH or name it in {VARIABLE}"
        )
    }
}

/// One word as read.
#[derive(Debug, Clone)]
pub(crate) struct OcrWord {
    pub(crate) text: String,
    pub(crate) area: Area,
    /// From 0 to 100.
    pub(crate) confidence: f32,
    /// The same for the words of one line of one picture.
    pub(crate) line: i32,
}

/// What tesseract is told that each picture holds, as its page segmentation mode.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Block = 6,
    Line = 7,
}

/// The words of each picture, from one run of the program.
pub(crate) fn read(
    pictures: &[Picture],
    shape: Shape,
    language: &Language,
) -> Result<Vec<Vec<OcrWord>>, Failure> {
    let mut found = vec![Vec::new(); pictures.len()];
    if pictures.is_empty() {
        return Ok(found);
    }
    let input = encode(pictures).map_err(|error| Failure::Failed(error.to_string()))?;
    let output = run(&input, shape, language)?;
    if !output.starts_with("level\t") {
        return Err(Failure::Failed("it printed no table of words".into()));
    }
    for (page, guess) in output.lines().filter_map(parse) {
        if let Some(words) = found.get_mut(page) {
            words.push(guess);
        }
    }
    Ok(found)
}

/// Whether the program runs, and has its English data.
pub fn check_ocr() -> Result<(), Failure> {
    read(&[Picture::new(64, 64, 1, &[u8::MAX; 64 * 64])], Shape::Line, Language::english()).map(drop)
}

fn command() -> Command {
    Command::new(
        std::env::var_os(VARIABLE).filter(|name| !name.is_empty()).unwrap_or_else(|| "tesseract".into()),
    )
}

/// Whether the program has its data for a language.
pub(crate) fn knows(language: &Language) -> bool {
    let listed = command().arg("--list-langs").stdin(Stdio::null()).output();
    listed.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).lines().any(|line| line.trim() == language.ocr))
}

fn encode(pictures: &[Picture]) -> tiff::TiffResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?;
    for picture in pictures {
        encoder.write_image::<Gray8>(picture.width as u32, picture.height as u32, &picture.pixels)?;
    }
    Ok(file.into_inner())
}

fn run(input: &[u8], shape: Shape, language: &Language) -> Result<String, Failure> {
    let failure = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => Failure::Missing,
        _ => Failure::Failed(error.to_string()),
    };
    let mut child = command()
        .args(["stdin", "stdout", "-l", &language.ocr, "--dpi", "300", "--psm", &(shape as u8).to_string()])
        .args(["-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"])
        // Its threads cost more than they save, and files are read in parallel already.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failure)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If the pipe breaks, the exit status says why.
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
        child.wait_with_output()
    })
    .map_err(failure)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().find(|line| !line.is_empty() && !line.starts_with("Page "));
        return Err(Failure::Failed(cause.map_or_else(|| output.status.to_string(), str::to_owned)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A row of the TSV output that is a word, with the index of its picture.
fn parse(row: &str) -> Option<(usize, OcrWord)> {
    let fields: Vec<&str> = row.split('\t').collect();
    let ["5", page, _, paragraph, line, _, left, top, width, height, confidence, text] = fields[..] else {
        return None;
    };
    let number = |field: &str| field.parse::<u16>().ok().map(i32::from);
    let (left, top) = (number(left)?, number(top)?);
    let guess = OcrWord {
        text: Some(text.split_whitespace().collect::<String>()).filter(|text| !text.is_empty())?,
        area: Area::new(left, top, left + number(width)?, top + number(height)?),
        confidence: confidence.parse().ok()?,
        line: number(paragraph)? * 1000 + number(line)?,
    };
    Some((page.parse::<usize>().ok()?.checked_sub(1)?, guess))
}
