//! The Carnegie Mellon Pronouncing Dictionary. See `data/README.md` for its source and licence.

use std::collections::HashMap;
use std::io::read_to_string;
use std::sync::LazyLock;

use flate2::bufread::GzDecoder;

/// Lines such as `read R EH1 D` and `read(2) R IY1 D`, a few with a comment after `#`.
static ENTRIES: LazyLock<String> = LazyLock::new(|| {
    let compressed: &[u8] = include_bytes!("../../data/cmudict.dict.gz");
    read_to_string(GzDecoder::new(compressed)).expect("the built-in dictionary is compressed text")
});

/// Every way to say each of these lower-case words. A word that is not listed has none.
pub fn pronunciations(words: &[String]) -> Vec<Vec<&'static str>> {
    // A verse has few words, so one pass costs less than an index would.
    let mut found: HashMap<&str, Vec<&str>> = words.iter().map(|word| (word.as_str(), Vec::new())).collect();
    for (head, phones) in ENTRIES.lines().filter_map(|line| line.split_once(' ')) {
        if let Some(ways) = found.get_mut(before(head, '(')) {
            ways.push(before(phones, '#').trim_end());
        }
    }
    words.iter().map(|word| found[word.as_str()].clone()).collect()
}

fn before(text: &str, mark: char) -> &str {
    text.split_once(mark).map_or(text, |(head, _)| head)
}
