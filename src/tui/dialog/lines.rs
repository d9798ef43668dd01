//! Choosing the lines to cite, in a view of the source.

use crate::store::{ArchivePath, LineRange, text};

/// How many lines are shown. Later ones can be cited by typing their numbers.
const MOST: usize = 200_000;

/// How many characters of a line are kept.
const WIDTH: usize = 300;

pub struct Lines {
    pub path: ArchivePath,
    /// Never empty.
    pub lines: Vec<String>,
    /// The source has more lines than these.
    pub cut: bool,
    pub cursor: usize,
    /// The other end of the selection, if it has been started.
    pub anchor: Option<usize>,
    pub top: usize,
    /// The words that are looked for, or `:` and the number of a line.
    pub query: String,
    /// Where the cursor was when the typing of the query began, while that goes on.
    pub finding: Option<usize>,
}

impl Lines {
    /// `None` if the text has no lines.
    pub fn new(path: ArchivePath, text: &str) -> Option<Self> {
        let mut all = text::lines(text);
        let shown = |line| text::clip(line, WIDTH).replace('\t', "    ");
        let lines: Vec<String> = all.by_ref().take(MOST).map(shown).collect();
        let (cut, query) = (all.next().is_some(), String::new());
        Some(Self { path, lines, cut, cursor: 0, anchor: None, top: 0, query, finding: None })
            .filter(|new| !new.lines.is_empty())
    }

    pub fn step(&mut self, lines: isize) {
        self.cursor = self.cursor.saturating_add_signed(lines).min(self.lines.len() - 1);
    }

    pub fn go_to(&mut self, number: usize) {
        self.cursor = number.clamp(1, self.lines.len()) - 1;
    }

    pub fn selection(&self) -> Option<LineRange> {
        let other = self.anchor.unwrap_or(self.cursor);
        LineRange::new(self.cursor.min(other) as u32 + 1, self.cursor.max(other) as u32 + 1)
    }

    /// Goes to the first line from `start` on, or back from it, that holds the query, going round.
    pub fn find(&mut self, start: usize, forward: bool) {
        if let Some(number) = self.query.strip_prefix(':').and_then(|digits| digits.parse().ok()) {
            return self.go_to(number);
        }
        let (query, count) = (self.query.to_lowercase(), self.lines.len());
        let mut order = (0..count).map(|n| (start + if forward { n } else { count - n }) % count);
        let found = order.find(|at| self.lines[*at].to_lowercase().contains(&query));
        self.cursor = found.unwrap_or(self.cursor);
    }

    /// Scrolls to keep the cursor in `height` rows, with a few lines around it.
    pub fn reveal(&mut self, height: usize) {
        let margin = (height.saturating_sub(1) / 2).min(3);
        let lowest = (self.cursor + margin + 1).saturating_sub(height.max(1));
        let top = self.top.clamp(lowest, self.cursor.saturating_sub(margin));
        self.top = top.min(self.lines.len().saturating_sub(height));
    }
}
