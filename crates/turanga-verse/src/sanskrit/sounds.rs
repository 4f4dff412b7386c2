//! What stays of a syllable when its spelling is set aside.

use super::letters::is_vowel;

const NASALS: &str = "NYRnm";
/// An aspirate is doubled by its plain stop: ddh, cch.
const DOUBLED_ASPIRATES: [&str; 10] = ["kK", "gG", "cC", "jJ", "wW", "qQ", "tT", "dD", "pP", "bB"];
/// Letters that loose ASCII spells in either of two ways.
const LOOSE_SPELLINGS: [(&[char], [&str; 2]); 4] =
    [(&['S', 'z'], ["S", "s"]), (&['f', 'F'], ["ri", "ru"]), (&['x', 'X'], ["li", "lri"]), (&['C'], ["C", "c"])];

/// The syllable up to its vowel, without a nasal that opens a cluster, with doubled consonants single, and b as v.
pub fn sound(syllable: &str) -> String {
    let end = syllable.char_indices().find(|&(_, letter)| is_vowel(letter));
    let (cluster, vowel) = end.map_or((syllable, None), |(at, vowel)| (&syllable[..at], Some(vowel)));
    let mut cluster = cluster.to_owned();
    while cluster.len() > 1 && cluster.starts_with(|letter| NASALS.contains(letter)) {
        cluster.remove(0);
    }
    for doubled in DOUBLED_ASPIRATES {
        cluster = cluster.replace(doubled, &doubled[1..]);
    }
    let mut letters: Vec<char> = cluster.replace('b', "v").chars().chain(vowel).collect();
    letters.dedup();
    letters.into_iter().collect()
}

/// Drops what loose ASCII never marks: retroflex letters become dental, and every nasal n or m.
pub fn coarsen(letters: &str) -> String {
    let coarse = |letter| match letter {
        'w' => 't',
        'W' => 'T',
        'q' => 'd',
        'Q' => 'D',
        'L' => 'l',
        'N' | 'Y' | 'R' => 'n',
        'M' | '~' => 'm',
        'Z' | 'V' => 'H',
        'è' => 'e',
        'ò' => 'o',
        _ => letter,
    };
    letters.chars().map(coarse).collect()
}

/// Every way in which loose ASCII might give a syllable.
pub fn loose_forms(syllable: &str) -> Vec<String> {
    let mut forms = vec![coarsen(syllable)];
    for (letters, spellings) in LOOSE_SPELLINGS.into_iter().filter(|(letters, _)| syllable.contains(*letters)) {
        forms = forms.iter().flat_map(|form| spellings.map(|spelling| form.replace(letters, spelling))).collect();
    }
    forms
}
