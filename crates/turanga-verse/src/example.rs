//! The classical verses, as their witnesses give them.

use crate::Verse;

const RUDRATA: &str = "सेना लीलीलीना नाली लीनाना नानालीलीली ।\nनालीनालीले नालीना लीलीली नानानानाली ॥";

const EXAMPLES: [Example; 3] = [
    Example {
        name: "desika",
        source: "Vedanta Desika (about 1300), Paduka Sahasram 929-930, verses 19-20 of chapter 30. Text: \
                 sa.wikiquote.org, and G. S. S. Murthy, Resonance 25(8), 2020",
        board: "स्थिरागसां सदाराध्या विहताकततामता ।\nसत्पादुके सरासा मा रङ्गराजपदं नय ॥",
        reading: "स्थिता समयराजत्पागतरा मादके गवि ।\nदुरंहसां सन्नतादा साध्यातापकरासरा ॥",
    },
    Example {
        name: "rudrata",
        source: "Rudrata (9th century), Kavyalankara 5.15, which reads as itself. Text: G. S. S. Murthy, Resonance \
                 25(8), 2020, and E. Gerow, A Glossary of Indian Figures of Speech, 1971",
        board: RUDRATA,
        reading: RUDRATA,
    },
    Example {
        name: "ratnakara",
        source: "Ratnakara (9th century), Haravijaya, verses 145-146. Text: G. S. S. Murthy, Resonance 25(8), 2020, \
                 the one witness used, not emended",
        board: "भासेद्धाहाततनना सादिमायादसेविता ।\nसासहस्ततयाशान्तसाराहितसमिद्युता ॥",
        reading: "सहसादितसेनाशा तयासेसाहितद्युता ।\nयाता वित्रस्तरासाद्धा सभामातदनन्तसित् ॥",
    },
];

/// A classical pair of verses that is built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    name: &'static str,
    source: &'static str,
    board: &'static str,
    reading: &'static str,
}

impl Example {
    /// Desika's, Rudrata's and Ratnakara's.
    pub fn all() -> impl Iterator<Item = Self> {
        EXAMPLES.into_iter()
    }

    /// `desika`, `rudrata` or `ratnakara`, whatever the case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|example| example.name.eq_ignore_ascii_case(name))
    }

    /// The poet's name, in lower-case ASCII.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The poet, the work, and where this text comes from.
    pub fn source(self) -> &'static str {
        self.source
    }

    /// Both verses in Devanagari, with their word gaps and dandas.
    pub fn texts(self) -> [&'static str; 2] {
        [self.board, self.reading]
    }

    /// The verse that is written on the board.
    pub fn board(self) -> Verse {
        self.board.parse().expect("the built-in verses have 32 syllables")
    }

    /// The verse that the knight is to read.
    pub fn reading(self) -> Verse {
        self.reading.parse().expect("the built-in verses have 32 syllables")
    }
}
