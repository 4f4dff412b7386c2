//! Verses that hide a knight's tour. This module needs the feature `verse`.
//!
//! A [`Verse`] is written row by row on a board, one syllable to a square. A knight's tour visits every square once,
//! and the syllables that it lands on spell a second verse. Three classical pairs are built in, as [`Example`]s:
//!
//! ```
//! use turanga::tour::Tour;
//! use turanga::verse::{Example, Matching, Script};
//!
//! let desika = Example::named("desika").unwrap();
//! let second = desika.reading().in_script(Script::IAST)?;
//! assert!(second.text().starts_with("sthitā samayarājatpāgatarā mādake gavi |"));
//!
//! let solutions = desika.board().solve(&second, Matching::Sound)?;
//! assert_eq!(solutions.tours().len(), 2);
//! assert_eq!(solutions.traditional().unwrap().tour(), &Tour::named("rudrata").unwrap());
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! If no tour spells the second verse, [`Verse::solve`] gives the nearest tours. Each [`Mismatch`] is a step at which
//! the board and the verse differ, so it locates an error in the text:
//!
//! ```
//! use turanga::verse::{Matching, Verse};
//!
//! let board: Verse = "स्थिरागसां सदाराध्या विहताकततामता । सत्पादुके सरासा मा रङ्गराजपदं नय ॥".parse()?;
//! let reading: Verse = "sthitā samayarājatpāgatarā modake gavi | duraṃhasāṃ sannatādā sādhyātāpakarāsarā".parse()?;
//!
//! let nearest = board.solve(&reading, Matching::Sound)?;
//! assert!(!nearest.is_exact());
//! let fit = nearest.traditional().unwrap();
//! let [slip] = fit.mismatches() else { panic!() };
//! assert_eq!((slip.step(), slip.board(), slip.verse()), (12, "मा", "mo"));
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! [`Verse::along`] follows a given tour. A [`Figure`] is an order of the squares in which a verse spells itself, and
//! a [`Pattern`] shows which syllables a poet must repeat to write such a verse:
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
//!
//! With the feature `draw`, `turanga::draw::VersePicture` makes a picture for print and a page for a classroom.

pub use turanga_verse::{Example, Figure, Fit, Matching, Mismatch, NearMiss, Pattern, Script, Solutions, Verse};
