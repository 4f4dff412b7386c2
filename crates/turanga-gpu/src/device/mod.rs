//! Opening a device, and sharing it among threads.

mod errors;
mod faults;
mod gpu;
mod pipelines;
mod shared;

pub use self::errors::Cause;
pub use self::gpu::{Gpu, Launch, Submitted, Uploads};
pub use self::pipelines::{Family, Storage};
pub use self::shared::SharedGpu;
