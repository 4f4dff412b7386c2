//! Standard error: notes, and a progress bar if it is a terminal.

use std::io::{IsTerminal, Write, stderr, stdout};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A job that ends sooner never shows a bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_LENGTH: u64 = 100_000;

static BAR: OnceLock<ProgressBar> = OnceLock::new();

pub fn say(label: &str, message: &str) {
    // With standard error gone there is nowhere left to complain.
    without_progress(|| _ = writeln!(stderr(), "{label}: {message}"));
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn note(message: &str) {
    say("note", message);
}

/// Takes the share of a job that is done, from 0 to 1.
pub fn progress_bar() -> impl Fn(f64) -> ControlFlow<()> + Send + Sync {
    let (began, is_watched) = (Instant::now(), stderr().is_terminal());
    move |fraction| {
        if is_watched && began.elapsed() > PATIENCE {
            show_progress(fraction);
        }
        ControlFlow::Continue(())
    }
}

fn show_progress(fraction: f64) {
    let position = (fraction * BAR_LENGTH as f64) as u64;
    let new_bar = || {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(BAR_LENGTH).with_style(style).with_position(position);
        // The way to the first position was not timed, and must not count as speed.
        bar.reset_eta();
        bar
    };
    BAR.get_or_init(new_bar).set_position(position);
}

pub fn hide_progress() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}

/// Takes the bar off the screen while something else is written there.
pub fn without_progress<T>(write: impl FnOnce() -> T) -> T {
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Whether results on standard output may be coloured.
pub fn has_colour() -> bool {
    stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
