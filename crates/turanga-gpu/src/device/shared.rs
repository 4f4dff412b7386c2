//! A device that opens on first use, and that threads take one at a time.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use turanga_core::{Monitor, Result};

use super::gpu::{Gpu, POLL_INTERVAL};
use crate::adapter::Adapter;
use crate::counters::Counters;
use crate::driver::creation_lock;
use crate::options::Stress;

/// The process that has opened a hardware device, or 0.
static OPENER: AtomicU32 = AtomicU32::new(0);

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
            if !self.adapter.is_software() {
                OPENER.store(std::process::id(), Ordering::Relaxed);
            }
        }
        Ok(lease)
    }

    /// Whether this process, and not one that it is a fork of, has opened a hardware device.
    pub fn is_any_open() -> bool {
        OPENER.load(Ordering::Relaxed) == std::process::id()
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
