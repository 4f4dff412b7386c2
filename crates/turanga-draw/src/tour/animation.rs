//! A knight that walks a path, in SMIL, which plays even where scripts may not run.

use crate::colour::{INK, PAPER};
use crate::geometry::Point;
use crate::surface::Stroke;

const SECONDS_PER_MOVE: f64 = 0.5;
/// A longer path is walked faster.
const MAX_SECONDS: f64 = 120.0;
/// The finished path stays in view for this many moves' time.
const REST: usize = 4;
/// A horse's head on a base, about the middle of a square of side 100.
pub const KNIGHT: &str =
    "M-25 36H27V28H22C28 0 22-26 0-31L-4-40-9-31-16-25-32 0-28 7-21 8-14 1-3-3C-4 9-18 14-19 28H-25Z";

/// Markup to lay over a board with squares of `side`. Each move stops `radius` short of the middles that it joins.
///
/// The illegal moves, by the stop at which they arrive, are left as the board shows them.
pub fn walk(stops: &[Point], illegal_moves: &[usize], side: f64, radius: f64, stroke: Stroke) -> String {
    let Some(start) = stops.first() else { return String::new() };
    let beats = (stops.len() + REST) as f64;
    let timing = format!(r#"dur="{}s" repeatCount="indefinite""#, (beats * SECONDS_PER_MOVE).min(MAX_SECONDS));
    let mut markup = String::new();
    for (index, pair) in stops.windows(2).enumerate().filter(|(index, _)| !illegal_moves.contains(&(index + 1))) {
        let inset = pair[0].towards(pair[1]) * (radius + 1.0);
        let (from, to) = (pair[0] + inset, pair[1] - inset);
        // The knight waits one beat on its first square, and uncovers each move halfway through it.
        let moment = (index as f64 + 1.5) / beats;
        markup += &format!(r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" {stroke}>"#, from.x, from.y, to.x, to.y);
        markup += &format!(r#"<animate attributeName="opacity" values="0;1" keyTimes="0;{moment:.5}" "#);
        markup += &format!("calcMode=\"discrete\" {timing}/></path>\n");
    }
    let held = [start].into_iter().chain(stops).chain(stops.last().into_iter().cycle().take(REST));
    let places: Vec<String> = held.map(|stop| format!("{:.1} {:.1}", stop.x, stop.y)).collect();
    markup += &format!(r#"<g transform="translate({})">"#, places[0]);
    markup += r#"<animateTransform attributeName="transform" type="translate" "#;
    markup += &format!("values=\"{}\" {timing}/>\n", places.join(";"));
    let look = format!(r#"fill="{INK}" stroke="{PAPER}" stroke-width="3""#);
    markup + &format!("<path d=\"{KNIGHT}\" transform=\"scale({})\" {look}/></g>\n", side.max(30.0) / 100.0)
}
