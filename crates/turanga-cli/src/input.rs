//! Reading users' files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use turanga::{Board, BoardList, Error, ErrorKind, Result};

/// More than the largest mask needs, in UTF-16 and with separators.
const MAX_BYTES: u64 = 128 << 20;

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let (path, mut bytes) = (path.as_ref(), Vec::new());
    let mut take = |source: &mut dyn Read| source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    let outcome = if path == Path::new("-") {
        take(&mut std::io::stdin())
    } else {
        File::open(path).and_then(|mut file| take(&mut file))
    };
    let name = path.display();
    let size = outcome.map_err(|cause| {
        Error::new(ErrorKind::InvalidInput, format!("cannot read `{name}`: {cause}; check the path"))
    })?;
    if size as u64 > MAX_BYTES {
        let message = format!("`{name}` is over the limit of {} MiB for an input file", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(bytes)
}

/// The boards of a list, each with its label. `@FILE` is the mask in that file.
pub fn boards(list: &str) -> Result<Vec<(String, Board)>> {
    let mask = |path: &str| Board::mask(read(path)?).map_err(|cause| cause.context(path));
    Ok(BoardList::parse([list], mask)?.into_iter().collect())
}
