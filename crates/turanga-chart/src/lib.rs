//! Internal to turanga: charts of counts and of growth rates. Its API may change in any release.
//!
//! The [`Jobs`] of a table or a sweep become lines. [`Counts`] gathers their rows into a [`Chart`], and
//! [`growth_chart`] computes their rates.

mod chart;
mod counts;
mod family;
mod growth;
mod jobs;
mod label;
mod measure;
mod selection;

pub use chart::Chart;
pub use counts::Counts;
pub use family::Family;
pub use growth::growth_chart;
pub use jobs::Jobs;
