//! Text as people save it and as terminals may safely show it.

use std::borrow::Cow;
use std::fmt::Write;
use std::io;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Problem, Root};

/// The most that a settings, contract or rule file may hold.
pub const CONFIG_LIMIT: u64 = 16 << 20;

/// The encoding that a BOM, or the zero bytes of UTF-16, announce, and the bytes after the BOM.
fn sniff(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    if let Some((encoding, length)) = Encoding::for_bom(bytes) {
        return (encoding, &bytes[length..]);
    }
    let (pairs, _) = bytes[..bytes.len().min(16)].as_chunks::<2>();
    let plain = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let all = |at: usize| pairs.len() > 1 && pairs.iter().all(|p| plain(p[at]) && p[1 - at] == 0);
    (
        if all(0) {
            UTF_16LE
        } else if all(1) {
            UTF_16BE
        } else {
            UTF_8
        },
        bytes,
    )
}

/// Decodes a file whose every character matters: UTF-8 or UTF-16, with any line ends, which
/// become `\n`. Another encoding would be a guess, so it is a problem.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (encoding, body) = sniff(bytes);
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(body) else {
        let (lossy, _) = encoding.decode_without_bom_handling(body);
        let line = line_at(&lossy, lossy.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        let message = format!("this line is not valid {}", encoding.name());
        return Err(Problem::new(file, line, message, "save the file as UTF-8"));
    };
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reads and [decodes](decode) one of the archive's own files, or `None` if it is absent.
pub fn read(root: &Root, path: &str) -> Result<Option<String>, Problem> {
    match root.read(path, CONFIG_LIMIT) {
        Ok(bytes) => decode(path, &bytes).map(Some),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => {
            let hint = "make it a readable file inside the archive";
            Err(Problem::new(path, 1, format_args!("cannot be read: {cause}"), hint))
        }
    }
}

/// Decodes a source for showing, or `None` if it is binary. Bytes that are not UTF-8 are read
/// as Windows-1252, which leaves the line numbers as URM counts them.
pub fn readable(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, body) = sniff(bytes);
    if encoding != UTF_8 {
        return Some(encoding.decode_without_bom_handling(body).0);
    }
    if body[..body.len().min(8192)].contains(&0) {
        return None;
    }
    Some(str::from_utf8(body).map(Cow::Borrowed).unwrap_or_else(|_| {
        let parts = body.utf8_chunks().flat_map(|chunk| {
            [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]
        });
        Cow::Owned(parts.collect())
    }))
}

/// Whether Python's `splitlines`, by which URM numbers lines, ends a line here.
pub fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The lines of a source, as citations count them.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(line_length(text));
        let ending = if rest.starts_with("\r\n") { 2 } else { rest.ceil_char_boundary(1) };
        let any = !text.is_empty();
        text = &rest[ending..];
        any.then_some(line)
    })
}

/// Decodes only where a byte could begin a line's end: a control, or the lead of U+0085 or U+2028.
fn line_length(text: &str) -> usize {
    let mut suspects =
        text.bytes().enumerate().filter(|(_, byte)| matches!(byte, ..b' ' | 0xc2 | 0xe2));
    suspects.find(|(at, _)| text[*at..].starts_with(ends_line)).map_or(text.len(), |(at, _)| at)
}

/// The number, from 1, of the line that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u32 + 1
}

fn hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Compact JSON with the same characters escaped, which leaves its value as it is.
pub fn visible_json(json: &str) -> Cow<'_, str> {
    if !json.contains(hidden) {
        return Cow::Borrowed(json);
    }
    let escape =
        |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    json.chars().map(|c| if hidden(c) { escape(c) } else { c.to_string() }).collect()
}

/// `text` with control characters, direction overrides and invisible characters spelled out,
/// so that it can neither drive a terminal nor hide from its reader.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => shown.extend(c.escape_default()),
            _ if c.is_ascii_control() => _ = write!(shown, "\\x{:02x}", u32::from(c)),
            _ if hidden(c) => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// At most `limit` characters of `text`, with `…` where it was cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => Cow::Owned(format!("{}…", text[..cut].trim_end())),
        None => Cow::Borrowed(text),
    }
}

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = clip(typed, 200).to_lowercase();
    let score = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let scored = known.into_iter().map(|name| (score(name), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(score, _)| *score >= 0.6).map(|(_, name)| name)
}

/// A TOML error as a problem, with the nearest known name if it is about an unknown one.
pub fn toml_problem(file: &str, source: &str, error: &toml::de::Error) -> Problem {
    let line = line_at(source, error.span().map_or(0, |span| span.start));
    // Such a message reads "unknown field `a`, expected one of `b`, `c`".
    let mut names = error.message().split('`').skip(1).step_by(2);
    let near = names
        .next()
        .filter(|_| error.message().starts_with("unknown"))
        .and_then(|typed| nearest(typed, names));
    let text = source.lines().nth(line as usize - 1).unwrap_or_default();
    let hint = match near {
        Some(name) => format!("did you mean {name}?"),
        None if text.starts_with("```") => "take out the Markdown fence".to_owned(),
        None if text.contains('\u{a0}') => "type a plain space for the no-break space".to_owned(),
        None if text.contains(['“', '”']) => {
            "type straight quotes for the curly ones".to_owned()
        }
        None if error.message().starts_with("unknown") => "use one of those".to_owned(),
        None if error.message().starts_with("invalid type: string") => {
            r#"numbers, true and false take no quotes; a list is written ["a", "b"]"#.to_owned()
        }
        None => "mend that line; text needs quotes, as in key = \"text\"".to_owned(),
    };
    Problem::new(file, line, error.message().trim(), hint)
}

/// `1 record`, `2 records`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn size(bytes: u64) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => {
            let amount = format!("{:.1}", bytes as f64 / (1u64 << shift) as f64);
            format!("{} {unit}", amount.trim_end_matches(".0"))
        }
        None => count(bytes as usize, "byte"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_file_decodes_alike() {
        let units = || "a = é\r\nb = 2\r\nc\r\n".encode_utf16();
        let saved = [
            "\u{feff}a = é\rb = 2\rc\r".as_bytes().to_vec(),
            [0xfeff].into_iter().chain(units()).flat_map(u16::to_le_bytes).collect(),
            [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode("f", &bytes).unwrap(), "a = é\nb = 2\nc\n");
        }
        assert_eq!(decode("f", b"a\nb\xe9\n").unwrap_err().line, 2);
    }

    #[test]
    fn what_pasting_brings_into_toml_is_named() {
        for (text, cause) in
            [("```toml", "fence"), ("a\u{a0}= 1", "no-break"), ("a = “b”", "curly")]
        {
            let error = text.parse::<toml::Table>().unwrap_err();
            assert!(toml_problem("f", text, &error).hint.contains(cause), "{text}");
        }
    }

    #[test]
    fn a_value_with_quotes_too_many_is_not_told_to_add_some() {
        let text = "limit = \"32\"";
        let error = toml::from_str::<std::collections::BTreeMap<String, u32>>(text).unwrap_err();
        assert!(toml_problem("f", text, &error).hint.contains("take no quotes"));
    }

    #[test]
    fn sources_show_readably_unless_binary() {
        assert_eq!(readable(b"caf\xe9 \x85").unwrap(), "café …");
        assert_eq!(readable(b"a\0b\0c\0").unwrap(), "abc");
        assert_eq!(readable(b"\x89PNG\0\0\0"), None);
    }

    #[test]
    fn lines_are_counted_as_python_counts_them() {
        let found: Vec<_> = lines("a\r\nb\rc\n\nd\x0ce\u{2028}f\n").collect();
        assert_eq!(found, ["a", "b", "c", "", "d", "e", "f"]);
        assert_eq!(lines("").count(), 0);
    }

    #[test]
    fn escapes_and_overrides_become_visible() {
        assert_eq!(visible("a\x1b[2J\u{202e}\u{9b}\n漢"), r"a\x1b[2J\u{202e}\u{9b}\n漢");
    }
}
