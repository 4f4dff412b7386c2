//! Sanskrit, held in SLP1, which spends one character on each letter.

pub mod letters;
pub mod running;
pub mod sounds;
pub mod syllables;
