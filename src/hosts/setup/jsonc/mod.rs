//! Edits JSON, with comments and trailing commas, in place: all other text keeps its bytes.
//!
//! Every edit parses the result again, so none can leave a file that does not parse.

mod parse;

use serde_json::Value;

pub use self::parse::Node;
use self::parse::invalid;
use super::Edited;
use crate::store::text;

pub struct Document {
    text: String,
    top: Node,
}

impl Document {
    /// A file that has no value yet gets an empty object.
    pub fn parse(text: &str) -> Edited<Self> {
        let Some(top) = parse::object(text)? else {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            return Self::parse(&format!("{text}{gap}{{}}\n"));
        };
        Ok(Self { text: text.to_owned(), top })
    }

    /// The text, which is empty if only an empty object is left.
    pub fn into_text(self) -> String {
        if self.text.split_whitespace().collect::<String>() == "{}" {
            return String::new();
        }
        self.text
    }

    pub fn get(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(&self.top, |node, name| node.child(name))
    }

    pub fn line(&self, node: &Node) -> u32 {
        text::line_at(&self.text, node.span.start)
    }

    /// Adds `value` at `path`, unless an object or a list like it is there.
    pub fn ensure(&mut self, path: &[&str], value: &Value) -> Edited<()> {
        let Some((key, parent)) = path.split_last() else { return Ok(()) };
        let (open, kind) = if value.is_array() { ('[', "a list") } else { ('{', "an object") };
        match self.get(path) {
            None => self.push(parent, Some(key), value),
            Some(node) if self.text[node.span.clone()].starts_with(open) => Ok(()),
            Some(node) => Err(invalid(self.line(node), format_args!("{key} is not {kind}"))),
        }
    }

    /// Adds a last item to the object or list at `path`, laid out like those before it.
    pub fn push(&mut self, path: &[&str], key: Option<&str>, value: &Value) -> Edited<()> {
        let Some(node) = self.get(path) else { return Ok(()) };
        let key = key.map_or_else(String::new, |key| format!("{}: ", Value::from(key)));
        let close = node.span.end - 1;
        let end = self.text[..close].trim_end().len();
        let one_line = !self.text[node.span.clone()].contains('\n');
        let last = node.items.last();
        let comma = if last.is_some_and(|last| last.comma.is_some()) { "," } else { "" };

        let mut text = self.text.clone();
        if one_line && (last.is_some() || (!path.is_empty() && !self.is_spread())) {
            let gap = if last.is_some() { " " } else { "" };
            text.insert_str(end, &format!("{gap}{key}{value}{comma}"));
        } else {
            let unit = self.top.items.first().map(|item| self.indent(item.start));
            let unit = unit.filter(|unit| !unit.is_empty()).unwrap_or("  ");
            let outer = self.indent(node.span.start);
            let indent = last.map_or(format!("{outer}{unit}"), |l| self.indent(l.start).into());
            let lines: Vec<_> = (format!("{key}{value:#}").lines())
                .map(|line| {
                    let depth = (line.len() - line.trim_start().len()) / 2;
                    format!("\n{indent}{}{}", unit.repeat(depth), line.trim_start())
                })
                .collect();
            if one_line {
                text.replace_range(end..close, &format!("\n{outer}"));
            }
            text.insert_str(end, &(lines.concat() + comma));
        }
        if let Some(last) = last.filter(|last| last.comma.is_none()) {
            text.insert(last.value.span.end, ',');
        }
        *self = Self::parse(&text)?;
        Ok(())
    }

    /// Takes out the item at `path`, then each object or list above it that this leaves blank.
    pub fn remove(&mut self, path: &[&str]) -> Edited<()> {
        let Some((name, parent)) = path.split_last() else { return Ok(()) };
        let Some(node) = self.get(parent) else { return Ok(()) };
        let mut items = node.items.iter().rev().skip_while(|item| item.name != *name);
        let Some(item) = items.next() else { return Ok(()) };

        let mut text = self.text.clone();
        item.comma.into_iter().for_each(|comma| _ = text.remove(comma));
        let (before, after) = (&text[..item.start], &text[item.value.span.end..]);
        // The line end before the item may close a comment, so it goes only if another follows.
        let start = match after.starts_with('\n') {
            true => before.trim_end().len(),
            false => before.trim_end_matches([' ', '\t']).len(),
        };
        text.replace_range(start..item.value.span.end, "");
        if let (None, Some(comma)) = (item.comma, items.next().and_then(|item| item.comma)) {
            text.remove(comma);
        }
        *self = Self::parse(&text)?;

        let inside = |node: &Node| &self.text[node.span.start + 1..node.span.end - 1];
        match self.get(parent).is_some_and(|node| inside(node).trim().is_empty()) {
            true => self.remove(parent),
            false => Ok(()),
        }
    }

    fn is_spread(&self) -> bool {
        self.text[self.top.span.clone()].contains('\n')
    }

    /// The white space that starts the line of `offset`.
    fn indent(&self, offset: usize) -> &str {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        line.strip_suffix(line.trim_start_matches([' ', '\t'])).unwrap_or_default()
    }
}
