//! The shape of a strip, and the straight-line code of its levels.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use turanga_core::Point;
use turanga_shaders::{exchange, kernels};

use super::sum::{HEADROOM, Sum};
use crate::wire::PACK_WORDS;

const PARITIES: [&str; 2] = ["even", "odd"];

/// The moves of one step, in a plane's terms: for a word on an even line and for one on an odd line, the offsets in
/// lines and words of the values that it sums.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Taps(pub [Vec<Point>; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Exchange {
    Subgroup,
    Workgroup,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strip {
    /// Into even steps, and into odd steps.
    taps: [Taps; 2],
    pub exchange: Exchange,
    pub lanes: u32,
    /// The steps in a pass. It is even, so that every pass begins on the same colour.
    pub depth: i64,
    /// The halo, in lines.
    pub above: i64,
    pub below: i64,
    /// The halo, in lanes.
    pub left: i64,
    pub right: i64,
    /// The additions of packs that a lane makes in an iteration.
    pub additions: u64,
}

impl Taps {
    fn farthest(&self, distance: fn(&Point) -> i64) -> i64 {
        self.0.iter().flatten().map(distance).fold(0, i64::max)
    }

    /// The lines below a line that it needs, and so how far a level lags behind the one above it.
    fn lag(&self) -> i64 {
        self.farthest(|tap| tap.row)
    }

    /// The lines that have had some of their terms and await others.
    fn pending(&self) -> i64 {
        self.lag() + self.farthest(|tap| -tap.row)
    }

    /// For each line that an incoming line adds to, from the one that it completes downward, the words that it adds.
    fn contributions(&self, parity: i64) -> Vec<Vec<i64>> {
        let words = |rise: i64| {
            let taps = self.0[(parity - rise) as usize & 1].iter();
            taps.filter(|tap| tap.row == rise).map(|tap| tap.column).collect()
        };
        (0..=self.pending()).map(|slot| words(self.lag() - slot)).collect()
    }

    /// The additions in [`Taps::statements`].
    fn additions(&self, parity: i64) -> u64 {
        let contributions = self.contributions(parity);
        let shared = BTreeSet::from_iter(&contributions).into_iter().map(|words| words.len().saturating_sub(1));
        let to_pending = contributions.iter().rev().skip(1).filter(|words| !words.is_empty());
        (shared.sum::<usize>() + to_pending.count()) as u64
    }

    /// The lanes to either side that the taps reach.
    fn neighbours(&self) -> RangeInclusive<i64> {
        -in_packs(self.farthest(|tap| -tap.column))..=in_packs(self.farthest(|tap| tap.column))
    }

    /// The statements of a level, which add the line `values` to `pending[level]` and return the line completed.
    /// Lines that take the same words share one partial sum: the knight needs 5 additions in place of 7.
    fn statements(&self, parity: i64) -> Vec<String> {
        let mut code = vec!["share(values);".to_string()];
        code.extend(self.neighbours().map(|lane| match lane {
            0 => format!("let {} = values;", lane_name(0)),
            _ => format!("let {} = neighbour(values, {lane});", lane_name(lane)),
        }));

        let contributions = self.contributions(parity);
        let mut shared = Vec::new();
        for words in BTreeSet::from_iter(&contributions) {
            if let Some(sum) = Sum::of(words.iter().copied().map(shifted_pack)) {
                let name = format!("shared_{}", shared.len());
                code.push(format!("let {name} = {sum};"));
                shared.push((words, sum.named(name)));
            }
        }

        // If all the moves fit the headroom, so does any part of them. Otherwise a pending line is kept reduced.
        let exceeds_headroom = self.0[0].len() > HEADROOM;
        for (slot, words) in contributions.iter().enumerate() {
            let so_far = Sum::new(format!("pending[level][{slot}]"), usize::from(exceeds_headroom));
            let so_far = (slot + 1 < contributions.len()).then_some(so_far);
            let more = shared.iter().find(|(known, _)| *known == words).map(|(_, sum)| sum.clone());
            let sum = so_far.into_iter().chain(more).reduce(Sum::plus).unwrap_or_else(Sum::zero);
            code.push(match slot {
                0 => format!("let complete = {};", sum.reduced()),
                _ if exceeds_headroom && !words.is_empty() => {
                    format!("pending[level][{}] = {};", slot - 1, sum.reduced())
                }
                _ => format!("pending[level][{}] = {sum};", slot - 1),
            });
        }
        code.push("return complete;".into());
        code
    }
}

impl Strip {
    pub const MAX_DEPTH: i64 = 8;

    /// The deepest strip whose pending lines fit `registers` and whose halo takes at most a quarter of the lanes.
    pub fn deepest(taps: &[Taps; 2], exchange: Exchange, lanes: u32, registers: i64) -> Option<Self> {
        let additions_of_two_steps: u64 = taps.iter().map(|taps| taps.additions(0) + taps.additions(1)).sum();
        let of_depth = |depth: i64| {
            let halo = |distance| depth / 2 * (taps[0].farthest(distance) + taps[1].farthest(distance));
            let (above, below) = (halo(|tap| -tap.row), halo(|tap| tap.row));
            let (left, right) = (in_packs(halo(|tap| -tap.column)), in_packs(halo(|tap| tap.column)));
            let additions = depth as u64 / 2 * additions_of_two_steps;
            Self { taps: taps.clone(), exchange, lanes, depth, above, below, left, right, additions }
        };
        (1..=Self::MAX_DEPTH / 2).rev().map(|pairs| of_depth(2 * pairs)).find(|strip| {
            (strip.above + strip.below) * PACK_WORDS <= registers && 4 * (strip.left + strip.right) <= lanes.into()
        })
    }

    /// The packs across a tile.
    pub fn width(&self) -> i64 {
        i64::from(self.lanes) - self.left - self.right
    }

    /// The iterations of the loop over a tile, each of which takes two lines through every level.
    pub fn iterations(&self, first_line: i64, lines: i64) -> u64 {
        ((first_line + lines + self.below - ((first_line - self.above) & !1)) as u64).div_ceil(2)
    }

    pub fn source(&self) -> String {
        let Self { depth, above, below, left, right, .. } = self;
        let pending = self.taps.iter().map(Taps::pending).fold(1, i64::max);
        let mut source = format!(
            "const DEPTH = {depth}u;\nconst PENDING = {pending}u;\nconst ABOVE = {above}i;\nconst BELOW = {below}i;\n\
             const LEFT = {left}u;\nconst RIGHT = {right}u;\n"
        );
        for (parity, line) in (0..).zip(PARITIES) {
            for (taps, step) in self.taps.iter().zip(PARITIES) {
                let signature = format!("{line}_line_to_{step}_step(level: u32, values: Pack) -> Pack");
                source += &function(&signature, taps.statements(parity));
            }
            source += &function(&format!("descend_{line}(line: i32, fetched: Pack) -> Pack"), self.descent(parity));
        }
        source +=
            &function("accumulate_levels()", (0..*depth).map(|level| format!("accumulate_level({level}u);")).collect());
        let exchange = if self.exchange == Exchange::Subgroup { exchange::SUBGROUP } else { exchange::WORKGROUP };
        source + kernels::STRIP + exchange
    }

    fn descent(&self, parity: i64) -> Vec<String> {
        let mut code = vec!["var values = fetched;".to_string()];
        let mut lag = 0;
        for level in 0..self.depth as usize {
            let (line, step) = ((parity - lag) as usize & 1, (level + 1) & 1);
            let sums = format!("{}_line_to_{}_step({level}u, values)", PARITIES[line], PARITIES[step]);
            lag += self.taps[step].lag();
            code.push(format!("values = apply_marks({level}u, line - {lag}, {sums});"));
        }
        code.push("return values;".into());
        code
    }
}

fn in_packs(words: i64) -> i64 {
    (words + PACK_WORDS - 1) / PACK_WORDS
}

fn lane_name(offset: i64) -> String {
    format!("{}_{}", if offset < 0 { "left" } else { "right" }, offset.abs())
}

/// The pack that begins so many words from a lane's own.
fn shifted_pack(offset: i64) -> String {
    let word = |word: i64| format!("{}[{}]", lane_name(word.div_euclid(PACK_WORDS)), word.rem_euclid(PACK_WORDS));
    format!("Pack({})", Vec::from_iter((offset..offset + PACK_WORDS).map(word)).join(", "))
}

fn function(signature: &str, statements: Vec<String>) -> String {
    format!("fn {signature} {{\n    {}\n}}\n", statements.join("\n    "))
}
