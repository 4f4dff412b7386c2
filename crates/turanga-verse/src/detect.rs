//! Telling a verse's script from its text.

use vidyut_lipi::Scheme;

use crate::sanskrit::letters::{self, is_latin, is_vowel};
use crate::{Script, english};

/// The first wins a tie.
const ASCII_SCHEMES: [Scheme; 5] = [Scheme::HarvardKyoto, Scheme::Itrans, Scheme::Slp1, Scheme::Velthuis, Scheme::Wx];
/// Velthuis and ITRANS mark letters with these, so they can do without capitals.
const MARKED_LETTERS: [&str; 11] = [".m", ".h", ".t", ".d", ".n", ".s", ".r", "\"n", "\"s", "~n", "^i"];

/// The script of a text in NFC.
pub fn detect(text: &str) -> Script {
    // vidyut-lipi takes a danda or a curly quote for a sign of an Indic script, so it is shown letters alone.
    let (latin, other): (String, String) = text.chars().filter(|c| c.is_alphabetic()).partition(|&c| is_latin(c));
    if other.chars().count() > latin.chars().count() {
        Script::of(vidyut_lipi::detect(other).unwrap_or(Scheme::Devanagari))
    } else if english::is_english(text) {
        Script::ENGLISH
    } else if latin.contains(['ē', 'ō', 'Ē', 'Ō']) {
        Script::of(Scheme::Iso15919)
    } else if !latin.is_ascii() {
        Script::IAST
    } else if is_loose(text) {
        Script::LOOSE
    } else {
        let oddness = |scheme| oddness(&letters::transcribe(text, Script::of(scheme)));
        Script::of(ASCII_SCHEMES.into_iter().min_by_key(|&scheme| oddness(scheme)).expect("there are schemes"))
    }
}

fn is_loose(text: &str) -> bool {
    let has_inner_capital = |word: &str| word.chars().skip(1).any(char::is_uppercase);
    let is_all_capitals = !text.contains(char::is_lowercase);
    let has_marks = |word: &str| {
        // A quotation mark may open a word.
        MARKED_LETTERS.iter().any(|mark| word.trim_start_matches('"').contains(mark))
    };
    let capitals_only_begin_words = !text.split(|c: char| !c.is_alphabetic()).any(has_inner_capital);
    (is_all_capitals || capitals_only_begin_words) && !text.split_whitespace().any(has_marks)
}

/// How unlike Sanskrit these letters are, as they will be if the text was read in the wrong scheme.
fn oddness(letters: &str) -> usize {
    let count = |among: &str| letters.chars().filter(|&letter| among.contains(letter)).count();
    let foreign = letters.chars().filter(|&letter| letters::is_foreign(letter)).count();
    let odd_pairs = letters.chars().zip(letters.chars().skip(1)).filter(|&(a, b)| is_odd_pair(a, b)).count();
    // Retroflex stops are rarer than dental ones, and ch than c.
    let excess = count("wWqQ").saturating_sub(count("tTdD")) + count("C").saturating_sub(count("c"));
    // A mark that the scheme does not know breaks its word in two.
    let words = letters.split_whitespace().count();
    4 * foreign + 2 * odd_pairs + count("FxXJ") + excess + words
}

fn is_odd_pair(first: char, second: char) -> bool {
    match (first, second) {
        _ if is_vowel(first) && is_vowel(second) => true,
        ('N' | 'M', _) => is_vowel(second),
        ('r', 'h' | 'R') | ('z' | 'R', 'R') => false,
        (_, 'h' | 'R') => letters::is_consonant(first),
        ('s' | 'S', 'w' | 'W') | ('k', 'S') | ('z', 'c' | 't' | 'T' | 'r') | ('R', 'k' | 'g' | 't') => true,
        _ => false,
    }
}
