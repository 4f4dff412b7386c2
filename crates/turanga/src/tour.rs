//! Tours: paths that visit every square once.
//!
//! ```
//! use turanga::tour::Tour;
//!
//! let half = Tour::named("ratnakara").unwrap();
//! assert!(half.doublings()?[0].tour().is_closed());
//! # Ok::<(), turanga::Error>(())
//! ```

pub use turanga_tour::{Answer, Doubling, NoTour, Numerals, Place, Tour};
