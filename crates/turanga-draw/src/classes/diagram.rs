//! The nodes and arrows of a class graph. Two opposite transitions share one line, with a head at each end.

use std::f64::consts::TAU;

use super::{ClassGraph, layers};
use crate::colour::{FAINT_INK, INK, PAPER, WIRE, class_colour};
use crate::geometry::{Curve, Point, Rect, point};
use crate::surface::{Stroke, Surface};
use crate::text::{Align, Style};

const NODE_RADIUS: f64 = 22.0;
/// From a node's centre to the tips of its arrows.
const TIP_DISTANCE: f64 = NODE_RADIUS + 2.0;
/// From a node's centre to the lines that pass it by.
const CLEARANCE: f64 = NODE_RADIUS + 12.0;
const BULGE_STEP: f64 = 24.0;
const MAX_BULGE_STEPS: u32 = 6;
const LOOP_REACH: f64 = 92.0;
const HEAD_LENGTH: f64 = 9.0;
const LABEL_RADIUS: f64 = 7.5;
const LABEL: Style = Style { size: 12.0, colour: INK, align: Align::Centre, bold: false };
/// With more transitions than this, single moves go unlabelled to leave room for the rest.
const MAX_FULLY_LABELLED: usize = 80;

pub struct Diagram<'a> {
    graph: &'a ClassGraph,
    centres: Vec<Point>,
    lines: Vec<Curve>,
    arrows: Vec<Arrow>,
    bounds: Rect,
}

struct Arrow {
    from: usize,
    to: usize,
    moves: u64,
    curve: Curve,
    label_centre: Option<Point>,
}

impl<'a> Diagram<'a> {
    pub fn new(graph: &'a ClassGraph) -> Self {
        let centres = layers::place(graph);
        let (mut lines, mut arrows) = (Vec::new(), Vec::<Arrow>::new());
        // Loops go last, into the room that the other lines leave.
        let (loops, links): (Vec<_>, Vec<_>) = graph.moves.iter().partition(|((from, to), _)| from == to);
        for (&(from, to), &moves) in links.into_iter().chain(loops) {
            let opposite = arrows.iter().find(|arrow| (arrow.from, arrow.to) == (to, from));
            let curve = opposite.map(|arrow| arrow.curve.reversed()).unwrap_or_else(|| {
                let line = if from == to { self_loop(centres[from], &lines) } else { link(&centres, from, to) };
                lines.push(line);
                line
            });
            let is_labelled = moves > 1 || graph.moves.len() <= MAX_FULLY_LABELLED;
            let label_centre = is_labelled.then(|| if from == to { curve.at(0.5) } else { label_spot(curve, &arrows) });
            arrows.push(Arrow { from, to, moves, curve, label_centre });
        }
        let extent = centres.iter().copied().chain(lines.iter().flat_map(|line| line.points(LABEL_RADIUS)));
        let bounds = Rect::enclosing(extent).grown(NODE_RADIUS);
        Self { graph, centres, lines, arrows, bounds }
    }

    pub fn width(&self) -> f64 {
        self.bounds.width
    }

    pub fn height(&self) -> f64 {
        self.bounds.height
    }

    pub fn caption(&self) -> String {
        let has_unlabelled = self.arrows.iter().any(|arrow| arrow.label_centre.is_none());
        let default = if has_unlabelled { " (1 if unmarked)" } else { "" };
        format!("A circle is a class and its size. Arrowheads count the moves from one square{default}.")
    }

    pub fn draw(&self, surface: &mut impl Surface, top_left: Point) {
        surface.shifted(top_left - point(self.bounds.left, self.bounds.top), |surface| {
            for &line in &self.lines {
                surface.curve(line, Stroke::solid(WIRE, 1.2));
            }
            for arrow in &self.arrows {
                arrow.draw(surface);
            }
            for (class, (&centre, &size)) in self.centres.iter().zip(&self.graph.sizes).enumerate() {
                draw_node(surface, centre, class, size);
            }
        });
    }
}

impl Arrow {
    fn draw(&self, surface: &mut impl Surface) {
        surface.described(&format!("{} → {}: {}", self.from, self.to, self.moves), |surface| {
            let (tip, back) = (self.curve.end, self.curve.end.towards(self.curve.control) * HEAD_LENGTH);
            let wing = back.perpendicular() * 0.36;
            surface.polygon(&[tip, tip + back + wing, tip + back - wing], FAINT_INK);
            if let Some(centre) = self.label_centre {
                surface.disc(centre, LABEL_RADIUS, PAPER);
                surface.text(centre, &self.moves.to_string(), LABEL);
            }
        });
    }
}

fn draw_node(surface: &mut impl Surface, centre: Point, class: usize, size: u64) {
    surface.described(&format!("class {class}, size {size}"), |surface| {
        let colour = class_colour(class);
        surface.disc(centre, NODE_RADIUS, colour);
        surface.text(centre - point(0.0, 5.0), &class.to_string(), Style { bold: true, ..Style::on(colour, 15.0) });
        surface.text(centre + point(0.0, 10.0), &format!("×{size}"), Style::on(colour, 10.0));
    });
}

/// The straightest line between two nodes that keeps clear of the others, or a straight one if none does.
fn link(centres: &[Point], from: usize, to: usize) -> Curve {
    let (start, end) = (centres[from], centres[to]);
    let bulges = (0..=MAX_BULGE_STEPS).flat_map(|steps| [1.0, -1.0].map(|side| side * f64::from(steps) * BULGE_STEP));
    let others = || centres.iter().filter(|&&centre| centre != start && centre != end);
    let is_clear = |curve: &Curve| {
        curve.points(CLEARANCE / 2.0).all(|spot| others().all(|&centre| centre.distance(spot) > CLEARANCE))
    };
    let clear = bulges.map(|bulge| Curve::bulging(start, end, bulge)).find(is_clear);
    clear.unwrap_or(Curve::bulging(start, end, 0.0)).trimmed(TIP_DISTANCE)
}

/// A loop on the side of the node that is furthest from any other line.
fn self_loop(centre: Point, lines: &[Curve]) -> Curve {
    const DIRECTIONS: u32 = 24;
    const HALF_ANGLE: f64 = 0.55;
    let polar = |angle: f64, radius: f64| centre + point(angle.sin(), -angle.cos()) * radius;
    let facing = |step: u32| {
        let angle = f64::from(step) * TAU / f64::from(DIRECTIONS);
        let [start, end] = [-HALF_ANGLE, HALF_ANGLE].map(|turn| polar(angle + turn, TIP_DISTANCE));
        Curve { start, control: polar(angle, LOOP_REACH), end }
    };
    let traffic = lines.iter().flat_map(|line| line.points(LABEL_RADIUS));
    let nearby: Vec<_> = traffic.filter(|spot| spot.distance(centre) < LOOP_REACH).collect();
    let room = |curve: Curve| {
        let apex = curve.at(0.5);
        nearby.iter().map(|spot| spot.distance(apex)).fold(CLEARANCE, f64::min)
    };
    roomiest((0..DIRECTIONS).map(facing), room).unwrap_or(facing(0))
}

/// The spot on the arrow's front half, as near its head as can be, that is clear of the labels so far.
fn label_spot(curve: Curve, earlier: &[Arrow]) -> Point {
    let first = HEAD_LENGTH + LABEL_RADIUS + 4.0;
    let last = (0.45 * curve.start.distance(curve.end)).clamp(first, 4.0 * first);
    let spots = curve.reversed().points(2.0).skip_while(|spot| spot.distance(curve.end) < first - 2.0);
    let room = |spot: Point| {
        let labels = earlier.iter().filter_map(|arrow| arrow.label_centre);
        labels.map(|label| label.distance(spot)).fold(2.0 * LABEL_RADIUS, f64::min)
    };
    roomiest(spots.take_while(|spot| spot.distance(curve.end) <= last), room).unwrap_or(curve.at(0.6))
}

/// The first of the candidates with the most room.
fn roomiest<T: Copy>(candidates: impl Iterator<Item = T>, room: impl Fn(T) -> f64) -> Option<T> {
    let measured = candidates.map(|candidate| (room(candidate), candidate));
    measured.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}
