use std::f64::consts::PI;

use turanga_analysis::{Growth, distribution, growth};
use turanga_core::{Board, End, Problem, ProblemBuilder, Square, Start, Wrap};
use turanga_oracle::{Finish, LatticeCase};
use turanga_run::{Backend, Runner, Settings};

use crate::{on, small_cases, task};

/// The rate is itself rounded, a few times.
#[track_caller]
fn assert_brackets(growth: Growth, rate: f64) {
    assert!(growth.lower() <= rate * (1.0 + 2e-15) && rate * (1.0 - 2e-15) <= growth.upper(), "{rate}: {growth:?}");
    assert!(growth.upper() - growth.lower() <= 1e-12 * rate, "{growth:?}");
}

#[track_caller]
fn assert_rate(builder: ProblemBuilder, rate: f64) {
    assert_brackets(growth(&task(), &builder.build().unwrap()).unwrap(), rate);
}

/// The largest eigenvalue of a path.
fn path(length: u32) -> f64 {
    2.0 * (PI / f64::from(length + 1)).cos()
}

#[test]
fn matches_closed_forms() {
    assert_rate(on("5", "knight"), (12.0 + 32f64.sqrt()).sqrt());
    assert_rate(on("121x150", "wazir"), path(121) + path(150));
    assert_rate(on("140", "king"), (1.0 + path(140)).powi(2) - 1.0);
    assert_rate(on("21x22x23", "wazir"), path(21) + path(22) + path(23));
    assert_rate(on("130", "1,0:700 -1,0:700 0,1:3 0,-1:3"), 700.0 * path(130) + 3.0 * path(130));
    assert_rate(on("3x9000", "wazir"), path(3) + path(9000));
    assert_rate(on("9", "rook"), 16.0);
    assert_rate(on("50", "knight").wrap(Wrap::Torus), 8.0);
}

#[test]
fn every_digit_is_that_of_the_closed_form() {
    for side in 100..160 {
        let growth = growth(&task(), &on(&side.to_string(), "wazir").build().unwrap()).unwrap();
        let (rate, shown) = (2.0 * path(side), growth.to_string());
        let is_halfway = ((rate * 1e11).fract() - 0.5).abs() < 0.01;
        assert!(shown == format!("{rate:.11}") || is_halfway && shown == format!("{rate:.10}"), "{side}: {growth:?}");
    }
}

#[test]
fn takes_drift_periods_and_dead_ends() {
    // The eigenvector spans 10^-4000 here.
    assert_rate(on("1x2000", "0,1:10000 0,-1"), 100.0 * path(2000));
    assert_rate(on("30x40", "1,0:4 -1,0 0,1 0,-1:9"), 2.0 * path(30) + 3.0 * path(40));
    assert_rate(on("1x3", "0,1 0,-2:8"), 2.0);
    assert_rate(on("40", "1,0:5 0,1 0,-1"), path(40));
    assert_rate(on("40", "1,0 0,1"), 0.0);
    assert_rate(on("40", "1,0 0,1").cumulative(true), 1.0);
    assert_rate(on("3", "knight"), 0.0);
    assert_rate(on("3", "knight").start(Square::TopLeft).end(Square::Centre), 0.0);
    assert_rate(on("3", "knight").start(Start::All).end(End::Start), 2.0);
}

#[test]
fn a_long_corridor_costs_no_digits() {
    // It joins a room that sets the rate to a smaller one, where the eigenvector is below 10^-100.
    let line = |row| (0..400).map(move |column| if row == 0 || !(90..=390).contains(&column) { '.' } else { '#' });
    let mask = String::from_iter((0..90).flat_map(|row| line(row).chain(['\n'])));
    let problem = Problem::builder(Board::mask(mask).unwrap()).piece("wazir".parse().unwrap()).start(Square::TopLeft);
    let growth = growth(&task(), &problem.build().unwrap()).unwrap();
    assert!(growth.upper() - growth.lower() < 4e-12 && (2.0 * path(90)..2.0 * path(91)).contains(&growth.value()));
}

#[test]
fn matches_the_proven_recurrences() {
    let runner = Runner::new(Settings { backend: Backend::Cpu, ..Settings::default() }).unwrap();
    let mut growing = 0;
    for case in small_cases(1, 60).take(300) {
        let problem = case.problem();
        let rate = runner.recurrence(&problem).unwrap().growth();
        assert_brackets(growth(&task(), &problem).unwrap(), rate);
        growing += usize::from(rate.fract() > 0.0);
    }
    assert!(growing > 50, "{growing}");
}

#[test]
fn the_distribution_is_that_of_long_walks() {
    for (piece, drift) in [("wazir", 1.0f64), ("1,0:4 -1,0 0,1 0,-1", 2.0)] {
        let wave = |at: i64, side: i64| (PI * (at + 1) as f64 / (side + 1) as f64).sin();
        let unscaled = |at: i64| wave(at / 120, 40) * wave(at % 120, 120) * drift.powi(at as i32 / 120);
        let total: f64 = (0..4800).map(unscaled).sum();
        let found = distribution(&task(), &on("40x120", piece).build().unwrap()).unwrap();
        assert!(
            (0..4800).all(|at| (found.at(&[at / 120, at % 120]).unwrap() * total / unscaled(at) - 1.0).abs() < 1e-6)
        );
    }
    // The walk never changes colour, although the two colours are one another's mirror image.
    let ferz = distribution(&task(), &on("4", "ferz").build().unwrap()).unwrap();
    assert!(ferz.at(&[1, 1]) > Some(0.1) && ferz.at(&[1, 2]) == Some(0.0) && ferz.at(&[4, 4]).is_none());
    assert!(distribution(&task(), &on("9", "1,0 0,1").build().unwrap()).is_err());
}

#[test]
fn the_distribution_is_an_eigenvector_of_random_boards() {
    for case in small_cases(2, 60).take(100) {
        let case = LatticeCase { finish: Finish::Anywhere, ..case };
        let Ok(found) = distribution(&task(), &case.problem()) else {
            assert_eq!(case.counts(61)[61], 0u8.into());
            continue;
        };
        let (sites, rate) = (case.sites(), found.growth().value());
        for site in &sites {
            let from =
                |source| crate::moves(&case, source).into_iter().map(move |(target, weight)| (source, target, weight));
            let into = sites.iter().flat_map(from).filter(|(_, target, _)| target == site);
            let next: f64 = into.map(|(source, _, weight)| found.at(source).unwrap() * weight as f64).sum();
            assert!((next / rate - found.at(site).unwrap()).abs() < 1e-6, "{case:?}");
        }
    }
}
