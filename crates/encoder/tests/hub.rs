//! Downloads from a hub on the loopback interface.

use std::cell::Cell;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use affiant_encoder::{Files, Hub};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const WEIGHTS: &str = "model.safetensors";
const BODY: &str = "\x1c\0\0\0\0\0\0\0{\"w\":{\"data_offsets\":[0,4]}}1234";
const PAGE: &str = "<html><h1>This site is blocked</h1></html>";

/// What goes wrong, with the weights unless it names another file.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Nothing,
    WrongHash,
    CutOff,
    Missing,
    /// This text is sent with HTTP 200 in place of that file.
    Blocked(&'static str, &'static str),
}

struct Mock {
    hub: Hub,
    fault: Arc<Mutex<Fault>>,
    requests: Arc<Mutex<Vec<String>>>,
    _cache: TempDir,
}

fn content(request: &str) -> &'static str {
    match () {
        () if request.contains("/config.json") => r#"{"model_type": "bert"}"#,
        () if request.contains("/tokenizer_config.json") => r#"{"do_lower_case": false}"#,
        () if request.contains("/vocab.txt") => "[PAD]\n[UNK]\n",
        () => BODY,
    }
}

/// Like the real hub, it describes a large file and then redirects to it.
fn answer(request: &str, fault: Fault) -> String {
    let other = BODY.replace("1234", "4321");
    let (status, headers, body) = match fault {
        Fault::Blocked(file, page) if request.contains(&format!("/{file}")) => (200, String::new(), page),
        Fault::Missing if request.contains(WEIGHTS) => (404, String::new(), ""),
        _ if request.contains(WEIGHTS) => {
            (302, format!("location: /large\r\nx-linked-etag: \"{:x}\"\r\n", Sha256::digest(BODY)), "")
        }
        Fault::WrongHash if request.contains("/large") => (200, String::new(), &*other),
        _ => (200, format!("x-repo-commit: {COMMIT}\r\n"), content(request)),
    };
    let length = body.len() + usize::from(fault == Fault::CutOff && request.contains("/large"));
    let body = if request.starts_with("HEAD") { "" } else { body };
    format!("HTTP/1.1 {status} X\r\n{headers}connection: close\r\ncontent-length: {length}\r\n\r\n{body}")
}

impl Mock {
    fn new(fault: Fault) -> Self {
        let (listener, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let hub = Hub { endpoint, cache: cache.path().to_owned(), offline: false };
        let mock = Self { hub, fault: Arc::new(Mutex::new(fault)), requests: Arc::default(), _cache: cache };
        let (fault, requests) = (mock.fault.clone(), mock.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                requests.lock().unwrap().push(head[0].clone());
                let _ = stream.write_all(answer(&head[0], *fault.lock().unwrap()).as_bytes());
            }
        });
        mock
    }

    fn get(&self) -> Result<Files, String> {
        self.hub.get("tarn/tagger", &|_, _, _| ()).map_err(|error| error.to_string())
    }

    fn count(&self, part: &str) -> usize {
        self.requests.lock().unwrap().iter().filter(|request| request.contains(part)).count()
    }
}

#[test]
fn a_model_is_downloaded_once_from_one_revision() {
    let (mut mock, last) = (Mock::new(Fault::Nothing), Cell::new((0, None)));
    let files = mock.hub.get("tarn/tagger", &|_, done, size| last.set((done, size))).unwrap();
    assert_eq!((files.revision(), files.read(WEIGHTS).unwrap()), (Some(COMMIT), BODY.into()));
    assert_eq!(last.get(), (BODY.len() as u64, Some(BODY.len() as u64)));
    assert_eq!(mock.count(&format!("GET /tarn/tagger/resolve/{COMMIT}/{WEIGHTS}")), 1);
    let requests = mock.count("");
    mock.get().unwrap();
    mock.hub.offline = true;
    mock.get().unwrap();
    assert_eq!(mock.count(""), requests);
}

#[test]
fn callers_at_the_same_time_share_one_download() {
    let mock = Mock::new(Fault::Nothing);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| mock.get().unwrap().read(WEIGHTS).unwrap());
        }
    });
    assert_eq!(mock.count("GET /large"), 1);
}

#[test]
fn a_failed_download_names_its_cause_and_is_not_kept() {
    for (fault, cause) in [(Fault::WrongHash, "SHA-256"), (Fault::CutOff, "cut off"), (Fault::Missing, "404")]
    {
        let mock = Mock::new(fault);
        let error = mock.get().unwrap_err();
        assert!(error.contains(WEIGHTS) && error.contains(cause), "{error}");
        assert!(
            fs::read_dir(mock.hub.cache.join("models")).unwrap().all(|entry| entry.unwrap().path().is_file())
        );
        *mock.fault.lock().unwrap() = Fault::Nothing;
        assert_eq!(mock.get().unwrap().read(WEIGHTS).unwrap(), BODY.as_bytes());
    }
}

#[test]
fn a_file_that_changed_in_the_cache_is_refused() {
    let mock = Mock::new(Fault::Nothing);
    mock.get().unwrap();
    fs::write(mock.hub.cache.join("models/tarn--tagger").join(WEIGHTS), "changed").unwrap();
    assert!(mock.get().unwrap().read(WEIGHTS).unwrap_err().to_string().contains("recorded SHA-256"));
}

#[test]
fn nothing_is_asked_for_offline_or_for_a_path() {
    let mut mock = Mock::new(Fault::Nothing);
    for path in ["../tagger", "/no/such/folder", "tagger", "a/b?c"] {
        assert!(mock.hub.get(path, &|_, _, _| ()).unwrap_err().to_string().contains("neither a folder"));
    }
    mock.hub.offline = true;
    assert!(mock.get().unwrap_err().contains("HF_HUB_OFFLINE"));
    assert_eq!(mock.count(""), 0);
}

#[test]
fn a_block_page_in_place_of_any_file_is_not_kept() {
    for file in ["config.json", "tokenizer_config.json", "vocab.txt", WEIGHTS] {
        for page in [PAGE, r#"{"error": "blocked"}"#, ""] {
            let mock = Mock::new(Fault::Blocked(file, page));
            let error = mock.get().unwrap_err();
            assert!(error.starts_with(file) && error.contains("block page"), "{error}");
            assert!(mock.hub.would_download("tarn/tagger"));
        }
    }
}

#[test]
fn a_block_page_that_is_already_in_the_cache_is_replaced() {
    let mock = Mock::new(Fault::Nothing);
    let folder = mock.hub.cache.join("models/tarn--tagger");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(WEIGHTS), PAGE).unwrap();
    let record = serde_json::json!({"name": "tarn/tagger", "sha256": {WEIGHTS: format!("{:x}", Sha256::digest(PAGE))}});
    fs::write(folder.join("affiant-model.json"), record.to_string()).unwrap();
    assert_eq!(mock.hub.impostor("tarn/tagger"), Some(WEIGHTS));
    assert_eq!(mock.get().unwrap().read(WEIGHTS).unwrap(), BODY.as_bytes());
    assert_eq!(mock.hub.impostor("tarn/tagger"), None);
}
