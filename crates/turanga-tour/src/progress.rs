//! The caller's hook, which hears of progress and may cancel.

use std::ops::ControlFlow;

use turanga_core::{Result, bail};

/// Takes a share from 0 to 1.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

pub fn report(progress: Progress, share: f64) -> Result<()> {
    if progress(share).is_break() {
        bail!(Cancelled, "cancelled");
    }
    Ok(())
}
