//! Reading users' files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use turanga::Result;
use turanga_core::{bail, error};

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
    let size =
        outcome.map_err(|cause| error!(InvalidInput, "cannot read `{}`: {cause}; check the path", path.display()))?;
    if size as u64 > MAX_BYTES {
        bail!(TooLarge, "`{}` is over the limit of {} MiB for an input file", path.display(), MAX_BYTES >> 20);
    }
    Ok(bytes)
}
