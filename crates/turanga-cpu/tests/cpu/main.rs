//! The CPU engine against the oracle.

mod lattice;
mod oracle;
