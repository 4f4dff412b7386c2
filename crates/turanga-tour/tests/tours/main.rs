//! Tours against plain programs and published values.

mod count;
mod double;
mod find;
mod plain;
mod read;
