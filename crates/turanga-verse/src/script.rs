//! The ways to write a verse, and their names.

use std::fmt;
use std::str::FromStr;

use turanga_core::text::suggestion;
use turanga_core::{Error, Result, error};
use vidyut_lipi::Scheme;

use crate::sanskrit::letters;

/// The script or romanisation in which a verse is written.
///
/// It parses from the name of an Indic script, such as `devanagari`, `kannada` or `grantha`; from `iast`, `iso15919`,
/// `harvard-kyoto`, `itrans`, `slp1`, `velthuis` or `wx`; from `loose`, for everyday ASCII; or from `english`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Script(pub(crate) Writing);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Writing {
    Scheme(Scheme),
    Loose,
    English,
}

impl Script {
    /// Devanagari: `स्थिरागसां`.
    pub const DEVANAGARI: Self = Self::of(Scheme::Devanagari);
    /// The International Alphabet of Sanskrit Transliteration, in Latin letters with diacritics: `sthirāgasāṃ`.
    pub const IAST: Self = Self::of(Scheme::Iast);
    /// ASCII that doubles long vowels and marks nothing else: `Sthiraagasaam`.
    pub const LOOSE: Self = Self(Writing::Loose);
    /// English, with one word on each square.
    pub const ENGLISH: Self = Self(Writing::English);

    pub(crate) const fn of(scheme: Scheme) -> Self {
        Self(Writing::Scheme(scheme))
    }

    /// What stands on a square.
    pub(crate) fn unit(self) -> &'static str {
        if self == Self::ENGLISH { "word" } else { "syllable" }
    }

    /// Whether it writes Sanskrit in Latin letters.
    pub(crate) fn is_romanisation(self) -> bool {
        self != Self::ENGLISH && letters::write("a", self).is_ascii()
    }

    fn all() -> impl Iterator<Item = Self> {
        Scheme::iter().copied().map(Self::of).chain([Self::LOOSE, Self::ENGLISH])
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Writing::English => f.write_str("english"),
            Writing::Loose => f.write_str("loose"),
            Writing::Scheme(scheme) => {
                let (first, rest) = scheme.as_str().split_at(1);
                let words =
                    rest.chars().flat_map(|letter| letter.is_uppercase().then_some('-').into_iter().chain([letter]));
                f.write_str(&first.chars().chain(words).collect::<String>().to_lowercase())
            }
        }
    }
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let bare = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let wanted = if bare(name) == "hk" { "harvardkyoto".into() } else { bare(name) };
        Self::all().find(|script| bare(&script.to_string()) == wanted).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|script| script.to_string()).collect();
            let hint = suggestion(name, names.iter().map(String::as_str));
            error!(InvalidInput, "`{name}` is not a script{hint}; write one of {}", names.join(", "))
        })
    }
}
