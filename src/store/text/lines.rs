//! Counting lines.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_as_python_counts_them() {
        let found: Vec<_> = lines("a\r\nb\rc\n\nd\x0ce\u{2028}f\n").collect();
        assert_eq!(found, ["a", "b", "c", "", "d", "e", "f"]);
        assert_eq!(lines("").count(), 0);
    }
}
