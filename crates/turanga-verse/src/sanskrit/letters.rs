//! From any script to SLP1 letters, and back.

use std::cell::RefCell;

use unicode_normalization::UnicodeNormalization;
use vidyut_lipi::{Lipika, Scheme};

use crate::Script;
use crate::script::Writing;

const VOWELS: &str = "aAiIuUfFxXeEoOèò";
const CONSONANTS: &str = "kKgGNcCjJYwWqQRtTdDnpPbBmyrlLvSzsh";
/// Anusvara, candrabindu, visarga, and the visarga's forms before k and p.
const AFTER_SOUNDS: &str = "M~HZV";
/// Stands for a Latin letter that a script lacks, which SLP1 would otherwise take for one of its own.
const FOREIGN: char = char::REPLACEMENT_CHARACTER;
/// Devanagari's sign for an elided a.
pub const AVAGRAHA: char = 'ऽ';
/// Devanagari's sign for a consonant with no vowel.
pub const VIRAMA: char = '्';

pub fn is_vowel(letter: char) -> bool {
    VOWELS.contains(letter)
}

pub fn is_consonant(letter: char) -> bool {
    CONSONANTS.contains(letter)
}

pub fn is_after_sound(letter: char) -> bool {
    AFTER_SOUNDS.contains(letter)
}

pub fn is_foreign(letter: char) -> bool {
    !(is_vowel(letter) || is_consonant(letter) || is_after_sound(letter) || letter == ' ')
}

/// The nukta, and the accents of recitation.
pub fn is_accent(sign: char) -> bool {
    matches!(sign, '\u{93c}' | '\u{951}'..='\u{954}' | '\u{300}'..='\u{36f}' | '\u{1cd0}'..='\u{1ce8}')
}

pub fn is_latin(letter: char) -> bool {
    matches!(letter, '\0'..='\u{2af}' | '\u{1e00}'..='\u{1eff}')
}

/// The letters of a text in NFC, with a space for each gap or punctuation mark. What the script lacks stays foreign.
pub fn transcribe(text: &str, script: Script) -> String {
    let devanagari = to_devanagari(text, script);
    let tidy = |sign: char| match sign {
        _ if sign == AVAGRAHA || is_accent(sign) => None,
        // Bengali writes y so between vowels.
        '\u{95f}' => Some('य'),
        _ if !sign.is_alphabetic() && sign != VIRAMA => Some(' '),
        _ if is_latin(sign) => Some(FOREIGN),
        _ => Some(sign),
    };
    let letters = convert(&devanagari.chars().filter_map(tidy).collect::<String>(), Scheme::Devanagari, Scheme::Slp1);
    // SLP1 has a sign of its own for ḷh, and puts a digit after a letter with a nukta.
    letters.replace('|', "Lh").replace(|sign: char| sign.is_ascii_digit(), "")
}

/// A text in NFC as Devanagari, with its gaps and dandas.
pub fn to_devanagari(text: &str, script: Script) -> String {
    let (text, scheme) = match script.0 {
        // vidyut-lipi reads neither capitals nor the other scheme's anusvara.
        Writing::Scheme(Scheme::Iast) => {
            (text.to_lowercase().replace('ṁ', "ṃ").replace('ï', " i").replace('ü', " u"), Scheme::Iast)
        }
        Writing::Scheme(Scheme::Iso15919) => (text.to_lowercase().replace('ṃ', "ṁ"), Scheme::Iso15919),
        Writing::Scheme(Scheme::Tamil) => (text.replace('₂', "²").replace('₃', "³").replace('₄', "⁴"), Scheme::Tamil),
        Writing::Scheme(scheme) => (text.to_owned(), scheme),
        Writing::Loose | Writing::English => (loose_to_itrans(text), Scheme::Itrans),
    };
    convert(&text, scheme, Scheme::Devanagari).replace('ॐ', "ओं")
}

/// Lower-case ITRANS reads loose ASCII, but for the h of a visarga and the m of an anusvara.
fn loose_to_itrans(text: &str) -> String {
    let signs: Vec<char> = without_diacritics(&text.to_lowercase()).chars().collect();
    let plain: Vec<char> = signs.iter().map(|&sign| if sign.is_alphabetic() { sign } else { ' ' }).collect();
    let is_vowel = |letter: &char| "aeiou".contains(*letter);
    let letter = |at: usize| {
        let (before, after) = (&plain[..at], &plain[at + 1..]);
        let next_word_start = || after.iter().find(|&&letter| letter != ' ');
        match (plain[at], after.first()) {
            _ if matches!(signs[at], '|' | '।' | '॥') => signs[at],
            (letter, _) if !before.last().is_some_and(is_vowel) => letter,
            ('h', None | Some(' ' | 'k' | 'p' | 's')) => 'H',
            ('m', Some(' ')) if next_word_start().is_some_and(|next| !is_vowel(next)) => 'M',
            (letter, _) => letter,
        }
    };
    (0..plain.len()).map(letter).collect()
}

/// Everyday spellings often mark some letters and not others, so the marks are put into loose ASCII's terms.
fn without_diacritics(text: &str) -> String {
    let mut plain = String::new();
    for sign in text.nfd() {
        match (plain.chars().next_back(), sign) {
            (Some(vowel @ ('a' | 'i' | 'u')), '\u{304}' | '\u{302}' | '\u{301}') => plain.push(vowel),
            (Some('s'), '\u{301}' | '\u{323}') => plain.push('h'),
            (Some('r'), '\u{323}' | '\u{325}') => plain.push('i'),
            (_, '\u{300}'..='\u{36f}') => {}
            _ => plain.push(sign),
        }
    }
    plain
}

/// SLP1 letters in a script.
pub fn write(letters: &str, script: Script) -> String {
    if let Writing::Scheme(scheme) = script.0 {
        return convert(letters, Scheme::Slp1, scheme);
    }
    let coarse = super::sounds::coarsen(letters).replace('z', "S").replace(['f', 'F'], "ri").replace(['x', 'X'], "li");
    let itrans = convert(&coarse, Scheme::Slp1, Scheme::Itrans);
    itrans.replace('A', "aa").replace('I', "ii").replace('U', "uu").replace("Ch", "chh").to_lowercase()
}

pub fn convert(text: &str, from: Scheme, to: Scheme) -> String {
    thread_local! {
        /// It keeps the tables of recent pairs of schemes, which cost far more than a syllable does.
        static LIPIKA: RefCell<Lipika> = RefCell::new(Lipika::new());
    }
    LIPIKA.with_borrow_mut(|lipika| lipika.transliterate(text, from, to))
}
