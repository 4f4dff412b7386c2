//! Each question against a closed form, a published figure, or a plain computation of its own.

mod guess;

use turanga_run::{Settings, Task};

fn task() -> Task {
    Task::new(Settings::default())
}
