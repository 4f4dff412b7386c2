//! Reading and solving verses.

mod search;
mod text;
