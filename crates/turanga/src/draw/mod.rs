//! Pictures of maps, classes, tours and verses, and charts. This module needs the feature `draw`.
//!
//! Each picture borrows what it shows, takes a title, and is written in one of its formats:
//!
//! ```
//! use turanga::draw::{MapPicture, TourPicture};
//! use turanga::tour::Tour;
//! use turanga::{Board, Counter, Problem};
//!
//! let map = Counter::new().map(&Problem::builder(Board::square(5)?).build()?, 2)?;
//! assert!(MapPicture::new(&map).title("Two moves").png()?.starts_with(b"\x89PNG"));
//!
//! let tour = Tour::named("rudrata").unwrap();
//! assert!(TourPicture::new(&tour).svg()?.contains(">32</text>"));
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! A title is always plain text, never markup. The viewer's fonts draw the text of an SVG. A PNG is set in DejaVu Sans,
//! which has Latin, Greek and Cyrillic letters but no Indic ones, so the whole title is also kept in its metadata.

mod classes;
mod convergence;
mod map;
mod route;
mod table;
mod tour;
#[cfg(feature = "verse")]
mod verse;

pub use classes::ClassesPicture;
pub use convergence::ConvergencePicture;
pub use map::MapPicture;
pub use table::TableChart;
pub use tour::TourPicture;
pub use turanga_chart::Chart;
pub use turanga_draw::{Rgb, class_colour};
#[cfg(feature = "verse")]
pub use verse::VersePicture;

pub(crate) fn too_large(cause: turanga_draw::Error) -> crate::Error {
    turanga_core::error!(TooLarge, "{cause}; choose a format that is not a picture")
}
