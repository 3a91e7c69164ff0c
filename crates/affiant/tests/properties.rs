//! What holds for every form, checked on generated ones.

mod layouts;

use affiant::{Declaration, ErrorCode, Extractor, Outcome, Row, Sum};
use layouts::{Answer, BANDS, Facts, Item, Layout, SECTIONS, Value, facts};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestCaseResult, TestRunner};

/// The seed is fixed so that a failure is the fault of a change, and is the same on every machine.
fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let rng_seed = RngSeed::Fixed(1);
    let config = ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() };
    if let Err(failure) = TestRunner::new(config).run(&strategy, property) {
        panic!("{failure}");
    }
}

fn extract(layout: Layout, form: &str) -> Result<Declaration, TestCaseError> {
    let mut results = Extractor::new().extract_bytes(layout.file_name(), form.as_bytes());
    prop_assert_eq!(results.len(), 1, "in\n{}", form);
    results.remove(0).map_err(|error| TestCaseError::fail(format!("{error} in\n{form}")))
}

fn stated_rows(facts: &Facts) -> Vec<String> {
    let cents = |dollars: u32| i64::from(dollars) * 100;
    let sum = |value| match value {
        Value::Dollars(dollars) => Sum::Exact(cents(dollars)),
        Value::Band(index) => Sum::Range(Some(cents(BANDS[index].1)), Some(cents(BANDS[index].2))),
    };
    let mut rows = Vec::new();
    for ((section, _), answer) in SECTIONS.iter().zip(&facts.answers) {
        match answer {
            Answer::Items(items) => rows.extend(items.iter().map(|item| {
                let amount = item.value.map(|value| (Some("USD"), sum(value)));
                let what = (Some(item.holder.name), Some(item.kind.name), Some(item.entity));
                format!("{section} {what:?} {amount:?} {:?}", item.percent)
            })),
            Answer::Nil => rows.push(format!("{section} NIL_DECLARED None")),
            Answer::Silence => rows.push(format!("{section} NOT_STATED {:?}", Some("blank"))),
        }
    }
    rows
}

fn read_row(row: &Row) -> String {
    if row.outcome() != Outcome::Extracted {
        return format!("{} {} {:?}", row.section(), row.outcome().as_str(), row.reason());
    }
    let amount = row.amount().map(|money| (money.currency.map(|code| code.to_string()), money.sum));
    let what = (row.holder().map(|it| it.as_str()), row.interest_type().map(|it| it.as_str()), row.entity());
    format!("{} {what:?} {amount:?} {:?}", row.section(), row.percent())
}

/// Comparing each layout with the facts, not with another layout, also catches a mistake that all share.
fn gives_the_facts(layout: Layout) {
    check(96, facts(), |facts| {
        let form = layout.render(&facts);
        let read = extract(layout, &form)?;
        let rows: Vec<String> = read.rows().iter().map(read_row).collect();
        prop_assert_eq!(rows, stated_rows(&facts), "in\n{}", form);

        let words = [read.reference(), read.declarant(), read.role(), read.unit()];
        prop_assert_eq!(
            words,
            [&facts.reference, facts.declarant, facts.role, facts.unit].map(Some),
            "in\n{}",
            form
        );
        let dates = [read.declared_on(), read.period_start(), read.period_end()];
        let [start, end] = facts.period();
        let stated = [facts.iso_date(), start, end].map(Some);
        prop_assert_eq!(dates.map(|date| date.map(|date| date.to_string())), stated, "in\n{}", form);
        Ok(())
    });
}

macro_rules! each_layout {
    ($($name:ident: $layout:ident),* $(,)?) => {
        mod the_same_facts_give_the_same_rows {
            $(#[test]
            fn $name() {
                super::gives_the_facts(super::Layout::$layout);
            })*
        }
    };
}

each_layout! {
    in_2019_prose: Prose2019,
    in_2022_blocks: Blocks2022,
    in_2025_pipe_tables: Pipes2025,
    in_fixed_width_tables: FixedWidth,
    in_markdown: Markdown,
    in_html: Html,
    in_csv: Csv,
    in_pdf: Pdf,
}

#[test]
fn emptying_an_answer_never_yields_a_nil() {
    check(48, (facts(), select(Layout::all())), |(facts, layout)| {
        for (index, (section, _)) in SECTIONS.into_iter().enumerate() {
            let mut emptied = facts.clone();
            emptied.answers[index] = Answer::Silence;
            let form = layout.render(&emptied);
            let read = extract(layout, &form)?;
            let outcomes: Vec<_> =
                read.rows().iter().filter(|row| row.section() == section).map(Row::outcome).collect();
            prop_assert_eq!(outcomes, [Outcome::NotStated], "{} in\n{}", section, form);
        }
        Ok(())
    });
}

#[test]
fn two_identical_interests_are_two_rows() {
    check(96, (facts(), select(Layout::all())), |(mut facts, layout)| {
        for answer in &mut facts.answers {
            if let Answer::Items(items) = answer {
                *items = vec![Item { value: None, ..items[0].clone() }; 2];
            }
        }
        let form = layout.render(&facts);
        let rows: Vec<String> = extract(layout, &form)?.rows().iter().map(read_row).collect();
        prop_assert_eq!(rows, stated_rows(&facts), "in\n{}", form);
        Ok(())
    });
}

fn quotes_match(file: &str, bytes: &[u8], read: &Declaration) -> TestCaseResult {
    let document = affiant_document::read(file, bytes)?;
    let text: Vec<char> = document.source.text().chars().collect();
    let of_warnings = read.warnings().iter().flat_map(|warning| warning.evidence());
    for evidence in read.rows().iter().flat_map(Row::evidence).chain(of_warnings) {
        let span = text.get(evidence.start()..evidence.end()).map(String::from_iter);
        prop_assert_eq!(span.as_deref(), Some(evidence.quote()));
    }
    for row in read.rows().iter().filter(|row| row.outcome() != Outcome::NotStated) {
        prop_assert!(!row.evidence().is_empty(), "no evidence for {}", read_row(row));
    }
    Ok(())
}

#[test]
fn each_quote_equals_its_span() {
    check(96, (facts(), select(Layout::all())), |(facts, layout)| {
        let form = layout.render(&facts);
        quotes_match(layout.file_name(), form.as_bytes(), &extract(layout, &form)?)
    });
}

/// Any bytes give declarations whose quotes hold, or an error that is not affiant's own failure.
fn is_survived(file: &str, bytes: &[u8]) -> TestCaseResult {
    for result in Extractor::new().extract_bytes(file, bytes) {
        match result {
            Ok(read) => quotes_match(file, bytes, &read)?,
            Err(failure) => {
                prop_assert_ne!(
                    failure.error().code(),
                    ErrorCode::Internal,
                    "in\n{}",
                    String::from_utf8_lossy(bytes)
                );
            }
        }
    }
    Ok(())
}

/// Marks that mean something to a reader, and characters whose length changes with case or encoding.
fn scrap() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const SCRAPS: &[&str] = &[
        "\n", "\n\n", "\r", "\t", " ", "    ", "|", ":", ",", ";", ".", "\"", "(", ")", "-", "---", "#", "<td>",
        "[x]", "[ ]", "☒", "$", "£", "%", "1.", "99999999999999999999999", "31/02/2025", "None", "other than",
        "my wife", "and", "Ltd", "Band", "\n1. Shares\n", "\n2. Directorships\n", "İ", "ß", "e\u{301}", "\u{a0}", "𝔸",
    ];
    prop_oneof![4 => select(SCRAPS).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)]
}

#[test]
fn arbitrary_text_is_never_an_internal_error() {
    let text = prop::collection::vec(scrap(), 0..60).prop_map(|scraps| scraps.concat());
    check(256, (text, select(Layout::all())), |(text, layout)| {
        is_survived(layout.file_name(), text.as_bytes())?;
        is_survived(
            layout.file_name(),
            format!("Declaration of interests\n\n1. Securities\n{text}").as_bytes(),
        )
    });
}

#[test]
fn a_mutated_form_is_never_an_internal_error() {
    let edits = prop::collection::vec((any::<Index>(), prop_oneof![0..3_usize, 0..80_usize], scrap()), 1..10);
    check(256, (facts(), select(Layout::all()), edits), |(facts, layout, edits)| {
        let mut form: Vec<char> = layout.render(&facts).chars().collect();
        for (at, length, scrap) in edits {
            let start = at.index(form.len() + 1);
            form.splice(start..form.len().min(start + length), scrap.chars());
        }
        is_survived(layout.file_name(), String::from_iter(form).as_bytes())
    });
}
