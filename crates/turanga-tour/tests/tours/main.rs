//! Tours against plain programs and published values.

mod double;
mod read;
