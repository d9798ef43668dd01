//! Text reduced to what a reader sees: its letters, without case, accents, look-alikes or gaps.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Stands among the letters for the end of a sentence, so that no phrase runs across one.
const STOP: char = '\n';

/// The folded letters of a text. Words are not cut apart, only marked: a phrase can then be
/// found however it is spaced, and still has to begin and end where a word does.
#[derive(Debug, Default)]
pub struct Letters {
    folded: String,
    /// One for each byte of `folded`.
    marks: Vec<Mark>,
    /// Where the value begins, if a key stands before it.
    opening: usize,
}

#[derive(Debug, Clone, Copy)]
struct Mark {
    /// Where the character that this came from starts in the original.
    origin: usize,
    gap: Gap,
    /// `I` and `l` pass for each other, so both cases of both are one letter. But a lone `L` is a
    /// litre or a length, and never the word "I".
    capital_l: bool,
}

/// What stood before a letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    /// It may replace a space or split a word, so it is read both ways.
    Invisible,
    Visible,
}

impl Letters {
    pub fn of(text: &str) -> Self {
        let folded = String::with_capacity(text.len());
        let mut letters = Self { folded, marks: Vec::with_capacity(text.len()), opening: 0 };
        let (mut gap, mut before) = (Gap::Visible, ' ');
        let mut chars = text.char_indices().peekable();
        while let Some((origin, c)) = chars.next() {
            let after = chars.peek().map_or(' ', |(_, c)| *c);
            let capital_l = c == 'L';
            let mut take = |c: char| match role(before, c, after) {
                Role::Accent => {}
                Role::Gap(kind) => gap = gap.max(kind),
                Role::Letter(c) => {
                    letters.push(c, Mark { origin, gap, capital_l });
                    gap = Gap::None;
                }
                Role::Word(c) => {
                    letters.push(c, Mark { origin, gap: Gap::Visible, capital_l });
                    gap = Gap::Visible;
                }
            };
            if c.is_ascii() {
                take(c)
            } else {
                decompose_compatible(c, take)
            }
            before = c;
        }
        letters
    }

    /// A key and its value, which starts `at` bytes into `text`.
    pub fn with_key(text: &str, at: usize) -> Self {
        let letters = Self::of(text);
        Self { opening: letters.marks.partition_point(|mark| mark.origin < at), ..letters }
    }

    fn push(&mut self, c: char, mark: Mark) {
        match c {
            'l' => self.folded.push('i'),
            'm' => self.folded.push_str("rn"),
            _ => self.folded.push(c),
        }
        self.marks.push(mark);
        self.marks.resize(self.folded.len(), Mark { gap: Gap::None, ..mark });
    }

    pub fn as_str(&self) -> &str {
        &self.folded
    }

    /// Whether the letters from `at` on start with `word`.
    pub fn reads(&self, at: usize, word: &str) -> bool {
        let rest = self.folded.as_bytes().get(at..).unwrap_or_default();
        rest.first() == word.as_bytes().first()
            && rest.starts_with(word.as_bytes())
            && !(word == "i" && self.marks[at].capital_l)
    }

    pub fn is_in_key(&self, at: usize) -> bool {
        at < self.opening
    }

    /// Whether the value or a sentence begins here.
    pub fn opens(&self, at: usize) -> bool {
        at == self.opening || self.folded.get(..at).is_some_and(|before| before.ends_with(STOP))
    }

    /// Whether a word may begin or end here.
    pub fn is_edge(&self, at: usize) -> bool {
        self.marks.get(at).is_none_or(|mark| mark.gap != Gap::None)
    }

    pub fn starts(&self) -> impl Iterator<Item = usize> {
        (0..self.marks.len()).filter(|at| self.is_edge(*at))
    }

    /// The end of the word that begins at `at`, unless a sentence ends there.
    pub fn word_end(&self, at: usize) -> Option<usize> {
        let first = *self.folded.as_bytes().get(at)?;
        let ends = |at: &usize| self.marks.get(*at).is_none_or(|mark| mark.gap == Gap::Visible);
        (self.is_edge(at) && char::from(first) != STOP).then(|| (at + 1..).find(ends))?
    }

    /// The words, as a reader would count them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let starts = self.marks.iter().enumerate().filter(|(_, mark)| mark.gap == Gap::Visible);
        starts.filter_map(|(at, _)| self.folded.get(at..self.word_end(at)?))
    }

    /// The part of `original` from which these letters came.
    pub fn spelled<'a>(&self, original: &'a str, range: &Range<usize>) -> Option<&'a str> {
        let first = self.marks.get(range.start)?.origin;
        let last = self.marks.get(range.end.checked_sub(1)?)?.origin;
        original.get(first..original.ceil_char_boundary(last + 1))
    }
}

/// A short value, such as a tier, in the form in which all its spellings are equal.
pub fn fold(text: &str) -> String {
    let mut folded = Letters::of(text).folded;
    folded.retain(|c| c != STOP);
    folded
}

/// Whether anything is left of `text` when it is [folded](fold).
pub fn has_any(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_alphanumeric()) || !fold(text).is_empty()
}

pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{feff}')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{e0000}'..='\u{e007f}')
}

enum Role {
    Accent,
    Gap(Gap),
    Letter(char),
    /// A character that is a word by itself.
    Word(char),
}

fn role(before: char, c: char, after: char) -> Role {
    let in_word = || before.is_alphabetic() && after.is_alphabetic();
    match c {
        '0' if in_word() => Role::Letter('o'),
        '1' if in_word() => Role::Letter('i'),
        _ if c.is_ascii_alphanumeric() => Role::Letter(c.to_ascii_lowercase()),
        // 2.01 and -3 are one word each, and differ from 20.1 and 3.
        '.' | ',' if before.is_ascii_digit() && after.is_ascii_digit() => Role::Letter(c),
        '-' | '−' if !before.is_alphanumeric() && after.is_ascii_digit() => Role::Letter('-'),
        '.' | '!' | '?' | ';' if after.is_whitespace() => Role::Word(STOP),
        _ if c.is_ascii() => Role::Gap(Gap::Visible),
        _ if is_invisible(c) => Role::Gap(Gap::Invisible),
        _ if is_combining_mark(c) => Role::Accent,
        // Chinese and Japanese put no spaces between words.
        '\u{3040}'..='\u{9fff}' if c.is_alphabetic() => Role::Word(c),
        _ if c.is_alphanumeric() => Role::Letter(latin_twin(c)),
        _ => Role::Gap(Gap::Visible),
    }
}

/// The Latin letter that `c` looks like in either case (UTS #39), or else `c` in lower case.
fn latin_twin(c: char) -> char {
    let twin = |c: char| {
        let mut buffer = [0; 4];
        let skeleton = unicode_security::skeleton(c.encode_utf8(&mut buffer));
        let mut skeleton = skeleton.filter(|c| !is_combining_mark(*c));
        match (skeleton.next(), skeleton.next()) {
            (Some('r'), Some('n')) => Some('m'),
            (Some(one), None) if one.is_ascii_alphanumeric() => Some(one.to_ascii_lowercase()),
            _ => None,
        }
    };
    // The standard pairs few of the small capitals with the letters that they plainly are.
    let small_capital =
        || "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ".chars().zip('a'..='z').find(|pair| pair.0 == c);
    let lower = c.to_lowercase().next().unwrap_or(c);
    let found = small_capital().map(|pair| pair.1).or_else(|| twin(c));
    found.or_else(|| c.to_uppercase().chain([lower]).find_map(twin)).unwrap_or(lower)
}
