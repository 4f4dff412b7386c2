//! Estimates of a stencil's work and room, from a sample of its steps and rows. They are the same on every machine.

use std::ops::Range;

use super::face::Face;
use super::geometry::Geometry;
use super::zone::Zone;

/// A run is sampled in so many stretches, and a step in so many rows along each axis.
const STRETCHES: u64 = 8;
const ROWS: i64 = 12;

/// So many cells, in so many runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Size {
    pub cells: f64,
    pub runs: f64,
}

impl Size {
    fn of(zone: Option<Zone>, face: &Face, step: u64) -> Self {
        let mut size = Self::default();
        if let Some(zone) = zone {
            zone.sample(&face.cosets, step as i64, ROWS, |_, len, share| {
                size.add(share, Self { cells: len as f64, runs: 1.0 })
            });
        }
        size
    }

    fn add(&mut self, times: f64, other: Self) {
        self.cells += times * other.cells;
        self.runs += times * other.runs;
    }
}

#[derive(Clone, Debug)]
pub struct Sizes {
    /// Some steps from the first to the last, each with what all the faces compute then.
    samples: Vec<(u64, Size)>,
    /// The steps of a block. It is even.
    pub block_steps: u64,
    /// The longest period for which a block's layers come round again.
    pub most_period: u64,
    /// The planes that a block gives the first face.
    pub planes: usize,
    /// The layers among them that differ.
    pub layers: usize,
    /// One plane of every face, in the largest block.
    pub room: Size,
    /// About how many of those cells are beside a wall or a mirror.
    pub margin: f64,
    pub widest_step: u64,
}

impl Sizes {
    pub fn new(geometry: &Geometry) -> Self {
        let (steps, faces) = (geometry.steps, &geometry.faces);
        let of_faces = |step: u64, zone: &dyn Fn(&Face) -> Option<Zone>| {
            let mut size = Size::default();
            faces.iter().for_each(|face| size.add(1.0, Size::of(zone(face), face, step)));
            size
        };
        let stretches = STRETCHES.min(steps.div_ceil(16)).max(1);
        let sampled = (0..=stretches).map(|index| (index * steps / stretches).max(1).min(steps));
        let computed = |step: u64| (step, of_faces(step, &|face| face.computed(step as i64, step as i64)));
        let samples = Vec::from_iter(sampled.map(computed));
        let (peak, largest) =
            samples.iter().copied().max_by(|a, b| a.1.cells.total_cmp(&b.1.cells)).unwrap_or_default();

        // Longer blocks compute more points that do not matter, and shorter ones move their values more often.
        let usual = if faces[0].rank() > 2 { (steps / 2).isqrt().max(12) } else { (2 * steps).isqrt().max(16) }.min(96);
        let (period, lag) = (faces[0].cosets.period(usual), faces[0].longest_lag() as u64);
        // Without a period, each step has a plane of its own.
        let wanted = if period.is_some() { usual } else { ((65_536.0 / largest.cells) as u64).clamp(2, usual) };
        let block_steps = wanted.max(lag).next_multiple_of(2);
        let held = block_steps.min(steps) + lag;
        let planes = period.map_or(held, |period| held.min((lag + 1).next_multiple_of(period))) as usize;

        // The true peak may lie between two samples.
        let spread = (if period.is_some() { held } else { lag } + steps / stretches / 4) as i64;
        let (first, last) = (peak as i64 - spread / 2 - 1, (peak as i64 + spread / 2 + 1).min(steps as i64));
        let first = if stretches == 1 { 0 } else { first };
        let last = if stretches == 1 { steps as i64 } else { last };
        let room = of_faces(peak, &|face| Some(face.computed(first, last)?.with_sources(&face.moves)));
        let reach = faces[0].reach().iter().sum::<i64>() as f64;
        let margin = room.cells.min(
            2.0 * reach * (room.runs + room.cells / room.runs.max(1.0).powf(1.0 / (faces[0].rank().max(2) - 1) as f64)),
        );
        Self {
            samples,
            margin,
            widest_step: peak,
            block_steps,
            most_period: usual,
            planes,
            layers: period.unwrap_or(held) as usize,
            room,
        }
    }

    /// What the last step computes.
    pub fn last(&self) -> Size {
        self.samples[self.samples.len() - 1].1
    }

    /// What the steps after `steps.start`, up to `steps.end`, compute in all.
    pub fn during(&self, steps: Range<u64>) -> Size {
        let mut total = Size::default();
        for (index, pair) in self.samples.windows(2).enumerate() {
            let [(from, before), (to, after)] = [pair[0], pair[1]];
            let from = if index == 0 { 0 } else { from };
            let [first, last] = [steps.start, steps.end].map(|step| step.clamp(from, to));
            if last > first {
                let share = ((first + last) as f64 / 2.0 - from as f64) / (to - from) as f64;
                total.add((last - first) as f64 * (1.0 - share), before);
                total.add((last - first) as f64 * share, after);
            }
        }
        total
    }
}
