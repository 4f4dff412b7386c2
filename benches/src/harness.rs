//! Timing whole processes, and printing tables.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempDir};
use wait4::Wait4;

/// A command that takes longer than this is repeated fewer times, in proportion.
const QUICK_SECONDS: f64 = 1.0;

pub struct Bench {
    turanga: PathBuf,
    yardsticks: Option<PathBuf>,
    repeats: u32,
    pub scratch: TempDir,
}

/// One run of a process, from its start to its end, with its output going to a file.
pub struct Run {
    pub seconds: f64,
    pub megabytes: f64,
    /// Its standard error.
    pub notes: String,
    stdout: NamedTempFile,
}

impl Run {
    pub fn output(&self) -> Result<String> {
        Ok(fs::read_to_string(self.stdout.path())?)
    }

    pub fn must_agree_with(&self, other: &Self) -> Result<()> {
        ensure!(self.output()? == other.output()?, "turanga and the program beside it print different results");
        Ok(())
    }
}

impl Bench {
    pub fn new(turanga: PathBuf, yardstick: Option<PathBuf>, repeats: u32) -> Result<Self> {
        let yardstick = yardstick
            .map(|path| fs::canonicalize(&path).with_context(|| format!("no yardstick at {}", path.display())));
        let yardsticks = yardstick.transpose()?.map(|path| if path.is_dir() { path } else { path.with_file_name("") });
        Ok(Self { turanga: fs::canonicalize(turanga)?, yardsticks, repeats, scratch: tempfile::tempdir()? })
    }

    /// `turanga` with these arguments, in the scratch folder. An underscore in an argument stands for a space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.turanga);
        command.args(arguments.split(' ').map(|word| word.replace('_', " "))).current_dir(self.scratch.path());
        command
    }

    pub fn once(&self, arguments: &str) -> Result<Run> {
        run(&mut self.command(arguments))
    }

    pub fn turanga(&self, arguments: &str) -> Result<Run> {
        self.median(|| self.once(arguments))
    }

    pub fn median(&self, mut run: impl FnMut() -> Result<Run>) -> Result<Run> {
        self.in_turns([&mut run]).map(|[run]| run)
    }

    /// The median run of each. They take turns, so that a slow spell of the machine falls on all alike.
    pub fn in_turns<const N: usize>(&self, mut rivals: [&mut dyn FnMut() -> Result<Run>; N]) -> Result<[Run; N]> {
        let mut runs = [(); N].map(|()| Vec::<Run>::new());
        for _ in 0..self.repeats {
            for (rival, runs) in rivals.iter_mut().zip(&mut runs) {
                if runs.iter().map(|run| run.seconds).sum::<f64>() < QUICK_SECONDS * f64::from(self.repeats) {
                    runs.push(rival()?);
                }
            }
        }
        Ok(runs.map(|mut runs| {
            runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            runs.swap_remove((runs.len() - 1) / 2)
        }))
    }

    pub fn yardstick(&self, name: &str) -> Option<PathBuf> {
        self.yardsticks.as_ref().map(|folder| folder.join(name)).filter(|path| path.is_file())
    }

    /// Compiles a yardstick, once.
    pub fn compile(&self, compiler: &str, source: &Path, flags: &[&str]) -> Result<PathBuf> {
        let program = self.scratch.path().join(source.file_stem().context("a yardstick has a name")?);
        if !program.exists() {
            run(Command::new(compiler).arg("-O3").arg(source).args(flags).arg("-o").arg(&program))?;
        }
        Ok(program)
    }

    /// The GMP yardstick, or the BigUint baseline for those who lack it, and its name.
    pub fn reference(&self, side: u64, steps: u64) -> Result<(Command, &'static str)> {
        let (mut command, name) = match self.yardstick("gmp_walks.c") {
            Some(source) => (Command::new(self.compile("cc", &source, &["-lgmp"])?), "GMP yardstick"),
            None => {
                let mut baseline = Command::new(std::env::current_exe()?);
                baseline.arg("--baseline");
                (baseline, "BigUint baseline")
            }
        };
        command.args([side, steps].map(|number| number.to_string()));
        Ok((command, name))
    }
}

/// A process's peak memory starts from its parent's, so each is run by a fresh copy of this program: see [`time`].
pub fn run(command: &mut Command) -> Result<Run> {
    let stdout = NamedTempFile::new()?;
    let mut timer = Command::new(std::env::current_exe()?);
    timer.arg("--time").arg(command.get_program()).args(command.get_args());
    timer
        .current_dir(command.get_current_dir().unwrap_or(Path::new(".")))
        .stdin(Stdio::null())
        .stdout(stdout.reopen()?);
    let ended = timer.output()?;
    let notes = String::from_utf8_lossy(&ended.stderr);
    // Status 1 is the answer "no", which is a result like any other.
    let answered = ended.status.success() || ended.status.code() == Some(1) && stdout.as_file().metadata()?.len() > 0;
    ensure!(answered, "{command:?} ended with {}: {notes}", ended.status);
    let (seconds, bytes) =
        notes.lines().last().and_then(|line| line.split_once(' ')).context("the timer said nothing")?;
    Ok(Run { seconds: seconds.parse()?, megabytes: bytes.parse::<f64>()? / 1e6, notes: notes.to_string(), stdout })
}

/// Runs a program, adds its seconds and peak bytes to its standard error, and returns its status.
pub fn time(program: &OsStr, arguments: &[OsString]) -> Result<i32> {
    let began = Instant::now();
    let ended = Command::new(program)
        .args(arguments)
        .spawn()
        .with_context(|| format!("could not start {program:?}"))?
        .wait4()?;
    eprintln!("\n{} {}", began.elapsed().as_secs_f64(), ended.rusage.maxrss);
    Ok(ended.status.code().unwrap_or(i32::MAX))
}

pub fn seconds_once<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed().as_secs_f64()
}

/// The median of a few measurements.
pub fn typical(mut measure: impl FnMut() -> f64) -> f64 {
    let mut values = [0; 7].map(|_| measure());
    values.sort_by(f64::total_cmp);
    values[3]
}

/// Begins a table whose columns are separated by ` | `.
pub fn heading(title: &str, columns: &str) {
    println!("\n## {title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split(" | ").count()));
}

/// A target, marked if it is missed.
pub fn verdict(target: &str, is_met: bool) -> String {
    if is_met { target.into() } else { format!("{target}: MISSED") }
}
