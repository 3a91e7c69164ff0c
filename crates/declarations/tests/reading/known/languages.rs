//! One form in each language that has a vocabulary, and in one that has none.

use affiant_declarations::{Declaration, Settings};

use super::{headings, page, read, sections};

/// A form's own words: its title, the name's label, three questions, the labels of the first one's two columns, and
/// the labels of the date and the signature.
struct Wording([&'static str; 9]);

const FRENCH: Wording = Wording([
    "Déclaration d'intérêts",
    "Nom et prénom",
    "Participations financières dans le capital d'une société",
    "Fonctions de dirigeant ou d'administrateur",
    "Cadeaux et invitations que vous avez reçus",
    "Société",
    "Valeur",
    "Date",
    "Signature",
]);
const GERMAN: Wording = Wording([
    "Erklärung zu Interessenkonflikten",
    "Name, Vorname",
    "Beteiligungen an Unternehmen",
    "Mitgliedschaft in einem Vorstand oder Aufsichtsrat",
    "Geschenke und Einladungen, die Sie erhalten haben",
    "Unternehmen",
    "Wert",
    "Datum",
    "Unterschrift",
]);
const SPANISH: Wording = Wording([
    "Declaración de intereses",
    "Nombre y apellidos",
    "Participaciones en el capital de sociedades",
    "Cargos en consejos de administración",
    "Regalos e invitaciones que haya recibido",
    "Sociedad",
    "Valor",
    "Fecha",
    "Firma",
]);
const ITALIAN: Wording = Wording([
    "Dichiarazione di interessi",
    "Nome e cognome",
    "Partecipazioni nel capitale di società",
    "Cariche in consigli di amministrazione",
    "Regali e inviti che ha ricevuto",
    "Società",
    "Valore",
    "Data",
    "Firma",
]);
const DUTCH: Wording = Wording([
    "Verklaring van belangen",
    "Naam",
    "Aandelen in een onderneming",
    "Bestuursfuncties en nevenfuncties",
    "Geschenken en uitnodigingen die u heeft ontvangen",
    "Onderneming",
    "Waarde",
    "Datum",
    "Handtekening",
]);
const PORTUGUESE: Wording = Wording([
    "Declaração de interesses",
    "Nome completo",
    "Participações no capital de sociedades",
    "Cargos em conselhos de administração",
    "Ofertas e convites que tenha recebido",
    "Sociedade",
    "Valor",
    "Data",
    "Assinatura",
]);
const FINNISH: Wording = Wording([
    "Sidonnaisuusilmoitus",
    "Nimi",
    "Osakkeet sekä muut merkittävät omistukset yrityksissä",
    "Luottamustehtävät liiketoimintaa harjoittavissa yrityksissä sekä yhteisöissä",
    "Vastaanotetut lahjat sekä muu vieraanvaraisuus",
    "Yhtiö",
    "Arvo",
    "Päiväys",
    "Allekirjoitus",
]);

impl Wording {
    /// `answers` is the first question's two cells, the other two answers and the date.
    fn html(&self, name: &str, answers: [&str; 5]) -> String {
        let [title, who, shares, offices, gifts, company, value, date, signature] = self.0;
        let [body, sum, office, gift, day] = answers;
        let [office, gift] = [office, gift].map(|it| if it.is_empty() { "______________" } else { it });
        format!(
            "<h1>{title}</h1><p>{who}: {name}</p><h2>1. {shares}</h2>
             <table><tr><th>{company}</th><th>{value}</th></tr><tr><td>{body}</td><td>{sum}</td></tr>
             <tr><td></td><td></td></tr></table>
             <h2>2. {offices}</h2><p>{office}</p><h2>3. {gifts}</h2><p>{gift}</p>
             <p>{date}: {day}</p><p>{signature}: </p>"
        )
    }

    fn read(&self, answers: [&str; 5]) -> Declaration {
        let blank = affiant_declarations::from_blank(&page(&self.html("", [""; 5]))).unwrap();
        read(&page(&self.html("Ada Quill", answers)), &Settings { forms: vec![blank], ..Settings::default() })
    }
}

#[test]
fn each_language_has_its_nils_months_figures_and_legal_forms() {
    for (wording, body, sum, nil, day) in [
        (FRENCH, "Moulins Tarnier SARL", "12 500,00 €", "Néant", "3 février 2025"),
        (GERMAN, "Tarnwerk Mühlen GmbH", "12.500,00 €", "keine", "3. Februar 2025"),
        (SPANISH, "Molinos Tarnés, S.L.", "12.500,00 €", "Ninguno", "3 de febrero de 2025"),
        (ITALIAN, "Mulini Tarnesi S.p.A.", "€ 12.500,00", "Nessuna", "3 febbraio 2025"),
        (DUTCH, "Tarnse Molens B.V.", "€ 12.500,-", "Geen", "3 februari 2025"),
        (PORTUGUESE, "Moinhos Tarnês, Lda.", "12.500,00 €", "Nada a declarar", "3 de fevereiro de 2025"),
    ] {
        let got = wording.read([body, sum, nil, "", day]);
        let want = [&format!("self equity_security {body} EUR 12500"), "nil", "blank"];
        assert_eq!(sections(&got), want);
        assert_eq!(headings(&got), wording.0[2..5]);
        assert!(got.rows().iter().all(|it| it.section().chars().all(|c| c.is_alphanumeric() || c == '_')));
        let date = got.declared_on().map(|it| it.to_string());
        assert_eq!((got.declarant(), date.as_deref()), (Some("Ada Quill"), Some("2025-02-03")), "{nil}");
    }
}

#[test]
fn each_language_has_its_relatives_and_its_ways_to_put_an_answer_off() {
    for (wording, office, later) in [
        (FRENCH, "Mon épouse est administratrice de Orlop Marine SA", "À compléter"),
        (GERMAN, "Meine Ehefrau ist im Aufsichtsrat der Orlop Marine SA", "wird nachgereicht"),
        (SPANISH, "Mi esposa es consejera de Orlop Marine SA", "Pendiente"),
        (ITALIAN, "Mia moglie è amministratrice di Orlop Marine SA", "Vedi allegato"),
        (DUTCH, "Mijn echtgenote is bestuurder van Orlop Marine SA", "Zie bijlage"),
        (PORTUGUESE, "A minha esposa é administradora da Orlop Marine SA", "Ver anexo"),
    ] {
        let got = sections(&wording.read(["", "", office, later, ""]));
        assert_eq!(got, ["blank", "spouse directorship Orlop Marine SA", "deferred"], "{office}");
    }
}

#[test]
fn a_language_with_no_vocabulary_gives_questions_answers_and_blanks_but_no_nil() {
    let got = FINNISH.read(["Tarnin Myllyt Oy", "12 500 €", "Ei ilmoitettavaa", "", "3.2.2025"]);
    assert_eq!(headings(&got)[..3], FINNISH.0[2..5]);
    let rows: Vec<_> =
        got.rows().iter().take(3).map(|it| (it.entity().or(it.reason()), it.answer())).collect();
    let want = [
        (Some("Tarnin Myllyt Oy"), Some("Tarnin Myllyt Oy | 12 500 €")),
        (Some("unparsed"), Some("Ei ilmoitettavaa")),
        (Some("blank"), None),
    ];
    assert_eq!(rows, want);
    assert!(got.warnings().iter().any(|it| it.code() == "unknown_language"));
}

#[test]
fn the_place_and_date_of_signing_are_no_part_of_the_last_answer() {
    let form = |nil: &str, day: &str| {
        let body =
            SPANISH.html("", ["", "", "", nil, ""]).replace("Fecha: ", &format!("En Altoduero, a {day}"));
        page(&body)
    };
    let blank = affiant_declarations::from_blank(&form("", "____ de __________ de 20___")).unwrap();
    let got =
        read(&form("Ninguno", "7 de julio de 2023"), &Settings { forms: vec![blank], ..Settings::default() });
    assert_eq!(sections(&got), ["blank", "blank", "nil"]);
    assert_eq!(got.declared_on().unwrap().to_string(), "2023-07-07");
}

#[test]
fn a_name_before_its_town_is_whole_whatever_words_it_has() {
    for name in ["Verein der Freunde der Abtei zu Tarnau e.V.", "Nah- und Fernwärme Tarnau GmbH"] {
        let got = GERMAN.read(["", "", &format!("{name}, Berlin"), "", ""]);
        assert_eq!(got.rows().iter().filter_map(|it| it.entity()).collect::<Vec<_>>(), [name]);
    }
}
