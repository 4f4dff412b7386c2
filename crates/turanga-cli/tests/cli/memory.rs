//! `--memory` holds: a job is refused, or its resident memory stays within the limit and a quarter.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::common::Sandbox;

/// The manual allows 20 MB beside the limit, and the code of a debug build takes 15 MB more than a release's.
const SLACK: f64 = 35e6;
/// A random job that takes longer is judged by its beginning.
const PATIENCE: Duration = Duration::from_secs(2);

/// Runs a job under a limit in MB, and says whether it was accepted.
fn assert_holds(job: &str, megabytes: u32, patience: Duration) -> bool {
    let sandbox = Sandbox::new();
    let mut rng = Rng::with_seed(1);
    sandbox.write("terms.txt", String::from_iter((0..1500).map(|_| format!("{} ", rng.u64(..)))));
    let line = format!("turanga {job} --memory {megabytes}MB --threads 2");
    let mut child =
        sandbox.command(&format!("exec {line}")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let began = Instant::now();
    let mut peak = 0.0f64;
    let status = loop {
        peak = peak.max(peak_resident(child.id()).unwrap_or(0.0));
        match child.try_wait().unwrap() {
            Some(status) => break status.code(),
            None if began.elapsed() > patience => {
                break child.kill().and_then(|()| child.wait()).map(|_| Some(0)).unwrap();
            }
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    };
    let mut said = String::new();
    child.stderr.take().unwrap().read_to_string(&mut said).unwrap();
    let is_refused = status == Some(2) && said.contains("limit");
    assert!(matches!(status, Some(0 | 1)) || is_refused, "{line}: {status:?} {said}");
    assert!(peak < 1.25e6 * f64::from(megabytes) + SLACK, "{line}: {:.0} MB", peak / 1e6);
    !is_refused
}

fn peak_resident(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(1024.0 * kibibytes.parse::<f64>().ok()?)
}

/// A job for each command, of a size that may or may not fit some tens of MB.
fn random_jobs(rng: &mut Rng) -> Vec<String> {
    let mut size = |least: f64, most: f64| (least * (most / least).powf(rng.f64())) as u64;
    let sized = [
        format!("count -b {} -s {} --start 1,2", size(200.0, 2000.0), size(200.0, 2000.0)),
        format!("count -b {} -s 10^18 --mod 10^9+7 --start all --end start", size(8.0, 30.0)),
        format!("count -b {} -s {} --probability --legal", size(50.0, 400.0), size(50.0, 400.0)),
        format!("count -b {} -s shortest --start corner --end bottom-right", size(500.0, 5000.0)),
        format!("table -b quarter-plane -s 0..{}", size(100.0, 1000.0)),
        format!("table -b infinite -s 2 --each-end '0<=x<={} and 0<=y<=300'", size(100.0, 1000.0)),
        format!("recurrence -b {} -f json", size(40.0, 200.0)),
        format!("map -b {} -s {} --start 1,2 -f csv", size(200.0, 1000.0), size(50.0, 300.0)),
        format!("map -b {} -s shortest -f csv", size(200.0, 800.0)),
        format!("classes -b {} -f json", size(200.0, 1000.0)),
        format!("reach -b infinite -s 0..{}", size(300.0, 3000.0)),
        format!("reach -b {} --wrap torus -s 0..1000", size(200.0, 800.0)),
        format!("growth -b {}", size(100.0, 800.0)),
        format!("expect -b {}", size(50.0, 300.0)),
    ];
    let tours = [
        format!("tour count -b {}x{} --closed", rng.u8(5..=6), 2 * rng.u8(4..20)),
        format!("paths -b 5x{}", rng.u8(5..40)),
        format!("tour recurrence --rows {}", rng.u8(3..=4)),
    ];
    let mut piece = || ["knight", "king", "wazir", "zebra"][rng.usize(..4)];
    let with_pieces = sized.into_iter().map(|job| format!("{job} --piece {}", piece()));
    let of_terms = ["guess terms.txt", "guess terms.txt --kind algebraic", "asymptotics terms.txt"].map(String::from);
    with_pieces.chain(tours).chain(of_terms).collect()
}

#[test]
fn random_jobs_of_every_command_keep_to_the_limit() {
    let mut rng = Rng::with_seed(21);
    let jobs = random_jobs(&mut rng);
    let accepted = jobs.iter().filter(|job| assert_holds(job, rng.u32(10..60), PATIENCE)).count();
    assert!(accepted > jobs.len() / 2, "only {accepted} jobs were accepted");
}

#[test]
fn jobs_that_hold_more_than_their_boards_keep_to_the_limit() {
    for (job, megabytes, fits) in [
        ("count -b half-line --moves '1 -1 0:4' -s 6000", 8, true),
        ("count -b 26 --start all --end start -s 10^18 --mod 10^9+7", 20, true),
        ("reach -b infinite -s 0..1500", 14, true),
        ("recurrence -b 141", 20, false),
        ("tour count -b 6x7", 80, true),
        ("tour recurrence --rows 5 --closed", 50, false),
    ] {
        assert_eq!(assert_holds(job, megabytes, Duration::MAX), fits, "{job}");
    }
}
