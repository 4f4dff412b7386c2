//! After any mishap, the same command must end in the table of an unbroken run.

use std::collections::BTreeSet;
use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use super::lab::{Lab, assert_has, ends_with, is_segment};

const SMALL: &str = "boards = '3..12'\nstarts = ['corner', 'all']\nsteps = '0..25'";

/// Kills a run once it has saved a new segment in `folder`, and `delay` has passed.
fn kill_after_progress(lab: &Lab, arguments: &str, folder: &str, delay: Duration) {
    let segments = || lab.files(folder).into_keys().filter(|path| is_segment(path)).count();
    let (before, mut run) = (segments(), lab.start(arguments));
    while segments() == before && run.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(20));
    }
    kill_after(run, delay);
}

fn kill_after(mut run: Child, delay: Duration) {
    sleep(delay);
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
fn kills_at_random_points_lose_nothing_that_was_saved() {
    let lab = Lab::new("boards = '3..42x3..42'\nstarts = ['corner', 'all', '1,2']\nsteps = '0..20:5'");
    let (command, mut rng) = ("sweep run spec.toml --dir out --threads 1", Rng::with_seed(1));
    let mut saved = BTreeSet::new();
    for round in 0..12 {
        match round {
            ..8 => kill_after(lab.start(command), Duration::from_micros(rng.u64(..1000 << round))),
            _ => kill_after_progress(&lab, command, "out/results", Duration::from_millis(rng.u64(..100))),
        }
        let now: BTreeSet<_> = lab.files("out/results").into_iter().filter(|(path, _)| is_segment(path)).collect();
        assert!(now.is_superset(&saved));
        saved = now;
    }
    assert_has(&lab.succeeds("sweep status out").out, "running: 0");
    assert!(!lab.run("out").contains("damaged"));
    assert!(lab.csv("out") == lab.unbroken_csv());
    assert_eq!(lab.records("out/results").len(), 40 * 40 * 3, "a job was run twice");
}

#[test]
fn a_long_count_keeps_its_finished_moduli() {
    let (lab, count) = (Lab::new(""), "count --board 351 --steps 4500 --method stencil --backend cpu --threads 1");
    kill_after_progress(&lab, &format!("{count} --checkpoint out"), "out/residues", Duration::ZERO);
    let saved = lab.records("out/residues").len();
    let resumed = lab.succeeds(&format!("{count} --checkpoint out --verbose"));
    assert_has(&resumed.err, &format!("{saved} moduli were saved earlier"));
    assert_eq!(resumed.out, lab.succeeds(&count.replace("stencil", "limbs")).out);
}

#[test]
fn damaged_files_are_named_and_computed_again() {
    let lab = Lab::new(SMALL);
    let (expected, mut rng) = (lab.unbroken_csv(), Rng::with_seed(2));
    for shard in 1..=3 {
        lab.succeeds(&format!("sweep run spec.toml --dir out --shard {shard}/3"));
    }
    for round in 0..30 {
        let mut files = lab.files("out");
        files.retain(|path, _| path.starts_with("results") || path.ends_with("spec.toml"));
        let (path, mut content) = files.clone().into_iter().nth(rng.usize(..files.len())).unwrap();
        let place = rng.usize(..content.len());
        match round % 4 {
            0 => content.truncate(place),
            1 => content.truncate(content[..place].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)),
            2 => content[place] ^= 1 << rng.u8(..8),
            _ => content[place..].iter_mut().take(512).for_each(|byte| *byte = 0),
        }
        lab.write(lab.path("out").join(&path), content);

        let complaint = format!("{} is damaged", path.file_name().unwrap().display());
        assert_has(&lab.fails(if is_segment(&path) { 2 } else { 3 }, "sweep export out"), &complaint);
        assert_has(&lab.run("out"), &complaint);
        let export = lab.succeeds("sweep export out --format csv");
        assert!(export.out == expected && export.err.is_empty(), "round {round}: {}", export.err);
    }
}

#[test]
fn the_intact_lines_of_a_damaged_file_are_kept() {
    let lab = Lab::new(SMALL);
    let expected = lab.unbroken_csv();
    let (path, mut content) = lab.files("unbroken/results").pop_first().unwrap();
    content[100] ^= 1;
    lab.write(lab.path("unbroken/results").join(&path), &content);
    assert_has(&lab.run("unbroken"), "1 computed, 19 done before");
    assert_eq!(lab.csv("unbroken"), expected);
    assert_eq!(fs::read(lab.path("unbroken/damaged").join(path)).unwrap(), content);
}

/// A limit on the size of files fails a write part of the way through, as a full disk does, and needs no root.
#[cfg(unix)]
#[test]
fn a_full_disk_fails_the_run_and_spoils_nothing() {
    let lab = Lab::new(SMALL);
    for blocks in [0, 1, 7] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" sweep run spec.toml --dir out");
        let run = lab.command("sh").args(["-c", &script, super::lab::TURANGA]).spawn().unwrap();
        assert_has(&ends_with(3, run).err, "run the same command again");
    }
    assert!(!lab.run("out").contains("damaged"));
    assert_eq!(lab.csv("out"), lab.unbroken_csv());
}

#[test]
fn writers_that_start_together_share_a_new_folder() {
    let lab = Lab::new(SMALL);
    let expected = lab.unbroken_csv();
    for round in 0..5 {
        let options = ["--shard 1/1", "--shard 1/1", "--backend cpu", "--shard 1/2"];
        let writers = options.map(|options| lab.start(&format!("sweep run spec.toml --dir out{round} {options}")));
        for writer in writers {
            assert!(!ends_with(0, writer).err.contains("damaged"));
        }
        assert_eq!(lab.csv(&format!("out{round}")), expected);
    }
}

#[test]
fn status_shows_a_live_run() {
    let lab = Lab::new("boards = 2001\nsteps = 20000");
    let mut run = lab.start("sweep run spec.toml --dir out --threads 1 --backend cpu");
    while !lab.path("out/spec.toml").exists() && run.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(10));
    }
    let (status, process) = (lab.start("sweep status out").wait_with_output(), run.id());
    kill_after(run, Duration::ZERO);
    assert_has(&String::from_utf8(status.unwrap().stdout).unwrap(), &format!("process {process}\nleft: 1\n"));
    assert_has(&lab.succeeds("sweep status out").out, "running: 0\n");
}

#[test]
fn a_widened_spec_computes_only_the_new_rows() {
    let lab = Lab::new("boards = [5, 7]\nsteps = '0..20:2'");
    lab.run("out");
    let narrow = lab.csv("out");
    lab.write("spec.toml", "boards = '5..9:2'\nsteps = '0..30'");
    lab.run("out");
    assert_eq!(lab.csv("out"), lab.unbroken_csv());
    let rows: usize = lab.records("out/results").iter().map(|record| record["rows"].as_object().unwrap().len()).sum();
    assert_eq!(rows, 3 * 31);

    lab.write("spec.toml", "boards = [5, 7]\nsteps = '0..20:2'");
    assert_has(&lab.run("out"), "0 computed");
    assert_eq!(lab.csv("out"), narrow);
}

#[test]
fn an_edited_mask_is_another_problem() {
    let lab = Lab::new("boards = '@mask.txt'\nstarts = 'corner'\nsteps = 1");
    for (mask, moves) in [("...\n...\n..#", 2), ("...\n..#\n...", 1)] {
        lab.write("mask.txt", mask);
        lab.run("out");
        assert!(lab.csv("out").ends_with(&format!(",1,{moves}\n")));
    }
}
