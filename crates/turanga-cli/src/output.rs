//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use atomic_write_file::AtomicWriteFile;
use clap::ValueEnum;
use turanga::{Error, ErrorKind};

use crate::console;
use crate::failure::{Outcome, refuse};

const BUFFER_BYTES: usize = 1 << 16;
const INTERRUPTED: i32 = 130;

/// Extensions that name a format of some command. Any other gets the command's first format.
const EXTENSIONS: [(&str, &str); 14] = [
    ("csv", "csv"),
    ("json", "json"),
    ("bfile", "bfile"),
    ("b", "bfile"),
    ("svg", "svg"),
    ("png", "png"),
    ("html", "html"),
    ("dot", "dot"),
    ("gv", "dot"),
    ("gp", "pari"),
    ("wl", "mathematica"),
    ("m", "mathematica"),
    ("py", "sympy"),
    ("tex", "latex"),
];

/// The file being written, kept where the handler of Ctrl-C can discard it. There is one at a time.
static UNFINISHED: Mutex<Option<AtomicWriteFile>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<AtomicWriteFile>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `--format` and `--output`, for a command whose formats are `F`. The first of them is the default.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments<F: ValueEnum + Send + Sync + 'static> {
    /// How to write the result [default: by the file's extension, or text]
    #[arg(long, short)]
    pub format: Option<F>,

    /// Write to this file, which appears whole or not at all
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl<F: ValueEnum + Send + Sync + 'static> OutputArguments<F> {
    pub fn format(&self) -> Outcome<F> {
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        let named = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        match (&self.format, named) {
            (Some(format), _) => Ok(format.clone()),
            (None, None) => Ok(F::value_variants()[0].clone()),
            (None, Some((extension, name))) => F::from_str(name, true).or_else(|_| {
                refuse!("this command has no format for a .{extension} file; choose another name, or give --format")
            }),
        }
    }

    pub fn open(&self) -> Outcome<Output> {
        Output::open(self.output.as_deref())
    }
}

/// A buffered writer. Dropping it without [`Output::finish`] leaves a file as it was.
pub struct Output(BufWriter<Sink>);

enum Sink {
    Stdout,
    /// A device or a pipe, which cannot be replaced.
    Stream(File),
    Unfinished,
}

impl Output {
    /// `None` and `-` are standard output.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        let sink = match path.filter(|&path| path != Path::new("-")) {
            None => Sink::Stdout,
            Some(path) => Sink::open(path).map_err(|cause| {
                let (kind, remedy) = match cause.kind() {
                    io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => (ErrorKind::Io, ""),
                    _ => (ErrorKind::InvalidInput, "; name a file in a folder that you can write to"),
                };
                Error::new(kind, format!("cannot write `{}`: {cause}{remedy}", path.display()))
            })?,
        };
        Ok(Self(BufWriter::with_capacity(BUFFER_BYTES, sink)))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.0.get_ref(), Sink::Stdout) && io::stdout().is_terminal()
    }

    pub fn has_colour(&self) -> bool {
        self.is_terminal() && console::has_colour()
    }

    pub fn finish(mut self) -> Outcome {
        self.flush()?;
        if matches!(self.0.get_ref(), Sink::Unfinished) {
            // The lock is held throughout, so that Ctrl-C waits for the rename.
            let mut file = unfinished();
            file.take().map_or(Ok(()), AtomicWriteFile::commit)?;
        }
        Ok(())
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return File::options().write(true).open(path).map(Self::Stream);
        }
        static HANDLER: Once = Once::new();
        // Without the handler the file is still never partial, but a hidden temporary one may be left beside it.
        HANDLER.call_once(|| _ = ctrlc::set_handler(discard_and_exit));
        *unfinished() = Some(AtomicWriteFile::open(through_links(path))?);
        Ok(Self::Unfinished)
    }
}

/// Replacing a link would leave the file that it names as it was.
fn through_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

fn discard_and_exit() {
    let mut file = unfinished();
    drop(file.take());
    console::hide_progress();
    std::process::exit(INTERRUPTED);
}

impl Drop for Sink {
    fn drop(&mut self) {
        if matches!(self, Self::Unfinished) {
            drop(unfinished().take());
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => console::without_progress(|| io::stdout().write_all(bytes).map(|()| bytes.len())),
            Self::Stream(file) => file.write(bytes),
            Self::Unfinished => unfinished().as_mut().ok_or(io::ErrorKind::NotFound)?.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if matches!(self, Self::Stdout) { io::stdout().flush() } else { Ok(()) }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
