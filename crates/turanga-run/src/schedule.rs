//! Sharing moduli among engines. Each engine claims some, runs them, and comes back for more.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use turanga_core::checkpoint::Saved;
use turanga_core::task::Tracker;
use turanga_core::{Error, ErrorKind, Monitor, Provenance, Residues, Result, error};

use crate::demand::{Demand, Gathered};
use crate::engines::Worker;
use crate::moduli::Moduli;
use crate::source::{Context, Source};
use crate::{Level, Settings};

/// Jobs shorter than this are not worth saving in pieces.
const SAVE_AFTER_SECONDS: f64 = 1.0;
/// Where work is saved or shared, a claim takes about this long, if the engine's batch size allows.
const CLAIM_SECONDS: f64 = 0.5;
/// The most residues that one claim brings back for one job, if the batch size allows.
const CLAIM_VALUES: usize = 1 << 22;
/// Nor do they take more than this share of the memory. They are copied as the parts are added up.
const CLAIM_MEMORY_SHARE: f64 = 0.125;

/// One computation of some demands, by the engines of one pool.
pub(crate) struct Schedule<S> {
    settings: Arc<Settings>,
    tracker: Arc<Tracker>,
    demands: Vec<Demand<S>>,
    /// Whether more than one engine may take part.
    is_shared: bool,
    gathered: Mutex<Vec<Gathered>>,
    /// Common to all the computations of a job, and set once it has failed or is over.
    stop: Arc<Mutex<Option<Error>>>,
}

/// Moduli of one demand that an engine has taken on.
struct Claim {
    demand: usize,
    moduli: Vec<u64>,
}

/// How an engine takes on one demand.
#[derive(Clone, Copy)]
struct Terms {
    batch_size: usize,
    /// For each modulus, by the engine's own price.
    seconds: f64,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<S: Source> Schedule<S> {
    pub fn new(
        settings: Arc<Settings>,
        tracker: Arc<Tracker>,
        demands: Vec<Demand<S>>,
        is_shared: bool,
        stop: Arc<Mutex<Option<Error>>>,
    ) -> Self {
        let gathered = Mutex::new(demands.iter().map(Gathered::new).collect());
        Self { settings, tracker, demands, is_shared, gathered, stop }
    }

    /// Takes what the checkpoint holds, from the engines that `accepts`.
    pub fn resume(&self, accepts: impl Fn(&Provenance) -> bool) -> Result<()> {
        let Some(checkpoint) = &self.settings.checkpoint else { return Ok(()) };
        for (demand, gathered) in self.demands.iter().zip(&mut *lock(&self.gathered)) {
            *gathered = demand.resume(&**checkpoint, &accepts)?;
            if let count @ 1.. = gathered.residues.len() {
                self.settings.note(Level::Detail, || format!("{count} moduli were saved earlier"));
                self.tracker.advance(demand.seconds * gathered.fraction().min(1.0))?;
            }
        }
        Ok(())
    }

    /// Runs an engine until nothing is left. Its failure ends the job, unless it `is_optional`.
    pub fn run(&self, worker: &Worker, is_optional: bool, has_threads: bool) {
        match self.work(worker, has_threads) {
            Ok(()) => {}
            Err(cause) if is_optional && matches!(cause.kind(), ErrorKind::Device | ErrorKind::TooLarge) => {
                // A GPU that is too small for this job may still serve the next.
                worker.has_failed.store(cause.kind() == ErrorKind::Device, Ordering::Relaxed);
                let name = worker.engine.provenance();
                let note = || format!("{} failed, so the job goes on on the CPU: {cause}", name.device());
                self.settings.note(Level::Notice, note);
            }
            Err(cause) => _ = lock(&self.stop).get_or_insert(cause),
        }
    }

    pub fn is_complete(&self) -> bool {
        lock(&self.gathered).iter().all(Gathered::is_complete)
    }

    /// The residues of each demand.
    pub fn take(&self) -> Vec<Vec<Saved>> {
        lock(&self.gathered).iter_mut().map(|gathered| std::mem::take(&mut gathered.residues)).collect()
    }

    fn work(&self, worker: &Worker, has_threads: bool) -> Result<()> {
        // An engine may open its device to answer this, so no lock is held.
        let terms = Vec::from_iter(self.demands.iter().map(|demand| self.terms(worker, demand)));
        loop {
            let claims = self.claim(worker, &terms)?;
            if claims.is_empty() {
                return Ok(());
            }
            let began = Instant::now();
            let result = self.compute(worker, &claims, has_threads);
            for Claim { demand, moduli } in &claims {
                let bits = moduli.iter().map(|&modulus| self.demands[*demand].moduli.bits_of(modulus));
                lock(&self.gathered)[*demand].claimed_bits -= bits.sum::<f64>();
            }
            match result {
                Ok(results) => {
                    let priced: f64 =
                        claims.iter().map(|claim| terms[claim.demand].seconds * claim.moduli.len() as f64).sum();
                    if priced > 0.0 {
                        // A first run includes the start-up, so the pace moves only by a bounded factor.
                        let mut pace = lock(&worker.pace);
                        *pace = (began.elapsed().as_secs_f64() / priced).clamp(*pace / 8.0, *pace * 8.0);
                    }
                    claims
                        .iter()
                        .zip(results)
                        .try_for_each(|(claim, residues)| self.deliver(worker, claim, residues))?;
                }
                Err(cause) if cause.kind() == ErrorKind::Cancelled && self.is_overtaken(&claims) => {}
                Err(cause) => return Err(cause),
            }
        }
    }

    fn terms(&self, worker: &Worker, demand: &Demand<S>) -> Terms {
        if demand.seconds < CLAIM_SECONDS / 100.0 && !self.is_shared {
            return Terms { batch_size: usize::MAX, seconds: 0.0 };
        }
        let (engine, source) = (&*worker.engine, &demand.source);
        let moduli = demand.moduli.count(engine.prime_bits());
        Terms {
            batch_size: source.batch_size(engine).max(1),
            seconds: source.price(engine, demand.moduli).seconds / moduli as f64,
        }
    }

    fn is_saved(&self, demand: &Demand<S>) -> bool {
        self.settings.checkpoint.as_ref().is_some_and(|checkpoint| {
            demand.seconds > SAVE_AFTER_SECONDS.min(checkpoint.interval())
                || matches!(demand.moduli, Moduli::Share { .. })
        })
    }

    /// Work that nobody has claimed, or else more of what others are still at: a fast engine never waits for a slow one.
    fn claim(&self, worker: &Worker, terms: &[Terms]) -> Result<Vec<Claim>> {
        let (mut gathered, pace, mut claims) = (lock(&self.gathered), *lock(&worker.pace), Vec::new());
        let values = CLAIM_VALUES.min((CLAIM_MEMORY_SHARE * self.settings.memory_limit()) as usize / size_of::<u64>());
        for count_on_others in [true, false] {
            if lock(&self.stop).is_some() || !claims.is_empty() {
                break;
            }
            let mut seconds = 0.0;
            for (index, gathered) in gathered.iter_mut().enumerate().filter(|(_, gathered)| !gathered.is_complete()) {
                let (demand, Terms { batch_size, seconds: each }) = (&self.demands[index], terms[index]);
                let mut most = values / demand.source.length() as usize;
                if self.is_shared || self.is_saved(demand) {
                    most = most.min((CLAIM_SECONDS / (pace * each)) as usize);
                }
                let most = most.max(1).checked_next_multiple_of(batch_size).unwrap_or(usize::MAX);
                let moduli = gathered.claim(worker.engine.prime_bits(), most, count_on_others)?;
                seconds += pace * each * moduli.len() as f64;
                claims.extend((!moduli.is_empty()).then_some(Claim { demand: index, moduli }));
                if self.is_shared && seconds >= CLAIM_SECONDS {
                    break;
                }
            }
        }
        Ok(claims)
    }

    fn compute(&self, worker: &Worker, claims: &[Claim], has_threads: bool) -> Result<Vec<Residues>> {
        let (engine, mut seconds, mut updates) = (&*worker.engine, 0.0, 0.0);
        for Claim { demand, moduli } in claims {
            let demand = &self.demands[*demand];
            seconds +=
                demand.seconds * (moduli.len() as f64 / demand.moduli.count(engine.prime_bits()) as f64).min(1.0);
            if demand.seconds > CLAIM_SECONDS / 100.0 {
                updates += demand.source.updates(engine, demand.moduli) * moduli.len() as f64;
            }
        }
        let unreported = Mutex::new(seconds);
        let report = |share: f64| {
            let mut unreported = lock(&unreported);
            let step = unreported.min(share * seconds);
            *unreported -= step;
            self.tracker.advance(step)
        };
        let monitor = |work: f64| match self.is_overtaken(claims) {
            true => Err(error!(Cancelled, "the work is no longer needed")),
            false => report(work / f64::max(updates, 1.0)),
        };
        let jobs = Vec::from_iter(claims.iter().map(|claim| (&self.demands[claim.demand].source, &claim.moduli[..])));
        let results = S::residues(&jobs, self.context(worker, claims, &monitor, has_threads))?;
        monitor(f64::INFINITY)?;
        Ok(results)
    }

    fn context<'a>(
        &'a self,
        worker: &'a Worker,
        claims: &[Claim],
        monitor: Monitor<'a>,
        has_threads: bool,
    ) -> Context<'a> {
        let is_saved = claims.iter().any(|claim| self.is_saved(&self.demands[claim.demand]));
        let checkpoint = self.settings.checkpoint.as_deref().filter(|_| is_saved);
        Context { engine: &*worker.engine, monitor, has_threads, checkpoint, is_exclusive: self.settings.verify }
    }

    /// Once the demands are met, clears away the states of the claims that were overtaken. Other shards may still
    /// need theirs.
    pub fn remove_states(&self) -> Result<()> {
        let Some(checkpoint) = &self.settings.checkpoint else { return Ok(()) };
        let is_own = |demand: &&Demand<S>| self.is_saved(demand) && matches!(demand.moduli, Moduli::Primes { .. });
        let mut keys = self.demands.iter().filter(is_own).flat_map(|demand| demand.source.state_keys());
        keys.try_for_each(|key| checkpoint.remove_states(&key, None))
    }

    fn is_overtaken(&self, claims: &[Claim]) -> bool {
        let is_stopped = lock(&self.stop).is_some();
        is_stopped
            || self.is_shared && {
                let gathered = lock(&self.gathered);
                claims.iter().all(|claim| gathered[claim.demand].is_complete())
            }
    }

    fn deliver(&self, worker: &Worker, claim: &Claim, residues: Residues) -> Result<()> {
        let (demand, provenance) = (&self.demands[claim.demand], worker.engine.provenance());
        let label = |(counts, &modulus)| Saved { modulus, counts, provenance: provenance.clone() };
        let mut saved: Vec<Saved> = residues.into_iter().zip(&claim.moduli).map(label).collect();
        if let (true, Some(checkpoint)) = (self.is_saved(demand), &self.settings.checkpoint) {
            checkpoint.save(&demand.key(), &saved)?;
            let context = self.context(worker, &[], &|_| Ok(()), false);
            for key in demand.source.state_keys() {
                let remove = |&modulus: &u64| checkpoint.remove_states(&key, Some(&context.state_name(modulus)));
                claim.moduli.iter().try_for_each(remove)?;
            }
        }
        saved.iter_mut().for_each(|saved| demand.trim(saved));
        let gathered = &mut lock(&self.gathered)[claim.demand];
        saved.into_iter().for_each(|saved| gathered.add(saved));
        Ok(())
    }
}
