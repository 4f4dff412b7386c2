//! The folder that checkpoints and sweeps are saved in. Internal to turanga: its API may change in any release, but the
//! files that it writes may not. `docs/folder-format.md` fixes their format.
//!
//! A file that holds numbers is written once, appears whole, and is named by its checksum. So a crash leaves nothing
//! to roll back, writers need no locks, and damage shows.

mod checkpoint;
pub mod segment;
mod store;
mod words;

pub use store::Store;

/// The release that writes a record.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
