//! Each job through the library alone, with results that are read back from their JSON.
#![cfg(feature = "register")]

use std::path::PathBuf;

use affiant::{
    Answer, Declaration, DeclarationData, ErrorCode, Extractor, FilingSettings, Filings, KnownFrom,
    MaskSettings, MaskedText, Masker, Opener, Outcome, Pack, PackReader, Register, Search, Selection, Status,
    Unit, Unreadable,
};
use serde_json::{Value, json};

fn example(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../examples", name].iter().collect()
}

/// The JSON of a result, which must be the same once it has been read back as each of the types.
macro_rules! read_back {
    ($result:expr, $($kind:ty),+) => {{
        let json = serde_json::to_string(&$result).unwrap();
        $(assert_eq!(serde_json::to_string(&serde_json::from_str::<$kind>(&json).unwrap()).unwrap(), json);)+
        serde_json::from_str::<Value>(&json).unwrap()
    }};
}

#[test]
fn a_folder_is_read_as_a_round_and_its_evidence_counts_in_the_text() {
    let results = Extractor::new().extract([example("round"), example("declarations")]);
    assert_eq!(results.len(), 12);
    for (at, declaration) in results.into_iter().map(Result::unwrap).enumerate() {
        assert_eq!(declaration.form().known_from() == KnownFrom::Round, at < 6);
        read_back!(declaration, Declaration, DeclarationData);
        let text = Opener::new().text(declaration.source(), declaration.part()).unwrap();
        for evidence in declaration.rows().iter().flat_map(|it| it.evidence()) {
            assert_eq!(text.at(evidence), Some(evidence.quote()));
        }
    }
}

#[test]
fn a_nil_is_not_read_back_without_its_evidence() {
    let declaration = Extractor::new().extract([example("round/lindqvist.pdf")]).remove(0).unwrap();
    let mut json = serde_json::to_value(&declaration).unwrap();
    let nil = declaration.rows().iter().position(|it| it.outcome() == Outcome::NilDeclared).unwrap();
    json["rows"][nil]["evidence"] = json!([]);
    assert!(serde_json::from_value::<Declaration>(json).unwrap_err().to_string().contains("no evidence"));
}

#[test]
fn a_batch_tells_its_progress_keeps_its_order_and_can_be_stopped() {
    let (paths, mut seen) = ([example("absent.pdf"), example("round")], Vec::new());
    let ended = Extractor::new().extract_each(&paths, |mut results, progress| {
        seen.push((
            progress.done,
            progress.total,
            results.remove(0).map_err(|it| read_back!(it, Unreadable)).is_ok(),
        ));
        if progress.done == 3 { Err("enough") } else { Ok(()) }
    });
    assert_eq!((ended, seen), (Err("enough"), vec![(1, 7, false), (2, 7, true), (3, 7, true)]));
}

#[test]
fn a_drafted_profile_reads_a_return_alone() {
    let draft = Extractor::new().draft([example("round")], "annual").unwrap();
    let extractor = Extractor::new().profile(affiant::Profile::from_toml(&draft.toml).unwrap());
    let form = extractor.extract_path(example("round/raman.pdf")).remove(0).unwrap().form().clone();
    assert_eq!((form.known_from(), form.questions()), (KnownFrom::Profile, 6));
}

#[test]
fn a_page_is_drawn_only_where_there_is_one() {
    let page = |name, page| Opener::new().page(example(name), None, page, 200);
    assert!(page("round/raman.pdf", 1).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(page("round/raman.pdf", 9).unwrap_err().code(), ErrorCode::Empty);
}

#[test]
fn a_pack_is_merged_or_refused() {
    let pack = PackReader::default().read([example("packs/motor")]).unwrap();
    let json = read_back!(pack, Pack);
    assert_eq!(json["record"]["vehicle_details"]["vrm"], pack.fields["vehicle_details.vrm"].value);
    assert_eq!(
        (pack.fields["vehicle_details.vrm"].outcome, pack.conflicts.is_empty()),
        (Outcome::Extracted, false)
    );
    let refusal = PackReader::default().read([example("round/raman.pdf")]).unwrap_err();
    assert_eq!(refusal.error().code(), ErrorCode::IncompletePack);
}

#[test]
fn filings_answer_or_abstain() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = FilingSettings::default();
    (settings.search, settings.index_folder) = (Search::Lexical, folder.path().to_owned());
    let mut filings = Filings::new(settings).unwrap();
    let failures = filings.add([example("filings"), example("round/raman.pdf")]);
    assert_eq!(failures.iter().map(|it| it.error().code()).collect::<Vec<_>>(), [ErrorCode::NotAFiling]);
    let answer = filings.ask("What was Halvard's revenue in 2024?").unwrap();
    assert_eq!((answer.value.as_deref(), answer.unit), (Some("840000000"), Some(Unit::Usd)));
    read_back!(answer, Answer);
    assert_eq!(filings.ask("What was Halvard's revenue in 2011?").unwrap().status, Status::Abstained);
    assert_eq!(serde_json::from_value::<Unit>(json!("EUR/share")).unwrap().to_string(), "EUR/share");
}

#[test]
fn a_masked_text_has_tokens_for_personal_details() {
    let mut settings = MaskSettings::default();
    settings.ner_model = None;
    let masked = Masker::new(&settings).unwrap().mask([example("round/lindqvist.pdf")]).remove(0).unwrap();
    assert!(
        !masked.text.contains("Lindqvist") && masked.spans.iter().all(|it| masked.text.contains(&it.token))
    );
    read_back!(masked, MaskedText);
}

#[test]
fn a_register_gives_back_what_was_added() {
    let folder = tempfile::tempdir().unwrap();
    let (location, empty) = (folder.path().join("register"), folder.path().join("empty.txt"));
    std::fs::write(&empty, "").unwrap();
    assert!(Register::open(location.to_str().unwrap()).is_err());
    let (register, mut lost) = (Register::create(location.to_str().unwrap()).unwrap(), Vec::new());
    let paths = [example("round"), example("packs/motor"), empty, example("absent.pdf")];
    let added = register.add(paths, "clerk", |step| lost.extend(step.err().cloned())).unwrap();
    assert_eq!((added.failed, lost.len(), register.failures().unwrap().len()), (2, 1, 1));
    let stored = register.declarations(&Selection::default()).unwrap();
    let read = Extractor::new().extract([example("round")]).into_iter().map(Result::unwrap);
    assert_eq!(
        stored
            .iter()
            .map(|it| (it.declaration.declarant.clone(), it.declaration.rows.len()))
            .collect::<Vec<_>>(),
        read.map(|it| (it.declarant().map(str::to_owned), it.rows().len())).collect::<Vec<_>>()
    );
    assert_eq!(register.packs().unwrap().len(), 1);
}
