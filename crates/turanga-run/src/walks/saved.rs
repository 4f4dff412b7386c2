//! What walks are filed under in a checkpoint, and finding their states there.

use num_bigint::BigInt;
use turanga_core::checkpoint::{Checkpoint, Kind, Saved};
use turanga_core::stencil::{Ring, Stretch};
use turanga_core::{Facts, Result, Unlisted};

use super::state::{State, Value};
use super::values::{Walks, Wanted};
use super::way::Way;

/// The name of the one run on limbs.
pub(crate) const LIMBS: &str = "limbs";

impl Walks {
    /// One line under which its residues are saved. It is equal only for lists that begin alike.
    pub(super) fn residues_key(&self) -> String {
        match &self.0.wanted {
            Wanted::Counts(_) => self.key_of_counts(),
            Wanted::Map => format!("{} map={} {}", self.key_of_counts(), self.last(), self.stencil().squares_name()),
            Wanted::Probes(probes) => format!("{} probes={probes:?}", self.key_of_counts()),
        }
    }

    /// The line for the states of one way, which serve no other length.
    pub(super) fn state_key(&self, way: &Way) -> String {
        format!("{} last={} way={} {}", self.residues_key(), way.parts.steps(), way.name, way.parts.name())
    }

    /// Every line that its states may be under.
    pub(super) fn all_state_keys(&self) -> Vec<String> {
        let own = self.ways().map(|way| self.state_key(way));
        let earlier = self.unlisted().iter().flat_map(|unlisted| {
            [Some(self.unlisted_key(unlisted)), self.unlisted_way(unlisted).map(|way| self.state_key(&way))]
        });
        own.chain(earlier.flatten()).collect()
    }

    /// The way that a checkpoint has states of, and the state of each run by its name and ring. It is `None` if no run
    /// has one.
    pub(super) fn resume<R: Ring<Value: Value>>(
        &self,
        checkpoint: &dyn Checkpoint,
        runs: &[(String, R)],
        ways: &[&Way],
    ) -> Result<Option<Resumed<R::Value>>> {
        let load = |key: &str, name: &str| {
            Ok(checkpoint.load_words(Kind::State, key, name)?.and_then(|words| State::from_words(&words)))
        };
        let own = ways.iter().map(|&way| (way.clone(), None));
        let earlier =
            self.unlisted().iter().filter_map(|unlisted| Some((self.unlisted_way(unlisted)?, Some(unlisted))));
        for (way, unlisted) in own.chain(earlier) {
            let state_of = |(name, ring): &(String, R)| {
                let saved = match (load(&self.state_key(&way), name)?, unlisted) {
                    (None, Some(unlisted)) => {
                        let saved = load(&self.unlisted_key(unlisted), name)?;
                        saved.and_then(|(state, _)| listed(&way, unlisted, *ring, state))
                    }
                    (saved, _) => saved,
                };
                saved.map_or(Ok(None), |(state, squares)| on_own_squares(&way, state, &squares))
            };
            let states: Vec<_> = runs.iter().map(state_of).collect::<Result<_>>()?;
            if states.iter().any(Option::is_some) {
                return Ok(Some(Resumed { states: states.into_iter().map(Option::unwrap_or_default).collect(), way }));
            }
        }
        Ok(None)
    }

    /// The values of a run on limbs that is over, if they were saved.
    pub fn finished(&self, checkpoint: &dyn Checkpoint) -> Result<Option<Vec<BigInt>>> {
        let earlier = self.unlisted().iter().map(|unlisted| self.unlisted_key(unlisted));
        for key in [self.finished_key()].into_iter().chain(earlier) {
            if let Some((mut state, _)) =
                checkpoint.load_words(Kind::Finished, &key, LIMBS)?.and_then(|words| State::from_words(&words))
            {
                state.totals.truncate(self.last() as usize + 1);
                return Ok(Some(state.totals));
            }
        }
        Ok(None)
    }

    pub fn save_finished(&self, checkpoint: &dyn Checkpoint, values: Vec<BigInt>) -> Result<()> {
        let words = State { totals: values, ..State::default() }.to_words(&[]);
        checkpoint.save_words(Kind::Finished, &self.finished_key(), LIMBS, &words)
    }

    /// Whether the run of this name is saved, as under way or as over.
    pub fn has_state(&self, checkpoint: &dyn Checkpoint, name: &str) -> bool {
        let mut keys = self.all_state_keys().into_iter().chain([self.finished_key()]);
        keys.any(|key| [Kind::State, Kind::Finished].into_iter().any(|kind| checkpoint.has_words(kind, &key, name)))
    }

    /// The finished moduli of a map or of probes that were saved with no list of their squares. `suffix` ends their key.
    pub(super) fn unlisted_residues(&self, checkpoint: &dyn Checkpoint, suffix: &str) -> Result<Vec<Saved>> {
        let mut all = Vec::new();
        for unlisted in if matches!(self.0.wanted, Wanted::Counts(_)) { &[] } else { self.unlisted() } {
            for mut saved in checkpoint.load(&(self.unlisted_residues_key(unlisted) + suffix))? {
                if let Wanted::Map = self.0.wanted {
                    let (squares, counts) = unlisted.listed(0, self.last(), true, saved.counts).unwrap_or_default();
                    saved.counts = self.stencil().state_from(self.last(), &squares, counts)?.unwrap_or_default();
                }
                all.push(saved);
            }
        }
        Ok(all)
    }

    fn key_of_counts(&self) -> String {
        let shifts =
            self.newton().map(|newton| format!(" shifts={}", newton.shifts.map(|shift| shift.to_string()).join(",")));
        Facts(&self.0.problem).identity() + &shifts.unwrap_or_default()
    }

    fn finished_key(&self) -> String {
        format!("{} last={}", self.residues_key(), self.last())
    }

    fn shifts(&self) -> &[u32] {
        self.newton().map_or(&[], |newton| &newton.shifts)
    }

    fn unlisted(&self) -> &[Unlisted] {
        self.0.unlisted.get_or_init(|| match &self.0.wanted {
            &Wanted::Counts(last) => Unlisted::for_counts(&self.0.problem, last, self.shifts()),
            Wanted::Map => Unlisted::for_squares(&self.0.problem, self.stencil(), None),
            Wanted::Probes(probes) => Unlisted::for_squares(&self.0.problem, self.stencil(), Some(probes)),
        })
    }

    /// It is `None` if that stops before the values that are wanted.
    fn unlisted_way(&self, unlisted: &Unlisted) -> Option<Way> {
        let way = Way::new("unlisted", unlisted.parts.clone()).ok().filter(|way| way.parts.steps() >= self.last())?;
        Some(way.with_shifts(self.shifts()))
    }

    fn unlisted_residues_key(&self, unlisted: &Unlisted) -> String {
        match self.0.wanted {
            Wanted::Counts(_) => self.key_of_counts(),
            _ => format!("{} map={}", self.key_of_counts(), unlisted.name),
        }
    }

    fn unlisted_key(&self, unlisted: &Unlisted) -> String {
        let Unlisted { parts, name, .. } = unlisted;
        format!("{} last={} parts={} {name}", self.unlisted_residues_key(unlisted), parts.steps(), parts.count())
    }
}

/// Where the runs of some walks go on from.
pub(super) struct Resumed<V> {
    pub way: Way,
    pub states: Vec<State<V>>,
}

/// A state that lists no squares, and has the read-out in place of its values, as one that does.
fn listed<R: Ring>(
    way: &Way,
    unlisted: &Unlisted,
    ring: R,
    state: State<R::Value>,
) -> Option<(State<R::Value>, Vec<Stretch>)> {
    let (part, step) = state.position;
    if step == 0 {
        return Some((state, Vec::new()));
    }
    let segment = way.part(part).ok()?.stencil.segment(step..step);
    let values = unlisted.values(ring, part, &segment, state.values, &state.field)?;
    let (squares, field) = unlisted.listed(part, step, false, state.field)?;
    Some((State { values, field, ..state }, squares))
}

fn on_own_squares<V: Value>(way: &Way, state: State<V>, squares: &[Stretch]) -> Result<Option<State<V>>> {
    let (part, step) = state.position;
    if step == 0 {
        return Ok(Some(state));
    }
    let field = way.part(part)?.stencil.state_from(step, squares, state.field)?;
    Ok(field.map(|field| State { field, ..state }))
}
