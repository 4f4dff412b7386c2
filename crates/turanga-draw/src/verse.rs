//! The verse.
