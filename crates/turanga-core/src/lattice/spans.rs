//! Sets of integers as ascending ranges that do not overlap.

use std::ops::Range;

/// Some points of one row.
pub type Spans = smallvec::SmallVec<[Range<i64>; 2]>;

/// From ranges in any order.
pub fn union(ranges: impl IntoIterator<Item = Range<i64>>) -> Spans {
    let mut spans = Spans::new();
    ranges.into_iter().filter(|range| !range.is_empty()).for_each(|range| spans.push(range));
    if spans.len() > 1 {
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let is_joined = next.start <= last.end;
            last.end = if is_joined { last.end.max(next.end) } else { last.end };
            is_joined
        });
    }
    spans
}

#[inline]
pub fn overlap(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}

pub fn intersection(a: &[Range<i64>], b: &[Range<i64>]) -> Spans {
    let mut spans = Spans::new();
    for a in a {
        b.iter().map(|b| overlap(a, b)).filter(|both| !both.is_empty()).for_each(|both| spans.push(both));
    }
    spans
}

pub fn difference(a: &[Range<i64>], b: &[Range<i64>]) -> Spans {
    let mut spans = Spans::new();
    subtract(a, b, |span| spans.push(span));
    spans
}

/// Visits what is in `a` and not in `b`, in one pass over both.
#[inline]
pub fn subtract<T: Ord + Copy>(a: &[Range<T>], mut b: &[Range<T>], mut visit: impl FnMut(Range<T>)) {
    for range in a {
        let mut start = range.start;
        while let Some(cut) = b.first().filter(|cut| cut.start < range.end) {
            if cut.start > start {
                visit(start..cut.start);
            }
            start = start.max(cut.end);
            if cut.end > range.end {
                break;
            }
            b = &b[1..];
        }
        if start < range.end {
            visit(start..range.end);
        }
    }
}
