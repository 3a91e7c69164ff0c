//! A chat endpoint on loopback that answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Request {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) head: String,
    pub(crate) body: Value,
}

impl Request {
    /// The message that holds the document.
    pub(crate) fn document(&self) -> &str {
        self.body["messages"][1]["content"].as_str().unwrap()
    }
}

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) header: &'static str,
    pub(crate) body: String,
}

impl Response {
    pub(crate) fn raw(status: u16, body: impl ToString) -> Self {
        Self { status, header: "X-Test: 1", body: body.to_string() }
    }

    pub(crate) fn error(status: u16, message: &str) -> Self {
        Self::raw(status, json!({"error": {"message": message}}))
    }

    pub(crate) fn message(message: Value, finish_reason: &str) -> Self {
        let usage = json!({"prompt_tokens": 900, "completion_tokens": 80});
        Self::raw(
            200,
            json!({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}),
        )
    }

    pub(crate) fn content(content: impl ToString) -> Self {
        Self::message(json!({"role": "assistant", "content": content.to_string()}), "stop")
    }

    pub(crate) fn rows(rows: impl Into<Value>) -> Self {
        Self::content(json!({"rows": rows.into()}))
    }
}

pub(crate) struct Server {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

fn receive(stream: &TcpStream) -> Option<(String, Value)> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())?;
    Some((head.join("\n"), serde_json::from_reader(reader.take(length)).ok()?))
}

impl Server {
    pub(crate) fn new(respond: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, respond) = (server.requests.clone(), Arc::new(respond));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, respond) = (requests.clone(), respond.clone());
                std::thread::spawn(move || {
                    let Some((head, body)) = receive(&stream) else { return };
                    let mut all = requests.lock().unwrap();
                    let request = Request { number: all.len(), head, body };
                    all.push(request.clone());
                    drop(all);
                    let Response { status, header, body } = respond(&request);
                    // The client may have given up.
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status} X\r\n{header}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                        body.len()
                    );
                });
            }
        });
        server
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The flags that point a reader at it.
    pub(crate) fn flags(&self, reader: &str) -> String {
        format!("--reader {reader} --base-url {} --model small --mask-patterns-only --cache cache", self.url)
    }
}
