//! Sets of integers as ascending ranges that do not overlap.

use std::ops::Range;

/// Some points of one row.
pub type Span = Range<i64>;

/// Puts spans in order, and joins those that meet.
pub fn unite(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let is_joined = next.start <= last.end;
        last.end = if is_joined { last.end.max(next.end) } else { last.end };
        is_joined
    });
}

#[inline]
pub fn overlap(a: &Span, b: &Span) -> Span {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The parts of some spans that are within another.
#[inline]
pub fn overlaps(spans: &[Span], within: &Span) -> impl Iterator<Item = Span> {
    spans.iter().map(|span| overlap(span, within)).filter(|span| !span.is_empty())
}

/// Keeps what is also in `others`.
#[inline]
pub fn intersect(spans: &mut Vec<Span>, others: &[Span]) {
    let given = spans.len();
    for index in 0..given {
        let span = spans[index].clone();
        spans.extend(overlaps(others, &span));
    }
    spans.drain(..given);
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
