//! States of the plane, whose geometry is a [`Grid`].

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::grid::{Axis, Goal, Grid, Initial, Reading, Walks, cheapest, mirrors};
use crate::lattice::Vector;
use crate::model::{Model, Target};
use crate::reduce::Kinds;
use crate::{Point, Result};

/// The cheapest grid, and the model that it runs: this one, or the same run backward.
pub fn for_counts(model: &Arc<Model>, steps: u64) -> Option<(Arc<Model>, Grid)> {
    let candidates = |model: &Arc<Model>| Walks::new(model, &model.moves, steps).candidates(Reading::Counts);
    let backward = Arc::new(model.reversed()?);
    let mut grids = candidates(model);
    let forward_grids = grids.len();
    if backward.start != model.start {
        grids.extend(candidates(&backward));
    }
    let best = cheapest(&grids)?;
    Some((if best < forward_grids { model.clone() } else { backward }, grids.swap_remove(best)))
}

pub fn for_map(model: &Arc<Model>, steps: u64) -> Option<Grid> {
    let mut grids = Walks::new(model, &model.moves, steps).candidates(Reading::Field);
    cheapest(&grids).filter(|_| model.target == Target::Anywhere).map(|best| grids.swap_remove(best))
}

pub fn kinds_of_start(model: &Arc<Model>, steps: u64) -> Result<BTreeMap<Vector, u128>> {
    let fold = mirrors(model);
    Kinds::new(model, steps).folded(model, |start| fold.apply(start.into()).map_or(start, Vector::from))
}

/// The squares of a state, each with its step.
pub fn squares(grid: &Grid, step: u64) -> Vec<(i64, Vector)> {
    grid.squares_at(step).map(|square| (step as i64, grid.window.to_board(square).into())).collect()
}

pub fn images(grid: &Grid, square: Vector) -> Vec<Vector> {
    let images = grid.window.locate(square.into()).into_iter().flat_map(|square| grid.fold.images(square));
    images.map(|image| grid.window.to_board(image).into()).collect()
}

pub fn name(grid: &Grid, shifts: &[u32]) -> String {
    let point = |Point { row, column }| format!("Point {{ row: {row}, column: {column} }}");
    let axis =
        |Axis { length, wraps, mirror }| format!("Axis {{ length: {length}, wraps: {wraps}, mirror: {mirror:?} }}");
    let corners = [(0, 0), (0, 1), (1, 0)].map(|(row, column)| point(grid.window.to_board(Point::new(row, column))));
    let (rows, columns, diagonal) = (axis(grid.fold.rows), axis(grid.fold.columns), grid.fold.diagonal);
    let initial = if let Initial::Square(start) = grid.initial {
        format!("Square({})", point(start))
    } else {
        "Everywhere".into()
    };
    let goal = match grid.goal {
        Goal::Square(Some(end)) => format!("Square(Some({}))", point(end)),
        Goal::Square(None) => "Square(None)".into(),
        Goal::Total { starts } => format!("Total {{ starts: {starts} }}"),
        Goal::Field => "Field".into(),
    };
    let (corners, cones) = (corners.join(", "), grid.cones.stored_name());
    format!(
        "[{corners}] Fold {{ rows: {rows}, columns: {columns}, diagonal: {diagonal} }} {initial} {goal} {cones} {shifts:?}"
    )
}
