//! What is hidden without a model, and what stays.

use affiant_core::Span;
use affiant_document::Document;
use affiant_mask::{Masked, Masker};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read(name: &str, text: &str) -> Document {
    affiant_document::read(name, text.as_bytes()).unwrap()
}

fn mask(documents: &[&Document]) -> Masked {
    Masker::patterns_only().mask(documents).unwrap()
}

fn whole(masked: &Masked, document: usize) -> String {
    masked.excerpt(document, Span::new(0, usize::MAX))
}

/// Each case is a text, then ` => ` and its masked form unless it stays as it is.
#[track_caller]
fn check(cases: &[&str]) {
    let wrong = cases.iter().filter_map(|case| {
        let (text, expected) = case.split_once(" => ").unwrap_or((case, case));
        let masked = mask(&[&read("a.txt", text)]);
        let got = whole(&masked, 0);
        assert_eq!(masked.unmask(&got), text);
        (got != expected).then(|| format!("{got:?}, not {expected:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn shapes_are_hidden_anywhere() {
    check(&[
        "Write to a.quill+hr@tarn.example. => Write to [EMAIL_1].",
        "Pay GB82 WEST 1234 5698 7654 32 today. => Pay [IBAN_1] today.",
        "From 192.0.2.14 or 2001:db8::8a2e:370 at 10:15:30. => From [IP_ADDRESS_1] or [IP_ADDRESS_2] at 10:15:30.",
        "Seen: QUILL801015AB9CD => Seen: [LICENCE_1]",
        "Both QQ 12 34 56 C and qq123456c. => Both [NI_NUMBER_1] and [NI_NUMBER_1b].",
        "It is 943 476 5919. => It is [NHS_NUMBER_1].",
        "It is 078-05-1120. => It is [SSN_1].",
        "Use 4111 1111 1111 1111. => Use [CARD_1].",
        "The van, AB12 CDE, is kept at ZE9 9ZZ. => The van, [REGISTRATION_1], is kept at [POSTCODE_1].",
        "Try +44 (0)20 7946 0011 or (202) 555-0143 x12. => Try [PHONE_1] or [PHONE_2].",
    ]);
}

#[test]
fn cues_and_labels_give_values_away() {
    check(&[
        "Born on 3 May 1980, joined 4 June 2011. => Born on [BIRTH_DATE_1], joined 4 June 2011.",
        "DOB: 03/05/1980\n\nSince 3 May 1980. => DOB: [BIRTH_DATE_1]\n\nSince [BIRTH_DATE_1b].",
        "Policy no. TARN-CAR-55 ends. => Policy no. [POLICY_1] ends.",
        "Policy number: XK 40 118\n\nQuote XK40118. => Policy number: [POLICY_1]\n\nQuote [POLICY_1b].",
        "Her passport number is K4410276. => Her passport number is [ID_1].",
        "Name of policyholder\nAda Quill\n\nTown: Tarnby => Name of policyholder\n[PERSON_1]\n\nTown: [PLACE_1]",
        "My wife, Ada Quill, is a director. => My wife, [PERSON_1], is a director.",
    ]);
}

#[test]
fn columns_and_rows_give_values_away() {
    check(&[
        "Driver | Born | Passed test\nAda Quill | 03/05/1980 | 04/06/2001\nBo Tarn | 07/08/1990 | 09/10/2011 => \
         Driver | Born | Passed test\n[PERSON_1] | [BIRTH_DATE_1] | 04/06/2001\n[PERSON_2] | [BIRTH_DATE_2] | 09/10/2011",
        "Name | Ms Ada Quill | Mr Bo Tarn\nDate of birth | 03/05/1980 | 07/08/1990 => \
         Name | Ms [PERSON_1] | Mr [PERSON_2]\nDate of birth | [BIRTH_DATE_1] | [BIRTH_DATE_2]",
        "Name | Ada Quill\nFuel Kind | Diesel\nGear Box | Manual => Name | [PERSON_1]\nFuel Kind | Diesel\nGear Box | Manual",
        "Starts | Ends | Cover\n01/02/2025 | 31/01/2026 | Full\nMiles | Born | Seats\n900 | 03/05/1980 | 4 => \
         Starts | Ends | Cover\n01/02/2025 | 31/01/2026 | Full\nMiles | Born | Seats\n900 | [BIRTH_DATE_1] | 4",
    ]);
}

#[test]
fn an_address_is_hidden_whole_and_its_postcode_apart() {
    check(&[
        "I own Flat 2, 9 Tarn Walk, Orlop ZE9 9ZZ, which is let. => I own [ADDRESS_1] [POSTCODE_1], which is let.",
        "We let 400 Quill Avenue, Orlop, OR 97000-1234 for $900. => We let [ADDRESS_1] for $900.",
        "It is at Tarnstrasse 12, 10999 Orlop. => It is at [ADDRESS_1].",
        "9 Tarn Road\nOrlop\n\n2. Directorships => [ADDRESS_1]\n[ADDRESS_1b]\n\n2. Directorships",
        "Address: 9 Tarn Road Phone: 020 7946 0011 => Address: [ADDRESS_1] Phone: [PHONE_1]",
    ]);
}

#[test]
fn what_a_model_must_read_stays() {
    check(&[
        "Name: None\n\nAddress: As above\n\nSpouse's name: N/A",
        "Name of company: Orlop Marine\n\nCompany no. 01234567",
        "My husband is Finance Director of Tarn Road Surfacing Ltd.",
        "I hold 125000000 shares worth £1,250,000.00, or EUR 12 500 000, in band C.",
        "From 2019-2024, between 01/02/2025 and 2025-03-04, in the range 1001-15000.",
        "The policy 2025/26 covers 12 months. See box 4.",
        "Name: Ada Quill\n\nI chair Quill Holdings Ltd. => Name: [PERSON_1]\n\nI chair Quill Holdings Ltd.",
        "Name: Ada Quill\n\nI own Ada Quill Design Ltd. => Name: [PERSON_1]\n\nI own [PERSON_1] Design Ltd.",
        "Name: Ada May\n\nMay I add a note? => Name: [PERSON_1]\n\nMay I add a note?",
    ]);
}

#[test]
fn one_person_has_one_number_and_two_never_share() {
    check(&[
        "Mr Chidi Obi, or MR C OBI, or Obi. => Mr [PERSON_1], or MR [PERSON_1b], or [PERSON_1c].",
        "Name: OBI, Chidi\n\nSigned: C. Obi => Name: [PERSON_1]\n\nSigned: [PERSON_1b]",
        "Ms Zoë Tarn-Obi is ZOE TARN OBI. => Ms [PERSON_1] is [PERSON_1b].",
        "Mr Chidi Obi and Mrs Cara Obi; MRS C OBI; C Obi; Obi. => Mr [PERSON_1] and Mrs [PERSON_2]; MRS [PERSON_2b]; [PERSON_3]; [PERSON_4].",
        "Name: Chidi Obi\n\nMrs Obi has shares. => Name: [PERSON_1]\n\nMrs [PERSON_2] has shares.",
        "Dr Chidi Obi, Mr C Obi and Mrs C Obi. => Dr [PERSON_1], Mr [PERSON_2] and Mrs [PERSON_3].",
        "Mr Chidi Obi Jr and Mr Chidi Obi Sr. => Mr [PERSON_1] and Mr [PERSON_2].",
        "Mr Chidi A Obi and Mr Chidi B Obi. => Mr [PERSON_1] and Mr [PERSON_2].",
    ]);
}

#[test]
fn a_name_in_one_document_is_hidden_in_an_earlier_one() {
    let masked = mask(&[&read("a.txt", "It covers A QUILL."), &read("b.txt", "Policyholder: Ada Quill")]);
    assert_eq!(
        [whole(&masked, 0), whole(&masked, 1)],
        ["It covers [PERSON_1].", "Policyholder: [PERSON_1b]"]
    );
}

#[test]
fn overlapping_findings_give_one_token_each() {
    check(&[
        "Ms Ada Quill, ada.quill@tarn.example => Ms [PERSON_1], [EMAIL_1]",
        "Ms Ada Quill lives at 9 Quill Street. => Ms [PERSON_1] lives at [ADDRESS_1].",
    ]);
}

#[test]
fn part_of_a_value_gives_its_token() {
    let masked = mask(&[&read("a.txt", "Name: Ada Quill, clerk")]);
    let excerpts =
        [(0, 8), (8, 12), (12, 22), (8, 8)].map(|(start, end)| masked.excerpt(0, Span::new(start, end)));
    assert_eq!(excerpts, ["Name: [PERSON_1]", "[PERSON_1]", "[PERSON_1], clerk", ""]);
}

#[test]
fn mangled_tokens_turn_back_and_lookalikes_do_not() {
    let masked = mask(&[&read("a.txt", "Ms Ada Quill, A Quill")]);
    assert_eq!(masked.unmask("PERSON_1, [person_1B], [PERSON_12]"), "Ada Quill, A Quill, [PERSON_12]");
    check(&["[PERSON_1] or person_2 is Ms Ada Quill => [PERSON_1] or person_2 is Ms [PERSON_3]"]);
}

#[test]
fn hidden_and_struck_text_is_left_out() {
    let html = "<p>Name: Ada <s>Obi</s> Quill</p><p>None<span style='display:none'> Bo Tarn</span></p>";
    let text = whole(&mask(&[&read("a.html", html)]), 0);
    assert_eq!(text.split_whitespace().collect::<Vec<_>>(), ["Name:", "[PERSON_1]", "[PERSON_1b]", "None"]);
}

const PIECES: &str = "Name:~Address:~Born~Policy~Mr~Mrs~Dr.~my wife~Ada~Quill~QUILL~A.~Zoë~O'Obi~van~9~Tarn Road~Flat~\
    ZE9 9ZZ~03/05/1980~020 7946 0011~a@tarn.example~Ltd~£900~[PERSON_1]~person_2~POSTCODE_1b~[~]~_~1~b~|~,~.~:~(~)~-~'~/";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn unmasking_gives_the_original(
        parts in prop::collection::vec(
            (
                prop_oneof![12 => prop::sample::select(PIECES.split('~').collect::<Vec<_>>()).prop_map(str::to_owned), 1 => "\\PC{1,3}"],
                prop::sample::select(vec![" ", " ", " ", "", "\n", "\n\n", "\t", "    ", " | "]),
            ),
            1..40,
        ),
    ) {
        let text: String = parts.iter().flat_map(|(piece, gap)| [piece, *gap]).collect();
        let Ok(document) = affiant_document::read("a.txt", text.as_bytes()) else { return Ok(()) };
        let masked = mask(&[&document]);
        prop_assert_eq!(masked.unmask(&whole(&masked, 0)), document.source.text());
        prop_assert!(masked.spans(0).is_sorted_by(|left, right| left.span.end <= right.span.start));
    }
}
