//! Filing the words of new entries, on a thread beside the one that writes.

use std::mem::take;
use std::sync::mpsc;
use std::thread;

use compact_str::CompactString;
use foldhash::HashMap;

use super::postings::{Block, Posting};
use super::segments::Segment;
use super::{Tables, words};
use crate::store::Result;

/// A batch becomes a segment at this many words, and forgets its vocabulary at this many different
/// ones. Together they bound its memory at about 8 MB.
const FULL: usize = 250_000;
const VOCABULARY: usize = 50_000;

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
                    if batch.is_full() {
                        hand_back.send(batch.segment()).ok()?;
                    }
                }
                hand_back.send(batch.segment()).ok()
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

/// A segment in the making. A word is only noted as it comes, and all are sorted at the end, which
/// is far kinder to the processor's cache than adding to a list for each.
#[derive(Default)]
pub(super) struct Batch {
    /// The number of each word's stem, and of each stem. So a word is stemmed only once.
    words: HashMap<CompactString, u32>,
    stems: HashMap<CompactString, u32>,
    /// The entries' words, end to end, as those numbers.
    text: Vec<u32>,
    /// Each entry, and how many words it has.
    entries: Vec<(i64, u32)>,
}

impl Batch {
    pub fn add(&mut self, entry: i64, text: &str, id: &str) {
        let before = self.text.len();
        words::indexed(text, id, |word| {
            let stem = self.words.get(word).copied().unwrap_or_else(|| self.learn(word));
            self.text.push(stem);
        });
        self.entries.push((entry, (self.text.len() - before) as u32));
    }

    #[cold]
    fn learn(&mut self, word: &str) -> u32 {
        let next = self.stems.len() as u32;
        let stem = *self.stems.entry(words::stem(word).into()).or_insert(next);
        self.words.insert(word.into(), stem);
        stem
    }

    fn is_full(&self) -> bool {
        self.text.len() >= FULL || self.words.len() >= VOCABULARY
    }

    /// Takes out all that was added.
    pub fn segment(&mut self) -> Segment {
        let (bounds, uses) = self.uses();
        let uses_of = |stem: u32| &uses[bounds[stem as usize]..bounds[stem as usize + 1]];
        let stems = self.stems.iter().map(|(stem, number)| (stem.as_bytes(), uses_of(*number)));
        let mut stems: Vec<_> = stems.filter(|(_, uses)| !uses.is_empty()).collect();
        stems.sort_unstable_by_key(|(stem, _)| *stem);
        let posting = |uses: &[u32]| {
            let (entry, length) = self.entries[uses[0] as usize];
            Posting { entry, count: uses.len() as u32, length }
        };
        let runs =
            stems.into_iter().map(|(stem, uses)| (stem, uses.chunk_by(u32::eq).map(posting)));
        let segment = Segment {
            blocks: Block::pack(runs),
            entries: self.entries.len(),
            words: self.text.len(),
        };
        self.text.clear();
        self.entries.clear();
        if self.words.len() >= VOCABULARY {
            self.words.clear();
            self.stems.clear();
        }
        segment
    }

    /// A counting sort: stem by stem, the entry of each use, and where each stem's uses begin.
    fn uses(&self) -> (Vec<usize>, Vec<u32>) {
        let mut bounds = vec![0; self.stems.len() + 1];
        self.text.iter().for_each(|stem| bounds[*stem as usize] += 1);
        for stem in 1..bounds.len() {
            bounds[stem] += bounds[stem - 1];
        }
        let (mut uses, mut backwards) = (vec![0; self.text.len()], self.text.iter().rev());
        for (entry, (_, length)) in self.entries.iter().enumerate().rev() {
            for stem in backwards.by_ref().take(*length as usize) {
                let bound = &mut bounds[*stem as usize];
                *bound -= 1;
                uses[*bound] = entry as u32;
            }
        }
        (bounds, uses)
    }
}
