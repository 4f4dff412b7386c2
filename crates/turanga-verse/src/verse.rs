//! A verse laid out on a board.

use std::fmt;

use turanga_core::{Result, bail};
use turanga_tour::Tour;

use crate::Script;
use crate::sanskrit::{letters, sounds, syllables};
use crate::squares::Squares;

/// A verse written row by row on a board, with a syllable, or an English word, on each square.
///
/// It parses from the text of 32 syllables, for the 4 x 8 board, and prints with a row on each line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verse {
    pub(crate) squares: Squares,
    pub(crate) script: Script,
    /// Syllables in SLP1, with a space after a consonant that ends a word, or English words as written.
    pub(crate) units: Vec<String>,
    pub(crate) title: Option<String>,
    pub(crate) source: Option<String>,
}

impl Verse {
    /// The script that it was read in, or turned into.
    pub fn script(&self) -> Script {
        self.script
    }

    /// The lines above the verse that were passed over as its title.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The lines below the verse that were passed over as its source.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The syllables, or English words, in order.
    pub fn syllables(&self) -> impl ExactSizeIterator<Item = String> {
        (0..self.units.len()).map(|index| self.syllable(index))
    }

    /// What stands on a square, or `None` in a hole or off the board.
    pub fn at(&self, row: usize, column: usize) -> Option<String> {
        self.squares.index((row, column)).map(|index| self.syllable(index))
    }

    /// The same verse in another script. What loose ASCII did not mark stays unmarked.
    ///
    /// It is an error if the script, unless it is loose ASCII, cannot keep the sound of every syllable.
    pub fn in_script(&self, script: Script) -> Result<Self> {
        if script.unit() != self.script.unit() {
            bail!(
                InvalidInput,
                "a verse in {} cannot be written in {script}; only Sanskrit changes script",
                self.script
            );
        }
        let mut verse = Self { script, ..self.clone() };
        if script == self.script {
            return Ok(verse);
        }
        let read_back = |letters: &str| letters::transcribe(&letters::write(letters, script), script);
        for unit in &mut verse.units {
            let whole = syllables::joined(unit);
            if script == Script::LOOSE {
                // What is compared must be what is shown.
                *unit = unit.split(' ').map(read_back).collect::<Vec<_>>().join(" ");
            } else if sounds::sound(&read_back(&whole)) != sounds::sound(&whole) {
                let syllable = letters::write(&whole, Script::IAST);
                bail!(InvalidInput, "{syllable} would become another syllable in {script}; choose another script");
            }
        }
        Ok(verse)
    }

    /// The verse that a tour reads off the board.
    ///
    /// A consonant that closes a half verse is left out where its syllable no longer ends one, since it would
    /// otherwise join the next syllable.
    pub fn along(&self, tour: &Tour) -> Result<Self> {
        let Some(order) = self.squares.order(tour) else {
            let ((rows, columns), (own_rows, own_columns)) = (tour.size(), self.squares.size());
            bail!(
                InvalidInput,
                "the tour visits {} squares of a {rows}x{columns} board, but the verse lies on {} of a \
                 {own_rows}x{own_columns} board; they must be the same squares",
                tour.path().len(),
                self.units.len()
            );
        };
        let read = |(step, &square): (usize, &usize)| {
            let unit = self.units[square].as_str();
            let is_whole = self.script == Script::ENGLISH || syllables::ends_half_verse(step + 1, order.len());
            if is_whole { unit } else { syllables::opened(unit) }.to_owned()
        };
        Ok(Self { units: order.iter().enumerate().map(read).collect(), title: None, source: None, ..self.clone() })
    }

    /// Word gaps are not known, so Sanskrit gets only those without which it would split differently.
    fn needs_gap_before(&self, index: usize) -> bool {
        self.script == Script::ENGLISH
            || self.units[index].starts_with(letters::is_vowel)
            || !self.units[index - 1].ends_with(letters::is_vowel)
    }

    pub(crate) fn syllable(&self, index: usize) -> String {
        spell(&syllables::joined(&self.units[index]), self.script)
    }
}

pub(crate) fn spell(unit: &str, script: Script) -> String {
    if script == Script::ENGLISH { unit.to_owned() } else { letters::write(unit, script) }
}

impl fmt::Display for Verse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for (index, unit) in self.units.iter().enumerate() {
            if index > 0 && self.squares.places[index - 1].0 < self.squares.places[index].0 {
                text.push('\n');
            } else if index > 0 && self.needs_gap_before(index) {
                text.push(' ');
            }
            text.push_str(&syllables::joined(unit));
        }
        f.write_str(&spell(&text, self.script))
    }
}
