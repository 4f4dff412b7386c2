//! The shape of a strip kernel, and the straight-line code of its levels.

use std::collections::BTreeSet;

use turanga_core::Point;
use turanga_shaders::{exchange, kernels};

use super::arithmetic::Arithmetic;
use super::sum::{HEADROOM, SHIFT_TERMS, Sum};
use crate::wire::PACK_WORDS;

const PARITIES: [&str; 2] = ["even", "odd"];

/// The moves of one step, in a plane's terms: for a word on an even line and for one on an odd line, the offsets in
/// lines and words of the values that it sums.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Taps(pub [Vec<Point>; 2]);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strip {
    /// Into even steps, and into odd steps.
    taps: [Taps; 2],
    pub uses_subgroups: bool,
    /// The lanes across the strip.
    pub lanes: u32,
    /// The tasks that share a workgroup, each with a strip of its own. They take the same branches, so a strip can
    /// be narrower than a subgroup, and follow a slanted edge more closely.
    pub tasks: u32,
    /// The steps in a pass. It is even, so that every pass begins on the same colour.
    pub depth: i64,
    /// The halo, in lines.
    pub above: i64,
    pub below: i64,
    /// The halo, in lanes.
    pub left: i64,
    pub right: i64,
}

impl Taps {
    fn farthest(&self, distance: fn(&Point) -> i64) -> i64 {
        self.0.iter().flatten().map(distance).fold(0, i64::max)
    }

    /// The lines below a line that it needs, and so how far a level lags behind the one above it.
    fn lag(&self) -> i64 {
        self.farthest(|tap| tap.row)
    }

    /// For each line that an incoming line adds to, from the one that it completes downward, the words that it adds.
    fn contributions(&self, parity: i64) -> Vec<Vec<i64>> {
        let words = |rise: i64| {
            let taps = self.0[(parity - rise) as usize & 1].iter();
            taps.filter(|tap| tap.row == rise).map(|tap| tap.column).collect()
        };
        (-self.farthest(|tap| -tap.row)..=self.lag()).rev().map(words).collect()
    }
}

impl Strip {
    pub const MAX_DEPTH: i64 = 8;

    /// The deepest that `fits` and whose halo takes at most a quarter of the lanes.
    pub fn deepest(
        taps: &[Taps; 2],
        uses_subgroups: bool,
        lanes: u32,
        tasks: u32,
        fits: impl Fn(&Self) -> bool,
    ) -> Option<Self> {
        let of_depth = |depth: i64| {
            let halo = |distance| depth / 2 * (taps[0].farthest(distance) + taps[1].farthest(distance));
            let (above, below) = (halo(|tap| -tap.row), halo(|tap| tap.row));
            let (left, right) = (in_packs(halo(|tap| -tap.column)), in_packs(halo(|tap| tap.column)));
            Self { taps: taps.clone(), uses_subgroups, lanes, tasks, depth, above, below, left, right }
        };
        let mut strips = (1..=Self::MAX_DEPTH / 2).rev().map(|pairs| of_depth(2 * pairs));
        strips.find(|strip| fits(strip) && 4 * (strip.left + strip.right) <= lanes.into())
    }

    /// What a lane holds for its levels: their pending lines, partial sums and marks.
    pub fn registers(&self, arithmetic: Arithmetic) -> i64 {
        (self.above + self.below) * PACK_WORDS + self.depth * (arithmetic.digits() as i64 + 2)
    }

    /// The packs across a tile.
    pub fn width(&self) -> i64 {
        i64::from(self.lanes) - self.left - self.right
    }

    /// The iterations of the loop over a tile, each of which takes two lines through every level.
    pub fn iterations(&self, first_line: i64, lines: i64) -> u64 {
        ((first_line + lines + self.below - ((first_line - self.above) & !1)) as u64).div_ceil(2)
    }

    pub fn source(&self, arithmetic: Arithmetic, has_shifts: bool) -> String {
        let Self { depth, above, below, left, right, .. } = self;
        let pending = (0..2).map(|step| self.slots(step, 0, has_shifts).len() - 1).fold(1, usize::max);
        let mut source = format!(
            "const DEPTH = {depth}u;\nconst PENDING = {pending}u;\nconst ABOVE = {above}i;\nconst BELOW = {below}i;\n\
             const LEFT = {left}u;\nconst RIGHT = {right}u;\n"
        );
        for (parity, line) in (0..).zip(PARITIES) {
            for (step, name) in PARITIES.iter().enumerate() {
                let signature = format!("{line}_line_to_{name}_step(level: u32, values: Pack, even: Pack) -> Pack");
                source += &function(&signature, self.level(step, parity, arithmetic, has_shifts));
            }
            let signature = format!("descend_{line}(is_marked: bool, line: i32) -> Pack");
            source += &function(&signature, self.descent(parity));
        }
        let load = |pair| format!("shifts[{pair}] = shift_at(dispatch.step + {}u);", 2 * pair + 1);
        source += &function("load_shifts()", (0..depth / 2).filter(|_| has_shifts).map(load).collect());
        source += &function("accumulate_levels()", (0..*depth).map(|at| format!("accumulate_level({at}u);")).collect());
        source + kernels::STRIP + if self.uses_subgroups { exchange::SUBGROUP } else { exchange::WORKGROUP }
    }

    /// As a line of an even step enters one level, its own place is this slot of the next. So its Newton shift is
    /// added there at once, and the line need not be kept.
    fn shift_slot(&self) -> usize {
        (self.taps[0].lag() + self.taps[1].lag()) as usize
    }

    fn slots(&self, step: usize, parity: i64, has_shifts: bool) -> Vec<Vec<i64>> {
        let mut slots = self.taps[step].contributions(parity);
        if has_shifts && step == 0 {
            slots.resize(slots.len().max(self.shift_slot() + 1), Vec::new());
        }
        slots
    }

    /// The statements of a level, which add the line `values` to `pending[level]` and return the line completed.
    fn level(&self, step: usize, parity: i64, arithmetic: Arithmetic, has_shifts: bool) -> Vec<String> {
        let slots = self.slots(step, parity, has_shifts);
        let mut code = trades(slots.iter().flatten().copied());
        let mut shared = Vec::new();
        // Lines that take the same words share their sum, but not a lazy pair: cards add three numbers at once.
        let least_shared = if arithmetic == Arithmetic::Lazy { 3 } else { 2 };
        for words in BTreeSet::from_iter(slots.iter().filter(|words| words.len() >= least_shared)) {
            if let Some(sum) = Sum::of(words.iter().copied().map(pack_at)) {
                let name = format!("shared_{}", shared.len());
                code.push(format!("let {name} = {sum};"));
                shared.push((words, sum.named(name)));
            }
        }

        // If all the terms fit the headroom, so does any part of them. Otherwise a pending line is kept reduced.
        let shift_slot = (has_shifts && step == 0).then(|| self.shift_slot());
        let exceeds_headroom = self.taps[step].0[0].len() + shift_slot.map_or(0, |_| SHIFT_TERMS) > HEADROOM;
        for (slot, words) in slots.iter().enumerate() {
            let so_far = Sum::new(format!("pending[level][{slot}]"), usize::from(exceeds_headroom));
            let so_far = (slot + 1 < slots.len()).then_some(so_far);
            let moves = match shared.iter().find(|(known, _)| *known == words) {
                Some((_, sum)) => vec![sum.clone()],
                None => words.iter().map(|&word| Sum::new(pack_at(word), 1)).collect(),
            };
            let shift = Sum::new("negated_multiple(even, shifts[level / 2u])".into(), SHIFT_TERMS);
            let more = Vec::from_iter(moves.into_iter().chain((shift_slot == Some(slot)).then_some(shift)));
            let must_reduce = slot == 0 || exceeds_headroom && !more.is_empty();
            let sum = so_far.into_iter().chain(more).reduce(Sum::plus).unwrap_or_else(Sum::zero);
            let sum = if must_reduce { sum.reduced() } else { sum };
            code.push(match slot {
                0 => format!("let complete = {sum};"),
                _ => format!("pending[level][{}] = {sum};", slot - 1),
            });
        }
        code.push("return complete;".into());
        code
    }

    fn descent(&self, parity: i64) -> Vec<String> {
        let (mut loads, mut code, mut lag) = (String::new(), vec!["let values_0 = fetched;".to_string()], 0);
        for level in 0..self.depth as usize {
            let (line, step) = (PARITIES[(parity - lag) as usize & 1], (level + 1) & 1);
            let sums =
                format!("{line}_line_to_{}_step({level}u, values_{level}, values_{})", PARITIES[step], level & !1);
            lag += self.taps[step].lag();
            let (place, marks) = (format!("{level}u, line - {lag}"), format!("line_marks[{level}]"));
            loads += &format!("{marks} = fetch_marks({place}); ");
            code.push(format!("let sums_{level} = {sums};"));
            code.push(format!("let values_{} = apply_marks(is_marked, {place}, {marks}, sums_{level});", level + 1));
        }
        // The first sums free the registers for the next line. Loads end in order, so the marks must be asked for
        // before it, and a test that is always true keeps them there.
        code.insert(2, "fetch(line + 1);".into());
        code.insert(0, format!("var line_marks: array<vec2u, DEPTH>; if is_marked && tile.lines > 0u {{ {loads}}}"));
        code.push(format!("return values_{};", self.depth));
        code
    }
}

fn in_packs(words: i64) -> i64 {
    (words + PACK_WORDS - 1) / PACK_WORDS
}

/// The statements that bring in, from other lanes, the words of the packs at these offsets.
fn trades(offsets: impl Iterator<Item = i64>) -> Vec<String> {
    let words = offsets.flat_map(|offset| offset..offset + PACK_WORDS);
    let foreign = BTreeSet::from_iter(words.filter(|word| !(0..PACK_WORDS).contains(word)));
    let given = BTreeSet::from_iter(foreign.iter().map(|word| word.rem_euclid(PACK_WORDS)));
    let take = |&word: &i64| {
        let (lane, own) = (word.div_euclid(PACK_WORDS), word.rem_euclid(PACK_WORDS));
        format!("let {} = neighbour(level, {own}u, values[{own}], {lane});", word_at(word))
    };
    let shares = given.iter().map(|word| format!("share(level, {word}u, values[{word}]);"));
    shares.chain(["await_neighbours();".into()]).chain(foreign.iter().map(take)).collect()
}

/// The word so many from the first of a lane's own.
fn word_at(offset: i64) -> String {
    match offset {
        ..0 => format!("left_{}", -offset),
        0..PACK_WORDS => format!("values[{offset}]"),
        _ => format!("right_{}", offset - PACK_WORDS + 1),
    }
}

fn pack_at(offset: i64) -> String {
    format!("Pack({})", Vec::from_iter((offset..offset + PACK_WORDS).map(word_at)).join(", "))
}

fn function(signature: &str, statements: Vec<String>) -> String {
    format!("fn {signature} {{\n    {}\n}}\n", statements.join("\n    "))
}
