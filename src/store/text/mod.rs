//! Text as people save it and as terminals may safely show it.

mod encoding;
mod lines;
mod toml;
mod visible;
mod wording;

pub use encoding::{CONFIG_LIMIT, decode, read, readable};
pub use lines::{ends_line, line_at, lines};
pub use toml::toml_problem;
pub use visible::{visible, visible_json};
pub use wording::{clip, count, nearest, quote, size};
