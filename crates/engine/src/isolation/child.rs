//! The child's side: parses the files that come on standard input.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc;
use std::{process, thread};

use super::here::open_here;
use super::{system, wire};

pub(super) fn serve(version: &str, memory_limit: u64) -> io::Result<()> {
    if version != wire::VERSION {
        return Err(io::Error::other(format!(
            "the command is version {}, and the library is {version}",
            wire::VERSION
        )));
    }
    let (sender, requests) = mpsc::channel();
    // However the parent ends, its end of the pipe closes. A thread of its own sees that even in mid-parse.
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        let ending = loop {
            match wire::read(&mut input).and_then(|request| Ok((request, wire::read(&mut input)?))) {
                Ok(request) => drop(sender.send(request)),
                Err(error) => break error,
            }
        };
        if ending.kind() == ErrorKind::OutOfMemory {
            let _ = writeln!(io::stderr(), "{ending}");
        }
        system::end_own_group();
        process::exit(0);
    })?;
    system::confine(memory_limit)?;

    for (request, bytes) in requests {
        let reply = postcard::from_bytes(&request).and_then(|request| match request {
            wire::Request::Open(name) => postcard::to_stdvec(&open_here(&name, &bytes)),
            wire::Request::Draw(likeness) => postcard::to_stdvec(&affiant_document::draw(&bytes, &likeness)),
        });
        wire::write(&mut io::stdout().lock(), &reply.map_err(io::Error::other)?)?;
    }
    Ok(())
}
