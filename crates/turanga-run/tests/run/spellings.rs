//! Two spellings of one problem have the same answer, the same refusals and the same estimate.

use fastrand::Rng;
use turanga_core::{ErrorKind, Result};
use turanga_oracle::{Finish, LatticeCase, Space, Test};
use turanga_run::{Backend, Question, Runner, Settings};

/// The condition that one coordinate is at least, or at most, some number.
fn side(dimensions: usize, axis: usize, relation: &'static str, place: i64) -> Test {
    Test::Compare(Vec::from_iter((0..dimensions).map(|other| i64::from(other == axis))), relation, place)
}

fn all_of(tests: impl IntoIterator<Item = Test>) -> Option<Test> {
    tests.into_iter().reduce(|a, b| Test::And(Box::new([a, b])))
}

/// Another spelling of the case's walks, if this way of respelling applies.
fn respelled(case: &LatticeCase, way: usize, random: &mut Rng) -> Option<LatticeCase> {
    let (mut other, dimensions) = (case.clone(), case.moves.first()?.0.len());
    let floors = (0..dimensions).map(|axis| side(dimensions, axis, ">=", 0));
    let is_floored = matches!(case.space, Space::Box { .. } | Space::Orthant);
    let is_one_square = matches!(&case.space, Space::Box { sides, .. } if sides.iter().all(|&side| side == 1));
    let has_steps = case.piece.is_none();
    match (way, &case.space) {
        (0, _) if is_floored => other.region = all_of(case.region.clone().into_iter().chain(floors.take(1))),
        (1, Space::Orthant) => {
            (other.space, other.region) = (Space::Whole, all_of(floors.chain(case.region.clone())));
        }
        (1, Space::Box { sides, wrapped: 0, holes }) if holes.is_empty() && has_steps => {
            let ceilings = (0..dimensions).map(|axis| side(dimensions, axis, "<", sides[axis]));
            (other.space, other.region) = (Space::Whole, all_of(floors.chain(ceilings).chain(case.region.clone())));
        }
        (2, _) if has_steps => random.shuffle(&mut other.moves),
        (3, _) => {
            other.finish = match &case.finish {
                Finish::Anywhere if is_floored => Finish::Where(all_of(floors)?),
                Finish::AtStart => Finish::On(vec![case.start.clone()?]),
                // On a board of one square, that condition would be no restriction at all.
                Finish::On(ends) if ends.len() == 1 && !is_one_square => {
                    Finish::Where(all_of((0..dimensions).map(|axis| side(dimensions, axis, "=", ends[0][axis])))?)
                }
                _ => return None,
            };
        }
        (4, Space::Box { sides, wrapped, .. }) if has_steps && *wrapped == dimensions => {
            other.moves.iter_mut().for_each(|(by, _)| by[0] += 3 * by[0].signum() * sides[0]);
        }
        _ => return None,
    }
    Some(other)
}

#[test]
fn every_spelling_takes_one_route() {
    let runner = Runner::new(Settings { backend: Backend::Cpu, memory: Some(1 << 30), ..Settings::default() }).unwrap();
    let (mut random, mut pairs, mut refusals) = (Rng::with_seed(21), 0, 0);
    for way in (0..5).cycle().take(400) {
        let (case, steps) = LatticeCase::random(&mut random);
        let Some(other) = respelled(&case, way, &mut random) else { continue };
        let plan = |case: &LatticeCase, last: u64| runner.plan(&case.problem(), &Question::Table((0..=last).into()));
        let rows = runner.table(plan(&other, steps).unwrap()).unwrap();
        let counts: Result<Vec<_>> = rows.map(|row| Ok(row?.into_count())).collect();
        assert_eq!(counts.unwrap(), case.counts(steps), "{other:?}");

        for last in [steps, 300, 1_000_000] {
            let outcome = |case| plan(case, last).map(|plan| plan.estimate()).map_err(|cause| cause.kind());
            assert_eq!(outcome(&other), outcome(&case), "{last} steps of {case:?} and {other:?}");
            refusals += usize::from(outcome(&case) == Err(ErrorKind::TooLarge));
        }
        pairs += 1;
    }
    assert!(pairs > 150 && refusals > 20, "{pairs} pairs and {refusals} refusals");
}
