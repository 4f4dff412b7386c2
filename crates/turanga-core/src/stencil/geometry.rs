//! From a model to its window, its fold and its faces.

use std::sync::{Arc, OnceLock};

use super::face::{Face, Setting};
use super::goal::Goal;
use super::lines::Lines;
use crate::lattice::{FAR, Move, Region, Symmetries, Vector, dot, is_within, moved, points, reach};
use crate::model::{Axes, Model, Window};
use crate::text::quantity;
use crate::{Result, bail};

/// With these limits, the left side of an inequality fits 64 bits.
const MAX_STEPS: u64 = 1_000_000_000;
const MAX_COORDINATE: i64 = 1 << 38;
/// With no more, an engine's sums of what a cell of a face gains cannot overflow.
const MAX_INFLOW: u64 = 1 << 14;

/// Everything here is in the window's coordinates.
#[derive(Debug)]
pub struct Geometry {
    pub model: Arc<Model>,
    pub window: Window,
    pub steps: u64,
    pub goal: Goal,
    /// Each face gains walks only from those before it.
    pub faces: Vec<Face>,
    /// No cell of a face gains more cells than this at a step, by their weights.
    pub inflow: u64,
    /// Whether no walk can get to the read-out.
    pub is_zero: bool,
    pub lines: OnceLock<Lines>,
}

impl Geometry {
    pub fn new(model: Arc<Model>, steps: u64, goal: impl FnOnce(&Model, &Window, &[Move]) -> Goal) -> Result<Self> {
        if steps > MAX_STEPS {
            bail!(TooLarge, "the stencil runs at most {} steps", quantity(MAX_STEPS as f64));
        }
        let window = Window::new(&model, steps);
        // A move that is longer than the board always leaves it, and needs no margin.
        let mut moves = model.leaps();
        moves.retain(|step| model.fits(step.by) || model.must_pass.contains(&true));
        let goal = goal(&model, &window, &moves);
        let no_ends = Region::default();
        let symmetries = window.symmetries(&model, if let Goal::Within(ends) = &goal { ends } else { &no_ends });

        let setting = Setting { model: &model, window: &window, goal: &goal, moves: &moves, steps };
        let (passed, inflow) = (passed_axes(&setting, &symmetries), inflow(&setting, &symmetries));
        let mut faces = vec![Face::new(&setting, [false; 4], symmetries)];
        let zone = faces[0].computed(0, steps as i64);
        if zone.is_some_and(|zone| zone.bounds.as_flattened().iter().any(|side| side.abs() > MAX_COORDINATE)) {
            bail!(TooLarge, "the walks spread over more than {} points in a line", quantity(MAX_COORDINATE as f64));
        }
        let is_zero = faces[0].live(0).is_none() && !matches!(goal, Goal::Field);
        if !is_zero && !passed.is_empty() && inflow > MAX_INFLOW {
            bail!(TooLarge, "the moves are too long for a projection");
        }
        for passed in passed.into_iter().filter(|_| !is_zero) {
            faces.push(Face::new(&setting, passed, Symmetries::new(model.dimensions, [0; 4], |_| false)));
        }
        let inflow = if faces.len() > 1 { inflow } else { 0 };
        Ok(Self { model, window, steps, goal, faces, inflow, is_zero, lines: OnceLock::new() })
    }

    /// The start, if there is just one.
    pub fn start(&self) -> Option<Vector> {
        self.model.start.map(|start| moved(start, -1, self.window.origin))
    }

    /// Whether a point of a face is a square.
    #[inline]
    pub fn is_square(&self, face: &Face, point: Vector) -> bool {
        is_within(face.bounds, point) && self.window.is_square(&self.model, point)
    }
}

/// The axes that each face but the first has passed, the fewest first.
fn passed_axes(setting: &Setting<'_>, symmetries: &Symmetries) -> Vec<Axes> {
    let must_pass = setting.model.must_pass;
    if !must_pass.contains(&true) {
        return Vec::new();
    }
    let sets = |ways: &[Vector]| Vec::from_iter(ways.iter().map(|way| way.map(|side| side != 0)));
    let first_passed = sets(&ways_out(setting, symmetries));
    let is_reached = |passed: &Axes| first_passed.iter().any(|first| (0..4).all(|axis| passed[axis] || !first[axis]));
    let mut passed = sets(&Vec::from_iter(points([[0; 4], must_pass.map(i64::from)])));
    // Walks that have no axis left are a mere number.
    passed.retain(|passed| is_reached(passed) && !(matches!(setting.goal, Goal::Exits) && *passed == must_pass));
    passed.sort_by_key(|passed| passed.iter().filter(|&&is_passed| is_passed).count());
    passed
}

/// The walls that one move from the folded board can pass together: -1 for a low one, and 1 for a high one.
fn ways_out(setting: &Setting<'_>, symmetries: &Symmetries) -> Vec<Vector> {
    let has_wall =
        |side: usize, axis: usize| setting.model.must_pass[axis] && setting.window.walls[side][axis].abs() < FAR;
    let sides =
        [(0, -1), (1, 1)].map(|(side, sign)| std::array::from_fn(|axis| sign * i64::from(has_wall(side, axis))));
    let is_in_domain =
        |way: &Vector| *way != [0; 4] && symmetries.domain.iter().all(|side| dot(side.normal, *way) >= 0);
    points(sides).filter(is_in_domain).collect()
}

fn inflow(setting: &Setting<'_>, symmetries: &Symmetries) -> u64 {
    if !setting.model.must_pass.contains(&true) {
        return 0;
    }
    let [back, forth] = reach(setting.moves);
    let depth = |way: Vector, axis: usize| [-back[axis], 1, forth[axis]][(way[axis] + 1) as usize] as u64;
    let from_board: u64 =
        ways_out(setting, symmetries).iter().map(|&way| (0..4).map(|axis| depth(way, axis)).product::<u64>()).sum();
    let from_faces: u64 = (0..4).map(|axis| (1 + forth[axis] - back[axis]) as u64).product();
    from_board * symmetries.order() as u64 + from_faces
}
