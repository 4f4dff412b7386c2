//! A device that opens on first use, and that threads take one at a time.

use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use turanga_core::{Monitor, Result};

use super::gpu::{Gpu, POLL_INTERVAL};
use crate::adapter::Adapter;
use crate::counters::Counters;
use crate::driver::creation_lock;
use crate::options::Stress;

pub struct SharedGpu {
    pub adapter: Adapter,
    stress: Stress,
    state: Mutex<State>,
    returned: Condvar,
}

#[derive(Default)]
struct State {
    /// `None` before the device is opened, and while it is leased.
    gpu: Option<Gpu>,
    is_leased: bool,
    is_open: bool,
    counters: Counters,
}

/// One thread's use of the device, which it gives back however that ends.
pub struct Lease<'a> {
    owner: &'a SharedGpu,
    gpu: Option<Gpu>,
}

impl SharedGpu {
    pub fn new(adapter: Adapter, stress: Stress) -> Self {
        Self { adapter, stress, state: Mutex::default(), returned: Condvar::new() }
    }

    /// Waits for the device, or opens it on this thread.
    pub fn lease(&self, monitor: Monitor<'_>) -> Result<Lease<'_>> {
        let mut lease = loop {
            let waited = self.returned.wait_timeout_while(self.state(), POLL_INTERVAL, |state| state.is_leased);
            let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
            if !std::mem::replace(&mut state.is_leased, true) {
                break Lease { owner: self, gpu: state.gpu.take() };
            }
            drop(state);
            monitor(0.0)?;
        };
        if lease.gpu.is_none() {
            lease.gpu = Some(Gpu::open(&self.adapter, &self.stress, monitor)?);
            self.state().is_open = true;
        }
        Ok(lease)
    }

    /// Whether the device is open, so that using it takes no start-up.
    pub fn is_open(&self) -> bool {
        self.state().is_open
    }

    /// Whether the device is known to be lost.
    pub fn is_lost(&self) -> bool {
        self.state().gpu.as_ref().is_some_and(|gpu| gpu.errors.is_lost())
    }

    pub fn take_counters(&self) -> Counters {
        std::mem::take(&mut self.state().counters)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for SharedGpu {
    fn drop(&mut self) {
        let _lock = creation_lock();
        self.state().gpu = None;
    }
}

impl Deref for Lease<'_> {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        self.gpu.as_ref().expect("a lease holds the device")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Gpu {
        self.gpu.as_mut().expect("a lease holds the device")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(gpu) = &mut self.gpu {
            gpu.drain();
            self.owner.state().counters.add(std::mem::take(&mut gpu.counters));
        }
        let mut state = self.owner.state();
        (state.gpu, state.is_leased) = (self.gpu.take(), false);
        self.owner.returned.notify_one();
    }
}
