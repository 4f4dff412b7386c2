//! Files of 64-bit words, lowest byte first, that end in the SHA-256 of their name and their words.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

const WORDS_AT_ONCE: usize = 1 << 13;

pub fn write(file: &mut dyn Write, name: &str, words: &[u64]) -> io::Result<()> {
    let mut checksum = Sha256::new_with_prefix(name);
    for chunk in words.chunks(WORDS_AT_ONCE) {
        let bytes = Vec::from_iter(chunk.iter().map(|word| word.to_le_bytes())).into_flattened();
        checksum.update(&bytes);
        file.write_all(&bytes)?;
    }
    file.write_all(&checksum.finalize())
}

/// `None` if the file is damaged, or was written under another name.
pub fn read(path: &Path, name: &str) -> io::Result<Option<Vec<u64>>> {
    let (mut file, mut checksum) = (File::open(path)?, Sha256::new_with_prefix(name));
    let count = (fs::metadata(path)?.len() as usize).saturating_sub(Sha256::output_size()) / size_of::<u64>();
    let (mut words, mut bytes) = (Vec::with_capacity(count), vec![[0; size_of::<u64>()]; WORDS_AT_ONCE]);
    while words.len() < count {
        let chunk = &mut bytes[..WORDS_AT_ONCE.min(count - words.len())];
        file.read_exact(chunk.as_flattened_mut())?;
        checksum.update(chunk.as_flattened());
        words.extend(chunk.iter().map(|&word| u64::from_le_bytes(word)));
    }
    let mut stored = Vec::new();
    file.read_to_end(&mut stored)?;
    Ok((stored == checksum.finalize().as_slice()).then_some(words))
}
