//! Where the classes go: in columns by breadth-first distance, each ordered to keep its arrows short.

use std::mem;

use super::ClassGraph;
use crate::geometry::{Point, point};

const ROW_PITCH: f64 = 104.0;
const MIN_COLUMN_PITCH: f64 = 128.0;
const ORDERING_PASSES: usize = 8;

/// The centre of each class's node.
pub fn place(graph: &ClassGraph) -> Vec<Point> {
    let mut layers = breadth_first_layers(graph);
    let columns = column_positions(&layers);
    let mut centres = vec![Point::default(); graph.sizes.len()];
    for _ in 0..ORDERING_PASSES {
        for (layer, &x) in layers.iter_mut().zip(&columns) {
            let pull = |class| mean_neighbour_height(graph, &centres, class);
            let mut ranked: Vec<_> = layer.iter().map(|&class| (pull(class), class)).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            *layer = ranked.into_iter().map(|(_, class)| class).collect();
            let middle = (layer.len() - 1) as f64 / 2.0;
            for (row, &class) in layer.iter().enumerate() {
                centres[class] = point(x, (row as f64 - middle) * ROW_PITCH);
            }
        }
    }
    centres
}

/// A class that no earlier one reaches starts again in the first layer.
fn breadth_first_layers(graph: &ClassGraph) -> Vec<Vec<usize>> {
    let mut layers: Vec<Vec<usize>> = Vec::new();
    let mut seen = vec![false; graph.sizes.len()];
    for root in 0..seen.len() {
        let mut is_new = |class: &usize| !mem::replace(&mut seen[*class], true);
        let mut frontier = Vec::from_iter(Some(root).filter(&mut is_new));
        let mut depth = 0;
        while !frontier.is_empty() {
            layers.resize(layers.len().max(depth + 1), Vec::new());
            layers[depth].extend(&frontier);
            let arrows = frontier.iter().flat_map(|&from| graph.moves.range((from, 0)..(from + 1, 0)));
            frontier = arrows.map(|(&(_, to), _)| to).filter(&mut is_new).collect();
            depth += 1;
        }
    }
    layers
}

/// Tall columns stand further apart, or the arrows between them would be too steep to tell apart.
fn column_positions(layers: &[Vec<usize>]) -> Vec<f64> {
    let mut positions = vec![0.0];
    for (left, pair) in layers.windows(2).enumerate() {
        let taller = pair[0].len().max(pair[1].len()) as f64;
        positions.push(positions[left] + (MIN_COLUMN_PITCH * taller.powf(0.4)).round());
    }
    positions
}

fn mean_neighbour_height(graph: &ClassGraph, centres: &[Point], class: usize) -> f64 {
    let arrows = graph.moves.keys().filter(|&&(from, to)| (from == class) != (to == class));
    let heights: Vec<f64> = arrows.map(|&(from, to)| centres[if from == class { to } else { from }].y).collect();
    heights.iter().sum::<f64>() / heights.len().max(1) as f64
}
