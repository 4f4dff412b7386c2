//! Solving verses, from the classical pairs to the hardest texts.

use std::fs;

use anyhow::{Context, Result};
use turanga::tour::Tour;

use crate::harness::{Bench, heading, verdict};

const CONSONANTS: [&str; 16] = ["k", "g", "c", "j", "t", "d", "n", "p", "m", "y", "r", "l", "v", "ś", "s", "h"];
const WORDS: [&str; 8] = ["night", "knight", "road", "rode", "hill", "stone", "horse", "wind"];

pub fn run(bench: &Bench) -> Result<()> {
    let half = Tour::named("ratnakara").context("the tour is built in")?;
    let whole = half.doublings()?.first().context("the tour doubles")?.tour().clone();
    let mut random = fastrand::Rng::with_seed(929);
    let mut verse =
        |kinds: &[String], length| (0..length).map(|_| kinds[random.usize(..kinds.len())].clone()).collect();
    let (syllables, words) = (CONSONANTS.map(|consonant| format!("{consonant}ā")), WORDS.map(String::from));

    heading("Verses", "Pair | Time | Found | Target");
    for name in ["desika", "rudrata", "ratnakara"] {
        row(bench, &format!("4 x 8, `{name}`"), &format!("{name} {name}"), 0.2)?;
    }
    let pair = |title: &str, [board, reading]: [Vec<String>; 2]| {
        fs::write(bench.scratch.path().join("board.txt"), board.join(" "))?;
        fs::write(bench.scratch.path().join("reading.txt"), reading.join(" "))?;
        let (rows, seconds) = if board.len() == 32 { (4, 0.2) } else { (8, 1.0) };
        row(bench, &format!("{rows} x 8, {title}"), &format!("board.txt reading.txt --board {rows}x8"), seconds)
    };
    pair("unrelated verses", [verse(&syllables, 32), verse(&syllables, 32)])?;
    pair("one syllable throughout", read_along(verse(&syllables[..1], 32), &half))?;
    pair("English", read_along(verse(&words, 32), &half))?;
    // With two kinds the time depends much on the text, so there are several.
    for kinds in [16, 4, 3, 2, 2, 2, 2, 2] {
        pair(&format!("{kinds} kinds of syllable"), read_along(verse(&syllables[..kinds], 64), &whole))?;
    }
    pair("one syllable throughout", read_along(verse(&syllables[..1], 64), &whole))
}

fn read_along(board: Vec<String>, tour: &Tour) -> [Vec<String>; 2] {
    let reading = tour.path().map(|(row, column)| board[row * tour.size().1 + column].clone()).collect();
    [board, reading]
}

fn row(bench: &Bench, title: &str, arguments: &str, target: f64) -> Result<()> {
    let run = bench.turanga(&format!("verse solve {arguments}"))?;
    let verdict = verdict(&format!("{target} s"), run.seconds < target);
    println!("| {title} | {:.3} s | {} | {verdict} |", run.seconds, run.output()?.lines().next().unwrap_or_default());
    Ok(())
}
