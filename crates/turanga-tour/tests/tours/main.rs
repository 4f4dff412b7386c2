//! Tours against plain programs and published values.

mod count;
mod double;
mod find;
mod paths;
mod plain;
mod read;
mod recurrence;
mod resume;
