//! A pack read with a model, on loopback.

use serde_json::{Value, json};

use super::{EXAMPLE, each, example, record};
use crate::common::{Folder, Run, in_project};
use crate::model::server::{Request, Response, Server};

const PERSONAL: [&str; 12] = [
    "Odile",
    "Caspian",
    "Marchbanks",
    "Wrenfield",
    "14/06/1979",
    "22/11/2003",
    "27 Tallow Rise",
    "SN8 4QJ",
    "HRF/2291/7730",
    "2291 7730",
    "LD21 VXN",
    "LD21 VNX",
];

fn proposal(field: &str, label: &str, quote: &str) -> Value {
    json!({"field": field, "person": null, "label": label, "quote": quote})
}

fn own_type(request: &Request) -> &'static str {
    let titles = [
        ("Motor policy schedule", "schedule"),
        ("Certificate of", "certificate"),
        ("Statement of", "statement_of_fact"),
    ];
    titles
        .into_iter()
        .find(|(title, _)| request.document().contains(title))
        .map_or("policy_booklet", |it| it.1)
}

/// A model that calls each document what `kind` does, and finds the values that `values` gives.
fn server(kind: fn(&Request) -> &'static str, values: fn(&Request) -> Vec<Value>) -> Server {
    Server::new(move |request| {
        match request.body["messages"][0]["content"].to_string().contains("You say what type") {
            true => Response::content(json!({"type": kind(request)})),
            false => Response::content(json!({"values": values(request)})),
        }
    })
}

fn run(server: &Server, reader: &str) -> Run {
    let flags = server.flags(reader).replace("--cache cache", "--no-cache --retries 0");
    in_project(&format!("pack {EXAMPLE} -f jsonl {flags}"))
}

#[test]
fn no_personal_detail_is_sent_and_the_record_has_the_real_ones_with_their_boxes() {
    let server = server(own_type, |request| {
        let Some(line) = request.document().lines().find(|line| line.contains("Surveyor")) else {
            return Vec::new();
        };
        let cells: Vec<&str> = line.split(" | ").collect();
        let born = json!({"field": "driver_details[].dob", "person": cells[0], "label": "Date of birth", "quote": cells[1]});
        vec![proposal("driver_details[].name", "Name", cells[0]), born]
    });
    let (fields, own) = (&record(&run(&server, "model"))["fields"], &example()["fields"]);
    let sent: String = server.requests().iter().map(|it| it.body.to_string().to_lowercase()).collect();
    assert!(sent.contains("£912.40") && sent.contains("harrowfen insurance"));
    assert_eq!(
        PERSONAL.iter().filter(|it| sent.contains(&it.to_lowercase())).collect::<Vec<_>>(),
        [] as [&&str; 0]
    );
    for (path, value) in
        [("driver_details[0].name", "Odile Marchbanks"), ("driver_details[0].dob", "1979-06-14")]
    {
        assert_eq!((&fields[path]["value"], &fields[path]), (&json!(value), &own[path]));
        assert!(fields[path]["evidence"][0]["bbox"].is_array());
    }
    let skipped = &fields["financial_summary.total_annual_premium"];
    assert_eq!([&skipped["outcome"], &skipped["reason"]], ["NOT_STATED", "unparsed"]);
}

#[test]
fn no_lie_changes_the_record() {
    let server = server(own_type, |request| match own_type(request) {
        "schedule" => vec![
            proposal("vehicle_details.transmission", "Gearbox", "Manual"),
            proposal("financial_summary.total_annual_premium", "Total annual premium", "£28.00"),
            proposal("financial_summary.optional_extras.key_cover", "Breakdown cover", "Not selected"),
            proposal(
                "cover_and_excesses.excess_breakdown.windscreen_replacement",
                "Windscreen repair",
                "Nil",
            ),
            proposal("driver_details[].name", "Insurer", "Harrowfen Insurance"),
        ],
        "statement_of_fact" => {
            vec![proposal("vehicle_details.security.tracker_fitted", "Is a tracker fitted?", "Not")]
        }
        _ => Vec::new(),
    });
    let lied = record(&run(&server, "hybrid"));
    assert_eq!(lied["record"], example()["record"]);
    assert_eq!(each(&lied, "warnings", &["code"]), ["model_rejected"; 6]);
}

#[test]
fn a_model_can_read_a_label_that_the_rules_do_not_know() {
    const PATH: &str = "additional_risk_data.number_of_cars_in_household";
    let server = server(own_type, |_| vec![proposal(PATH, "Motors at the residence", "2")]);
    let field = &record(&run(&server, "hybrid"))["fields"][PATH];
    assert_eq!((&field["value"], field["doubts"].as_array().unwrap().len()), (&json!(2), 1));
    assert_eq!(example()["fields"][PATH]["outcome"], "NOT_STATED");
}

#[test]
fn a_booklet_that_the_model_calls_a_schedule_stays_a_booklet() {
    let record = record(&run(&server(|_| "schedule", |_| Vec::new()), "hybrid"));
    assert_eq!(record["documents"], example()["documents"]);
    assert_eq!(each(&record, "warnings", &["code"]), ["type_disputed"; 3]);
}

#[test]
fn a_dead_endpoint_fails_the_model_reader_and_leaves_hybrid_the_rules_record() {
    let server = Server::new(|_| Response::error(503, "down"));
    assert_eq!(record(&run(&server, "model"))["error"]["code"], "endpoint");
    let hybrid = record(&run(&server, "hybrid"));
    assert_eq!(
        (&hybrid["record"], each(&hybrid, "warnings", &["code"])),
        (&example()["record"], vec!["model_failed".to_owned()])
    );
}

#[test]
fn no_date_of_birth_is_sent_from_a_column_or_from_under_a_caption() {
    let schedule = "<h1>Motor insurance schedule</h1><table>\
        <tr><td>Policyholder<br>Ada Quill<td>Date of birth<br>03/05/1980<td>Cover starts<br>01/02/2025\
        <tr><td>Driver<td>Relationship<td>Born\
        <tr><td>Bo Tarn<td>Spouse<td>7 Aug 1979<tr><td>cy orlop<td>Son<td>09.10.06</table>";
    let run = Folder::new().with("pack/a.html", schedule).run("prompt pack --mask-patterns-only");
    assert!(run.stdout.contains("01/02/2025"), "{}{}", run.stdout, run.stderr);
    for value in ["Quill", "Tarn", "orlop", "1980", "1979", "09.10.06"] {
        assert!(!run.stdout.contains(value), "{value} is in {}", run.stdout);
    }
}
