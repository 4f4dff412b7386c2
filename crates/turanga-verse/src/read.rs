//! Reading a verse from text as people have it.

use std::fmt::Write;
use std::str::FromStr;

use turanga_core::{Board, Error, Remedy, Result, bail, error, text};
use unicode_normalization::UnicodeNormalization;

use crate::detect::detect;
use crate::sanskrit::{letters, syllables};
use crate::squares::Squares;
use crate::verse::spell;
use crate::{Script, Verse, english};

const MAX_BYTES: usize = 64 << 10;
/// Above the verse, and below it.
const MAX_SKIPPED_LINES: usize = 3;
/// The most lines, and syllables of a line, that an error shows.
const MAX_SHOWN: usize = 70;
/// Joiners, soft hyphens, marks of direction and byte-order marks.
const INVISIBLE: [char; 8] =
    ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

impl Verse {
    /// Reads a verse that fills `board`. If `script` is `None`, the script is detected.
    ///
    /// The text may be UTF-8 or UTF-16. Punctuation, numbers, word gaps and line breaks take no square. If the text is
    /// too long for the board, up to three lines at the top are taken for a [title](Self::title), and up to three at
    /// the bottom for a [source](Self::source).
    pub fn read(file: impl AsRef<[u8]>, board: &Board, script: Option<Script>) -> Result<Self> {
        read(file.as_ref(), Squares::new(board)?, script)
    }
}

impl FromStr for Verse {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text.as_bytes(), Squares::half_board(), None)
    }
}

fn read(file: &[u8], squares: Squares, script: Option<Script>) -> Result<Verse> {
    if file.len() > MAX_BYTES {
        bail!(TooLarge, "the text is over the limit of {} KiB for a verse; give one verse alone", MAX_BYTES >> 10);
    }
    let text = text::decode(file)?;
    // Their letters would pass for the verse's own.
    if text.contains('\x1b') {
        bail!(InvalidInput, "the text has a terminal's colour codes in it; save it as plain text");
    }
    let lines = lines(&text);
    if lines.is_empty() {
        bail!(InvalidInput, "the text has no letters; give a verse of {} syllables", squares.len());
    }
    let mut attempts = Vec::new();
    let skips = (0..=MAX_SKIPPED_LINES).flat_map(|below| (0..=MAX_SKIPPED_LINES).map(move |above| (above, below)));
    for (above, below) in skips.filter(|(above, below)| above + below < lines.len()) {
        let (title, rest) = lines.split_at(above);
        let (body, source) = rest.split_at(rest.len() - below);
        let split = Split::new(body, script);
        if split.continues(title.last(), 0) || split.continues(source.first(), body.len() - 1) {
            continue;
        }
        if split.len() == squares.len() && split.foreign_word().is_none() {
            let [title, source] = [title, source]
                .map(|lines| lines.iter().map(|line| line.text.clone()).reduce(|all, line| all + " " + &line));
            let text = Some(Vec::from_iter(body.iter().map(|line| line.text.as_str())).join("\n"));
            return Ok(Verse { squares, script: split.script, units: split.units.concat(), text, title, source });
        }
        attempts.push(split);
    }
    // The attempt that came nearest shows the fault best.
    let nearest =
        attempts.iter().min_by_key(|split| split.len().abs_diff(squares.len())).expect("the whole text was tried");
    let is_romanised = nearest.script != Script::LOOSE && nearest.script.is_romanisation();
    let fits_no_scheme =
        is_romanised && (nearest.foreign_word().is_some() || script.is_none() && nearest.script != Script::IAST);
    Err(nearest.fault(&squares).with_remedies(fits_no_scheme.then_some(Remedy::LooseScript)))
}

struct Line {
    number: usize,
    text: String,
}

/// The lines that have letters, in NFC.
fn lines(text: &str) -> Vec<Line> {
    let text: String = text.replace(INVISIBLE, "").nfc().collect();
    // Electronic editions number their verses like `BhKir_15.27`.
    let is_reference = |word: &str| word.contains('_') && word.contains(|sign: char| sign.is_ascii_digit());
    let tidy = |line: &str| {
        let words = line.split(|sign: char| sign.is_whitespace() || sign.is_control());
        words.filter(|word| !word.is_empty() && !is_reference(word)).collect::<Vec<_>>().join(" ")
    };
    let lines = (1..).zip(text.lines()).map(|(number, line)| Line { number, text: tidy(line) });
    lines.filter(|line| line.text.contains(char::is_alphabetic)).collect()
}

/// Some lines, split into syllables or words.
struct Split<'a> {
    lines: &'a [Line],
    script: Script,
    units: Vec<Vec<String>>,
}

impl<'a> Split<'a> {
    fn new(lines: &'a [Line], script: Option<Script>) -> Self {
        let texts = lines.iter().map(|line| line.text.as_str());
        let script = script.unwrap_or_else(|| detect(&texts.clone().collect::<Vec<_>>().join("\n")));
        let units = match script {
            Script::ENGLISH => texts.map(english::words).collect(),
            _ => syllables::split(&texts.map(|text| letters::transcribe(text, script)).collect::<Vec<_>>()),
        };
        Self { lines, script, units }
    }

    fn len(&self) -> usize {
        self.units.iter().map(Vec::len).sum()
    }

    /// Whether a skipped line is rather one more line of this verse: next to the line at `index`, and just as long.
    fn continues(&self, skipped: Option<&Line>, index: usize) -> bool {
        skipped.is_some_and(|line| {
            let alone = Split::new(std::slice::from_ref(line), Some(self.script));
            let is_like_a_line = alone.len() == self.units[index].len() && alone.foreign_word().is_none();
            is_like_a_line
                && line.number.abs_diff(self.lines[index].number) == 1
                && !line.text.starts_with(['#', '(', '[', '—'])
        })
    }

    /// The first word that the script cannot spell, and its line.
    fn foreign_word(&self) -> Option<(usize, &str)> {
        let is_foreign = |word: &str| match self.script {
            Script::ENGLISH => english::words(word).concat().contains(|letter| !letters::is_latin(letter)),
            script => letters::transcribe(word, script).contains(letters::is_foreign),
        };
        let mut words = self.lines.iter().flat_map(|line| line.text.split(' ').map(|word| (line.number, word)));
        words.find(|(_, word)| is_foreign(word))
    }

    fn fault(&self, squares: &Squares) -> Error {
        let (script, unit, (rows, columns)) = (self.script, self.script.unit(), squares.size());
        if let Some((line, word)) = self.foreign_word() {
            return error!(
                InvalidInput,
                "line {line}: `{word:.60}` has a letter that is foreign to {script}; correct it, or name the script"
            );
        }
        let mut shown = String::new();
        for (line, units) in self.lines.iter().zip(&self.units).take(MAX_SHOWN) {
            let spelled: Vec<String> =
                units.iter().take(MAX_SHOWN).map(|unit| spell(&syllables::joined(unit), script)).collect();
            let rest = if units.len() > MAX_SHOWN { " ..." } else { "" };
            _ = write!(shown, "\n  line {} has {}: {}{rest}", line.number, units.len(), spelled.join(" "));
        }
        let plural = if self.len() == 1 { "" } else { "s" };
        error!(
            InvalidInput,
            "the verse has {} {unit}{plural}, but the {rows}x{columns} board has {} squares; correct the text, or name \
             another board or script. Read as {script}:{shown}",
            self.len(),
            squares.len()
        )
    }
}
