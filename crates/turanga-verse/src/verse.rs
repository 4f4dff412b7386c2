//! A verse laid out on a board.

use std::fmt;

use turanga_core::{Board, Result, bail};
use turanga_tour::Tour;

use crate::Script;
use crate::sanskrit::{letters, running, sounds, syllables};
use crate::squares::Squares;

/// A verse written row by row on a board, with a syllable, or an English word, on each square.
///
/// `str::parse` reads a verse of 32 syllables for the 4 x 8 board, and [`Verse::read`] reads one for any board.
/// `Display` prints one row of the board on each line, and [`Verse::text`] gives the verse as it was written.
#[derive(Clone, Debug, Eq)]
pub struct Verse {
    pub(crate) squares: Squares,
    pub(crate) script: Script,
    /// Syllables in SLP1, with a space after a consonant that ends a word, or English words as written.
    pub(crate) units: Vec<String>,
    /// The lines as written. A verse that a tour spells has none.
    pub(crate) text: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) source: Option<String>,
}

impl Verse {
    /// The board on which the verse lies.
    pub fn board(&self) -> Board {
        self.squares.board.to_board()
    }

    /// The script in which the verse is written.
    pub fn script(&self) -> Script {
        self.script
    }

    /// The lines above the verse that were taken for its title.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The lines below the verse that were taken for its source.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The verse as running text, with its lines, word gaps and punctuation.
    ///
    /// A Sanskrit verse from [`Verse::along`] has no known word gaps, so each row of the board is one unbroken line.
    pub fn text(&self) -> String {
        self.text.clone().unwrap_or_else(|| self.rows(|_| false))
    }

    /// The syllables, or English words, in order.
    pub fn syllables(&self) -> impl ExactSizeIterator<Item = String> {
        (0..self.units.len()).map(|index| self.syllable(index))
    }

    /// The syllable or word on a square, or `None` in a hole or off the board. Rows and columns count from 0.
    pub fn at(&self, row: usize, column: usize) -> Option<String> {
        self.squares.index((row, column)).map(|index| self.syllable(index))
    }

    /// Transliterates the verse, both its syllables and its [text](Self::text).
    ///
    /// A script that lacks one of the verse's sounds gives an error, unless it is [`Script::LOOSE`]. Converting from
    /// loose ASCII cannot restore the distinctions that it left out.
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
        verse.text = self.text.as_ref().map(|text| running::transliterate(text, self.script, script));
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

    /// The verse that a tour spells: the board's syllables, in the order in which the tour visits them.
    ///
    /// A consonant that ends a half verse is dropped if the tour moves its syllable elsewhere, since it would otherwise
    /// join the next syllable. The tour must visit the squares on which the verse lies.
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
        let units = order.iter().enumerate().map(read).collect();
        Ok(Self { units, text: None, title: None, source: None, ..self.clone() })
    }

    /// A line for each row. Sanskrit has a gap before a vowel, and after any syllable that `needs_gap` picks.
    fn rows(&self, needs_gap: impl Fn(&str) -> bool) -> String {
        let mut text = syllables::joined(&self.units[0]);
        for (index, unit) in self.units.iter().enumerate().skip(1) {
            let before = &self.units[index - 1];
            if self.squares.places[index - 1].0 < self.squares.places[index].0 {
                text.push('\n');
            } else if self.script == Script::ENGLISH || unit.starts_with(letters::is_vowel) || needs_gap(before) {
                text.push(' ');
            }
            text.push_str(&syllables::joined(unit));
        }
        spell(&text, self.script)
    }

    pub(crate) fn syllable(&self, index: usize) -> String {
        spell(&syllables::joined(&self.units[index]), self.script)
    }
}

pub(crate) fn spell(unit: &str, script: Script) -> String {
    if script == Script::ENGLISH { unit.to_owned() } else { letters::write(unit, script) }
}

/// Word gaps and punctuation make no difference, so the verse that a tour spells can equal one that was read.
impl PartialEq for Verse {
    fn eq(&self, other: &Self) -> bool {
        let Self { squares, script, units, text: _, title, source } = self;
        (squares, script, units, title, source)
            == (&other.squares, &other.script, &other.units, &other.title, &other.source)
    }
}

impl fmt::Display for Verse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without these gaps, the text could split into other syllables when it is read again.
        f.write_str(&self.rows(|syllable| !syllable.ends_with(letters::is_vowel)))
    }
}
