//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use atomic_write_file::AtomicWriteFile;
use clap::ValueEnum;
use turanga::text::format_bytes;
use turanga::{Error, ErrorKind};

use crate::console;
use crate::failure::{Outcome, refuse};

const BUFFER_BYTES: usize = 1 << 16;
const INTERRUPTED: i32 = 130;

/// Extensions that name a format of some command. Any other gets the command's first format.
const EXTENSIONS: [(&str, &str); 16] = [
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
    ("mpl", "maple"),
    ("sage", "sage"),
    ("py", "sympy"),
    ("tex", "latex"),
];

/// Extensions of formats that no command writes, and whose programs would not open what it does.
const FOREIGN_EXTENSIONS: &str = "pdf ps eps jpg jpeg gif bmp tif tiff webp xls xlsx ods doc docx odt ppt pptx \
                                  zip gz bz2 xz zst npy npz mat h5 parquet sqlite";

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
        let path = self.output.as_deref().unwrap_or(Path::new(""));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if FOREIGN_EXTENSIONS.split(' ').any(|foreign| foreign == extension) {
            refuse!("no format makes a .{extension} file; name it for one that --format lists, and convert that");
        }
        let named = EXTENSIONS.iter().find(|(known, _)| *known == extension).map(|(_, name)| F::from_str(name, true));
        let format = match (&self.format, named) {
            (Some(format), _) => format.clone(),
            (None, None) => F::value_variants()[0].clone(),
            (None, Some(Ok(format))) => format,
            (None, Some(Err(_))) => {
                refuse!("this command has no format for a .{extension} file; choose another name, or give --format")
            }
        };
        let is = |name| has_name(&format, name);
        if extension == "png" && !is("png") {
            refuse!("a .png file cannot hold this format; choose another name");
        }
        if is_named_as_bfile(path) && !is("bfile") && F::from_str("bfile", true).is_ok() {
            console::note(&format!(
                "`{}` is named as a b-file is, but is not written as one; add --format bfile",
                path.display()
            ));
        }
        Ok(format)
    }

    pub fn open(&self) -> Outcome<Output> {
        let out = Output::open(self.output.as_deref())?;
        if out.is_terminal() && self.format.as_ref().is_some_and(|format| has_name(format, "png")) {
            refuse!("a PNG would garble the terminal; give --output FILE.png");
        }
        Ok(out)
    }
}

fn has_name(format: &impl ValueEnum, name: &str) -> bool {
    format.to_possible_value().is_some_and(|value| value.get_name() == name)
}

/// As the OEIS names them: `b123456.txt`.
fn is_named_as_bfile(path: &Path) -> bool {
    let number = path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix(['b', 'B']));
    number.is_some_and(|number| number.len() == 6 && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A buffered writer. Dropping it without [`Output::finish`] leaves a file as it was.
pub struct Output(BufWriter<Sink>);

enum Sink {
    Stdout,
    /// A device, a pipe or an open descriptor, which cannot be replaced.
    Stream(Box<dyn Write>),
    /// The file that is to have this path.
    Unfinished(PathBuf),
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

    /// Refuses to fill a disk with a file of about so many bytes.
    pub fn check_room(&self, bytes: f64) -> Outcome {
        if let Sink::Unfinished(path) = self.0.get_ref()
            && let Some(Ok(free)) = path.parent().map(fs4::available_space)
            && bytes > free as f64
        {
            let (bytes, free) = (format_bytes(bytes), format_bytes(free as f64));
            refuse!(
                "the output would take about {bytes}, and its disk has {free} free; ask for fewer rows, or use --mod"
            );
        }
        Ok(())
    }

    pub fn finish(mut self) -> Outcome {
        self.flush()?;
        if matches!(self.0.get_ref(), Sink::Unfinished(_)) {
            // The lock is held throughout, so that Ctrl-C waits for the rename.
            let mut file = unfinished();
            file.take().map_or(Ok(()), AtomicWriteFile::commit)?;
        }
        Ok(())
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let stream = |options: &OpenOptions| options.open(path).map(|file| Self::Stream(Box::new(file)));
        // What a descriptor leads to may be a log that others write to as well.
        match links(path).find_map(|link| descriptor(&link)) {
            Some(1) => return Ok(Self::Stdout),
            Some(2) => return Ok(Self::Stream(Box::new(io::stderr()))),
            Some(_) => return stream(File::options().append(true)),
            None => {}
        }
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return stream(File::options().write(true));
        }
        if matches!(path.to_string_lossy().rsplit(path::is_separator).next(), Some("" | ".")) {
            return Err(io::Error::other("there is no such folder"));
        }
        static HANDLER: Once = Once::new();
        // Without the handler the file is still never partial, but a hidden temporary one may be left beside it.
        HANDLER.call_once(|| _ = ctrlc::set_handler(discard_and_exit));
        // Replacing a link would leave the file that it names as it was.
        let path = path::absolute(links(path).last().unwrap_or_default())?;
        *unfinished() = Some(AtomicWriteFile::open(&path)?);
        Ok(Self::Unfinished(path))
    }
}

/// The path, and each that its links lead to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// The number of this process's descriptor that a path such as `/dev/fd/3` names.
fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    ["/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder))
        .then_some(number)
}

fn discard_and_exit() {
    let mut file = unfinished();
    drop(file.take());
    console::hide_progress();
    crate::environment::exit(INTERRUPTED);
}

impl Drop for Sink {
    fn drop(&mut self) {
        if matches!(self, Self::Unfinished(_)) {
            drop(unfinished().take());
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => console::without_progress(|| io::stdout().write_all(bytes).map(|()| bytes.len())),
            Self::Stream(file) => file.write(bytes),
            Self::Unfinished(_) => unfinished().as_mut().ok_or(io::ErrorKind::NotFound)?.write(bytes),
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
