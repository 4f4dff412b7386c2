use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;
use turanga_analysis::expect;
use turanga_core::{End, ProblemBuilder, Square, StepsRule};
use turanga_oracle::{Finish, LatticeCase, Site};
use turanga_run::{Backend, Probability, Question, Runner, Settings};

use crate::{moves, on, small_cases, task};

fn mean(builder: ProblemBuilder) -> Option<String> {
    expect(&task(), &builder.build().unwrap()).unwrap().map(|mean| mean.to_string())
}

fn reduced(numerator: BigInt, denominator: BigInt) -> String {
    let common = numerator.gcd(&denominator);
    format!("{}/{}", numerator / &common, denominator / common)
}

/// Gauss and Jordan's elimination on the squares, without fractions. The matrix is singular if the walk may go on for ever.
fn by_elimination(case: &LatticeCase, legal: bool) -> Option<String> {
    let starts = case.start.clone().map_or_else(|| case.sites(), |start| vec![start]);
    let onward = |site: &Site| moves(case, site).into_iter().filter(|(target, _)| !(legal && case.is_end(target)));
    let mut sites = BTreeSet::from_iter(starts.clone());
    for _ in case.sites() {
        sites.extend(Vec::from_iter(sites.iter().flat_map(onward).map(|(target, _)| target)));
    }
    let (sites, mut rows) = (Vec::from_iter(sites), Vec::new());
    for (index, site) in sites.iter().enumerate() {
        let choices: u64 = if legal { moves(case, site) } else { case.moves.clone() }.iter().map(|step| step.1).sum();
        let mut row = vec![BigInt::ZERO; sites.len() + 1];
        (row[index], row[sites.len()]) = (choices.into(), choices.into());
        onward(site).for_each(|(target, weight)| row[sites.binary_search(&target).unwrap()] -= weight);
        rows.push(row);
    }
    let mut determinant = BigInt::from(1);
    for index in 0..sites.len() {
        let pivot = Some(rows[index].clone()).filter(|row| !row[index].is_zero())?;
        for (_, row) in rows.iter_mut().enumerate().filter(|&(other, _)| other != index) {
            *row = row.iter().zip(&pivot).map(|(a, b)| (a * &pivot[index] - b * &row[index]) / &determinant).collect();
        }
        determinant = pivot[index].clone();
    }
    let total = starts.iter().map(|start| &rows[sites.binary_search(start).unwrap()][sites.len()]).sum();
    Some(reduced(total, determinant * starts.len()))
}

fn has_legal_mean(case: &LatticeCase) -> bool {
    matches!(case.finish, Finish::On(_) | Finish::Where(_))
        || matches!(case.finish, Finish::AtStart) && case.start.is_some()
}

#[test]
fn means_match_plain_elimination() {
    let mut finite = [0; 2];
    for case in small_cases(3, 30).take(300) {
        if has_legal_mean(&case) {
            let expected = by_elimination(&case, true);
            assert_eq!(mean(case.problem().to_builder().legal(true)), expected, "{case:?}");
            finite[0] += usize::from(expected.is_some());
        }
        if case.piece.is_none_or(|piece| !["rook", "bishop", "queen"].iter().any(|slider| piece.contains(slider))) {
            let expected = by_elimination(&case, false);
            assert_eq!(mean(case.problem().to_builder().end(End::Any)), expected, "{case:?}");
            finite[1] += usize::from(expected.is_some());
        }
    }
    assert!(finite.iter().all(|&count| count > 30), "{finite:?}");
}

#[test]
fn means_match_published_values_and_closed_forms() {
    // OEIS A376736 over A376737.
    assert_eq!(mean(on("10", "knight").start(Square::TopLeft)).unwrap(), "227721959/106983448");
    // The gambler's ruin: 501 x 501.
    assert_eq!(mean(on("1x1001", "0,1 0,-1")).unwrap(), "251001/1");
    // Kac's formula: the sum of all the degrees, 8 (n - 1) (n - 2), over the corner's.
    assert_eq!(mean(on("40", "knight").start(Square::TopLeft).end(End::Start).legal(true)).unwrap(), "5928/1");
    assert_eq!(mean(on("8", "rook").end(End::Start).legal(true)).unwrap(), "64/1");
}

#[test]
fn legal_probabilities_match_plain_fractions() {
    let runner = Runner::new(Settings { backend: Backend::Cpu, ..Settings::default() }).unwrap();
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..150 {
        let (case, steps) = LatticeCase::random(&mut rng);
        if matches!(case.finish, Finish::Outside) || matches!(case.finish, Finish::AtStart) && case.start.is_none() {
            continue;
        }
        let (steps, problem) = (steps.min(5), case.problem().to_builder().legal(true).probability(true));
        let starts = case.start.clone().map_or_else(|| case.sites(), |start| vec![start]);
        let mut denominator = BigUint::from(starts.len());
        let mut field = BTreeMap::from_iter(starts.into_iter().map(|start| (start, BigUint::from(1u8))));
        let plan = runner.plan(&problem.clone().build().unwrap(), &Question::Table((0..=steps).into())).unwrap();
        let is = |found: Option<&Probability>, count: BigUint, all: &BigUint| {
            assert_eq!(found.unwrap().to_string(), reduced(count.into(), all.clone().into()), "{case:?}");
        };
        for row in runner.table(plan).unwrap().map(Result::unwrap) {
            is(
                row.probability(),
                field.iter().filter(|(site, _)| case.is_end(site)).map(|(_, part)| part).sum(),
                &denominator,
            );
            if row.steps() == steps {
                break;
            }
            let degree = |site: &Site| moves(&case, site).iter().map(|step| step.1).sum::<u64>().max(1);
            let common: BigUint = BTreeSet::from_iter(field.keys().map(degree)).into_iter().product();
            for (site, part) in std::mem::take(&mut field) {
                for (target, weight) in moves(&case, &site) {
                    *field.entry(target).or_default() += &part * weight * &common / degree(&site);
                }
            }
            denominator *= common;
        }
        let map = runner.map(&problem.clone().end(End::Any).build().unwrap(), steps).unwrap();
        field.iter().for_each(|(site, part)| is(map.probability(site).as_ref(), part.clone(), &denominator));
        if matches!(case.finish, Finish::On(_)) {
            for row in runner.each_end(&problem.build().unwrap(), &StepsRule::Fixed((0..=steps).into())).unwrap() {
                if row.steps() == Some(steps) {
                    is(row.probability(), field.get(row.end().as_slice()).cloned().unwrap_or_default(), &denominator);
                }
            }
        }
    }
}
