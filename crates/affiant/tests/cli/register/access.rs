//! Who can reach the server, and what each role may do there.

use serde_json::json;

use super::{ANSWERS, Office, form};

const ROLES: [&str; 3] = ["viewer", "reviewer", "admin"];
/// Every route, after the least role that may use it.
const ROUTES: &str = "\
    anyone GET /health
    anyone GET /api/v1/openapi.json
    anyone POST /api/v1/session
    viewer GET /metrics
    viewer GET /api/v1/session
    viewer DELETE /api/v1/session
    viewer PUT /api/v1/password
    viewer GET /api/v1/tokens
    viewer POST /api/v1/tokens
    viewer DELETE /api/v1/tokens/{id}
    viewer GET /api/v1/overview
    viewer GET /api/v1/records
    viewer GET /api/v1/queue
    viewer GET /api/v1/records/{id}
    viewer GET /api/v1/records/{id}/documents/{document}/text
    viewer GET /api/v1/records/{id}/documents/{document}/original
    viewer GET /api/v1/records/{id}/documents/{document}/pages/{page}
    viewer GET /api/v1/people/{id}
    viewer GET /api/v1/gaps
    viewer POST /api/v1/gaps
    viewer GET /api/v1/find
    viewer POST /api/v1/find
    viewer POST /api/v1/ask
    viewer GET /api/v1/export
    viewer GET /api/v1/evaluations
    viewer GET /api/v1/evaluations/{id}/report
    viewer GET /api/v1/uploads
    viewer GET /api/v1/uploads/{id}
    viewer GET /api/v1/forms
    viewer GET /api/v1/uploads/{id}/files
    viewer GET /api/v1/forms/{id}
    viewer GET /api/v1/roster
    viewer GET /api/v1/links
    viewer GET /api/v1/rounds
    viewer GET /api/v1/questions
    viewer GET /api/v1/questions/{section}
    viewer GET /api/v1/changes
    viewer GET /api/v1/accuracy
    viewer GET /api/v1/publication
    viewer GET /api/v1/publication/entries
    viewer POST /api/v1/lists
    reviewer POST /api/v1/questions/{section}/confirmations
    reviewer POST /api/v1/records/{id}/previews
    reviewer POST /api/v1/records/{id}/kind
    reviewer POST /api/v1/forms/{id}/edits
    reviewer DELETE /api/v1/forms/{id}/edits
    reviewer POST /api/v1/forms
    reviewer POST /api/v1/uploads
    reviewer PUT /api/v1/uploads/{id}/files
    reviewer POST /api/v1/uploads/{id}/close
    reviewer POST /api/v1/examples
    reviewer POST /api/v1/records/{id}/reviews
    admin POST /api/v1/records/{id}/readings
    admin POST /api/v1/roster/undo
    admin PUT /api/v1/roster
    admin POST /api/v1/roster/previews
    admin POST /api/v1/roster/people
    admin PUT /api/v1/roster/people/{key}
    admin DELETE /api/v1/roster/people/{key}
    admin PUT /api/v1/rounds
    admin DELETE /api/v1/rounds
    admin POST /api/v1/accounts
    admin DELETE /api/v1/forms/{id}
    admin GET /api/v1/accounts
    admin PUT /api/v1/accounts/{name}
    admin DELETE /api/v1/accounts/{name}
    admin DELETE /api/v1/records/{id}
    admin DELETE /api/v1/people/{id}";
const PAGES: &str = "/ /queue /queue/next?after=1&doubt=0 /records /records/1 /people /people/1 /gaps /find /ask /export /evaluations /account \
    /rounds /roster /forms /questions /questions/securities /links /changes /publish /uploads/1";

on_both_stores! {
    fn every_route_refuses_no_account_and_each_lesser_role(office) {
        office.add("examples/register/returns/pellow-2025.pdf");
        let mut tokens: Vec<String> = ROLES.iter().rev().map(|role| format!("Bearer {}", office.account(role, role))).collect();
        tokens.extend(["Bearer aff_wrong".to_owned(), String::new()]);
        let server = office.serve("--jobs 0");
        let document = server.get("openapi.json");
        let described: usize = document["paths"].as_object().unwrap().values().map(|it| it.as_object().unwrap().len()).sum();
        assert_eq!(described, ROUTES.lines().count());
        let text = document.to_string();
        for name in text.split("#/components/schemas/").skip(1).map(|it| it.split('"').next().unwrap()) {
            assert!(document["components"]["schemas"][name].is_object(), "{name} is not described");
        }

        server.send("POST /api/v1/uploads", &[("authorization", &tokens[0])], "{}").ok();
        for page in PAGES.split(' ') {
            let statuses = tokens.iter().map(|token| server.send(&format!("GET {page}"), &[("authorization", token)], ""));
            let is_shown = statuses.map(|it| it.status < 400 && !it.header("location").starts_with("/login"));
            assert_eq!(is_shown.collect::<Vec<_>>(), [true, true, true, false, false], "{page}");
        }
        for line in ROUTES.lines() {
            let [least, method, route] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!() };
            assert!(document["paths"][route][method.to_lowercase()].is_object(), "{line} is not described");
            // The tokens that are in use are numbered from 1.
            let id = if route.contains("tokens") { "99" } else { "1" };
            let path = route.replace("{id}", id).replace("{document}", "0").replace("{page}", "1").replace("{name}", "someone");
            let path = path.replace("{key}", "e1").replace("{section}", "securities");
            let admitted = ROLES.iter().position(|it| *it == least).map_or(tokens.len(), |at| 3 - at);
            for (at, token) in tokens.iter().enumerate().rev() {
                let status = server.send(&format!("{method} {path}?name=x"), &[("authorization", token)], if method == "GET" { "" } else { "{}" }).status;
                match at {
                    _ if at < admitted => assert!([200, 201, 202, 204, 404, 422].contains(&status), "{line} as {at}: {status}"),
                    0..3 => assert_eq!(status, 403, "{line} as {at}"),
                    _ => assert_eq!(status, 401, "{line} as {at}"),
                }
            }
        }
    }

    fn signing_in_is_limited_and_a_removed_account_is_out_at_once(office) {
        let admin = format!("Bearer {}", office.account("root", "admin"));
        let theirs = format!("Bearer {}", office.account("vera", "viewer"));
        let server = office.serve("");
        let sign_in = |name: &str, password: &str| server.post("session", json!({"name": name, "password": password}));
        let reply = sign_in("vera", "password of vera");
        assert!(reply.header("set-cookie").contains("HttpOnly; SameSite=Strict"));
        let cookie = [("cookie", reply.header("set-cookie").split(';').next().unwrap())];
        assert_eq!(server.send("GET /api/v1/session", &cookie, "").ok()["role"], "viewer");
        (0..5).for_each(|_| sign_in("root", "a guess").refused(401, "wrong"));
        sign_in("root", "password of root").refused(429, "too many");

        let as_admin = |request: &str, body: &str| server.send(request, &[("authorization", &admin)], body);
        as_admin("PUT /api/v1/accounts/cy", r#"{"role": "viewer", "password": "short"}"#).refused(422, "at least 10");
        as_admin("DELETE /api/v1/accounts/root", "").refused(422, "needs an admin");
        as_admin("DELETE /api/v1/accounts/vera", "").ok();
        for header in [cookie[0], ("authorization", &theirs)] {
            assert_eq!(server.send("GET /api/v1/records", &[header], "").status, 401);
        }
    }
}

#[test]
fn behind_a_named_proxy_one_client_locks_no_one_else_out() {
    let office = Office::new(None);
    office.account("root", "admin");
    let server = office.serve("--trusted-proxy 127.0.0.1");
    let sign_in = |from: &str, name: &str, password: &str| {
        server
            .send(
                "POST /api/v1/session",
                &[("x-forwarded-for", from)],
                json!({"name": name, "password": password}).to_string(),
            )
            .status
    };
    let guesses = (0..32).map(|it| {
        sign_in(
            &format!("198.51.100.{it}, 192.0.2.7"),
            &if it < 6 { "root".into() } else { format!("n{it}") },
            "a guess",
        )
    });
    assert_eq!(guesses.enumerate().filter(|it| it.1 == 429).map(|it| it.0).collect::<Vec<_>>(), [5, 31]);
    assert_eq!(sign_in("192.0.2.8", "root", "password of root"), 204);
}

#[test]
fn another_host_or_origin_is_refused_and_any_other_address_needs_accounts() {
    let office = Office::new(None);
    for flags in ["--bind 0.0.0.0", "--host forms.example"] {
        let run = office.run(&format!("serve --port 0 {flags}"));
        assert!(run.code == 2 && run.stderr.contains("needs accounts"), "{}", run.stderr);
    }
    let server = office.serve("");
    assert!(server.url.starts_with("http://127.0.0.1:"));
    server.send("GET /api/v1/records", &[("host", "evil.example")], "").refused(403, "Host");
    server.send("GET /api/v1/records", &[("x-forwarded-for", "192.0.2.7")], "").refused(401, "sign in");
    for header in [
        ("origin", "http://evil.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
    ] {
        server.send("POST /api/v1/uploads", &[header], "{}").refused(403, "Origin");
    }
    server.send("POST /api/v1/uploads", &[("origin", &server.url)], "{}").ok();
    assert!(
        !String::from_utf8(server.send("GET /login?next=//evil.example", &[], "").body)
            .unwrap()
            .contains("evil")
    );
}

#[test]
fn a_name_stays_text_a_large_file_is_refused_and_the_log_holds_neither_text_nor_name() {
    let office = Office::new(None);
    let server = office.serve("--max-upload 1 --log-level debug");
    server.upload(
        json!({}),
        &[("..%2Fquill%22%0D%0AX-Evil:%201.html", form("Ada Quill", "", ANSWERS).as_bytes())],
    );
    let original = server.send("GET /api/v1/records/1/documents/0/original", &[], "");
    assert!(
        original
            .header("content-disposition")
            .starts_with("attachment; filename=\"quill___X-Evil__1.html\";")
    );
    assert_eq!(
        [original.header("content-type"), original.header("x-evil")],
        ["application/octet-stream", ""]
    );

    server.post("uploads", json!({"reader": "model"})).refused(422, "--base-url");
    server.send("PUT /api/v1/uploads/1/files?name=a", &[], "a").refused(409, "closed");
    server.post("uploads", json!({})).ok();
    server
        .send("PUT /api/v1/uploads/2/files?name=a", &[], vec![b'x'; (1 << 20) + 1])
        .refused(413, "larger than 1 MiB");
    server.get("find?name=Tarn");
    let metrics = String::from_utf8(server.send("GET /metrics", &[], "").body).unwrap();
    assert!(metrics.contains("affiant_records{kind=\"declaration\"} 1\n"), "{metrics}");
    assert!(metrics.contains("affiant_requests_total{route=\"/api/v1/find\",status=\"200\"} 1\n"));

    let log = server.kill().to_lowercase();
    assert!(log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    assert!(log.contains("read a file") && !log.contains("quill") && !log.contains("tarn"), "{log}");
}
