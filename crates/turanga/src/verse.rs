//! Verses that hide a knight's tour. This module needs the feature `verse`.
//!
//! One [`Verse`] is written row by row on a board, and a tour reads another off it:
//!
//! ```
//! use turanga::tour::Tour;
//! use turanga::verse::{Matching, Verse};
//!
//! let board: Verse = "स्थिरागसां सदाराध्या विहताकततामता । सत्पादुके सरासा मा रङ्गराजपदं नय ॥".parse()?;
//! let reading: Verse = "sthitā samayarājatpāgatarā modake gavi | duraṃhasāṃ sannatādā sādhyātāpakarāsarā".parse()?;
//!
//! let nearest = board.solve(&reading, Matching::Sound)?;
//! assert!(!nearest.is_exact());
//! let fit = nearest.traditional().unwrap();
//! assert_eq!(fit.tour(), &Tour::named("rudrata").unwrap());
//! let [slip] = fit.mismatches() else { panic!() };
//! assert_eq!((slip.step(), slip.board(), slip.verse()), (12, "मा", "mo"));
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! The classical verses are built in, and a [`Pattern`] shows what a poet must repeat to write another:
//!
//! ```
//! use turanga::tour::Tour;
//! use turanga::verse::{Example, Matching, Pattern, Script};
//!
//! let tour = Tour::named("rudrata").unwrap();
//! let reading = Example::named("desika").unwrap().board().along(&tour)?.in_script(Script::IAST)?;
//! assert!(reading.to_string().starts_with("sthitāsamayarājatpā\n"));
//!
//! let figures = Example::named("rudrata").unwrap().board().figures(Matching::Sound)?;
//! assert_eq!(figures.last(), Some(&"turanga".parse()?));
//! assert_eq!(Pattern::of(&tour).groups(), 4);
//! # Ok::<(), turanga::Error>(())
//! ```

pub use turanga_verse::{Example, Figure, Fit, Matching, Mismatch, NearMiss, Pattern, Script, Solutions, Verse};
