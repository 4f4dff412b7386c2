//! A map of three or four dimensions, as the squares on which some walk ends.

use std::io::Write;

use turanga::{Map, to_decimal};

use crate::commands::grid::{JsonArray, JsonObject};
use crate::failure::Outcome;
use crate::output::Output;

/// The names of the coordinates, as a CSV begins.
pub fn axes(dimensions: usize) -> String {
    ["x", "y", "z", "w"][..dimensions].join(",")
}

pub fn write_csv(out: &mut Output, map: &Map, has_chances: bool) -> Outcome {
    writeln!(out, "{},count{}", axes(map.ranges().len()), if has_chances { ",probability" } else { "" })?;
    for (square, count) in map.iter() {
        let chance = map.probability(square.as_slice()).map(|chance| format!(",{chance}")).unwrap_or_default();
        writeln!(out, "{square},{}{chance}", to_decimal(count))?;
    }
    Ok(())
}

pub fn write_json(out: &mut Output, map: &Map, steps: u64, has_chances: bool) -> Outcome {
    let object = (JsonObject::new(out).member("steps", steps)?)
        .member("squares", JsonArray(|| map.iter().map(|(square, _)| square.as_slice().to_vec())))?
        .member("counts", JsonArray(|| map.iter().map(|(_, count)| to_decimal(count))))?;
    let chances = || map.iter().filter_map(|(square, _)| Some(map.probability(square.as_slice())?.to_string()));
    if has_chances { object.member("probabilities", JsonArray(chances))?.end() } else { object.end() }
}
