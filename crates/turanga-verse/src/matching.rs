//! When two syllables, or two words, count as the same.

use std::str::FromStr;

use turanga_core::text::suggestion;
use turanga_core::{Error, Result, bail};

use crate::english::dictionary;
use crate::sanskrit::{sounds, syllables};
use crate::{Script, Verse};

/// How syllables are compared. It parses from `sound` or `exact`.
///
/// The two verses may be in different scripts. If one is in loose ASCII, the distinctions that it cannot write are
/// ignored in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Matching {
    /// Ignores anusvara, visarga, a nasal that opens a cluster, and a consonant that closes a half verse. Reads a
    /// doubled consonant as single, and b as v. A word's last consonant may go with either syllable. English words
    /// match if they can be pronounced alike.
    #[default]
    Sound,
    /// Compares every letter.
    Exact,
}

impl FromStr for Matching {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "sound" => Ok(Self::Sound),
            "exact" => Ok(Self::Exact),
            _ => {
                let hint = suggestion(name, ["sound", "exact"]);
                bail!(InvalidInput, "`{name}` is not a way to match{hint}; write sound or exact")
            }
        }
    }
}

/// Which steps of a reading agree with which squares of a board.
///
/// This is a table, since agreement is not transitive: `read` is like `red` and like `reed`.
#[derive(Clone, Debug)]
pub struct Agreement {
    squares: usize,
    table: Vec<bool>,
}

impl Agreement {
    pub fn new(board: &Verse, reading: &Verse, matching: Matching) -> Result<Self> {
        if board.script.unit() != reading.script.unit() {
            let (first, second) = (board.script, reading.script);
            bail!(InvalidInput, "a verse in {first} cannot be compared with one in {second}; check both scripts");
        }
        if board.squares != reading.squares {
            bail!(InvalidInput, "the two verses lie on different boards; read both for the same one");
        }
        let is_loose = [board.script, reading.script].contains(&Script::LOOSE);
        let (squares, steps) = (forms(board, matching, is_loose), forms(reading, matching, is_loose));
        let share_a_form = |a: &[String], b: &[String]| a.iter().any(|form| b.contains(form));
        let table =
            steps.iter().flat_map(|step| squares.iter().map(move |square| share_a_form(step, square))).collect();
        Ok(Self { squares: squares.len(), table })
    }

    pub fn agrees(&self, step: usize, square: usize) -> bool {
        self.table[step * self.squares + square]
    }
}

/// For each unit of a verse, the forms under which it may match another.
fn forms(verse: &Verse, matching: Matching, is_loose: bool) -> Vec<Vec<String>> {
    if verse.script == Script::ENGLISH {
        let words: Vec<String> = verse.units.iter().map(|word| word.to_lowercase()).collect();
        let sounds = match matching {
            Matching::Sound => dictionary::pronunciations(&words),
            Matching::Exact => vec![Vec::new(); words.len()],
        };
        let with_spelling =
            |(word, ways): (String, Vec<&str>)| ways.into_iter().map(String::from).chain([word]).collect();
        return words.into_iter().zip(sounds).map(with_spelling).collect();
    }
    let spellings = |syllable: &str| match verse.script {
        Script::LOOSE => vec![sounds::coarsen(syllable)],
        _ if is_loose => sounds::loose_forms(syllable),
        _ => vec![syllable.to_owned()],
    };
    let forms = |syllable: &String| {
        let whole = spellings(&syllables::joined(syllable));
        // A word's last consonant may close the syllable before, where it is not compared.
        let own = syllable.split_once(' ').map(|(_, own)| spellings(own)).unwrap_or_default();
        match matching {
            Matching::Sound => whole.iter().chain(&own).map(|spelling| sounds::sound(spelling)).collect(),
            Matching::Exact => whole,
        }
    };
    verse.units.iter().map(forms).collect()
}
