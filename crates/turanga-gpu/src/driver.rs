//! Calling a driver safely: one thread at a time where it needs that, and with its panics caught.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Some drivers crash if a thread creates an instance, a device or a pipeline while another creates or drops one.
pub fn creation_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// wgpu reports some failures of a driver only by a panic. This runs `call`, and turns a panic into its message
/// without printing it. The process's panic hook still hears of every other panic.
pub fn quietly<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                previous(panic);
            }
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    // Nothing that `call` leaves half done is used again: the device counts as lost.
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_QUIET.set(was_quiet);
    outcome.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("no reason was given").into(),
    })
}
