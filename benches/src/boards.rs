//! Other pieces and boards, beside the knight.

use anyhow::Result;
use turanga::{Board, Piece, Problem};
use turanga_cpu::CpuEngine;

use crate::engine::Job;
use crate::harness::{Bench, Run, heading, seconds_once, typical, verdict};

const SIDE: u64 = 701;
const STEPS: u64 = 700;

/// Holes at random, with the square's symmetry, so that the folded board is the size of the knight's.
pub fn with_holes(one_in: u64) -> Result<Board> {
    let is_hole = |row: u64, column: u64| {
        let (a, b) = (row.abs_diff(SIDE / 2), column.abs_diff(SIDE / 2));
        a + b > 4 && fastrand::Rng::with_seed(a.max(b) * SIDE + a.min(b)).u64(..one_in) == 0
    };
    let line = |row| (0..SIDE).map(move |column| if is_hole(row, column) { '#' } else { '.' }).chain(['\n']);
    Ok(Board::mask((0..SIDE).flat_map(line).collect::<String>())?)
}

pub fn run(bench: &Bench) -> Result<()> {
    let title =
        format!("Pieces on {SIDE} x {SIDE}, {STEPS} steps: moves summed a second, against the knight (target 0.5)");
    heading(&title, "Piece | No holes | One hole in 100 | One hole in 10");
    let boards = [Board::square(SIDE)?, with_holes(100)?, with_holes(10)?];
    let named =
        ["knight", "king", "wazir", "camel", "zebra", "giraffe", "antelope", "2,7", "knight+camel"].map(str::parse);
    let step_sets = ["1,0 -1,0 1,1 -1,-1", "1,0 0,1 -1,-1"].map(Piece::parse_moves);
    let moves_summed = |job: &Job| job.updates() * job.stencil.faces()[0].terms.len() as f64;
    let seconds = |job: &Job| seconds_once(|| job.run(&CpuEngine::default()));
    let knight = Job::knight(SIDE, STEPS)?;
    for piece in named.into_iter().chain(step_sets) {
        let (piece, mut cells): (Piece, _) = (piece?, Vec::new());
        for board in &boards {
            let job = Job::new(&Problem::builder(board.clone()).piece(piece.clone()).build()?, STEPS)?;
            // The knight is timed anew each time, since the machine's speed drifts.
            let ratio = moves_summed(&job) / moves_summed(&knight) * typical(|| seconds(&knight) / seconds(&job));
            cells.push(verdict(&format!("{ratio:.2}"), ratio >= 0.5));
        }
        println!("| {piece} | {} |", cells.join(" | "));
    }

    heading("Returning walks on unbounded boards", "Job | Time | Memory | Target");
    let knights = "table --board infinite --end start --steps 0..1100:2";
    let gessel = "table --board quarter-plane --moves 1,0_-1,0_1,1_-1,-1 --end start --steps 0..4000:2 --mod 10^9+7";
    for (job, arguments) in
        [("Knight, infinite board, to 1100 steps", knights), ("Gessel, to 4000 steps modulo 10^9+7", gessel)]
    {
        let Run { seconds, megabytes, .. } = bench.turanga(&format!("{arguments} --backend cpu"))?;
        println!(
            "| {job} | {seconds:.2} s | {megabytes:.0} MB | {} |",
            verdict("5 s, 200 MB", seconds < 5.0 && megabytes < 200.0)
        );
    }
    Ok(())
}
