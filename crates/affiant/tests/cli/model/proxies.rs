//! Requests through proxies on loopback, which pass everything to one mock endpoint whatever name it is for.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use super::server::{Response, Server};
use super::{form, right};
use crate::common::{Run, command};

/// Only a proxy is ever asked for this name.
const REMOTE: &str = "http://llm.invalid/v1";

fn take(client: &mut TcpStream, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    client.read_exact(&mut bytes).unwrap();
    bytes
}

/// Answers a SOCKS5 or CONNECT handshake, and gives what was asked for.
fn handshake(client: &mut TcpStream) -> String {
    let mut head = take(client, 2);
    if head[0] == 5 {
        take(client, head[1].into());
        client.write_all(&[5, 0]).unwrap();
        let length = take(client, 5)[4].into();
        let name = take(client, length + 2);
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        return format!("SOCKS {}", String::from_utf8_lossy(&name[..length]));
    }
    while !head.ends_with(b"\r\n\r\n") {
        head.extend(take(client, 1));
    }
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    String::from_utf8_lossy(&head).lines().next().unwrap().to_owned()
}

/// An endpoint, the address of a proxy in front of it, and what that proxy is asked for.
fn start() -> (Server, String, Receiver<String>) {
    let (server, listener) =
        (Server::new(|_| Response::rows(right())), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, (tell, asked)) = (listener.local_addr().unwrap().to_string(), channel());
    let behind = server.url.trim_start_matches("http://").trim_end_matches("/v1").to_owned();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            tell.send(handshake(&mut client)).unwrap();
            let mut endpoint = TcpStream::connect(&behind).unwrap();
            let (mut from, mut to) = (client.try_clone().unwrap(), endpoint.try_clone().unwrap());
            std::thread::spawn(move || io::copy(&mut from, &mut to));
            let _ = io::copy(&mut endpoint, &mut client);
        }
    });
    (server, address, asked)
}

fn extract(url: &str, variables: &[(&str, &str)]) -> Run {
    let folder = form();
    let flags = "--reader model --model m --mask-patterns-only --retries 0";
    let mut command = command(folder.path(), &format!("extract form.txt {flags} --base-url {url}"));
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    Run::of(command.env("AFFIANT_CACHE", "cache").envs(variables.iter().copied()))
}

#[test]
fn an_http_endpoint_goes_through_its_own_proxy_or_a_socks_one() {
    let ((_server, proxy, asked), (_, other, other_asked)) = (start(), start());
    for (name, scheme, expected) in [
        ("http_proxy", "http", "CONNECT llm.invalid:80 HTTP/1.1"),
        ("ALL_PROXY", "socks5h", "SOCKS llm.invalid"),
    ] {
        let run = extract(REMOTE, &[(name, &format!("{scheme}://{proxy}")), ("HTTPS_PROXY", &other)]);
        assert_eq!((run.code, asked.try_recv().as_deref()), (0, Ok(expected)), "{}", run.stderr);
    }
    assert!(other_asked.try_recv().is_err());
}

#[test]
fn a_loopback_endpoint_goes_through_none() {
    let (server, proxy, asked) = start();
    let run = extract(&server.url, &[("http_proxy", &proxy), ("ALL_PROXY", &proxy)]);
    assert!(run.code == 0 && asked.try_recv().is_err(), "{}", run.stderr);
}

#[test]
fn a_proxy_that_cannot_be_used_fails_the_document() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    for (scheme, expected) in
        [("socks5h", "through the proxy at 127.0.0.1"), ("ftp", "ALL_PROXY names no proxy")]
    {
        let run = extract(REMOTE, &[("ALL_PROXY", &format!("{scheme}://ada:s3cret@{address}"))]);
        assert!(
            run.code == 1 && run.stderr.contains(expected) && !run.stderr.contains("s3cret"),
            "{}",
            run.stderr
        );
    }
}
