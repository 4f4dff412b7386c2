use std::collections::BTreeMap;

use num_bigint::BigUint;
use turanga_analysis::{reach, routes};
use turanga_core::{End, ErrorKind, Steps};
use turanga_oracle::{Finish, LatticeCase, Site};

use crate::{on, small_cases, task};

/// The step at which each site first has walks, and their number.
fn arrivals(case: &LatticeCase, steps: usize) -> BTreeMap<Site, (u64, BigUint)> {
    let mut arrivals = BTreeMap::new();
    for (step, (field, _)) in (0..).zip(case.fields().take(steps + 1)) {
        field.into_iter().for_each(|(site, count)| _ = arrivals.entry(site).or_insert((step, count)));
    }
    arrivals
}

#[test]
fn reach_matches_the_first_arrivals_of_the_plain_count() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..400 {
        let ((case, steps), cumulative) = (LatticeCase::random(&mut rng), rng.bool());
        if case.start.is_none() || matches!(case.finish, Finish::Outside) {
            continue;
        }
        let (arrivals, problem) = (arrivals(&case, steps as usize), case.problem().to_builder().cumulative(cumulative));
        let at = |step: u64| {
            let is_counted = |distance: u64| distance == step || cumulative && distance < step;
            (
                step,
                arrivals.iter().filter(|(site, (distance, _))| case.is_end(site) && is_counted(*distance)).count()
                    as u64,
            )
        };
        let found = reach(&task(), &problem.build().unwrap(), &(0..=steps).into()).unwrap();
        assert_eq!(Vec::from_iter(found), Vec::from_iter((0..=steps).map(at)), "{case:?}");
    }
}

#[test]
fn reach_matches_closed_forms() {
    let found = |board, piece, steps: Steps| reach(&task(), &on(board, piece).build().unwrap(), &steps);
    // OEIS A018842.
    assert!(found("infinite", "knight", (5..=300).into()).unwrap().all(|(n, squares)| squares == 28 * n - 20));
    assert!(found("infinite", "0,1000", (1..=300).into()).unwrap().all(|(n, squares)| squares == 4 * n));
    assert_eq!(Vec::from_iter(found("8", "queen", [1, u64::MAX].into()).unwrap()), [(1, 27), (u64::MAX, 0)]);
    assert_eq!(found("infinite", "knight", u64::MAX.into()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn routes_match_the_first_arrivals_of_the_plain_count() {
    for case in small_cases(6, 40).filter(|case| case.start.is_some()).take(150) {
        let (arrivals, free) = (arrivals(&case, 40), case.problem().to_builder().end(End::Any));
        let [exact, modular] =
            [free.clone(), free.modulus(7u8)].map(|each| routes(&task(), &each.build().unwrap()).unwrap());
        for site in case.sites() {
            let (distance, count) = arrivals.get(&site).cloned().unzip();
            assert_eq!(
                (exact.distance(&site), exact.count(&site)),
                (distance, Some(&count.clone().unwrap_or_default()))
            );
            assert_eq!(modular.count(&site), Some(&(count.unwrap_or_default() % 7u8)));
        }
    }
}
