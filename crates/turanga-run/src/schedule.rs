//! Sharing moduli among engines. Each engine claims some, runs them, and comes back for more.

use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};

use turanga_core::{Engine, Error, ErrorKind, Residues, Result, error};

use crate::demand::{Demand, Need, Work, evaluate};
use crate::machine::{Crew, Machine, Worker};
use crate::progress::Tracker;
use crate::{Level, Saved};

/// Jobs shorter than this are not worth saving in pieces.
const SAVE_AFTER_SECONDS: f64 = 1.0;
/// Where work is saved or shared, a claim is about this long on the CPU, if an engine's batch size allows.
const CLAIM_SECONDS: f64 = 0.5;
/// The most residues that one claim brings back for one job, if an engine's batch size allows.
const CLAIM_VALUES: usize = 1 << 22;

/// Meets every demand. Call it inside the machine's pool.
pub(crate) fn gather(machine: &Machine, crew: &Crew<'_>, demands: &mut [Demand<'_>], tracker: &Tracker) -> Result<()> {
    for demand in demands.iter_mut() {
        resume(machine, crew, demand, tracker)?;
    }
    let schedule = Schedule {
        machine,
        tracker,
        shared: crew.workers.len() > 1,
        state: Mutex::new(State { demands, failure: None }),
    };
    std::thread::scope(|scope| {
        for worker in &crew.workers[1..] {
            scope.spawn(|| schedule.employ(*worker));
        }
        schedule.employ(crew.workers[0]);
    });
    schedule.state().failure.take().map_or(Ok(()), Err)
}

fn resume(machine: &Machine, crew: &Crew<'_>, demand: &mut Demand<'_>, tracker: &Tracker) -> Result<()> {
    let Some(checkpoint) = &machine.settings.checkpoint else { return Ok(()) };
    let Some(key) = demand.key() else { return Ok(()) };
    let own_engine = crew.workers[0].engine.provenance().engine;
    for saved in checkpoint.load(&key)? {
        let usable = saved.counts.len() >= demand.work.values() && demand.need.accepts(saved.modulus);
        if usable && (!crew.exclusive || saved.engine == own_engine) && demand.taken.insert(saved.modulus) {
            demand.add(saved);
        }
    }
    if !demand.have.is_empty() {
        machine.note(Level::Detail, || format!("{} moduli were saved earlier", demand.have.len()));
    }
    tracker.advance(demand.seconds * (demand.done / demand.need.target()).min(1.0))
}

struct Schedule<'a, 'b> {
    machine: &'a Machine,
    tracker: &'a Tracker,
    shared: bool,
    state: Mutex<State<'a, 'b>>,
}

struct State<'a, 'b> {
    demands: &'a mut [Demand<'b>],
    failure: Option<Error>,
}

/// Moduli of one demand that an engine has taken on.
struct Claim<'a> {
    demand: usize,
    work: Work<'a>,
    moduli: Vec<u64>,
    worth: f64,
    /// Its share of the demand's time.
    seconds: f64,
    updates: f64,
    /// Set if the moduli are to be saved.
    key: Option<String>,
}

impl<'a, 'b> Schedule<'a, 'b> {
    fn state(&self) -> MutexGuard<'_, State<'a, 'b>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn employ(&self, Worker { engine, dispensable }: Worker<'_>) {
        match (self.work(engine), dispensable) {
            (Ok(()), _) => {}
            (Err(cause), Some(has_failed)) if matches!(cause.kind(), ErrorKind::Device | ErrorKind::TooLarge) => {
                // A GPU that is too small for this job may still serve the next.
                has_failed.store(cause.kind() == ErrorKind::Device, Ordering::Relaxed);
                let device = engine.provenance().device;
                self.machine.note(Level::Notice, || format!("{device} failed, so the job goes on on the CPU: {cause}"));
            }
            (Err(cause), _) => _ = self.state().failure.get_or_insert(cause),
        }
    }

    fn work(&self, engine: &dyn Engine) -> Result<()> {
        loop {
            let claims = self.claim(engine)?;
            if claims.is_empty() {
                return Ok(());
            }
            let result = self.run(engine, &claims);
            for claim in &claims {
                self.state().demands[claim.demand].in_flight -= claim.worth;
            }
            match result {
                Ok(results) => claims
                    .iter()
                    .zip(results)
                    .try_for_each(|(claim, residues)| self.deliver(engine, claim, residues))?,
                Err(cause) if cause.kind() == ErrorKind::Cancelled && self.is_overtaken(&claims) => {}
                Err(cause) => return Err(cause),
            }
        }
    }

    /// Work that nobody has claimed, or else more of what others are still at: a fast engine never waits for a slow one.
    fn claim(&self, engine: &dyn Engine) -> Result<Vec<Claim<'b>>> {
        let mut state = self.state();
        let mut claims: Vec<Claim<'b>> = Vec::new();
        for count_on_others in [true, false] {
            if state.failure.is_some() || !claims.is_empty() {
                break;
            }
            let mut seconds = 0.0;
            for (index, demand) in state.demands.iter_mut().enumerate().filter(|(_, demand)| !demand.is_met()) {
                claims.extend(
                    self.claim_from(engine, index, demand, count_on_others)?.inspect(|claim| seconds += claim.seconds),
                );
                if self.shared && seconds >= CLAIM_SECONDS {
                    break;
                }
            }
        }
        Ok(claims)
    }

    fn claim_from(
        &self,
        engine: &dyn Engine,
        index: usize,
        demand: &mut Demand<'b>,
        count_on_others: bool,
    ) -> Result<Option<Claim<'b>>> {
        let (work, need) = (demand.work, demand.need);
        let saving = self.machine.settings.checkpoint.is_some()
            && (demand.seconds > SAVE_AFTER_SECONDS || matches!(need, Need::Share { .. }));
        let (mut most, mut updates) = (usize::MAX, 0.0);
        if demand.seconds > CLAIM_SECONDS / 100.0 {
            let sample = work.part(work.parts() / 2)?.stencil;
            most = CLAIM_VALUES / work.values().max(1);
            if saving || self.shared {
                most = most
                    .min((need.target() / f64::from(engine.prime_bits()) * CLAIM_SECONDS / demand.seconds) as usize);
            }
            most = most.max(1).next_multiple_of(engine.batch_size(&sample).max(1));
            updates = sample.updates() * work.parts() as f64;
        }
        let moduli = demand.claim(engine.prime_bits(), most, if count_on_others { demand.in_flight } else { 0.0 })?;
        let worth: f64 = moduli.iter().map(|&modulus| need.worth(modulus)).sum();
        Ok((!moduli.is_empty()).then(|| Claim {
            demand: index,
            work,
            worth,
            seconds: demand.seconds * (worth / need.target()).min(1.0),
            updates: updates * moduli.len() as f64,
            key: saving.then(|| demand.key()).flatten(),
            moduli,
        }))
    }

    fn run(&self, engine: &dyn Engine, claims: &[Claim<'_>]) -> Result<Vec<Residues>> {
        let seconds: f64 = claims.iter().map(|claim| claim.seconds).sum();
        let updates: f64 = claims.iter().map(|claim| claim.updates).sum();
        let unreported = Mutex::new(seconds);
        let report = |share: f64| {
            let mut unreported = unreported.lock().unwrap_or_else(PoisonError::into_inner);
            let step = unreported.min(share * seconds);
            *unreported -= step;
            self.tracker.advance(step)
        };
        let monitor = |work: f64| {
            if self.shared && self.is_overtaken(claims) {
                return Err(error!(Cancelled, "another engine has finished the work"));
            }
            report(work / updates.max(1.0))
        };
        let jobs: Vec<_> = claims.iter().map(|claim| (claim.work, &claim.moduli[..])).collect();
        let results = evaluate(engine, &jobs, &monitor)?;
        report(1.0)?;
        Ok(results)
    }

    fn is_overtaken(&self, claims: &[Claim<'_>]) -> bool {
        let state = self.state();
        state.failure.is_some() || claims.iter().all(|claim| state.demands[claim.demand].is_met())
    }

    fn deliver(&self, engine: &dyn Engine, claim: &Claim<'_>, residues: Residues) -> Result<()> {
        let made_by = engine.provenance();
        let label = |(counts, &modulus)| Saved {
            modulus,
            counts,
            engine: made_by.engine.into(),
            device: made_by.device.clone(),
        };
        let saved: Vec<Saved> = residues.into_iter().zip(&claim.moduli).map(label).collect();
        if let (Some(checkpoint), Some(key)) = (&self.machine.settings.checkpoint, &claim.key) {
            checkpoint.save(key, &saved)?;
        }
        let mut state = self.state();
        saved.into_iter().for_each(|saved| state.demands[claim.demand].add(saved));
        Ok(())
    }
}
