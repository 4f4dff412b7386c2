//! The planner and the scheduler.

mod faults;
mod lattices;
mod methods;
mod sharing;
mod spellings;
mod stand_ins;
