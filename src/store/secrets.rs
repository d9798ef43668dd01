//! Likely secrets, by file name and by content.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::ArchivePath;

/// Whether the path looks like a secret's. The names and words are those that URM denies, so
/// that it can fetch whatever we register, plus further key and environment files.
pub fn is_secret_path(path: &ArchivePath) -> bool {
    const NAMES: [&str; 8] = [
        ".env",
        ".netrc",
        ".pgpass",
        "id_rsa",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
        "authorized_keys",
    ];
    const WORDS: [&str; 4] = ["secret", "token", "credential", "apikey"];
    let name = path.name().to_lowercase();
    let telling = |component: &str| {
        let words = component.split(|c: char| !c.is_ascii_lowercase()).filter(|w| !w.is_empty());
        let words: Vec<&str> = words.collect();
        words.iter().any(|word| WORDS.contains(&word.strip_suffix('s').unwrap_or(word)))
            || words.windows(2).any(|pair| matches!(pair, ["private" | "api", "key"]))
    };
    NAMES.contains(&name.as_str())
        || name.starts_with(".env.")
        || path.as_str().to_lowercase().split('/').any(telling)
}

/// Whether a file is a private key in PEM form.
pub fn is_private_key(bytes: &[u8]) -> bool {
    let first = bytes.trim_ascii_start().split(|byte| *byte == b'\n').next().unwrap_or_default();
    first.starts_with(b"-----BEGIN ") && memchr::memmem::find(first, b"PRIVATE KEY").is_some()
}

/// Each shape of a secret, and words in lower case of which any match holds one. Compiling the
/// shapes costs more than the rest of a write's checks, and most texts hold no such word.
const SHAPES: [(&str, &[&str]); 8] = [
    (r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[A-Za-z0-9+/= \r\n]*", &["-----begin "]),
    (r"(?-u:\b)(?:AKIA|ASIA)[0-9A-Z]{16}", &["akia", "asia"]),
    (
        r"(?-u:\b)(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|[sr]k_live_|AIza)[A-Za-z0-9_-]{20,}",
        &[
            "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "xox", "hf_", "k_live_",
            "aiza",
        ],
    ),
    (r"(?-u:\b)sk-[A-Za-z0-9_-]*[A-Za-z0-9]{20}[A-Za-z0-9_-]*", &["sk-"]),
    (r"(?-u:\b)eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{10,}", &["eyj"]),
    (r"://[A-Za-z0-9._%-]+:[A-Za-z0-9._%!$&*+=~^-]{3,}@", &["://"]),
    (r"Bearer [A-Za-z0-9._~+/-]{20,}", &["bearer "]),
    // A value given to a telling name, as in `password = hunter2hunter2`.
    (
        r#"(?i-u:password|passwd|secret|api[_-]?key|token)(?i-u:_[a-z_]+)?["']? *[:=] *["']?[A-Za-z_!@#$%^&*+/-][!#-&(-+\--~]{7,}"#,
        &["passw", "secret", "key", "token"],
    ),
];

#[expect(clippy::expect_used, reason = "a constant pattern, which the tests compile")]
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&SHAPES.map(|(shape, _)| shape).join("|")).expect("a valid pattern")
});

/// The pattern, unless `text` cannot match it.
fn pattern_for(text: &str) -> Option<&'static Regex> {
    let has_clue = || {
        let text = text.to_ascii_lowercase();
        SHAPES.iter().flat_map(|(_, clues)| *clues).any(|clue| text.contains(clue))
    };
    LazyLock::get(&SECRET).or_else(|| has_clue().then(|| &*SECRET))
}

/// The byte offset of the first likely secret in `text`.
pub fn find(text: &str) -> Option<usize> {
    pattern_for(text)?.find(text).map(|found| found.start())
}

/// `text` with each likely secret replaced by a visible mark.
pub fn mask(text: &str) -> Cow<'_, str> {
    pattern_for(text).map_or(text.into(), |pattern| pattern.replace_all(text, "[secret removed]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_judged_by_whole_words() {
        let secret = |path: &str| is_secret_path(&path.parse().unwrap());
        for path in [".env", "a/.ENV.local", "token-counts.csv", "Secrets/a.md", "my_api_key.txt"] {
            assert!(secret(path), "{path}");
        }
        for path in ["tokenizer.md", "secretary.md", "environment.yml", "key-results.md"] {
            assert!(!secret(path), "{path}");
        }
    }

    #[test]
    fn credentials_are_masked_and_science_is_not() {
        let key = format!("ghp_{}", "a1".repeat(18));
        assert_eq!(mask(&format!("use {key} here")), "use [secret removed] here");
        assert_eq!(mask("password: hunter2hunter2."), "[secret removed]");
        for text in ["token: 12345678", "risk-adjusted-return-over-ten-years", "the secret is out"]
        {
            assert_eq!(find(text), None, "{text}");
        }
    }

    #[test]
    fn whatever_has_a_shape_has_one_of_its_clues() {
        let starts = "AKIA ASIA ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ \
                      glpat- xoxa- xoxs- hf_ sk_live_ rk_live_ AIza sk- eyJabcdefghij.abcdefghij. \
                      ://me:abc@ PassWord= passwd: Secret= api-key= APIKEY= token_x=";
        let starts = starts.split(' ').chain(["-----BEGIN PRIVATE KEY-----", "Bearer "]);
        let texts: Vec<String> = starts.map(|start| start.to_owned() + &"A1".repeat(12)).collect();
        for (shape, clues) in SHAPES {
            let shape = Regex::new(shape).unwrap();
            let matching: Vec<_> = texts.iter().filter(|text| shape.is_match(text)).collect();
            assert!(!matching.is_empty(), "{shape}");
            for text in matching {
                assert!(clues.iter().any(|clue| text.to_lowercase().contains(clue)), "{text}");
            }
        }
    }
}
