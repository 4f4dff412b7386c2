//! Every instruction set, both uses of the lanes and every kernel, against the textbook count.

use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use turanga_core::{Batch, Engine, ErrorKind, Facts, Parts, Stencil, error};
use turanga_cpu::{CpuEngine, Instructions, Lanes, Options, Tiling};
use turanga_crt::{bound_bits, primes_below};
use turanga_oracle::{Case, Ground, LatticeCase, Stop, Trial, assert_counts, assert_map, leaper};

pub fn engines(rng: &mut Rng) -> Vec<CpuEngine> {
    let mut engine = |instructions| {
        let small_tiles = Tiling { rows: rng.i64(1..12), columns: rng.i64(1..24), steps: rng.u64(1..10) };
        let lanes = rng.choice([None, Some(Lanes::Moduli), Some(Lanes::Squares)]).unwrap();
        CpuEngine(Options {
            instructions,
            lanes,
            tiling: (rng.u8(..4) > 0).then_some(small_tiles),
            memory: None,
            bands: rng.bool().then(|| rng.usize(2..9)),
        })
    };
    Instructions::available().into_iter().map(&mut engine).collect()
}

pub fn moduli(rng: &mut Rng) -> Vec<u64> {
    let awkward = [1, 2, 1_000_000_007, (1 << 32) - 1, (1 << 32) + 15, (1 << 51) - 0xffff_ffff, (1 << 63) - 1];
    match rng.u8(..3) {
        0 => vec![rng.choice(awkward).unwrap()],
        1 => rng.choose_multiple(awkward, 4),
        _ => primes_below(51).take(rng.choice([1, 7, 8, 9, 17, 25]).unwrap()).collect(),
    }
}

fn stencil(case: &Case, steps: u64) -> Stencil {
    Parts::plain(Facts(&case.problem()).model(), steps).unwrap().part(0).unwrap().stencil
}

#[test]
fn any_problem() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..300 {
        let case = Case::random(&mut rng, 20);
        let steps = rng.u64(..if matches!(case.ground, Ground::Bounded { .. }) { 32 } else { 10 });
        for engine in engines(&mut rng) {
            assert_counts(&engine, &case, steps, &moduli(&mut rng));
            assert_map(&engine, &case.general(), steps, &moduli(&mut rng));
            Trial::new(&case.general(), steps).varied(&mut rng).assert_residues(&engine, &moduli(&mut rng));
        }
    }
}

#[test]
fn knights_until_the_counts_outgrow_the_lanes() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..40 {
        let (case, steps) = (Case::random_knight(&mut rng, 40), rng.u64(20..60));
        for engine in engines(&mut rng) {
            assert_counts(&engine, &case, steps, &moduli(&mut rng));
        }
    }
}

#[test]
fn every_leaper_with_a_kernel_of_its_own() {
    let mut rng = Rng::with_seed(13);
    for (a, b) in [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (2, 4)] {
        for start in [Some((9, 11)), Some((2, 5)), None] {
            let case = Case { moves: leaper(a, b), start, ..Case::knight(19, 23) };
            for CpuEngine(options) in engines(&mut rng) {
                let engine = CpuEngine(Options { lanes: Some(Lanes::Moduli), ..options });
                assert_counts(&engine, &case, 26, &moduli(&mut rng));
                assert_map(&engine, &case.general(), 26, &Vec::from_iter(primes_below(51).take(8)));
            }
        }
    }
}

#[test]
fn boards_wider_than_a_tile() {
    for (rows, columns) in [(7, 255), (7, 257), (5, 1031), (131, 131)] {
        let case = Case { start: None, ..Case::knight(rows, columns) };
        for count in [1, 9] {
            assert_counts(&CpuEngine::default(), &case, 36, &Vec::from_iter(primes_below(51).take(count)));
        }
    }
    assert_counts(&CpuEngine::default(), &Case::knight(9, 601), 170, &Vec::from_iter(primes_below(51).take(8)));
}

/// On a torus every square keeps all its moves, so values grow as fast as the overflow bound allows.
#[test]
fn values_at_the_edge_of_overflow() {
    let largest_factor = (1 << 51) - 0xffff_ffff;
    for count in [2, 3, 9, 20, 89, 8000] {
        let moves = (-45..=45).flat_map(|row| (-45..=45).map(move |column| (row, column))).take(count).collect();
        let ground = Ground::Bounded { rows: 1, columns: 2, holes: [].into(), wrap_rows: true, wrap_columns: true };
        let case = Case { ground, moves, start: Some((0, 0)), stop: Stop::AtStart };
        for instructions in Instructions::available() {
            let engine = CpuEngine(Options { instructions, ..Options::default() });
            assert_counts(&engine, &case, if count > 100 { 40 } else { 400 }, &[largest_factor; 8]);
        }
    }
}

#[test]
fn little_memory_slows_a_run_and_less_refuses_it() {
    let case = Case { moves: leaper(2, 3), ..Case::knight(31, 31) };
    let (stencil, primes) = (stencil(&case, 30), Vec::from_iter(primes_below(51).take(20)));
    let within = |bytes| CpuEngine(Options { memory: Some(bytes), ..Options::default() });
    let least = (1000..)
        .step_by(8)
        .find(|&bytes| within(bytes).run(&[Batch::new(&stencil, &[7])], &|_| Ok(())).is_ok())
        .unwrap();
    assert!(least as f64 <= CpuEngine::default().price(&stencil, 1, 3).least_bytes + 8.0);
    assert_counts(&within(CpuEngine::default().price(&stencil, 1, 51).least_bytes as u64 + 1), &case, 30, &primes);
    let refusal = within(least - 8).run(&[Batch::new(&stencil, &primes)], &|_| Ok(()));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn the_monitor_hears_of_all_the_work_and_can_stop_it() {
    let (stencil, primes) = (stencil(&Case::knight(101, 101), 300), Vec::from_iter(primes_below(51).take(11)));
    let (batches, heard) = ([Batch::new(&stencil, &primes)], AtomicU64::new(0));
    let count = |work: f64| {
        heard.fetch_add(work as u64, Ordering::Relaxed);
        Ok(())
    };
    CpuEngine::default().run(&batches, &count).unwrap();
    let share = heard.into_inner() as f64 / (11.0 * stencil.work().cells);
    assert!((0.95..1.15).contains(&share), "it heard of {share} times the estimate");
    let stopped = CpuEngine::default().run(&batches, &|_| Err(error!(Cancelled, "stop")));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
}

/// Panics unless the engine's limbs give the case's moments, in random segments. `slack` adds to the bound on their
/// bits, which moves the steps at which groups join.
pub fn assert_limbs(engine: &CpuEngine, case: &LatticeCase, steps: u64, slack: u64, rng: &mut Rng) {
    let model = Facts(&case.problem()).model().clone();
    // No shift is larger than the square of the weight, so it does not speed the growth of the spectrum.
    let bits = |step| bound_bits(model.starts(), model.total_weight(), step) + slack;
    let plain = Trial::new(case, steps).varied(rng);
    plain.assert_limbs(engine, &bits);
    if let Some(projected) = plain.projected() {
        projected.assert_limbs(engine, &|step| bits(step) + 40);
    }
}

#[test]
fn limbs_on_any_problem() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..120 {
        let case = Case::random(&mut rng, 7);
        let is_quick =
            matches!(case.ground, Ground::Bounded { .. }) && (case.start.is_some() || case.stop != Stop::AtStart);
        let steps = rng.u64(..if is_quick { 400 } else { 10 });
        for engine in engines(&mut rng) {
            assert_limbs(&engine, &case.general(), steps, rng.u64(..400), &mut rng);
        }
    }
}

/// On a torus the values reach their bound, so a group that joined a step late would overflow.
#[test]
fn limbs_at_the_edge_of_overflow_whenever_they_join() {
    let (mut rng, moves) = (Rng::with_seed(15), [leaper(1, 2), leaper(0, 1), [leaper(1, 2), leaper(1, 3)].concat()]);
    for slack in 0..150 {
        let ground = Ground::Bounded { rows: 1, columns: 1, holes: [].into(), wrap_rows: true, wrap_columns: true };
        let case = Case { ground, moves: moves[slack % 3].clone(), start: Some((0, 0)), stop: Stop::AtStart };
        let engine = engines(&mut rng).swap_remove(0);
        assert_limbs(&engine, &case.general(), 420, slack as u64 / 3, &mut rng);
    }
}

#[test]
fn any_bands_on_any_threads() {
    let mut rng = Rng::with_seed(16);
    let pools = [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for round in 0..60 {
        let mut case = Case::random(&mut rng, 90);
        while !matches!(case.ground, Ground::Bounded { rows: 50.., columns: 70.., .. }) {
            case = Case::random(&mut rng, 90);
        }
        // From every square, so that all the board is live from the first step.
        let (case, steps) = (Case { start: None, stop: Stop::Anywhere, ..case }, rng.u64(8..14));
        let tiling = Tiling { rows: rng.i64(1..30), columns: rng.i64(8..60), steps: rng.u64(1..4) };
        let options = engines(&mut rng).swap_remove(0).0;
        let engine = CpuEngine(Options { bands: Some(rng.usize(2..9)), tiling: Some(tiling), ..options });
        pools[round % 3].install(|| match round % 2 {
            0 => assert_map(&engine, &case.general(), steps, &moduli(&mut rng)),
            _ => assert_limbs(&engine, &case.general(), steps, 400, &mut rng),
        });
    }
}
