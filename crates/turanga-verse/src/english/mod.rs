//! English verse, which has a word to a square.

pub mod dictionary;

/// The words of a line as written. A hyphen parts two words, and an apostrophe does not.
pub fn words(line: &str) -> Vec<String> {
    let line = line.replace(['\u{2019}', '\u{2018}', '\u{2bc}'], "'");
    let pieces = line.split(|sign: char| !sign.is_alphabetic() && sign != '\'').map(|piece| piece.trim_matches('\''));
    pieces.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether most of the words are English.
pub fn is_english(text: &str) -> bool {
    let words = words(&text.to_lowercase());
    // Sanskrit words end in few ways. Asking this first spares them the dictionary, which also lists `ma` and `ta`.
    let is_unlike_sanskrit = |word: &&String| {
        let ends_in_a_consonant = word.ends_with(|letter| "bcdfgklnprstvwxyz".contains(letter));
        word.is_ascii() && !word.contains("aa") && (ends_in_a_consonant || word.len() > 2 && word.ends_with('e'))
    };
    if 3 * words.iter().filter(is_unlike_sanskrit).count() < words.len().max(1) {
        return false;
    }
    let known = dictionary::pronunciations(&words).iter().filter(|ways| !ways.is_empty()).count();
    3 * known > 2 * words.len()
}
