//! Whole runs, by every method, against the textbook count and closed forms.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use num_bigint::BigUint;
use turanga_core::{
    Batch, Board, End, Engine, ErrorKind, Monitor, Piece, Price, Problem, Provenance, Residues, Result, Square, Start,
    Stencil, Steps,
};
use turanga_cpu::CpuEngine;
use turanga_oracle::{Case, Ground, Stop, rook_returns};
use turanga_run::{Backend, Method, Question, Runner, Settings};

fn counts(settings: Settings, problem: &Problem, steps: impl Into<Steps>) -> Result<Vec<BigUint>> {
    let runner = Runner::new(settings)?;
    runner.table(runner.plan(problem, &Question::Table(steps.into()))?)?.map(|row| Ok(row?.into_count())).collect()
}

fn by(method: Method) -> Settings {
    Settings { method, ..Settings::default() }
}

/// The case with a random modulus and sum, and what it should count.
fn varied(rng: &mut Rng, case: &Case, last: u64) -> (Problem, Steps, Vec<BigUint>) {
    let moduli = [1u128, 6, 1_000_000_007, (1 << 63) - 1, 1 << 63, u64::MAX.into(), 10u128.pow(30)];
    let (modulus, cumulative) = (rng.choice(moduli).filter(|_| rng.bool()), rng.u8(..4) == 0);
    let mut expected = case.counts(last);
    for step in (1..expected.len()).filter(|_| cumulative) {
        expected[step] = &expected[step] + &expected[step - 1];
    }
    let steps: Vec<u64> = (0..=last).filter(|&step| step == last || rng.bool()).collect();
    let reduced = |count: &BigUint| modulus.map_or(count.clone(), |modulus| count % modulus);
    let builder = modulus.into_iter().fold(case.problem().to_builder(), |builder, modulus| builder.modulus(modulus));
    let expected = steps.iter().map(|&step| reduced(&expected[step as usize])).collect();
    (builder.cumulative(cumulative).build().unwrap(), steps.into_iter().collect(), expected)
}

#[test]
fn any_problem_by_the_stencil_by_limbs_and_by_auto() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..250 {
        let case = Case::random(&mut rng, 12);
        let last = rng.u64(..if matches!(case.ground, Ground::Bounded { .. }) { 50 } else { 12 });
        let (problem, steps, expected) = varied(&mut rng, &case, last);
        for method in [Method::Auto, Method::Stencil, Method::Limbs] {
            assert_eq!(counts(by(method), &problem, steps.clone()).unwrap(), expected, "{method}: {problem:?}");
        }
    }
}

#[test]
fn recurrences_hold_beyond_the_terms_that_found_them() {
    let mut rng = Rng::with_seed(22);
    for _ in 0..150 {
        let case = Case::random(&mut rng, 6);
        if matches!(case.ground, Ground::Bounded { .. }) {
            // At most 36 classes, so at most 74 terms find the recurrence.
            let (problem, steps, expected) = varied(&mut rng, &case, 110);
            let settings = Settings { verify: rng.bool(), ..by(Method::Recurrence) };
            assert_eq!(counts(settings, &problem, steps).unwrap(), expected, "{problem:?}");
        }
    }
}

#[test]
fn both_engines_agree_with_the_textbook() {
    let mut rng = Rng::with_seed(23);
    let settings = Settings { backend: Backend::Gpu, verify: true, ..Settings::default() };
    let runner = Runner::new(settings).unwrap();
    let cases: Vec<_> = (0..12).map(|_| (Case::random_knight(&mut rng, 24), rng.u64(..40))).collect();
    let plans = cases.iter().map(|(case, last)| runner.plan(&case.problem(), &Question::Table((0..=*last).into())));
    let mut tables = runner.tables(plans, Default::default());
    for (case, last) in &cases {
        let table = tables.next().unwrap().unwrap();
        assert_eq!(table.provenance().map(|made| made.engine()).collect::<Vec<_>>(), ["cpu", "gpu"]);
        assert_eq!(table.map(|row| row.unwrap().into_count()).collect::<Vec<_>>(), case.counts(*last), "{case:?}");
    }
}

#[test]
fn sliding_pieces() {
    let line = |(down, right): (i64, i64)| (1..9).flat_map(move |k| [(k * down, k * right), (-k * down, -k * right)]);
    for (piece, directions) in [(Piece::ROOK, 0..2), (Piece::BISHOP, 2..4), (Piece::QUEEN, 0..4)] {
        for (rows, columns) in [(1, 1), (1, 6), (4, 9), (7, 7)] {
            let moves = [(0, 1), (1, 0), (1, 1), (1, -1)][directions.clone()].iter().copied().flat_map(line).collect();
            let case = Case { moves, ..Case::knight(rows, columns) };
            let problem = case.problem().to_builder().piece(piece.clone()).build().unwrap();
            for method in [Method::Stencil, Method::Limbs, Method::Recurrence] {
                assert_eq!(counts(by(method), &problem, 0..=60).unwrap(), case.counts(60), "{piece} {rows}x{columns}");
            }
        }
    }
}

#[test]
fn maps_give_every_square() {
    let mut rng = Rng::with_seed(24);
    let runner = Runner::new(Settings::default()).unwrap();
    for _ in 0..100 {
        let case = Case { stop: Stop::Anywhere, ..Case::random(&mut rng, 10) };
        let steps = rng.u64(..if matches!(case.ground, Ground::Bounded { .. }) { 40 } else { 6 });
        let (map, field) = (runner.map(&case.problem(), steps).unwrap(), case.fields().nth(steps as usize).unwrap());
        assert!(field.keys().all(|(row, column)| map.rows().contains(row) && map.columns().contains(column)));
        for place in map.rows().flat_map(|row| map.columns().map(move |column| (row, column))) {
            let expected = case.ground.land(place).map(|_| field.get(&place).cloned().unwrap_or_default());
            assert_eq!(map.get(place.0, place.1), expected.as_ref(), "{place:?} after {steps}: {case:?}");
        }
    }
}

/// Gessel's conjecture, proved by Kauers, Koutschan and Zeilberger: 16^n (5/6)_n (1/2)_n / ((2)_n (5/3)_n).
#[test]
fn gessel_walks_follow_their_closed_form() {
    let mut expected = vec![BigUint::from(1u8)];
    for n in 0..250u64 {
        expected.push(&expected[n as usize] * (4 * (6 * n + 5) * (2 * n + 1)) / ((3 * n + 5) * (n + 2)));
    }
    let gessel = Piece::parse_moves("1,0 -1,0 1,1 -1,-1").unwrap();
    let builder = Problem::builder(Board::QUARTER_PLANE).piece(gessel).end(End::Start);
    let steps: Steps = "0..500:2".parse().unwrap();
    assert_eq!(counts(by(Method::Auto), &builder.clone().build().unwrap(), steps).unwrap(), expected);
    let modular = builder.modulus(998_244_353u32).build().unwrap();
    assert_eq!(counts(by(Method::Auto), &modular, 500).unwrap(), [&expected[250] % 998_244_353u32]);
}

#[test]
fn the_planner_picks_by_the_shape_of_the_job() {
    let runner = Runner::new(Settings::default()).unwrap();
    let method = |side, steps: u64| {
        runner.checked_plan(
            &Problem::builder(Board::square(side).unwrap()).build().unwrap(),
            &Question::Table(steps.into()),
        )
    };
    assert_eq!(method(1_000_000_001, 50).unwrap().method(), Method::ClosedForm);
    assert_eq!(method(201, 50).unwrap().method(), Method::ClosedForm);
    assert_eq!(method(201, 51).unwrap().method(), Method::Stencil);
    assert_eq!(method(1001, 1000).unwrap().method(), Method::Limbs);
    assert_eq!(method(5, 1_000_000).unwrap().method(), Method::Recurrence);
    // The 5 x 5 counts grow by the root of 12 + sqrt 32 a step, which is 0.6235 digits.
    assert!(method(5, 10u64.pow(15)).unwrap_err().to_string().contains("about 6.2e14 digits"));
    assert_eq!(method(1_000_001, 1_000_000).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn counts_that_do_not_grow_are_not_refused() {
    let stuck = Problem::builder(Board::square(3).unwrap()).build().unwrap();
    assert_eq!(counts(by(Method::Auto), &stuck, [0, u64::MAX]).unwrap(), [1u8.into(), 0u8.into()]);
    let shuttle = Problem::builder(Board::rectangle(2, 3).unwrap()).start(Square::TopLeft).cumulative(true);
    assert_eq!(counts(by(Method::Auto), &shuttle.build().unwrap(), u64::MAX).unwrap(), [BigUint::from(1u128 << 64)]);
}

#[test]
fn huge_boards_cost_only_what_is_in_reach() {
    let side = 10u64.pow(18);
    let board = Problem::builder(Board::square(side).unwrap());
    let corner = Case { ground: Ground::QuarterPlane, start: Some((0, 0)), ..Case::knight(1, 1) };
    let from_corner = board.clone().start(Square::BottomRight).build().unwrap();
    assert_eq!(counts(by(Method::Auto), &from_corner, 0..=9).unwrap(), corner.counts(9));
    // There and back: each of the 4 (n - 1)(n - 2) edges of the knight's graph, from either end.
    let (anywhere, directed_edges) = (board.start(Start::All), [BigUint::from(side - 1) * (side - 2) * 8u8]);
    assert_eq!(
        counts(by(Method::Auto), &anywhere.clone().end(End::Start).build().unwrap(), 2).unwrap(),
        directed_edges
    );
    assert_eq!(counts(by(Method::Auto), &anywhere.build().unwrap(), [1, 30]).unwrap()[..1], directed_edges);
}

#[test]
fn planning_runs_no_engine_and_a_recurrence_is_derived_once() {
    let runs = Arc::new(AtomicUsize::new(0));
    let counted = runs.clone();
    let engine = crate::stand_ins::meddler("cpu", move |_, _| Ok(_ = counted.fetch_add(1, Ordering::Relaxed)));
    let runner = Runner::with_engines(Settings::default(), engine, Vec::new()).unwrap();
    // The bound is exponential, but the knight only goes there and back.
    let shuttle = Problem::builder(Board::rectangle(2, 3).unwrap()).start(Square::TopLeft).build().unwrap();
    let question = Question::Table(u64::MAX.into());
    runner.plan(&shuttle, &question).unwrap();
    assert_eq!(runs.load(Ordering::Relaxed), 0);

    let plan = runner.checked_plan(&shuttle, &question).unwrap();
    let to_derive = runs.load(Ordering::Relaxed);
    assert_eq!(runner.table(plan).unwrap().next().unwrap().unwrap().into_count(), 1u8.into());
    assert!(to_derive > 0 && runs.load(Ordering::Relaxed) == to_derive);
}

#[test]
fn classes_are_looked_for_only_where_they_may_be_few() {
    let runner = Runner::new(Settings::default()).unwrap();
    let question = Question::Table(1200.into());
    let off_centre = Problem::builder(Board::square(4001).unwrap()).start(Square::At(7, 1500)).build().unwrap();
    let forced = Runner::new(Settings { backend: Backend::Cpu, ..Settings::default() })
        .unwrap()
        .plan(&off_centre, &question)
        .unwrap();
    assert_eq!(runner.plan(&off_centre, &question).unwrap().estimate(), forced.estimate());

    // A returning rook has three classes: its square, the rest of its two lines, and all others.
    let rook = Problem::builder(Board::square(101).unwrap()).piece(Piece::ROOK).end(End::Start).build().unwrap();
    let mut table = runner.table(runner.plan(&rook, &Question::Table(4000.into())).unwrap()).unwrap();
    assert_eq!(table.method(), Method::Recurrence);
    assert_eq!(table.next().unwrap().unwrap().into_count(), rook_returns(101, 2, 4000));
}

#[test]
fn any_reversible_problem_in_the_newton_basis() {
    /// Prices a Newton basis at next to nothing, and counts the runs that take one.
    struct Shifting(AtomicUsize);
    impl Engine for Shifting {
        fn provenance(&self) -> Provenance {
            Provenance::new("cpu", "shifting")
        }
        fn prime_bits(&self) -> u32 {
            51
        }
        fn batch_size(&self, _: &Stencil) -> usize {
            8
        }
        fn price(&self, stencil: &Stencil, _: usize, _: u32) -> Price {
            Price { seconds: if stencil.shifts().is_empty() { 0.1 } else { 1e-6 }, ..Price::default() }
        }
        fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
            self.0.fetch_add(usize::from(!batches[0].stencil.shifts().is_empty()), Ordering::Relaxed);
            CpuEngine::default().run(batches, monitor)
        }
    }

    let (mut rng, engine) = (Rng::with_seed(25), Arc::new(Shifting(0.into())));
    let by_residues = Runner::with_engines(by(Method::Stencil), engine.clone(), Vec::new()).unwrap();
    let cpu = crate::stand_ins::StandIn {
        seconds: 0.1,
        on_limbs: Some(Box::new(|_| {})),
        ..crate::stand_ins::StandIn::new("cpu", |_, _| Ok(()))
    };
    let by_limbs = Runner::with_engines(by(Method::Limbs), Arc::new(cpu), Vec::new()).unwrap();
    for _ in 0..100 {
        let case = Case::random(&mut rng, 6);
        let last = if matches!(case.ground, Ground::Bounded { .. }) { 90 } else { 9 };
        let (problem, steps, expected) = varied(&mut rng, &case, last);
        for runner in [&by_residues, &by_limbs] {
            let table = runner.table(runner.plan(&problem, &Question::Table(steps.clone())).unwrap()).unwrap();
            assert!(table.map(|row| row.unwrap().into_count()).eq(expected.iter().cloned()), "{problem:?}");
        }
    }
    assert!(engine.0.load(Ordering::Relaxed) > 25);
}
