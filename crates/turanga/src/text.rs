//! Parsing and formatting numbers, sizes and times as the command line does, and writing matrices in LaTeX.
//!
//! ```
//! use turanga::text::{format_bytes, format_seconds, parse_bytes, parse_number};
//!
//! assert_eq!(parse_number("10^9+7")?, 1_000_000_007u32.into());
//! assert_eq!(format_bytes(parse_bytes("1.5 GiB")? as f64), "1.6 GB");
//! assert_eq!(format_seconds(3.0 * 86_400.0), "3.0 days");
//! # Ok::<(), turanga::Error>(())
//! ```

pub use turanga_core::text::{format_bytes, format_seconds, parse_bytes, parse_number, suggestion};

pub use crate::latex::latex_matrix;
