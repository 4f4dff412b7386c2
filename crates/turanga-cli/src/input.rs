//! Reading users' files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use turanga::{Board, BoardList, Error, ErrorKind, Piece, Result};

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
        let name = name.to_string();
        let may_be_content = !path.exists() && name.contains(|c: char| c.is_whitespace() || c == ',' || !c.is_ascii());
        let remedy = if may_be_content {
            "check the path; if this is the text itself, save it in a file, or pipe it in and write - here"
        } else {
            "check the path"
        };
        Error::new(ErrorKind::InvalidInput, format!("cannot read `{name}`: {cause}; {remedy}"))
    })?;
    if size as u64 > MAX_BYTES {
        let message = format!("`{name}` is over the limit of {} MiB for an input file", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(bytes)
}

/// How masks are read.
#[derive(clap::Args)]
pub struct MaskArguments {
    /// The mask's symbol for a hole, such as 1; every other symbol is then a square [default: #, * or X, with `.` for a
    /// square]
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    hole: Option<String>,
}

impl MaskArguments {
    /// `@FILE` is the mask in that file.
    pub fn boards(&self, list: &str) -> Result<BoardList> {
        self.boards_for(&Piece::default(), None, list)
    }

    /// Parses a list of boards in the given dimensions, or else in those of the piece. `@FILE` is the mask in that
    /// file.
    pub fn boards_for(&self, piece: &Piece, dimensions: Option<usize>, list: &str) -> Result<BoardList> {
        if self.hole.is_some() && !list.contains('@') {
            return Err(Error::new(ErrorKind::InvalidInput, "--hole is for a mask; give --board @FILE, or drop it"));
        }
        let mask = |path: &str| {
            let board = match &self.hole {
                Some(hole) => Board::mask_with_hole(read(path)?, hole),
                None => Board::mask(read(path)?),
            };
            board.map_err(|cause| cause.context(path))
        };
        BoardList::parse_for(piece, dimensions, [list], mask)
    }
}
