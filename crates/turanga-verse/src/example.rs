//! The classical verses, as their witnesses give them.
//!
//! The meanings are a language model's paraphrase of G. S. S. Murthy's translations, in Resonance 25(8), 2020. Desika's
//! also draw on V. N. Vedanta Desikan's, at ibiblio.org/sripedia, and leave out the phrases on which the two differ.

use crate::Verse;

const RUDRATA: &str = "सेना लीलीलीना नाली लीनाना नानालीलीली ।\nनालीनालीले नालीना लीलीली नानानानाली ॥";
const RUDRATA_MEANING: &str = "The speaker, a truthful and learned leader, praises an army and its commander.";

const EXAMPLES: [Example; 3] = [
    Example {
        name: "desika",
        source: "Vedanta Desika (about 1300), Paduka Sahasram 929-930, verses 19-20 of chapter 30. Text: \
                 sa.wikiquote.org, and G. S. S. Murthy, Resonance 25(8), 2020",
        board: "स्थिरागसां सदाराध्या विहताकततामता ।\nसत्पादुके सरासा मा रङ्गराजपदं नय ॥",
        reading: "स्थिता समयराजत्पागतरा मादके गवि ।\nदुरंहसां सन्नतादा साध्यातापकरासरा ॥",
        meanings: [
            "The poet speaks to the sandals of the god Ranganatha: even hardened sinners may worship you. You drive \
             away sorrow and misfortune, and you ring as you move. Lead me to the Lord.",
            "You guard those whose conduct is right. You dwell in radiance, and you take away the misery of sinners.",
        ],
    },
    Example {
        name: "rudrata",
        source: "Rudrata (9th century), Kavyalankara 5.15, which reads as itself. Text: G. S. S. Murthy, Resonance \
                 25(8), 2020, and E. Gerow, A Glossary of Indian Figures of Speech, 1971",
        board: RUDRATA,
        reading: RUDRATA,
        meanings: [RUDRATA_MEANING; 2],
    },
    Example {
        name: "ratnakara",
        source: "Ratnakara (9th century), Haravijaya, verses 145-146. Text: G. S. S. Murthy, Resonance 25(8), 2020, \
                 the one witness used, not emended",
        board: "भासेद्धाहाततनना सादिमायादसेविता ।\nसासहस्ततयाशान्तसाराहितसमिद्युता ॥",
        reading: "सहसादितसेनाशा तयासेसाहितद्युता ।\nयाता वित्रस्तरासाद्धा सभामातदनन्तसित् ॥",
        meanings: [
            "Part of a sentence about the army of Suciroma, which is splendid, roars without fear, and has horsemen \
             and magicians in its service.",
            "The same sentence goes on. As a whole, it tells how that army attacks the goddess Kali and is defeated.",
        ],
    },
];

/// A classical pair of verses that is built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    name: &'static str,
    source: &'static str,
    board: &'static str,
    reading: &'static str,
    meanings: [&'static str; 2],
}

impl Example {
    /// The examples by Desika, Rudrata and Ratnakara.
    pub fn all() -> impl Iterator<Item = Self> {
        EXAMPLES.into_iter()
    }

    /// The example called `desika`, `rudrata` or `ratnakara`, in upper or lower case.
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

    /// The second verse, which the knight spells.
    pub fn reading(self) -> Verse {
        self.reading.parse().expect("the built-in verses have 32 syllables")
    }
}

impl Verse {
    /// The meaning in English, if this is a verse of an [`Example`], in any script.
    ///
    /// It is a language model's paraphrase of published translations, and leaves out whatever is in doubt.
    pub fn meaning(&self) -> Option<&'static str> {
        let is_this =
            |known: &Self| known.in_script(self.script).is_ok_and(|known| known.syllables().eq(self.syllables()));
        let mut known = Example::all().flat_map(|pair| [pair.board(), pair.reading()].into_iter().zip(pair.meanings));
        known.find(|(verse, _)| is_this(verse)).map(|(_, meaning)| meaning)
    }
}
