//! A map of three or four dimensions, as the squares on which some walk ends.

use std::io::Write;

use turanga::{Map, to_decimal};

use crate::commands::grid::{JsonArray, JsonObject};
use crate::failure::Outcome;
use crate::output::Output;

pub fn write_csv(out: &mut Output, map: &Map) -> Outcome {
    writeln!(out, "{},count", ["x", "y", "z", "w"][..map.ranges().len()].join(","))?;
    Ok(map.iter().try_for_each(|(square, count)| writeln!(out, "{square},{}", to_decimal(count)))?)
}

pub fn write_json(out: &mut Output, map: &Map, steps: u64) -> Outcome {
    (JsonObject::new(out).member("steps", steps)?)
        .member("squares", JsonArray(|| map.iter().map(|(square, _)| square.as_slice().to_vec())))?
        .member("counts", JsonArray(|| map.iter().map(|(_, count)| to_decimal(count))))?
        .end()
}
