//! Reading text however it was saved.

use std::borrow::Cow;
use std::io;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::line_at;
use crate::store::{Problem, Root};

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
    Ok(match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    })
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
    fn sources_show_readably_unless_binary() {
        assert_eq!(readable(b"caf\xe9 \x85").unwrap(), "café …");
        assert_eq!(readable(b"a\0b\0c\0").unwrap(), "abc");
        assert_eq!(readable(b"\x89PNG\0\0\0"), None);
    }
}
