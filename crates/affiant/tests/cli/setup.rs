//! The config file, `doctor`, completions and the man page.

use crate::common::{FORM, Folder, Run, command, fields};
use crate::model::server::{Response, Server};

#[test]
fn a_flag_beats_the_environment_which_beats_the_config_file() {
    let folder = Folder::new().with("form.txt", FORM.replace('£', "$")).with("own/c.toml", "dollar = 'AUD'");
    let currency = |arguments: &str, variables: &[(&str, &str)]| {
        let mut command = command(folder.path(), &format!("extract form.txt -f jsonl {arguments}"));
        Run::of(command.envs(variables.iter().copied())).lines()[0]["rows"][0]["currency"].clone()
    };
    assert_eq!(currency("", &[]), "USD");
    assert_eq!(currency("--config own/c.toml", &[]), "AUD");
    assert_eq!(currency("", &[("AFFIANT_CONFIG", "own/c.toml")]), "AUD");
    assert_eq!(currency("--config=own/c.toml", &[("AFFIANT_DOLLAR", "CAD")]), "CAD");
    assert_eq!(currency("--config own/c.toml --dollar NZD", &[("AFFIANT_DOLLAR", "CAD")]), "NZD");
}

#[cfg(unix)]
#[test]
fn the_usual_file_is_found_and_its_paths_start_from_its_folder() {
    let folder = Folder::new().with("form.txt", FORM).with("etc/affiant/config.toml", "register = 'kept'");
    let mut add = command(folder.path(), "add form.txt");
    let run = Run::of(add.env_remove("AFFIANT_CONFIG").env("XDG_CONFIG_HOME", folder.path().join("etc")));
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(folder.path().join("etc/affiant/kept/register.sqlite").exists());
}

#[test]
fn a_mistake_in_the_config_file_is_named_and_no_password_is_shown() {
    for (text, expected) in [
        ("prot = 1", "prot is no setting"),
        ("no-mask = true", "no-mask is no setting"),
        ("port = 70000", "invalid value '70000' for port"),
        ("reader = 'oracle'", "possible values: rules, model, hybrid"),
        ("port = true", "port takes text or a whole number"),
        ("\nregister = postgres://ada:s3cret@db.example/forms", "line 2"),
        ("register = 'mysql://ada:s3cret@db.example/forms'", "not mysql://"),
    ] {
        let run = Folder::new().with("c.toml", text).run("--config c.toml list");
        assert_eq!(run.code, 2, "{text}");
        assert!(run.stderr.starts_with("error: c.toml: ") && run.stderr.contains(expected), "{}", run.stderr);
        assert!(!run.stderr.contains("s3cret"));
    }
    let folder = Folder::new().with("c.toml", "register = 'postgres://ada:s3cret@db.example/forms'");
    assert!(!folder.run("--config c.toml list --help").stdout.contains("s3cret"));
    assert!(folder.run("--config other.toml list").stderr.contains("other.toml: it can't be read"));
}

fn doctor(folder: &Folder, flags: &str, tesseract: &str) -> (i32, Vec<String>) {
    let mut command = command(folder.path(), &format!("doctor -f jsonl {flags}"));
    let run = Run::of(command.env("AFFIANT_CACHE", "cache").env("AFFIANT_TESSERACT", tesseract));
    (run.code, fields(&run.lines(), &["check", "state"]))
}

#[test]
fn the_doctor_tells_what_is_absent_from_what_is_broken() {
    let folder =
        Folder::new().with("form.txt", FORM).with("torn/register.sqlite", FORM).with("model/vocab.txt", "");
    let (code, found) = doctor(&folder, "", "no-such-program");
    assert_eq!((code, found.len()), (0, 7));
    assert!(found.iter().all(|it| it.ends_with(" absent")), "{found:?}");
    assert!(!folder.path().join(".affiant").exists() && !folder.path().join("cache").exists());

    folder.run("add form.txt");
    let server = Server::new(|_| Response::content(r#"{"colour": "green"}"#));
    let (code, found) = doctor(&folder, &format!("--base-url {} --model m", server.url), "");
    assert_eq!(
        (code, [&found[1], &found[5], &found[6]].map(String::as_str)),
        (0, ["ocr ok", "endpoint ok", "register ok"])
    );

    let server = Server::new(|_| Response::error(401, "no"));
    let flags = format!("--base-url {} --model m --register torn --reranker model", server.url);
    let (code, found) = doctor(&folder, &flags, "");
    assert_eq!(
        (code, &found[4..]),
        (1, &["reranker failed", "endpoint failed", "register failed"].map(String::from)[..])
    );
}

#[test]
fn completions_and_man_pages_know_every_command() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.run(&format!("completions {shell}")).stdout;
        assert!(script.contains("gaps") && script.contains("date-order"), "{shell}");
    }
    assert!(folder.run("man").stdout.contains(".TH affiant 1"));
    assert_eq!(folder.run("man --out man1").code, 0);
    let page = std::fs::read_to_string(folder.path().join("man1/affiant-register-forget.1")).unwrap();
    assert!(page.contains(r"older\-than") && page.contains("AFFIANT_REGISTER"));
}

#[test]
fn the_doctor_fails_a_model_that_is_a_block_page() {
    let page = "<html>This site is blocked</html>";
    let mut folder =
        Folder::new().with("cache/models/tarn--tagger/affiant-model.json", r#"{"name": "", "sha256": {}}"#);
    for file in ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"] {
        folder = folder
            .with(&format!("cache/models/tarn--tagger/{file}"), page)
            .with(&format!("copy/{file}"), page);
    }
    let (code, found) = doctor(&folder, "--ner-model tarn/tagger --reranker copy", "no-such-program");
    assert_eq!((code, &*found[2], &*found[4]), (1, "ner-model failed", "reranker failed"));
}

#[test]
fn a_connection_string_makes_no_folder_and_is_never_printed() {
    let given = "host=db password=s3cret";
    let folder = Folder::new().with("form.txt", FORM).with("c.toml", format!("register = '{given}'"));
    let run = |arguments| command(folder.path(), arguments);
    for run in [
        Run::of(run("add form.txt --register").arg(given)),
        Run::of(run("add form.txt").env("AFFIANT_REGISTER", given)),
        Run::of(&mut run("add form.txt --config c.toml")),
        Run::of(run("register copy --to").arg(given)),
        Run::of(&mut run("list --register host=db password=s3cret")),
        Run::of(&mut run("doctor postgres://ada:s3cret@db.example/forms")),
    ] {
        assert!(run.code == 2 && run.stderr.contains("connection string"), "{}", run.stderr);
        assert!(!run.stderr.contains("s3cret") && run.stdout.is_empty(), "{}", run.stderr);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
