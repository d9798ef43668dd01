//! The rows of a list, stored so that a long one is small, cheap to hand over and quick to search.
//!
//! Rows are only ever added, to blocks that hold their text end to end, and a separate order says
//! which of them are listed where. A clone shares all that with its original, and changing a row
//! copies only its block.

use std::cmp::Ordering;
use std::sync::Arc;

use memchr::memmem::Finder;

use super::item::Item;
use super::state::State;

const BLOCK: usize = 256;

/// Where a row is stored, which never changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(u32);

#[derive(Clone, Default)]
pub struct Rows {
    blocks: Vec<Block>,
    order: Arc<Vec<Slot>>,
}

#[derive(Clone, Default)]
struct Block {
    items: Arc<Vec<Item>>,
    text: Arc<Text>,
}

/// For each row of a block: its title, what else finds it, and a line break.
#[derive(Clone, Default)]
struct Text {
    all: String,
    spans: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    title_end: u32,
    end: u32,
}

/// Which of the stored rows have passed a filter.
#[derive(Clone)]
pub struct Passed(Vec<bool>);

impl Slot {
    fn place(self) -> (usize, usize) {
        (self.0 as usize / BLOCK, self.0 as usize % BLOCK)
    }
}

impl Passed {
    pub fn has(&self, slot: Slot) -> bool {
        self.0[slot.0 as usize]
    }
}

impl Rows {
    /// Lists a row last. A filter finds it by its title, its state, its key, and `more`.
    pub fn push(&mut self, item: Item, title: &str, more: &[&str]) -> Slot {
        let slot = Slot(self.stored() as u32);
        let (block, _) = slot.place();
        self.blocks.resize_with(block + 1, Block::default);
        let Block { items, text } = &mut self.blocks[block];
        let name = Some(item.key.name()).filter(|name| *name != title);
        Arc::make_mut(text).push(title, name.into_iter().chain(more.iter().copied()));
        Arc::make_mut(items).push(item);
        if items.len() == BLOCK {
            Arc::make_mut(text).all.shrink_to_fit();
        }
        Arc::make_mut(&mut self.order).push(slot);
        slot
    }

    fn stored(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * BLOCK + last.items.len())
    }

    pub fn order(&self) -> &[Slot] {
        &self.order
    }

    /// Lists these rows, and no others.
    pub fn set_order(&mut self, order: Vec<Slot>) {
        self.order = Arc::new(order);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Item) -> bool) {
        self.set_order(self.order.iter().copied().filter(|slot| keep(self.item(*slot))).collect());
    }

    /// Puts the newest first.
    pub fn sort(&mut self) {
        self.newest(usize::MAX, |_, _, _| Ordering::Equal);
    }

    /// Lists the newest `most`. The rows of one write have one time, and go by their titles.
    pub fn sort_as_timeline(&mut self, most: usize) {
        self.newest(most, |rows, a, b| rows.title(a).cmp(rows.title(b)));
    }

    fn newest(&mut self, most: usize, tie: impl Fn(&Self, Slot, Slot) -> Ordering) {
        let mut order = self.order.to_vec();
        order.sort_by(|&first, &second| {
            let (a, b) = (self.item(first), self.item(second));
            let by_time = b.at().cmp(&a.at()).then_with(|| tie(self, first, second));
            by_time.then_with(|| b.key.name().cmp(a.key.name()))
        });
        order.truncate(most);
        self.set_order(order);
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.order.iter().map(|slot| self.item(*slot))
    }

    pub fn titled(&self) -> impl Iterator<Item = (&Item, &str)> {
        self.order.iter().map(|slot| (self.item(*slot), self.title(*slot)))
    }

    pub fn item(&self, slot: Slot) -> &Item {
        let (block, row) = slot.place();
        &self.blocks[block].items[row]
    }

    pub fn title(&self, slot: Slot) -> &str {
        let (block, row) = slot.place();
        let Text { all, spans } = &*self.blocks[block].text;
        &all[spans[row].start as usize..spans[row].title_end as usize]
    }

    pub fn set_state(&mut self, slot: Slot, state: State) {
        let (block, row) = slot.place();
        Arc::make_mut(&mut self.blocks[block].items)[row].state = state;
    }

    pub fn all_passed(&self) -> Passed {
        Passed(vec![true; self.stored()])
    }

    /// Of the rows that have passed, keeps those that hold `word`, which is in lower case.
    pub fn narrow(&self, passed: &mut Passed, word: &str) {
        let (finder, mut lowered) = (Finder::new(word), Vec::new());
        // Neighbours mostly have the same state, so the last answer is kept.
        let mut last = (&State::Unlisted, false);
        for (block, passed) in self.blocks.iter().zip(passed.0.chunks_mut(BLOCK)) {
            if !passed.contains(&true) {
                continue;
            }
            lowered.clear();
            lowered.extend(block.text.all.bytes().map(|byte| byte.to_ascii_lowercase()));
            // One search runs on to the next match, and so answers for all the rows before it.
            let mut match_end = 0;
            let rows = block.text.spans.iter().zip(block.items.iter()).zip(passed);
            for ((span, item), passes) in rows.filter(|(_, passes)| **passes) {
                let start = span.start as usize;
                if match_end <= start {
                    let found = finder.find(&lowered[start..]);
                    match_end = found.map_or(usize::MAX, |at| start + at + word.len());
                }
                if match_end > span.end as usize {
                    if !item.state.is_like(last.0) {
                        let words = format!("{} {}", item.state.word(), item.state.note());
                        last = (&item.state, words.to_lowercase().contains(word));
                    }
                    *passes = last.1;
                }
            }
        }
    }
}

impl Text {
    fn push<'a>(&mut self, title: &str, more: impl Iterator<Item = &'a str>) {
        let start = self.all.len();
        self.all.push_str(title);
        let title_end = self.all.len() as u32;
        self.all.extend(more.flat_map(|words| [" ", words]));
        // A search lowers only ASCII, so a row with other capitals is stored in lower case as well.
        let row = &self.all[start..];
        if !row.is_ascii() && row.to_lowercase() != row.to_ascii_lowercase() {
            self.all += &format!(" {}", row.to_lowercase());
        }
        self.all.push('\n');
        self.spans.push(Span { start: start as u32, title_end, end: self.all.len() as u32 });
        if self.spans.len() == BLOCK {
            self.all.shrink_to_fit();
        }
    }
}
