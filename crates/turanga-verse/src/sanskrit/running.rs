//! Running text from one script to another, with its word gaps and punctuation.

use vidyut_lipi::Scheme;

use super::letters::{self, AVAGRAHA, VIRAMA};
use crate::Script;
use crate::script::Writing;

/// The lines of a text in NFC, in another script.
pub fn transliterate(text: &str, from: Script, to: Script) -> String {
    Vec::from_iter(text.lines().map(|line| transliterate_line(line, from, to))).join("\n")
}

fn transliterate_line(line: &str, from: Script, to: Script) -> String {
    let devanagari = letters::to_devanagari(line, from).replace('|', "।").replace("।।", "॥");
    let signs: Vec<char> = devanagari.chars().collect();
    let mut written = String::new();
    for run in signs.chunk_by(|&a, &b| is_in_word(a) == is_in_word(b)) {
        let text = String::from_iter(run);
        if is_in_word(run[0]) {
            written += &letters::write(&letters::transcribe(&text, Script::DEVANAGARI), to);
        } else {
            written += &punctuation(&text, to);
        }
    }
    Vec::from_iter(written.split_whitespace()).join(" ")
}

fn is_in_word(sign: char) -> bool {
    sign != AVAGRAHA && (sign.is_alphabetic() || sign == VIRAMA || letters::is_accent(sign))
}

/// Devanagari's dandas, avagraha and digits in a script.
fn punctuation(signs: &str, script: Script) -> String {
    let scheme = if let Writing::Scheme(scheme) = script.0 { scheme } else { Scheme::Iast };
    // Editions print a danda as a bar where vidyut-lipi has a full stop, but in SLP1 the bar is a letter.
    if script.is_romanisation() && scheme != Scheme::Slp1 {
        return letters::convert(&signs.replace('।', "|").replace('॥', "||"), Scheme::Devanagari, scheme);
    }
    letters::convert(signs, Scheme::Devanagari, scheme)
}
