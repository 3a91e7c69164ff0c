//! Accounts that are limited to some units of the roster.

use serde_json::json;

use super::erasing::{bundle, sheet, showing};
use super::{ANSWERS, Office, each};

const ROSTER: &str = "id,name,unit\nE1,Ada Quillfeather,Estates\nE2,Bo Fell,Legal\nE3,Cy Vale,Legal\nE4,Di Quillfeather,Estates\n";

fn limited(office: &Office, role: &str) -> [String; 2] {
    office.run("register roster roster.csv");
    let tokens = [office.account("root", "admin"), office.account("lee", role)];
    assert!(office.run("account limit lee Legel").stderr.contains("it has: Estates, Legal"));
    assert!(office.run("account limit root Legal").stderr.contains("can't be limited"));
    assert_eq!(office.run("account limit lee legal").code, 0);
    tokens.map(|it| format!("Bearer {it}"))
}

on_both_stores! {
    fn nothing_of_another_unit_is_in_any_page_export_or_shared_file(office) {
        let office = office.with("roster.csv", ROSTER).with("all.csv", sheet(3)).with("all.pdf", bundle());
        let ([root, lee], server) = (limited(&office, "viewer"), office.serve(""));
        office.add("all.csv all.pdf");
        let [root, lee] = [&root, &lee].map(|it| [("authorization", &**it)]);
        assert!(showing(&server, &root, "Quillfeather").len() > 30 && showing(&server, &lee, "Fell Bank").len() > 10);
        assert_eq!([showing(&server, &lee, "Quillfeather"), showing(&server, &lee, "Zennorby")], [[""; 0]; 2]);
        let get = |path: &str| server.send(&format!("GET /api/v1/{path}"), &lee, "");
        assert_eq!(each(&get("records").ok()["items"], &["title"]), ["Bo Fell", "Bo Fell", "Cy Vale"]);
        assert_eq!([1, 2, 3].map(|page| get(&format!("records/3/documents/0/pages/{page}")).status), [200, 404, 404]);
        assert_eq!([get("records/2").status, get("evaluations").status], [404, 403]);
    }

    fn a_limited_reviewer_changes_only_their_own_units(office) {
        let same = |name: &str| super::form(name, "", ANSWERS);
        let office = office.with("roster.csv", ROSTER).with("1.txt", same("Ada Quillfeather")).with("2.txt", same("Bo Fell")).with("3.txt", same("Cy Vale"));
        let ([_, lee], server) = (limited(&office, "reviewer"), office.serve(""));
        office.lines("add 1.txt 2.txt 3.txt");
        let send = |request: &str, body: serde_json::Value| server.send(request, &[("authorization", &lee)], body.to_string());
        let get = |path: &str| server.send(&format!("GET /api/v1/{path}"), &[("authorization", &lee)], "").ok();
        let view = get("records/2");
        let correct = json!({"action": "correct", "seen": view["version"], "item": view["items"][1]["key"], "values": {"holder": "joint"}, "alike": true});
        send("POST /api/v1/records/1/reviews", json!({"action": "verify", "seen": "1.0"})).refused(404, "no record 1");
        send("POST /api/v1/records/1/kind", json!({"kind": "failure"})).refused(404, "no record 1");
        send("POST /api/v1/records/2/reviews", json!({"action": "link", "seen": view["version"], "roster_id": "E1"})).refused(404, "your units");
        assert_eq!(send("POST /api/v1/records/2/reviews", correct).ok()["also_reviewed"], json!([3]));
        let same = get("questions/directorships")["items"][0]["same"].clone();
        send("POST /api/v1/questions/directorships/confirmations", json!({"same": same})).ok();
        assert!(office.run("export --format reviews").records().iter().all(|it| it["record"] != "1"));

        send("POST /api/v1/uploads", json!({})).ok();
        server.send("PUT /api/v1/uploads/1/files?name=new.txt", &[("authorization", &lee)], super::form("Eli Wex", "", ANSWERS)).ok();
        send("POST /api/v1/uploads/1/close", json!({})).ok();
        super::office::until("the upload is read", || get("uploads/1")["state"] == "done");
        assert_eq!(get("records/4")["title"], "Eli Wex", "what they add stays in sight until it is linked");
    }
}
