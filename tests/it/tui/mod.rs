//! The TUI, driven through a pseudo-terminal.

mod daily;
mod doubts;
mod forms;
mod lists;
mod pictures;
mod svg;
mod terminal;
mod triage;
mod watching;
