//! Rich Text Format as groups in braces.

use affiant_core::Error;
use encoding_rs::{Encoding, WINDOWS_1252};
use rtf_grimoire::tokenizer::{Token, read_token};

use crate::errors::damaged;
use crate::limits::{DEEPEST_XML, exceeded};

pub(super) const SYMBOLS: [(&str, &str); 11] = [
    ("tab", " "),
    ("emspace", " "),
    ("enspace", " "),
    ("emdash", "—"),
    ("endash", "–"),
    ("bullet", "•"),
    ("lquote", "‘"),
    ("rquote", "’"),
    ("ldblquote", "“"),
    ("rdblquote", "”"),
    ("nestcell", " | "),
];

pub(super) enum Node {
    Group(Vec<Node>),
    Word(String, Option<i32>),
    Bytes(Vec<u8>),
}

pub(super) fn parse(mut bytes: &[u8]) -> Result<Vec<Node>, Error> {
    let mut open: Vec<Vec<Node>> = Vec::new();
    loop {
        let (rest, token) = read_token(bytes).map_err(|_| damaged("its RTF is cut short"))?;
        bytes = rest;
        let node = match token {
            Token::StartGroup if open.len() == DEEPEST_XML => {
                return Err(exceeded(format_args!("its RTF is nested more than {DEEPEST_XML} deep")));
            }
            Token::StartGroup => {
                open.push(Vec::new());
                continue;
            }
            Token::EndGroup if open.len() == 1 => return Ok(open.remove(0)),
            Token::EndGroup => Node::Group(open.pop().unwrap_or_default()),
            Token::ControlWord { name, arg } if name == "'" => Node::Bytes(vec![arg.unwrap_or(0) as u8]),
            Token::ControlWord { name, arg } => Node::Word(name, arg),
            Token::ControlSymbol(c @ ('\\' | '{' | '}')) => Node::Bytes(vec![c as u8]),
            Token::ControlSymbol('~') => Node::Bytes(vec![b' ']),
            Token::ControlSymbol('_') => Node::Bytes(vec![b'-']),
            Token::ControlSymbol('\n' | '\r') => Node::Word("par".to_owned(), None),
            Token::ControlSymbol(c) => Node::Word(c.to_string(), None),
            Token::Text(text) | Token::ControlBin(text) => Node::Bytes(text),
            Token::Newline(_) => continue,
        };
        match (open.last_mut().and_then(|it| it.last_mut()), node) {
            (Some(Node::Bytes(before)), Node::Bytes(more)) => before.extend(more),
            (_, node) => open.last_mut().into_iter().zip([node]).for_each(|(group, node)| group.push(node)),
        }
    }
}

/// A group's first word, and whether a reader that does not know it may skip the group.
pub(super) fn name(group: &[Node]) -> (&str, bool) {
    match group {
        [Node::Word(star, _), Node::Word(name, _), ..] if star == "*" => (name, true),
        [Node::Word(name, _), ..] => (name, false),
        _ => ("", false),
    }
}

/// All that is in a group, at any depth.
pub(super) fn within(group: &[Node]) -> Vec<&Node> {
    group
        .iter()
        .flat_map(|it| {
            std::iter::once(it).chain(if let Node::Group(inner) = it { within(inner) } else { Vec::new() })
        })
        .collect()
}

pub(super) fn groups<'n>(group: &'n [Node], wanted: &'n str) -> impl Iterator<Item = &'n [Node]> {
    within(group).into_iter().filter_map(move |it| {
        if let Node::Group(inner) = it
            && name(inner).0 == wanted
        {
            Some(&inner[..])
        } else {
            None
        }
    })
}

pub(super) fn number(group: &[Node], wanted: &str) -> Option<i32> {
    within(group).into_iter().find_map(|it| {
        if let Node::Word(name, value) = it
            && name == wanted
        {
            Some(value.unwrap_or(1))
        } else {
            None
        }
    })
}

pub(super) fn encoding(root: &[Node]) -> &'static Encoding {
    let label = number(root, "ansicpg").map(|it| format!("windows-{it}"));
    label.and_then(|it| Encoding::for_label(it.as_bytes())).unwrap_or(WINDOWS_1252)
}
