//! The textbook count in any dimension, with regions, weights and sets of ends.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};

/// One number for each dimension.
pub type Site = Vec<i64>;

/// The walks by the site that they stand on.
pub type Field = BTreeMap<Site, BigUint>;

/// A condition.
#[derive(Clone, Debug)]
pub enum Test {
    /// The coefficients, a relation such as `<=`, and the right side.
    Compare(Site, &'static str, i64),
    /// Both hold.
    And(Box<[Test; 2]>),
    /// One holds.
    Or(Box<[Test; 2]>),
}

impl Test {
    /// Whether a site meets it.
    pub fn holds(&self, site: &[i64]) -> bool {
        match self {
            Self::And(tests) => tests.iter().all(|test| test.holds(site)),
            Self::Or(tests) => tests.iter().any(|test| test.holds(site)),
            Self::Compare(coefficients, relation, right) => {
                let left: i64 = coefficients.iter().zip(site).map(|(a, b)| a * b).sum();
                match *relation {
                    "<" => left < *right,
                    "<=" => left <= *right,
                    "=" => left == *right,
                    "!=" => left != *right,
                    ">=" => left >= *right,
                    _ => left > *right,
                }
            }
        }
    }

    /// As a user would write it.
    pub fn text(&self) -> String {
        match self {
            Self::And(tests) => format!("({}) and ({})", tests[0].text(), tests[1].text()),
            Self::Or(tests) => format!("{} or {}", tests[0].text(), tests[1].text()),
            Self::Compare(coefficients, relation, right) => {
                let terms =
                    coefficients.iter().zip("xyzw".chars()).map(|(coefficient, name)| format!("{coefficient:+}{name}"));
                format!("{} {relation} {right}", String::from_iter(terms))
            }
        }
    }
}

/// A board.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Space {
    /// The ends of the last `wrapped` axes are joined: none, one or all. Only a plane has holes.
    Box {
        sides: Site,
        wrapped: usize,
        holes: BTreeSet<Site>,
    },
    /// The plane with y at least 0.
    HalfPlane,
    Orthant,
    Whole,
}

impl Space {
    /// The site on which a move to this place lands.
    pub fn land(&self, mut site: Site) -> Option<Site> {
        let is_on_board = match self {
            Self::Box { sides, wrapped, holes } => {
                site.iter_mut()
                    .zip(sides)
                    .rev()
                    .take(*wrapped)
                    .for_each(|(coordinate, &side)| *coordinate = coordinate.rem_euclid(side));
                site.iter().zip(sides).all(|(coordinate, &side)| (0..side).contains(coordinate))
                    && !holes.contains(&site)
            }
            Self::Orthant => site.iter().all(|&coordinate| coordinate >= 0),
            Self::HalfPlane => site[1] >= 0,
            Self::Whole => true,
        };
        is_on_board.then_some(site)
    }
}

/// Where walks end.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Finish {
    Anywhere,
    AtStart,
    Outside,
    On(Vec<Site>),
    Where(Test),
}

/// A problem.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct LatticeCase {
    pub space: Space,
    pub region: Option<Test>,
    /// Each with its weight. There is at least one.
    pub moves: Vec<(Site, u64)>,
    /// The name of a piece that has just these moves.
    pub piece: Option<&'static str>,
    /// `None` is every site of a box.
    pub start: Option<Site>,
    pub finish: Finish,
}

impl LatticeCase {
    /// The site on which a move to this place lands.
    pub fn land(&self, site: Site) -> Option<Site> {
        self.space.land(site).filter(|site| self.region.as_ref().is_none_or(|region| region.holds(site)))
    }

    /// The sites of a box.
    pub fn sites(&self) -> Vec<Site> {
        let Space::Box { sides, .. } = &self.space else { panic!("an unbounded board has no list of sites") };
        grid(sides).into_iter().filter_map(|site| self.land(site)).collect()
    }

    /// For each length from 0 on, the walks on the board, and those that have just left it.
    pub fn fields(&self) -> impl Iterator<Item = (Field, BigUint)> + use<> {
        let case = self.clone();
        let starts = self.start.clone().map_or_else(|| self.sites(), |start| vec![start]);
        let first = starts.into_iter().map(|start| (start, BigUint::from(1u8))).collect();
        std::iter::successors(Some((first, BigUint::ZERO)), move |(walks, _): &(Field, BigUint)| {
            let (mut next, mut left) = (Field::new(), BigUint::ZERO);
            for (site, count) in walks {
                for (by, weight) in &case.moves {
                    match case.land(site.iter().zip(by).map(|(a, b)| a + b).collect()) {
                        Some(site) => *next.entry(site).or_default() += count * *weight,
                        None => left += count * *weight,
                    }
                }
            }
            Some((next, left))
        })
    }

    /// The number of walks for each length from 0 to `steps`.
    pub fn counts(&self, steps: u64) -> Vec<BigUint> {
        if self.start.is_none() && matches!(self.finish, Finish::AtStart) {
            let each = self.sites().into_iter().map(|start| Self { start: Some(start), ..self.clone() }.counts(steps));
            return each.reduce(|sum, more| sum.into_iter().zip(more).map(|(a, b)| a + b).collect()).unwrap();
        }
        let count = |(walks, left): (Field, BigUint)| match self.finish {
            Finish::Outside => left,
            _ => walks.iter().filter(|(site, _)| self.is_end(site)).map(|(_, count)| count).sum(),
        };
        self.fields().take(steps as usize + 1).map(count).collect()
    }

    /// The counts in the Newton basis of a cycle of shifts a. Let x^t stand for the count of t steps: then moment 2j
    /// is (x^2 - a[0]) ... (x^2 - a[j - 1]), and moment 2j + 1 is x times that.
    pub fn moments(&self, steps: u64, shifts: &[u32]) -> Vec<BigInt> {
        let mut terms = Vec::from_iter(self.counts(steps).into_iter().map(BigInt::from));
        for (done, &shift) in (2..terms.len()).step_by(2).zip(shifts.iter().cycle()) {
            for step in (done..terms.len()).rev() {
                terms[step] = &terms[step] - &terms[step - 2] * shift;
            }
        }
        terms
    }

    /// Whether walks from one start may end on a site.
    pub fn is_end(&self, site: &Site) -> bool {
        match &self.finish {
            Finish::AtStart => self.start.as_ref() == Some(site),
            Finish::On(ends) => ends.contains(site),
            Finish::Where(test) => test.holds(site),
            Finish::Anywhere | Finish::Outside => true,
        }
    }
}

/// The places of a box, by x first.
pub fn grid(sides: &[i64]) -> Vec<Site> {
    let longer = |sites: Vec<Site>, &side: &i64| {
        sites.iter().flat_map(|site| (0..side).map(move |last| [&site[..], &[last]].concat())).collect()
    };
    sides.iter().fold(vec![Site::new()], longer)
}
