//! Splitting letters into written syllables.

use super::letters::{is_after_sound, is_consonant, is_vowel};

/// The syllables in half of the commonest metre, the anushtubh.
const HALF_ANUSHTUBH: usize = 16;

/// The syllables of each line: the consonants before a vowel, the vowel, and any anusvara or visarga.
///
/// Consonants cross gaps and line ends to reach their vowel, but for those that close a half verse. Half verses are
/// found by counting, so that neither dandas nor the layout of lines can change the result. A syllable
/// keeps the last gap that its consonants cross.
pub fn split(lines: &[String]) -> Vec<Vec<String>> {
    let total = lines.iter().flat_map(|line| line.chars()).filter(|&letter| is_vowel(letter)).count();
    let (mut syllables, mut onset) = (Vec::<(usize, String)>::new(), String::new());
    for (line, letters) in lines.iter().enumerate() {
        for letter in letters.chars().chain([' ']) {
            let is_closing = letter == ' ' && ends_half_verse(syllables.len(), total);
            match syllables.last_mut() {
                _ if is_consonant(letter) => onset.push(letter),
                _ if is_vowel(letter) => syllables.push((line, onset.drain(..).chain([letter]).collect())),
                Some((_, last)) if is_after_sound(letter) => last.push(letter),
                Some((_, last)) if is_closing => last.extend(onset.drain(..)),
                _ if letter == ' ' && !onset.is_empty() => onset = joined(&onset) + " ",
                _ => {}
            }
        }
    }
    let mut by_line = vec![Vec::new(); lines.len()];
    for (line, syllable) in syllables {
        by_line[line].push(syllable);
    }
    by_line
}

/// Whether a half verse ends after `count` of a text's `total` syllables.
pub fn ends_half_verse(count: usize, total: usize) -> bool {
    let is_in_anushtubhs = total.is_multiple_of(2 * HALF_ANUSHTUBH);
    count == total || 2 * count == total || is_in_anushtubhs && count.is_multiple_of(HALF_ANUSHTUBH)
}

/// The syllable without any consonant that closes it.
pub fn opened(syllable: &str) -> &str {
    syllable.trim_end_matches(is_consonant)
}

/// The syllable as it is written, without its gap.
pub fn joined(syllable: &str) -> String {
    syllable.replace(' ', "")
}
