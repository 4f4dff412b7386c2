//! The planner and the scheduler.

mod faults;
mod lattices;
mod methods;
mod sharing;
mod stand_ins;
