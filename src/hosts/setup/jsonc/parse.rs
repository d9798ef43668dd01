//! Reads JSON with comments and trailing commas, and notes where each part of it lies.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;

use crate::hosts::setup::Edited;
use crate::store::{Json, Problem, text};

const DEPTH_LIMIT: usize = 64;

pub struct Node {
    pub(super) span: Range<usize>,
    /// Null for an object or a list.
    scalar: Json,
    pub(super) items: Vec<Item>,
}

pub(super) struct Item {
    /// A member's key, or a list item's index.
    pub(super) name: String,
    pub(super) start: usize,
    pub(super) value: Node,
    pub(super) comma: Option<usize>,
}

impl Node {
    pub fn children(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.items.iter().map(|item| (item.name.as_str(), &item.value))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children().find_map(|(known, child)| (known == name).then_some(child))
    }

    pub fn text(&self) -> &str {
        self.scalar.text()
    }
}

/// The one object that `text` holds, or `None` if it holds only comments and white space.
pub fn object(text: &str) -> Edited<Option<Node>> {
    let mut parser = Parser { text, at: 0 };
    let top = match parser.peek()? {
        None => return Ok(None),
        Some('{') => parser.value(0)?,
        Some(_) => return Err(parser.fail("expected an object")),
    };
    match parser.peek()? {
        Some(_) => Err(parser.fail("more text follows the object")),
        None => Ok(Some(top)),
    }
}

pub fn invalid(line: u32, cause: impl Display) -> Problem {
    Problem::new("", line, cause, "fix the file, then run setup again")
}

struct Parser<'a> {
    text: &'a str,
    /// Always on a character boundary.
    at: usize,
}

impl Parser<'_> {
    fn fail(&self, cause: impl Display) -> Problem {
        invalid(text::line_at(self.text, self.at), format_args!("this is not valid JSON: {cause}"))
    }

    /// The next character that is neither white space nor in a comment.
    fn peek(&mut self) -> Edited<Option<char>> {
        loop {
            let rest = self.text[self.at..].trim_start_matches([' ', '\t', '\n']);
            self.at = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let length = comment.find("*/").ok_or_else(|| self.fail("a comment never ends"))?;
                self.at += length + "/**/".len();
            } else {
                return Ok(rest.chars().next());
            }
        }
    }

    /// Passes `wanted` if it is next, and says where it was.
    fn eat(&mut self, wanted: char) -> Edited<Option<usize>> {
        let found = (self.peek()? == Some(wanted)).then_some(self.at);
        self.at += usize::from(found.is_some());
        Ok(found)
    }

    fn value(&mut self, depth: usize) -> Edited<Node> {
        let close = match self.peek()? {
            _ if depth > DEPTH_LIMIT => return Err(self.fail("it nests too deep")),
            Some('{') => '}',
            Some('[') => ']',
            _ => return self.scalar(),
        };
        let (open, mut items, mut names) = (self.at, Vec::<Item>::new(), HashSet::new());
        self.at += 1;
        while self.eat(close)?.is_none() {
            if items.last().is_some_and(|last| last.comma.is_none()) {
                return Err(self.fail(format_args!("expected , or {close}")));
            }
            let start = self.at;
            let name = if close == '}' { self.key()? } else { items.len().to_string() };
            if !names.insert(name.clone()) {
                return Err(self.fail(format_args!("the key {name:?} is repeated")));
            }
            items.push(Item { name, start, value: self.value(depth + 1)?, comma: self.eat(',')? });
        }
        Ok(Node { span: open..self.at, scalar: Json::Null, items })
    }

    fn key(&mut self) -> Edited {
        match (self.scalar()?.scalar, self.eat(':')?) {
            (Json::String(key), Some(_)) => Ok(key.into()),
            _ => Err(self.fail("expected a key in quotes, then a colon")),
        }
    }

    fn scalar(&mut self) -> Edited<Node> {
        let rest = &self.text[self.at..];
        let length = match rest.strip_prefix('"') {
            Some(string) => {
                let mut escaped = false;
                let closes = |c| {
                    let closes = c == '"' && !escaped;
                    escaped = c == '\\' && !escaped;
                    closes
                };
                string.find(closes).map(|length| length + 2)
            }
            None => rest.find(|c: char| !c.is_alphanumeric() && !"+-.".contains(c)),
        };
        let span = self.at..self.at + length.unwrap_or(rest.len());
        let scalar = self.text[span.clone()].parse::<Json>().map_err(|e| self.fail(e.cause))?;
        self.at = span.end;
        Ok(Node { span, scalar, items: Vec::new() })
    }
}
