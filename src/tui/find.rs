//! Looking for words in whatever has lines: a page, a dialog's text, or a source.

use std::borrow::Cow;

#[derive(Default)]
pub struct Find {
    pub query: String,
    /// While the query is being typed, the line that was in view when that began.
    pub typing: Option<usize>,
}

pub trait Findable {
    fn find(&mut self) -> &mut Find;

    fn count(&self) -> usize;

    fn text(&self, line: usize) -> Cow<'_, str>;

    /// The line from which the next match is looked for.
    fn position(&self) -> usize;

    fn go_to(&mut self, line: usize);

    /// The line that a query names outright, rather than by its words.
    fn line_named(&self, _query: &str) -> Option<usize> {
        None
    }

    /// Goes to the first line that holds the query, from `start` on or back from it, going round.
    fn seek(&mut self, start: usize, forward: bool) {
        let (query, count) = (self.find().query.to_lowercase(), self.count());
        let mut order = (0..count).map(|n| (start + if forward { n } else { count - n }) % count);
        let holding = || order.find(|line| self.text(*line).to_lowercase().contains(&query));
        if let Some(line) = self.line_named(&query).or_else(holding) {
            self.go_to(line);
        }
    }
}
