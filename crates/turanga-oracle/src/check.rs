//! Comparing an engine's answers with the textbook's.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use turanga_core::stencil::{Exact, Modulo, Ring};
use turanga_core::{Batch, Bits, Engine, Facts, Model, Parts, Stencil};

use crate::count::{Finish, LatticeCase, Site};
use crate::plane::Case;

/// One way to run a case's counts.
#[derive(Clone, Debug)]
pub struct Trial<'a> {
    case: &'a LatticeCase,
    parts: Parts,
    shifts: Vec<u32>,
    segment_steps: u64,
}

impl<'a> Trial<'a> {
    /// From 0 to `steps`, in one segment, with no projection.
    pub fn new(case: &'a LatticeCase, steps: u64) -> Self {
        let parts = Parts::plain(Facts(&case.problem()).model(), steps).unwrap();
        Self { case, parts, shifts: Vec::new(), segment_steps: u64::MAX }
    }

    /// By projection, if the case has one.
    pub fn projected(self) -> Option<Self> {
        Some(Self { parts: Parts::projected(Facts(&self.case.problem()).model(), self.parts.steps())?, ..self })
    }

    /// In segments of a random length, each from the state of the one before, and with random shifts if the case allows.
    #[must_use]
    pub fn varied(self, random: &mut fastrand::Rng) -> Self {
        let segment_steps = 2 * random.u64(1..=self.parts.steps() / 2 + 1);
        Self { shifts: self.case.random_shifts(random), segment_steps, ..self }
    }

    /// Panics unless the engine's residues are right.
    pub fn assert_residues(&self, engine: &dyn Engine, moduli: &[u64]) {
        let expected = self.case.moments(self.parts.steps(), &self.shifts);
        for (found, &modulus) in self.residues(engine, moduli).into_iter().zip(moduli) {
            let expected = Vec::from_iter(expected.iter().map(|moment| Modulo(modulus).value(moment)));
            assert_eq!(found, expected, "modulo {modulus}, {}", self.describe());
        }
    }

    /// Panics unless the engine's limbs are right, if it can take the case on limbs.
    pub fn assert_limbs(&self, engine: &dyn Engine, bits: Bits<'_>) {
        let run = |segment: &Stencil, mut states: Vec<Vec<BigInt>>| {
            vec![engine.run_on_limbs(segment, bits, states.pop().unwrap_or_default(), &|_| Ok(())).unwrap()]
        };
        if (0..self.parts.count()).all(|part| engine.price_on_limbs(&self.stencil(part), bits).is_some()) {
            let expected = self.case.moments(self.parts.steps(), &self.shifts);
            assert_eq!(self.totals(&[Exact], run), [expected], "on limbs, {}", self.describe());
        }
    }

    fn describe(&self) -> String {
        let Self { case, parts, shifts, segment_steps } = self;
        format!(
            "{} steps in {} parts and segments of {segment_steps}, with {shifts:?}: {case:?}",
            parts.steps(),
            parts.count()
        )
    }

    fn stencil(&self, part: usize) -> Stencil {
        self.parts.part(part).unwrap().stencil.with_shifts(&self.shifts)
    }

    /// The residues of the counts, or with shifts of their moments.
    pub fn residues(&self, engine: &dyn Engine, moduli: &[u64]) -> Vec<Vec<u64>> {
        self.totals(&Vec::from_iter(moduli.iter().map(|&modulus| Modulo(modulus))), |segment, states| {
            run(engine, segment, moduli, states)
        })
    }

    /// `run` gives a segment's output in each ring, from its states.
    fn totals<R: Ring>(
        &self,
        rings: &[R],
        run: impl Fn(&Stencil, Vec<Vec<R::Value>>) -> Vec<Vec<R::Value>>,
    ) -> Vec<Vec<R::Value>> {
        let mut totals = vec![Vec::new(); rings.len()];
        for index in 0..self.parts.count() {
            let (stencil, mut states) = (self.stencil(index), Vec::new());
            let mut values = Vec::from_iter(rings.iter().map(|&ring| stencil.first_values(ring)));
            for segment in segments(&stencil, self.segment_steps) {
                let zeros = || vec![vec![R::Value::default(); segment.read_out_len()]; rings.len()];
                states = if stencil.is_zero() { zeros() } else { run(&segment, states) };
                for ((values, output), &ring) in values.iter_mut().zip(&mut states).zip(rings) {
                    segment.extend_values(ring, values, output.drain(..segment.read_out_len()).collect());
                }
            }
            assert!(states.iter().all(Vec::is_empty), "the last segment gives no state");
            for ((totals, values), &ring) in totals.iter_mut().zip(values).zip(rings) {
                self.parts.part(index).unwrap().add_to(ring, totals, values);
            }
        }
        totals.iter_mut().zip(rings).for_each(|(totals, &ring)| self.parts.finish(ring, totals));
        totals
    }
}

fn segments(stencil: &Stencil, length: u64) -> impl Iterator<Item = Stencil> {
    let firsts = (0..stencil.last().max(1)).step_by(length as usize);
    firsts.map(move |first| stencil.segment(first..stencil.last().min(first.saturating_add(length))))
}

fn run(engine: &dyn Engine, stencil: &Stencil, moduli: &[u64], state: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
    let outputs = engine.run(&[Batch { stencil, moduli, state: &state }], &|_| Ok(())).unwrap().remove(0);
    assert_eq!(outputs.len(), moduli.len());
    assert!(outputs.iter().zip(moduli).all(|(output, modulus)| output.iter().all(|value| value < modulus)));
    outputs
}

/// Panics unless the engine gives the textbook residues of the counts in the plane, with no projection.
pub fn assert_counts(engine: &dyn Engine, case: &Case, steps: u64, moduli: &[u64]) {
    Trial::new(&case.general(), steps).assert_residues(engine, moduli);
}

/// Panics unless the engine gives the textbook residues: of the counts and of the map, whole and in segments, and by
/// projection too.
pub fn assert_lattice(engine: &dyn Engine, case: &LatticeCase, steps: u64, moduli: &[u64]) {
    let (plain, mut random) = (Trial::new(case, steps), fastrand::Rng::with_seed(steps));
    for trial in [Some(plain.clone()), plain.projected()].into_iter().flatten() {
        trial.assert_residues(engine, moduli);
        trial.varied(&mut random).assert_residues(engine, moduli);
    }
    assert_map(engine, case, steps, moduli);
}

/// Panics unless the engine gives the walks on every square after `steps` rightly, in two segments, and on some
/// squares at some steps. The case's end is ignored.
pub fn assert_map(engine: &dyn Engine, case: &LatticeCase, steps: u64, moduli: &[u64]) {
    let case = LatticeCase { finish: Finish::Anywhere, ..case.clone() };
    let model = Facts(&case.problem()).model().clone();
    let fields = Vec::from_iter(case.fields().take(steps as usize + 1).map(|(field, _)| field));
    let point = |site: &Site| std::array::from_fn(|axis| site.get(axis).copied().unwrap_or(0));
    // The neighbours of a site have no walks at times, or are no squares.
    let beside =
        |site: &Site| case.land(site.iter().enumerate().map(|(axis, place)| place + i64::from(axis == 0)).collect());
    let sites =
        |step: usize| Vec::from_iter(fields[step].keys().flat_map(|site| [Some(site.clone()), beside(site)]).flatten());
    let expected = |step: usize, site: &Site, modulus: u64| {
        fields[step].get(site).map_or(0, |count| u64::try_from(count % modulus).unwrap())
    };

    let stencil = Stencil::for_map(model.clone(), steps).unwrap();
    let outputs =
        segments(&stencil, steps / 4 * 2 + 2).fold(Vec::new(), |states, segment| run(engine, &segment, moduli, states));
    let held = stencil.held(steps).unwrap().remove(0);
    for (output, &modulus) in outputs.iter().zip(moduli) {
        for site in sites(steps as usize) {
            let found = stencil.locate(&held, point(&site)).map_or(0, |place| output[place]);
            assert_eq!(
                found,
                expected(steps as usize, &site, modulus),
                "{site:?} after {steps} modulo {modulus}: {case:?}"
            );
        }
    }

    let due = (0..=steps as usize)
        .step_by(3)
        .flat_map(|step| sites(step).into_iter().step_by(7).take(3).map(move |site| (step, site)));
    let due = Vec::from_iter(due);
    let stencil =
        Stencil::for_probes(model, due.iter().map(|(step, site)| (*step as u64, point(site))).collect()).unwrap();
    for (output, &modulus) in run(engine, &stencil, moduli, Vec::new()).into_iter().zip(moduli) {
        let found = [stencil.first_values(Modulo(modulus)), output].concat();
        let expected = Vec::from_iter(due.iter().map(|(step, site)| expected(*step, site, modulus)));
        assert_eq!(found, expected, "{due:?} modulo {modulus}: {case:?}");
    }
}

/// Panics unless the engine gives the textbook total of the walks of any length. It says whether they are finitely many.
pub fn assert_any_length(engine: &dyn Engine, case: &LatticeCase, moduli: &[u64]) -> bool {
    let Some((problem, steps)) = Facts(&case.problem()).any_length().ok().filter(|(_, steps)| *steps < 14) else {
        return false;
    };
    let model: &Arc<Model> = Facts(&problem).model();
    let trial = Trial { case, parts: Parts::plain(model, steps).unwrap(), shifts: Vec::new(), segment_steps: 4 };
    // No walk has more moves than levels.
    let expected: BigUint = case.counts(steps + 2).iter().sum();
    for (counts, &modulus) in trial.residues(engine, moduli).into_iter().zip(moduli) {
        assert_eq!(counts.into_iter().map(BigUint::from).sum::<BigUint>() % modulus, &expected % modulus, "{case:?}");
    }
    true
}
