//! Variables that C libraries read as the process starts. Changing a running process's environment is unsafe, so the
//! process starts afresh with them, which takes a millisecond. That must come before any other work.

use std::env::var_os;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The program and its arguments. Under Python, the process's own are the interpreter's.
static INVOCATION: OnceLock<(PathBuf, Vec<OsString>)> = OnceLock::new();

pub fn record(program: Option<PathBuf>, arguments: &[OsString]) {
    if let Some(program) = program {
        INVOCATION.get_or_init(|| (program, arguments.to_vec()));
    }
}

/// The file that runs this command.
pub fn program() -> Option<&'static Path> {
    INVOCATION.get().map(|(program, _)| program.as_path())
}

/// With no desktop session, Mesa's device chooser prints false errors unless a variable turns it off.
pub fn quieten_mesa() {
    if var_os("XDG_RUNTIME_DIR").is_none() {
        restart_with(&[("NODEVICE_SELECT", 1)]);
    }
}

/// Under `ulimit -v`, address space counts whether it is used or not. Each thread would take 64 MB of it for an arena
/// of malloc's, and takes 2 MB for its stack.
pub fn spare_address_space() {
    const BYTES_PER_THREAD: usize = 16 << 20;
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let limit = |line: &str| line.strip_prefix("Max address space")?.split_whitespace().next()?.parse::<usize>().ok();
    if let Some(bytes) = limits.lines().find_map(limit) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        restart_with(&[("MALLOC_ARENA_MAX", 1), ("RAYON_NUM_THREADS", (bytes / BYTES_PER_THREAD).clamp(1, cores))]);
    }
}

/// What the user has set stays.
#[cfg(target_os = "linux")]
fn restart_with(variables: &[(&str, usize)]) {
    use std::os::unix::process::CommandExt;

    let missing = variables.iter().filter(|(name, _)| var_os(name).is_none());
    let missing = Vec::from_iter(missing.map(|(name, value)| (name, value.to_string())));
    if !missing.is_empty()
        && let Some((program, arguments)) = INVOCATION.get()
    {
        // It returns only if it fails, and then the run goes on as it is.
        _ = std::process::Command::new(program).args(arguments).envs(missing).exec();
    }
}

#[cfg(not(target_os = "linux"))]
fn restart_with(_: &[(&str, usize)]) {}

/// Ends the process without its exit handlers. A GPU's driver may crash or hang in its own while a thread is in it.
pub fn exit(status: i32) -> ! {
    signal_hook::low_level::exit(status)
}
