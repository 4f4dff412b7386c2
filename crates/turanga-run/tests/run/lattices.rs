//! Whole runs in any dimension, region and weighting, against the textbook count.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_bigint::BigUint;
use turanga_core::{ClassBudget, Facts, Piece, Problem, Result, Square, Steps, StepsRule};
use turanga_oracle::{Finish, LatticeCase, Site, Space, Test, rook_returns};
use turanga_run::{Method, Question, Runner, Settings};

fn runner(method: Method) -> Runner {
    Runner::new(Settings { method, ..Settings::default() }).unwrap()
}

fn counts(runner: &Runner, problem: &Problem, steps: impl Into<Steps>) -> Result<Vec<BigUint>> {
    runner.table(runner.plan(problem, &Question::Table(steps.into()))?)?.map(|row| Ok(row?.into_count())).collect()
}

fn cases(seed: u64, count: usize) -> impl Iterator<Item = (LatticeCase, u64)> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |_| LatticeCase::random(&mut random))
}

#[test]
fn tables_are_right_summed_and_reduced_too() {
    let runners = [Method::Auto, Method::Stencil].map(runner);
    for (index, (case, steps)) in cases(1, 300).enumerate() {
        let (cumulative, modulus) = (index % 3 == 0, [None, None, Some(1000u128), Some(1 << 70), None][index % 5]);
        let mut expected = case.counts(steps);
        (1..expected.len())
            .filter(|_| cumulative)
            .for_each(|step| expected[step] = &expected[step] + &expected[step - 1]);
        expected.iter_mut().for_each(|count| modulus.into_iter().for_each(|modulus| *count %= modulus));
        let builder =
            modulus.into_iter().fold(case.problem().to_builder(), |builder, modulus| builder.modulus(modulus));
        assert_eq!(
            counts(&runners[index % 2], &builder.cumulative(cumulative).build().unwrap(), 0..=steps).unwrap(),
            expected,
            "{case:?}"
        );
    }
}

/// The audit also compares each recurrence with the powers of the class matrix.
#[test]
fn bounded_regions_have_proven_recurrences() {
    let runner = Runner::new(Settings { method: Method::Recurrence, verify: true, ..Settings::default() }).unwrap();
    let is_small =
        |(case, _): &(LatticeCase, u64)| ClassBudget::new(&case.problem()).is_ok_and(|budget| budget.orbits < 30.0);
    for (case, _) in cases(2, 2000).filter(is_small).take(120) {
        assert_eq!(counts(&runner, &case.problem(), 0..=70).unwrap(), case.counts(70), "{case:?}");
    }
}

#[test]
fn maps_show_every_walk_and_no_other() {
    let runner = runner(Method::Auto);
    for (case, steps) in
        cases(3, 200).map(|(case, steps)| (LatticeCase { finish: Finish::Anywhere, ..case }, steps.min(6)))
    {
        let map = runner.map(&case.problem(), steps).unwrap();
        if map.ranges().iter().map(|range| range.end - range.start).product::<i64>() < 50_000 {
            let found =
                BTreeMap::from_iter(map.iter().map(|(square, count)| (square.as_slice().to_vec(), count.clone())));
            assert_eq!(found, case.fields().nth(steps as usize).unwrap().0, "{case:?}");
        }
    }
}

#[test]
fn each_end_has_its_own_counts() {
    let (runner, mut totals) = (runner(Method::Auto), 0);
    for (index, (case, steps)) in cases(4, 300).enumerate().filter(|(_, (case, _))| case.moves.len() < 30) {
        let dimensions = case.moves[0].0.len();
        let near = (0..2 * dimensions).map(|side| {
            Test::Compare(
                Vec::from_iter((0..dimensions).map(|axis| i64::from(axis == side / 2))),
                [">=", "<="][side % 2],
                [-1, 2][side % 2],
            )
        });
        let case =
            LatticeCase { finish: Finish::Where(near.reduce(|a, b| Test::And(Box::new([a, b]))).unwrap()), ..case };
        let (problem, fields) =
            (case.problem(), Vec::from_iter(case.fields().take(steps as usize + 1).map(|(field, _)| field)));
        let at = |end: Vec<i64>, step: u64| fields[step as usize].get(end.as_slice()).cloned().unwrap_or_default();

        let (cumulative, rule) = (index % 2 == 0, StepsRule::Fixed([steps / 2, steps].into()));
        let rows = runner.each_end(&problem.to_builder().cumulative(cumulative).build().unwrap(), &rule).unwrap();
        for row in &rows {
            let last = row.steps().unwrap();
            assert_eq!(
                *row.count(),
                (if cumulative { 0 } else { last }..=last).map(|step| at(row.end(), step)).sum(),
                "{case:?} {row:?}"
            );
        }
        let is_listed = |site: &Site| rows.iter().any(|row| row.end().as_slice() == site);
        assert!(
            fields.iter().flat_map(|field| field.keys()).all(|site| is_listed(site) == case.is_end(site)),
            "{case:?}"
        );

        if Facts(&problem).any_length().is_ok_and(|(_, levels)| levels <= steps) {
            for row in runner.each_end(&problem, &StepsRule::Any).unwrap() {
                assert_eq!(*row.count(), (0..=steps).map(|step| at(row.end(), step)).sum(), "{case:?} {row:?}");
            }
            totals += 1;
        }
        if case.start.is_some() && matches!(case.space, Space::Box { .. }) {
            for row in runner.each_end(&problem, &StepsRule::Shortest).unwrap() {
                let first = (0..=steps).find(|&step| at(row.end(), step) != BigUint::ZERO);
                assert_eq!(row.steps().filter(|&length| length <= steps), first, "{case:?} {row:?}");
                assert!(first.is_none_or(|step| *row.count() == at(row.end(), step)), "{case:?} {row:?}");
            }
        }
    }
    assert!(totals > 10, "{totals}");
}

/// Each of these would take gigabytes, or hours, on the plane's stencils.
#[test]
fn only_the_lattice_of_the_moves_is_stored() {
    let runner =
        Runner::new(Settings { method: Method::Stencil, memory: Some(50_000_000), ..Settings::default() }).unwrap();
    let central = |half: u32| num_integer::binomial(BigUint::from(2 * half), half.into());
    let returning =
        |piece: Piece| Problem::builder("infinite".parse().unwrap()).piece(piece).end(Square::Centre).build().unwrap();
    assert_eq!(counts(&runner, &returning(Piece::parse_moves("1,1 -1,-1").unwrap()), 2000).unwrap(), [central(1000)]);
    assert_eq!(counts(&runner, &returning(Piece::leaper(0, 1000).unwrap()), 200).unwrap(), [central(100).pow(2)]);

    let paths =
        Problem::builder("100".parse().unwrap()).piece(Piece::parse_moves("1,0 0,1").unwrap()).start(Square::TopLeft);
    let expected = [central(99), BigUint::ZERO, BigUint::ZERO];
    assert_eq!(counts(&runner, &paths.build().unwrap(), [198, 199, u64::MAX]).unwrap(), expected);

    let rook = Problem::builder("300".parse().unwrap())
        .piece(Piece::ROOK)
        .end(Square::Centre)
        .modulus(1u64 << 61)
        .build()
        .unwrap();
    assert_eq!(counts(&runner, &rook, 40).unwrap(), [rook_returns(300, 2, 40) % (1u64 << 61)]);
}
