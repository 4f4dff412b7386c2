//! Checksums, and the lines and files that carry them.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use turanga_core::{Error, Result, error};

const LINE_START: &[u8] = br#"{"sha256":""#;
const LINE_MIDDLE: &[u8] = br#"","data":"#;
const LINE_END: &[u8] = b"}\n";
const EXTENSION: &str = "jsonl";

/// A SHA-256 digest. It prints as `sha256sum` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Checksum([u8; 32]);

impl Checksum {
    const DIGITS: usize = 64;

    /// That of some bytes.
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(content).into())
    }

    fn digits(self) -> [u8; Self::DIGITS] {
        std::array::from_fn(|place| b"0123456789abcdef"[usize::from(self.0[place / 2] >> (4 - place % 2 * 4) & 15)])
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.digits()))
    }
}

/// One line of JSON that holds `data` and its checksum.
pub fn checksummed_line(data: &impl Serialize) -> Vec<u8> {
    let data = serde_json::to_vec(data).expect("records have only string keys");
    [LINE_START, &Checksum::of(&data).digits(), LINE_MIDDLE, &data, LINE_END].concat()
}

/// The data of a line, unless any byte of the line has changed.
pub fn checked_data(line: &[u8]) -> Option<&[u8]> {
    let (digits, rest) = line.strip_prefix(LINE_START)?.split_at_checked(Checksum::DIGITS)?;
    let data = rest.strip_prefix(LINE_MIDDLE)?.strip_suffix(LINE_END)?;
    (Checksum::of(data).digits() == digits).then_some(data)
}

/// Reads data whose checksum holds. So a failure is not damage, and the file must be left alone.
pub fn parse<'a, T: Deserialize<'a>>(data: &'a [u8], path: &Path) -> Result<T> {
    serde_json::from_slice(data).map_err(|cause| {
        error!(InvalidInput, "{} holds a record that turanga did not write ({cause}); move it away", path.display())
    })
}

/// Saves checksummed lines as a segment. Its name is its checksum, so writers need no locks: two that pick one name
/// are writing the same bytes.
pub fn write_segment(folder: &Path, lines: &[u8]) -> Result<()> {
    write_whole(&folder.join(format!("{}.{EXTENSION}", Checksum::of(lines))), lines)
}

/// Writes a file that appears whole or not at all, and is on the disk when this returns.
pub fn write_whole(path: &Path, content: &[u8]) -> Result<()> {
    write_whole_with(path, |file| file.write_all(content))
}

/// Writes a file that appears whole or not at all, as [`write_whole`] does, with the content that `fill` writes.
pub(crate) fn write_whole_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), create_folder)?;
        let mut file = AtomicWriteFile::open(path)?;
        fill(&mut file)?;
        file.commit()
    };
    write().map_err(cannot_write(path))
}

/// A synced file survives a power cut only if the folders above it do.
fn create_folder(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(Path::new(".").join(path))?;
    let Some(parent) = path.parent().filter(|_| !path.is_dir()) else { return Ok(()) };
    create_folder(parent)?;
    fs::create_dir_all(&path)?;
    // Not every system can sync a folder.
    let _ = File::open(parent).and_then(|parent| parent.sync_all());
    Ok(())
}

/// The segments in a folder, by name.
pub fn segments_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_checksum = |stem: &str| stem.len() == Checksum::DIGITS && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_segment =
        |name: &String| name.split_once('.').is_some_and(|(stem, rest)| rest == EXTENSION && is_checksum(stem));
    Ok(names_in(folder)?.into_iter().filter(is_segment).map(|name| folder.join(name)).collect())
}

/// The names in a folder, sorted: none if there is no such folder.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let Some(entries) = unless_absent(fs::read_dir(folder)).map_err(cannot_read(folder))? else {
        return Ok(Vec::new());
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>().map_err(cannot_read(folder))?;
    names.sort();
    Ok(names)
}

/// A line of a segment whose own checksum holds.
pub struct Line<'a> {
    /// Where it begins in its file.
    pub offset: u64,
    /// With its checksum and its line feed.
    pub whole: &'a [u8],
    /// The JSON that the checksum covers.
    pub data: &'a [u8],
}

/// Visits the intact lines of a segment, and says whether it is free of damage.
/// One that another run has just set aside has no lines.
pub fn read_segment(path: &Path, mut visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<bool> {
    let Some(file) = unless_absent(File::open(path)).map_err(cannot_read(path))? else { return Ok(true) };
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, file), Vec::new());
    let (mut whole, mut offset, mut every_line_holds) = (Sha256::new(), 0, true);
    while reader.read_until(b'\n', &mut line).map_err(cannot_read(path))? > 0 {
        match checked_data(&line) {
            Some(data) => visit(Line { offset, whole: &line, data })?,
            None => every_line_holds = false,
        }
        whole.update(&line);
        offset += line.len() as u64;
        line.clear();
    }
    let digits = Checksum(whole.finalize().into()).digits();
    Ok(every_line_holds && path.file_stem().is_some_and(|stem| stem.as_encoded_bytes() == digits))
}

/// Turns a missing file into `None`.
pub fn unless_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Words a failure to read `path`.
pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| error!(Io, "cannot read {}: {cause}", path.display())
}

/// Words a failure to write `path`.
pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        let path = path.display();
        error!(Io, "cannot write {path}: {cause}; what was saved is safe, so mend that and run the same command again")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksums_are_those_of_the_standard() {
        // The first example in FIPS 180-2.
        assert_eq!(Checksum::of("abc").to_string(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    #[test]
    fn every_flipped_bit_and_every_cut_fails_the_checksum() {
        let line = checksummed_line(&["2807808", "a\nb"]);
        assert_eq!(checked_data(&line), Some(&br#"["2807808","a\nb"]"#[..]));
        for bit in 0..8 * line.len() {
            let mut flipped = line.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert_eq!((checked_data(&flipped), checked_data(&line[..bit / 8])), (None, None), "bit {bit}");
        }
    }
}
