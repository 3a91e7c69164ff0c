//! The cost of learning and reading a round of Word returns, against that of only parsing them.
//!
//! Run it with `cargo bench -p affiant --bench round`. A number after `--` replaces the larger round's size.

mod invented;
mod timing;

use std::io::{BufRead, BufReader, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use affiant::{Isolation, Opener};
use invented::word;
use timing::{Cost, Result, extract, in_turns};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The command's allocator, so that parsing alone is not slowed by another.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const JOBS: usize = 2;
/// Given this and a folder, the benchmark parses the folder's files and ends.
const PARSE_ONLY: &str = "--parse-only";

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
/// About the size of the styles that Word saves with a new document.
const STYLES_BYTES: usize = 30_000;

/// How a question is answered.
enum Boxes {
    YouAndPartner,
    Table,
    YesOrNo,
}

/// Each heading with its guidance, its boxes, and answers in which `@` stands for a name.
const QUESTIONS: [(&str, &str, Boxes, [&str; 2]); 8] = [
    (
        "Other employment",
        "Give any paid work outside the Trust, including self-employment. Name the employer and the job.",
        Boxes::YouAndPartner,
        ["Bookkeeper, @ Kitchens Ltd", "Part-time tutor at @ College"],
    ),
    (
        "Directorships",
        "List each company or charity of which you are a director or trustee, whether paid or unpaid.",
        Boxes::Table,
        ["@ Looms Ltd", "@ Ferries plc"],
    ),
    (
        "Shareholdings",
        "Name any company in which shares are held. You need not list pension funds or unit trusts.",
        Boxes::YouAndPartner,
        ["400 ordinary shares in @ Energy plc", "@ Water plc, worth about £2,500"],
    ),
    (
        "Land and property",
        "Give the address of any land or property owned or leased in the area that the Trust serves.",
        Boxes::YouAndPartner,
        ["12 @ Road, Eskerton", "Flat 2, 7 @ Street, Eskerton (let to a tenant)"],
    ),
    (
        "Consultancy",
        "In the last 12 months, have you been paid to advise any body that deals with the Trust?",
        Boxes::YesOrNo,
        ["Adviser to @ Marine LLP", "Two days of consultancy for @ Systems Ltd, £900"],
    ),
    (
        "Memberships",
        "Name any professional body, trade union or campaign group in which a position of control is held.",
        Boxes::YouAndPartner,
        ["Treasurer, @ Civic Society", "Chair of the @ Growers Association"],
    ),
    (
        "Gifts and hospitality",
        "Have you accepted a gift or hospitality worth more than £25 from a contractor or supplier?",
        Boxes::YesOrNo,
        ["Dinner as a guest of @ Lifts Ltd, £60", "A hamper from @ Foods Ltd"],
    ),
    (
        "Close relationships",
        "Are you related to a board member, or to anyone who works for one of our suppliers?",
        Boxes::YesOrNo,
        ["My sister is a buyer at @ Roofing Ltd.", "My father is a director of @ Haulage Ltd."],
    ),
];

/// Choices that are the same on every run (a linear congruential generator).
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn interest(&mut self, answers: &[&str]) -> String {
        self.pick(answers).replace('@', &word(self.below(160_000)))
    }

    /// An interest, a nil or an empty box.
    fn answer(&mut self, answers: &[&str]) -> String {
        match self.below(20) {
            0 => String::new(),
            1..=6 => self.interest(answers),
            _ => self.pick(&["None", "None", "none", "Nil", "N/A"]).to_owned(),
        }
    }
}

fn paragraph(style: &str, text: &str) -> String {
    format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#)
}

fn table(rows: &[[&str; 2]]) -> String {
    let cell = |text: &str| format!("<w:tc>{}</w:tc>", paragraph("Normal", text));
    let rows: Vec<String> =
        rows.iter().map(|row| format!("<w:tr>{}</w:tr>", row.map(cell).concat())).collect();
    let grid = r#"<w:gridCol w:w="4500"/>"#.repeat(2);
    format!("<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{}</w:tbl>", rows.concat())
}

fn filled(boxes: &Boxes, answers: &[&str], dice: &mut Dice) -> String {
    match boxes {
        Boxes::YouAndPartner => {
            let (own, partner) = (dice.answer(answers), dice.answer(answers));
            table(&[["You", "Your spouse or partner"], [own.as_str(), partner.as_str()]])
        }
        Boxes::Table => {
            let held: Vec<String> = (0..dice.below(3)).map(|_| dice.interest(answers)).collect();
            let mut rows = vec![["Organisation", "Position"], ["e.g. Anytown Builders Ltd", "Director"]];
            rows.extend(held.iter().map(|it| [it.as_str(), dice.pick(&["Director", "Chair"])]));
            rows.extend(held.is_empty().then_some(["None", ""]));
            rows.resize(5, ["", ""]);
            table(&rows)
        }
        Boxes::YesOrNo => {
            let (ticks, details) = match dice.below(20) {
                0 => ("☐ Yes   ☐ No", String::new()),
                1..=4 => ("☒ Yes   ☐ No", dice.interest(answers)),
                _ => ("☐ Yes   ☒ No", String::new()),
            };
            paragraph("Normal", ticks) + table(&[["If yes, give details", details.as_str()]]).as_str()
        }
    }
}

/// The main part of one person's return.
fn document(number: usize, dice: &mut Dice) -> String {
    let first = dice.pick(&["Ada", "Bilal", "Carys", "Dmitri", "Efua", "Finn", "Gita", "Hugo"]);
    let (name, staff_number) = (format!("{first} {}", word(number)), (100_000 + number).to_string());
    let post = dice.pick(&["Buyer", "Engineer", "Lock Keeper", "Accountant", "Ecologist", "Surveyor"]);
    let date = format!("{} {} 2025", 1 + dice.below(28), dice.pick(&["April", "May"]));
    let mut body = vec![
        paragraph("Title", "Eskerton Waterways Trust: Annual Declaration of Interests"),
        paragraph(
            "Normal",
            "Please answer every question, and write None where you have nothing to declare.",
        ),
        table(&[["Full name", name.as_str()], ["Staff number", staff_number.as_str()], ["Job title", post]]),
    ];
    for (index, (heading, guidance, boxes, answers)) in QUESTIONS.iter().enumerate() {
        body.push(paragraph("Heading1", &format!("{}. {heading}", index + 1)));
        body.extend([paragraph("Normal", guidance), filled(boxes, answers, dice)]);
    }
    body.extend([
        paragraph("Heading1", "Declaration"),
        paragraph("Normal", "I confirm that this form is complete and correct to the best of my knowledge."),
        table(&[["Signed", name.as_str()], ["Date", date.as_str()]]),
    ]);
    let namespace = format!("{SCHEMAS}/wordprocessingml/2006/main");
    format!(r#"<w:document xmlns:w="{namespace}"><w:body>{}</w:body></w:document>"#, body.concat())
}

/// The styles that the form uses, after a list of unused ones such as makes up most of Word's own.
fn styles() -> String {
    let mut unused = String::new();
    for number in 0.. {
        if unused.len() >= STYLES_BYTES {
            break;
        }
        let (name, priority) = (word(number), number % 100);
        let entry =
            format!(r#"<w:lsdException w:name="{name}" w:semiHidden="1" w:uiPriority="{priority}"/>"#);
        unused.push_str(&entry);
    }
    let used = [("Normal", "Normal", 0, 22), ("Title", "Title", 1, 36), ("Heading1", "heading 1", 1, 26)];
    let used = used.map(|(id, name, bold, size)| {
        let look = format!(r#"<w:rPr><w:b w:val="{bold}"/><w:sz w:val="{size}"/></w:rPr>"#);
        format!(r#"<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/>{look}</w:style>"#)
    });
    let (namespace, used) = (format!("{SCHEMAS}/wordprocessingml/2006/main"), used.concat());
    format!(r#"<w:styles xmlns:w="{namespace}"><w:latentStyles>{unused}</w:latentStyles>{used}</w:styles>"#)
}

/// The parts that every return has alike.
fn common_parts() -> [(&'static str, String); 4] {
    let link = |kind: &str, target: &str| {
        let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}");
        let link = format!(r#"<Relationship Id="rId1" Type="{kind}" Target="{target}"/>"#);
        format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{link}</Relationships>"#)
    };
    let types = [
        ("_rels/.rels", "package.relationships"),
        ("word/_rels/document.xml.rels", "package.relationships"),
        ("word/document.xml", "officedocument.wordprocessingml.document.main"),
        ("word/styles.xml", "officedocument.wordprocessingml.styles"),
    ];
    let types = types.map(|(part, kind)| {
        format!(r#"<Override PartName="/{part}" ContentType="application/vnd.openxmlformats-{kind}+xml"/>"#)
    });
    let types = format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{}</Types>"#, types.concat());
    [
        ("[Content_Types].xml", types),
        ("_rels/.rels", link("officeDocument", "word/document.xml")),
        ("word/_rels/document.xml.rels", link("styles", "styles.xml")),
        ("word/styles.xml", styles()),
    ]
}

/// Writes so many returns, and gives their size in bytes.
fn write_round(folder: &Path, count: usize) -> Result<usize> {
    std::fs::create_dir_all(folder)?;
    let (common, mut dice, mut bytes) = (common_parts(), Dice(1), 0);
    for number in 0..count {
        let own = [("word/document.xml", document(number, &mut dice))];
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in common.iter().chain(&own) {
            archive.start_file(*name, SimpleFileOptions::default())?;
            archive.write_all(xml.as_bytes())?;
        }
        let file = archive.finish()?.into_inner();
        bytes += file.len();
        std::fs::write(folder.join(format!("{number:06}.docx")), file)?;
    }
    Ok(bytes)
}

/// Parses each file as `affiant extract` does, in the same children and on as many threads, and reads none.
fn parse(folder: &Path) -> Result<()> {
    let paths = std::fs::read_dir(folder)?.map(|entry| entry.map(|it| it.path()));
    let mut paths = paths.collect::<std::io::Result<Vec<PathBuf>>>()?;
    paths.sort();
    let (opener, next) =
        (Opener::new().isolate(Isolation::new(env!("CARGO_BIN_EXE_affiant"))), AtomicUsize::new(0));
    let work = || -> std::result::Result<(), affiant::Error> {
        while let Some(path) = paths.get(next.fetch_add(1, Ordering::Relaxed)) {
            for part in opener.open(&path.to_string_lossy(), &affiant_document::load(path)?) {
                part.document?;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| -> Result<()> {
        for worker in [(); JOBS].map(|()| scope.spawn(work)) {
            worker.join().map_err(|_| "a thread panicked")?.map_err(|error| error.to_string())?;
        }
        Ok(())
    })
}

fn parse_only(folder: &Path) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(PARSE_ONLY).arg(folder);
    Ok(command)
}

/// Fails unless every return is read on a form that was learned from the round.
fn check(folder: &Path, count: usize) -> Result<()> {
    let mut child = extract(folder, JOBS).stdout(Stdio::piped()).spawn()?;
    let mut learned = 0;
    // Line by line, because a child's peak memory is never reported as less than its parent's.
    for line in BufReader::new(child.stdout.take().ok_or("no pipe")?).lines() {
        let result: serde_json::Value = serde_json::from_str(&line?)?;
        learned += usize::from(result["form"]["known_from"] == "round");
    }
    let status = child.wait()?;
    if !status.success() || learned != count {
        return Err(format!("{learned} of {count} returns were read on a learned form ({status})").into());
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut own = std::env::args_os().skip(1);
    if own.next().is_some_and(|it| it == PARSE_ONLY) {
        return parse(Path::new(&own.next().ok_or("no folder")?));
    }
    let Some(mut given) = timing::arguments() else { return Ok(()) };
    let count: usize = given.pop().map_or(Ok(50_000), |it| it.parse())?;
    let tenth = count / 10;
    let folder = tempfile::tempdir()?;
    let (few, many) = (folder.path().join("few"), folder.path().join("many"));
    write_round(&few, tenth)?;
    check(&few, tenth)?;
    let bytes = write_round(&many, count)?;
    check(&many, count)?;
    println!("{count} Word returns of {} bytes on average, all read on a learned form", bytes / count);

    let [parsed, read, all] = in_turns(3, |which| match which {
        0 => Cost::of(parse_only(&few)?),
        1 => Cost::of(extract(&few, JOBS)),
        _ => Cost::of(extract(&many, JOBS)),
    })?;
    let runs =
        [("parse only", tenth, parsed), ("learn and read", tenth, read), ("learn and read", count, all)];
    for (work, returns, cost) in runs {
        let (seconds, megabytes) = (cost.seconds, cost.peak_bytes / 1e6);
        println!("{work:<14} {returns:>6} with {JOBS} jobs: {seconds:>6.2} s, peak memory {megabytes:.1} MB");
    }
    println!(
        "learning and reading takes {:.2} times as long as parsing (the aim is at most 2)",
        read.seconds / parsed.seconds
    );
    println!(
        "10 times the returns: {:.1} times the time and {:.2} times the memory, or {:.0} bytes for each extra file",
        all.seconds / read.seconds,
        all.peak_bytes / read.peak_bytes,
        (all.peak_bytes - read.peak_bytes) / (count - tenth) as f64
    );
    Ok(())
}
