//! Lines of text with meanings and links, and wrapping them to a width.

use std::fmt::Display;

use compact_str::{CompactString, ToCompactString};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Badge;
use crate::ledger::RecordId;
use crate::store::{ArchivePath, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Dim,
    Strong,
    Heading,
    Good,
    Warn,
    Bad,
    Link,
    Added,
    Removed,
    AddedWord,
    RemovedWord,
    /// The words that a rule or a search matched.
    Match,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    Record(RecordId),
    Source(ArchivePath),
    Invariant(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub tone: Tone,
    text: CompactString,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.text
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line {
    pub spans: Vec<Span>,
    pub link: Option<Link>,
    /// Where its continuation lines start.
    indent: usize,
    /// It is cut short rather than wrapped.
    single: bool,
    /// Its last span is the id of the record that it links to.
    ends_in_id: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Doc {
    pub lines: Vec<Line>,
}

/// The width of the column of field names.
const LABEL: usize = 11;

impl Doc {
    pub fn line(&mut self) -> &mut Line {
        self.lines.push_mut(Line::default())
    }

    /// An empty line, unless one is there already.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|last| !last.spans.is_empty()) {
            self.line();
        }
    }

    pub fn heading(&mut self, title: impl Display) {
        self.gap();
        self.line().add(Tone::Heading, title);
    }

    /// A line that starts with a field's name. An empty name continues the field above.
    pub fn field(&mut self, name: &str) -> &mut Line {
        self.line().dim(format_args!("{name:<0$} ", LABEL - 1)).hanging(LABEL)
    }

    /// A field whose text may have several lines.
    pub fn paragraph(&mut self, name: &str, tone: Tone, text: &str, matched: &[String]) {
        for (at, line) in text.split('\n').enumerate() {
            self.field(if at == 0 { name } else { "" }).marked(tone, line, matched);
        }
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    pub fn of(tone: Tone, text: impl Display) -> Self {
        let mut doc = Self::default();
        doc.line().add(tone, text);
        doc
    }

    /// For a front in which links can be followed, and so ids need not be read or typed.
    pub fn leave_out_ids(&mut self) {
        for line in self.lines.iter_mut().filter(|line| line.ends_in_id) {
            line.spans.pop();
            (line.ends_in_id, line.single) = (false, true);
        }
    }

    /// Makes each of `words` stand out, wherever it is. That splits spans, so ids go first.
    pub fn highlight(&mut self, words: &[String]) {
        self.leave_out_ids();
        for line in &mut self.lines {
            for span in std::mem::take(&mut line.spans) {
                line.marked(span.tone, &span.text, words);
            }
        }
    }

    pub fn wrapped(&self, width: usize) -> Vec<Line> {
        self.lines.iter().flat_map(|line| line.wrapped(width)).collect()
    }
}

impl Line {
    pub fn add(&mut self, tone: Tone, text: impl Display) -> &mut Self {
        self.spans.push(Span { tone, text: text::visible(&text.to_compact_string()).into() });
        self
    }

    pub fn plain(&mut self, text: impl Display) -> &mut Self {
        self.add(Tone::Plain, text)
    }

    pub fn dim(&mut self, text: impl Display) -> &mut Self {
        self.add(Tone::Dim, text)
    }

    pub fn badge(&mut self, (glyph, tone): Badge, word: impl Display) -> &mut Self {
        self.add(tone, format_args!("{glyph} {word}"))
    }

    /// `text`, with each of `matched` in it standing out.
    pub fn marked(&mut self, tone: Tone, mut text: &str, matched: &[String]) -> &mut Self {
        let words = || matched.iter().filter(|words| !words.is_empty());
        while let Some((at, found)) =
            words().filter_map(|words| Some((text.find(words)?, words))).min()
        {
            self.add(tone, &text[..at]).add(Tone::Match, found);
            text = &text[at + found.len()..];
        }
        self.add(tone, text)
    }

    pub fn link(&mut self, link: Link) -> &mut Self {
        self.link = Some(link);
        self
    }

    pub fn record(&mut self, id: &RecordId) -> &mut Self {
        self.add(Tone::Link, id).link(Link::Record(id.clone()))
    }

    /// Ends it with the id of the record that it is about. See [`Doc::leave_out_ids`].
    pub fn about(&mut self, id: &RecordId) -> &mut Self {
        self.ends_in_id = true;
        self.add(Tone::Link, format_args!("  {id}")).link(Link::Record(id.clone()))
    }

    /// Pads with spaces up to a column, and by at least one.
    pub fn column(&mut self, column: usize) -> &mut Self {
        let padding = column.saturating_sub(self.width()).max(1);
        self.plain(" ".repeat(padding))
    }

    /// Continuation lines start where the next text will.
    pub fn hang(&mut self) -> &mut Self {
        self.hanging(self.width())
    }

    pub fn hanging(&mut self, indent: usize) -> &mut Self {
        self.indent = indent;
        self
    }

    /// Keeps it to one line, for a row whose end can be had by following its link.
    pub fn single(&mut self) -> &mut Self {
        self.single = true;
        self
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| span.text.width()).sum()
    }

    #[cfg(test)]
    pub fn text(&self) -> String {
        self.spans.iter().map(Span::text).collect()
    }

    /// Cuts it to `width` columns, ending in `…` if anything is lost.
    pub fn truncate(&mut self, width: usize) {
        if self.width() <= width {
            return;
        }
        let mut room = width.saturating_sub(1);
        for span in &mut self.spans {
            let fits = fitting(&span.text, room);
            room = if fits < span.text.len() { 0 } else { room - span.text.width().min(room) };
            span.text.truncate(fits);
        }
        if width > 0 {
            self.dim("…");
        }
    }

    fn trim_end(&mut self) {
        while self.spans.pop_if(|last| last.text.trim_end().is_empty()).is_some() {}
        if let Some(last) = self.spans.last_mut() {
            last.text.truncate(last.text.trim_end().len());
        }
    }

    /// Breaks at spaces, and inside a word only if it is longer than a line. The link stays with
    /// the first line.
    fn wrapped(&self, width: usize) -> Vec<Self> {
        if self.single || self.width() <= width {
            let mut line = self.clone();
            line.truncate(width);
            return vec![line];
        }
        let indent = if self.indent * 2 > width { (width / 8).min(2) } else { self.indent };
        let mut lines = Vec::new();
        let (mut line, mut used) = (Self { link: self.link.clone(), ..Self::default() }, 0);
        for span in &self.spans {
            for mut word in span.text.split_inclusive(' ') {
                while !word.is_empty() {
                    let needed = word.trim_end().width();
                    let cut = match () {
                        // A last column that is too narrow to hang in starts a line of its own.
                        () if lines.is_empty() && used == self.indent && indent < used => 0,
                        () if used + needed <= width || needed == 0 => word.len(),
                        () if used > indent && indent + needed <= width => 0,
                        () if used > indent => fitting(word, width.saturating_sub(used)),
                        () => fitting(word, width.saturating_sub(used))
                            .max(word.ceil_char_boundary(1)),
                    };
                    let (now, later) = word.split_at(cut);
                    match line.spans.last_mut().filter(|last| last.tone == span.tone) {
                        Some(last) => last.text.push_str(now),
                        None => line.spans.push(Span { tone: span.tone, text: now.into() }),
                    }
                    (used, word) = (used + now.width(), later);
                    if !word.is_empty() {
                        // A space past the edge would make a terminal start a blank line.
                        if used > width {
                            line.trim_end();
                        }
                        lines.push(std::mem::take(&mut line));
                        line.plain(" ".repeat(indent));
                        used = indent;
                    }
                }
            }
        }
        lines.push(line);
        lines
    }
}

/// The length in bytes of the longest start of `text` that fits in `width` columns.
fn fitting(text: &str, width: usize) -> usize {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, c)| {
        // The emoji selector has no width of its own, and widens what stands before it.
        used += if *c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        used > width
    });
    overflow.map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_hangs_and_counts_wide_characters_twice() {
        let mut doc = Doc::default();
        doc.line().plain("- ").hang().plain("one two 漢字漢字漢字");
        let lines: Vec<String> =
            doc.wrapped(9).iter().map(|line| line.text().trim_end().to_owned()).collect();
        assert_eq!(lines, ["- one two", "  漢字漢", "  字漢字"]);
    }

    #[test]
    fn a_narrow_last_column_moves_below_and_no_space_passes_the_edge() {
        let mut doc = Doc::default();
        doc.line().plain("id  current ").hang().plain("a fourteen cols end");
        let lines: Vec<String> = doc.wrapped(17).iter().map(Line::text).collect();
        assert_eq!(lines, ["id  current ", "  a fourteen cols", "  end"]);
    }

    #[test]
    fn no_width_loses_text_or_overflows() {
        let mut doc = Doc::default();
        doc.field("Summary").plain("a long-hyphenated-word 漢字 é 🙂 end");
        let ink = |text: String| text.split_whitespace().collect::<String>();
        for width in 0..50 {
            let lines = doc.wrapped(width);
            assert_eq!(ink(lines.iter().map(Line::text).collect()), ink(doc.lines[0].text()));
            assert!(
                lines.iter().all(|line| line.text().trim_end().width() <= width.max(2)),
                "{width}"
            );
            let mut cut = doc.lines[0].clone();
            cut.truncate(width);
            assert!(cut.width() <= width);
        }
    }
}
