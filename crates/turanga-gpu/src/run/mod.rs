//! Running a wave. The device works on one submission while the host reads the one before and records the next.

mod buffers;
mod harvest;

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use turanga_core::{Monitor, Output, Result};

use self::buffers::Buffers;
use self::harvest::Harvest;
use crate::device::{Gpu, Ticket};
use crate::plan::{Load, Pace, Schedule, Wave};
use crate::wire::{COUNTER_BYTES, PACK_BYTES};

const IN_FLIGHT: usize = 2;
/// The longest that the monitor goes without a call while the host waits.
pub const HEARTBEAT: Duration = Duration::from_millis(100);

pub struct Run<'a> {
    gpu: &'a mut Gpu,
    wave: &'a Wave<'a>,
    schedule: Schedule<'a>,
    buffers: Buffers,
    harvest: Harvest<'a>,
    flights: VecDeque<Flight>,
    pace: Pace,
    /// The work submitted so far.
    receipt: u64,
    last_landing: Instant,
}

struct Flight {
    ticket: Ticket,
    launched: Instant,
    /// What the device's count of work must be by its end.
    receipt: u64,
    result_bytes: u64,
    cargo: Cargo,
}

enum Cargo {
    Sums { first_step: u64, load: Load, updates: f64 },
    Field { packs: Range<u64> },
}

impl<'a> Run<'a> {
    /// Puts the wave on the device.
    pub fn new(gpu: &'a mut Gpu, wave: &'a Wave<'a>) -> Result<Self> {
        let schedule = Schedule::new(wave);
        let (buffers, harvest) = (Buffers::new(gpu, wave, &schedule)?, Harvest::new(wave));
        let (flights, last_landing) = (VecDeque::new(), Instant::now());
        Ok(Self { gpu, wave, schedule, buffers, harvest, flights, pace: Pace::CAUTIOUS, receipt: 0, last_landing })
    }

    /// Gives the output of each task.
    pub fn finish(mut self, monitor: Monitor<'_>) -> Result<Vec<Vec<u64>>> {
        while let Some(submission) = self.schedule.next_submission(self.pace) {
            let load = submission.load();
            let bytes = self.wave.ledger_bytes(load.steps);
            let ticket = self.buffers.compute(self.gpu, &submission, bytes)?;
            self.receipt += submission.receipt;
            self.gpu.counters += submission.counters;
            let (first_step, updates) = (submission.ledger_steps.start, submission.counters.updates);
            self.launch(ticket, bytes, Cargo::Sums { first_step, load, updates }, monitor)?;
        }
        if self.wave.output() == Output::Field {
            self.fetch_field(monitor)?;
        }
        while let Some(flight) = self.flights.pop_front() {
            self.land(flight, monitor)?;
        }
        Ok(self.harvest.outputs)
    }

    fn fetch_field(&mut self, monitor: Monitor<'_>) -> Result<()> {
        let most = (self.wave.limits.transfer_bytes - COUNTER_BYTES) / PACK_BYTES;
        for (index, page) in self.wave.pages().enumerate() {
            for start in page.clone().step_by(most as usize) {
                let packs = start..page.end.min(start + most);
                let within_page = start - page.start..packs.end - page.start;
                let ticket = self.buffers.fetch(self.gpu, self.schedule.plane(), index, within_page)?;
                self.gpu.counters.submissions += 1;
                self.launch(ticket, COUNTER_BYTES + (packs.end - start) * PACK_BYTES, Cargo::Field { packs }, monitor)?;
            }
        }
        Ok(())
    }

    /// Notes a submission, and waits until there is room for another.
    fn launch(&mut self, ticket: Ticket, result_bytes: u64, cargo: Cargo, monitor: Monitor<'_>) -> Result<()> {
        self.flights.push_back(Flight { ticket, launched: Instant::now(), receipt: self.receipt, result_bytes, cargo });
        let held = self.buffers.bytes() + self.flights.iter().map(|flight| flight.result_bytes).sum::<u64>();
        self.gpu.counters.peak_memory = self.gpu.counters.peak_memory.max(held);
        if self.flights.len() == IN_FLIGHT
            && let Some(oldest) = self.flights.pop_front()
        {
            self.land(oldest, monitor)?;
        }
        Ok(())
    }

    fn land(&mut self, flight: Flight, monitor: Monitor<'_>) -> Result<()> {
        let was_awaited = !self.gpu.wait(&flight.ticket, Duration::ZERO)?;
        while !self.gpu.wait(&flight.ticket, HEARTBEAT)? {
            monitor(0.0)?;
        }
        let elapsed = flight.launched.max(self.last_landing).elapsed();
        self.last_landing = Instant::now();

        let results = self.gpu.read(flight.ticket)?;
        let (done, results) = (results[0], &results[1..]);
        if done != flight.receipt {
            let shortfall = format!("did not do all its work: it counted {done} turns, not {}", flight.receipt);
            return Err(self.gpu.health.failure(&shortfall));
        }
        match flight.cargo {
            Cargo::Sums { first_step, load, updates } => {
                self.pace.observe(load, elapsed, was_awaited);
                self.harvest.add_sums(first_step, results);
                monitor(updates)
            }
            Cargo::Field { packs } => {
                self.harvest.add_field(packs, bytemuck::cast_slice(results));
                monitor(0.0)
            }
        }
    }
}
