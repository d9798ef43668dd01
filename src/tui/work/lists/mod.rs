//! The rows of each tab.

mod activity;
mod contract;
mod hits;
mod inbox;
mod records;
mod sources;

pub use activity::activity;
pub use contract::contract;
pub use hits::hits;
pub use inbox::inbox;
pub use records::Records;
pub use sources::Sources;

/// How many characters of a summary a row keeps.
const TITLE: usize = 300;
