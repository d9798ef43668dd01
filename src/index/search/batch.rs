//! Filing the words of new entries, on a thread beside the one that writes.

use std::mem::take;
use std::sync::mpsc;
use std::thread;

use compact_str::CompactString;
use foldhash::HashMap;

use super::postings::{Block, Posting, Run};
use super::segments::Segment;
use super::{Tables, words};
use crate::store::Result;

/// A batch is written out once it holds about this many bytes.
const FULL: usize = 6 << 20;

/// About what a batch holds for each of its different words, and for each posting.
const WORD_SIZE: usize = 130;
const POSTING_SIZE: usize = 5;

/// Texts go to the other thread by this many, since waking it costs more than one of them does.
const HANDFUL: usize = 128;
const WAITING: usize = 12;

/// Takes an entry that is newer than all before it, its text, and an id to find it by as well.
pub(super) type Filer<'a> = &'a mut dyn FnMut(i64, String, &str) -> Result<()>;

impl Tables {
    /// Runs `work`, and adds the postings of all that it files.
    pub(super) fn filing(&self, work: impl FnOnce(Filer<'_>) -> Result<()>) -> Result<()> {
        thread::scope(|scope| {
            let (hand_over, handfuls) =
                mpsc::sync_channel::<Vec<(i64, String, CompactString)>>(WAITING);
            let (hand_back, segments) = mpsc::channel();
            scope.spawn(move || {
                let mut batch = Batch::default();
                for (entry, text, id) in handfuls.into_iter().flatten() {
                    batch.add(entry, &text, &id);
                    if batch.size >= FULL {
                        hand_back.send(Segment::from(take(&mut batch))).ok()?;
                    }
                }
                hand_back.send(batch.into()).ok()
            });
            // Sending fails only if that thread panicked, which the scope passes on.
            let mut handful = Vec::new();
            work(&mut |entry, text, id| {
                handful.push((entry, text, id.into()));
                if handful.len() == HANDFUL {
                    _ = hand_over.send(take(&mut handful));
                }
                segments.try_iter().try_for_each(|segment| self.post(segment))
            })?;
            _ = hand_over.send(handful);
            drop(hand_over);
            segments.into_iter().try_for_each(|segment| self.post(segment))
        })
    }
}

/// A segment in the making.
#[derive(Default)]
pub(super) struct Batch {
    /// Where in `lists` each word belongs, and each stem. So a word is stemmed only once.
    words: HashMap<CompactString, u32>,
    stems: HashMap<CompactString, u32>,
    /// Each run, and how often the entry at hand has had its stem so far.
    lists: Vec<(Run, u32)>,
    entries: usize,
    /// In words.
    length: usize,
    size: usize,
}

impl Batch {
    pub fn add(&mut self, entry: i64, text: &str, id: &str) {
        let (mut places, mut length) = (Vec::with_capacity(128), 0);
        words::indexed(text, id, |word| {
            let place = self.words.get(word).copied().unwrap_or_else(|| self.learn(word)) as usize;
            let (_, count) = &mut self.lists[place];
            places.extend((*count == 0).then_some(place));
            *count += 1;
            length += 1;
        });
        for &place in &places {
            let (run, count) = &mut self.lists[place];
            run.push(Posting { entry, count: take(count), length });
        }
        self.entries += 1;
        self.length += length as usize;
        self.size += places.len() * POSTING_SIZE;
    }

    #[cold]
    fn learn(&mut self, word: &str) -> u32 {
        let place = *self.stems.entry(words::stem(word).into()).or_insert_with(|| {
            self.lists.push(Default::default());
            self.lists.len() as u32 - 1
        });
        self.words.insert(word.into(), place);
        self.size += WORD_SIZE;
        place
    }
}

impl From<Batch> for Segment {
    fn from(Batch { stems, lists, entries, length, .. }: Batch) -> Self {
        let run = |place: &u32| &lists[*place as usize].0;
        let mut runs: Vec<_> =
            stems.iter().map(|(stem, place)| (stem.as_bytes(), run(place))).collect();
        runs.sort_unstable_by_key(|(stem, _)| *stem);
        Self { blocks: Block::pack(runs), entries, words: length }
    }
}
