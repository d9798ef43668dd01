//! The static site, bags and citations.
//!
//! Nothing here reads a ledger or decides a verdict. The caller fills the plain [`model`], and
//! every string in it is treated as hostile.

mod address;
pub mod bag;
pub mod cite;
pub mod model;
mod redact;
pub mod site;
mod tally;
mod withhold;

#[cfg(test)]
mod fixture;

pub use tally::{Tally, headline};
