//! A region's section by a plane of the lattice, from which each row's spans follow in a few operations.

use super::half_space::HalfSpace;
use super::spans::{Span, unite};
use super::vector::{Vector, dot, moved};

/// The points `base + row * across + column * along`.
#[derive(Clone, Debug)]
pub struct Slab {
    pub base: Vector,
    pub across: Vector,
    pub along: Vector,
    pub rows: Span,
    pub columns: Span,
}

impl Slab {
    #[inline]
    pub fn point(&self, row: i64, column: i64) -> Vector {
        moved(moved(self.base, row, self.across), column, self.along)
    }
}

/// A half-plane: `value + per_row * row + per_column * column >= 0`.
#[derive(Clone, Copy)]
struct Limit {
    value: i64,
    per_row: i64,
    per_column: i64,
}

/// The pieces of a region that meet a slab, each with only the half-spaces that cut the slab.
#[derive(Default)]
pub struct Section {
    limits: Vec<Limit>,
    /// Where each piece's limits end.
    ends: Vec<usize>,
    spans: Vec<Span>,
}

impl Section {
    /// Makes it that of other pieces. Its memory is used again.
    pub fn cut(&mut self, slab: &Slab, pieces: &[impl AsRef<[HalfSpace]>]) {
        let extremes = |slope: i64, span: &Span| {
            let [first, last] = [span.start, span.end - 1].map(|end| i128::from(slope) * i128::from(end));
            [first.min(last), first.max(last)]
        };
        self.limits.clear();
        self.ends.clear();
        'pieces: for piece in pieces {
            for half_space in piece.as_ref() {
                let [per_row, per_column] = [slab.across, slab.along].map(|by| dot(half_space.normal, by));
                let (value, rows, columns) =
                    (half_space.value(slab.base), extremes(per_row, &slab.rows), extremes(per_column, &slab.columns));
                if i128::from(value) + rows[1] + columns[1] < 0 {
                    self.limits.truncate(self.ends.last().map_or(0, |&end| end));
                    continue 'pieces;
                }
                if i128::from(value) + rows[0] + columns[0] < 0 {
                    self.limits.push(Limit { value, per_row, per_column });
                }
            }
            self.ends.push(self.limits.len());
        }
    }

    /// For one convex piece, those of some rows that can meet it. It eliminates the column, after Fourier and Motzkin.
    pub fn rows(&self, mut rows: Span) -> Span {
        let mut keep = |value: i128, per_row: i128| {
            let holds = |row: i64| value + per_row * i128::from(row) >= 0;
            match (holds(rows.start), holds(rows.end - 1)) {
                (true, true) => {}
                (false, false) => rows.end = rows.start,
                (false, true) => rows.start = -value.div_euclid(per_row) as i64,
                (true, false) => rows.end = value.div_euclid(-per_row) as i64 + 1,
            }
            !rows.is_empty()
        };
        let is_met = self.limits.iter().all(|left| match left.per_column {
            0 => keep(left.value.into(), left.per_row.into()),
            ..0 => true,
            _ => self.limits.iter().filter(|right| right.per_column < 0).all(|right| {
                let mixed = |a: i64, b: i64| {
                    i128::from(b) * i128::from(left.per_column) - i128::from(a) * i128::from(right.per_column)
                };
                keep(mixed(left.value, right.value), mixed(left.per_row, right.per_row))
            }),
        });
        if is_met && !self.ends.is_empty() { rows } else { 0..0 }
    }

    /// For one convex piece, its part of a span of a row.
    #[inline]
    pub fn span(&self, row: i64, within: &Span) -> Span {
        if self.ends.is_empty() { 0..0 } else { clip(self.limits.iter().copied(), row, within.clone()) }
    }

    /// Its part of a span of a row.
    #[inline]
    pub fn spans(&mut self, row: i64, within: &Span) -> &mut Vec<Span> {
        self.spans.clear();
        let mut first = 0;
        for &end in &self.ends {
            let span = clip(self.limits[first..end].iter().copied(), row, within.clone());
            if !span.is_empty() {
                self.spans.push(span);
            }
            first = end;
        }
        if self.spans.len() > 1 {
            unite(&mut self.spans);
        }
        &mut self.spans
    }
}

/// Those of the points `first + column * along` that are in a convex piece.
#[inline]
pub fn span_in(piece: &[HalfSpace], first: Vector, along: Vector, columns: Span) -> Span {
    let limit = |side: &HalfSpace| Limit { value: side.value(first), per_row: 0, per_column: dot(side.normal, along) };
    clip(piece.iter().map(limit), 0, columns)
}

#[inline]
fn clip(limits: impl IntoIterator<Item = Limit>, row: i64, mut span: Span) -> Span {
    for limit in limits {
        // Most limits leave a row as it is, and then need no division.
        let value = limit.value + limit.per_row * row;
        let column = if limit.per_column > 0 { span.start } else { span.end - 1 };
        if i128::from(value) + i128::from(limit.per_column) * i128::from(column) < 0 {
            match limit.per_column {
                0 => return 0..0,
                1 => span.start = -value,
                -1 => span.end = value + 1,
                slope @ 2.. => span.start = -value.div_euclid(slope),
                slope => span.end = value.div_euclid(-slope) + 1,
            }
        }
    }
    if span.is_empty() { 0..0 } else { span }
}
