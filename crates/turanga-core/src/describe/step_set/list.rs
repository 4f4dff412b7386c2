//! Which numbers of a list make a step.

use super::tree::{Gap, Item, Kind};
use super::{MAX_MOVES, Spelling, Step, StepSet};
use crate::describe::coordinates::MAX_DIMENSIONS;
use crate::text::Cursor;
use crate::{Coordinates, Result};

pub fn read(cursor: &Cursor, items: &[Item]) -> Result<StepSet> {
    let (opening, items) = without_outer_brackets(items);
    let is_compass = |item: &Item| matches!(item.kind, Kind::Compass(_));
    if let Some(pair) = items.windows(2).find(|pair| is_compass(&pair[0]) != is_compass(&pair[1])) {
        return Err(cursor.fault_at(pair[1].at, "compass points and numbers are mixed; write all the steps alike"));
    }
    let is_on_line = is_list_of_numbers(opening, items);
    let parts = if is_on_line { items.chunks(1).collect() } else { split(cursor, items)? };
    let mut steps = Vec::new();
    // One move too many is enough for the piece to refuse.
    for part in parts.into_iter().take(MAX_MOVES + 1) {
        steps.extend(steps_of(cursor, part)?);
    }
    let spelling = if items.iter().any(is_compass) {
        Spelling::Compass
    } else if is_on_line && items.len() <= MAX_DIMENSIONS && items[0].weight.is_none() {
        Spelling::LineOnly(two_readings(&spelled(items, |_| " "), items).into())
    } else {
        Spelling::Plain
    };
    Ok(StepSet { steps, spelling })
}

/// The innermost bracket that holds the whole set, if there is one, and what it holds.
fn without_outer_brackets(mut items: &[Item]) -> (Option<&'static str>, &[Item]) {
    let mut outer = None;
    while let [Item { kind: Kind::Group { opening, items: inner }, signs: [1], weight: None, .. }] = items {
        if is_tuple(inner) && (outer.is_some() || !opening.contains(['[', '{'])) {
            break;
        }
        (outer, items) = (Some(*opening), inner);
    }
    (outer, items)
}

fn is_number(item: &Item) -> bool {
    matches!(item.kind, Kind::Number(_))
}

fn has_gap(items: &[Item], gaps: &[Gap]) -> bool {
    items.iter().skip(1).any(|item| gaps.contains(&item.gap))
}

fn follows_comma(item: &Item) -> bool {
    matches!(item.gap, Gap::Comma | Gap::SpacedComma)
}

/// Numbers alone, with one kind of separator.
fn is_tuple(items: &[Item]) -> bool {
    let are_alike = |a: &Item, b: &Item| a.gap == b.gap || follows_comma(a) && follows_comma(b);
    items.iter().all(|item| is_number(item) && item.weight.is_none())
        && items.iter().skip(2).all(|item| are_alike(item, &items[1]))
}

/// As in `{-1, 2}`, `[-1 2]` and `-1, 2`, where each number is a step.
fn is_list_of_numbers(opening: Option<&str>, items: &[Item]) -> bool {
    let is_parted_by = |gap| items.len() > 1 && items[1..].iter().all(|item| item.gap == gap);
    items.iter().all(is_number)
        && (is_parted_by(Gap::SpacedComma)
            || is_parted_by(Gap::Comma) && opening.is_some()
            || is_parted_by(Gap::Space) && opening == Some("["))
}

/// The items of each step.
fn split<'a>(cursor: &Cursor, items: &'a [Item]) -> Result<Vec<&'a [Item]>> {
    let joins = |a: &Item, b: &Item| is_number(a) && is_number(b) && a.weight.is_none();
    if items.iter().all(is_number) && !items.iter().any(follows_comma) && has_gap(items, &[Gap::Space]) {
        if has_gap(items, &[Gap::Semicolon]) {
            // The rows of a matrix: `[1 0; 0 1]`.
            return Ok(items.chunk_by(|a, b| joins(a, b) && b.gap == Gap::Space).collect());
        }
        if let Some(item) = items.iter().find(|item| item.gap == Gap::LineEnd) {
            let cause = "a line may be one step or several; write \"1,2 3,4\" for two steps, or \"1 2 3 4\" for four";
            return Err(cursor.fault_at(item.at, cause));
        }
    }
    let mut parts = Vec::new();
    for run in items.chunk_by(|a, b| joins(a, b) && follows_comma(b)) {
        if !has_gap(run, &[Gap::Comma]) || !has_gap(run, &[Gap::SpacedComma]) {
            parts.push(run);
        } else if run.len() > MAX_DIMENSIONS {
            parts.extend(run.chunk_by(|_, b| b.gap == Gap::Comma));
        } else {
            let several = spelled(run, |gap| if gap == Gap::Comma { "," } else { " " });
            return Err(cursor.fault_at(run[0].at, &two_readings(&several, run)));
        }
    }
    Ok(parts)
}

/// The steps that one part stands for, with every choice of its signs.
fn steps_of(cursor: &Cursor, part: &[Item]) -> Result<Vec<Step>> {
    let last = &part[part.len() - 1];
    let mut points = match &last.kind {
        Kind::Number(_) => points(cursor, part)?,
        Kind::Compass(point) => with_signs(last, &[point.to_vec()]),
        Kind::Group { items, .. } if is_tuple(items) && !items.is_empty() => with_signs(last, &points(cursor, items)?),
        Kind::Group { .. } => {
            return Err(cursor.fault_at(last.at, "inner brackets hold one step; write it like (1, 0) or (1, 0):2"));
        }
    };
    points.sort_unstable();
    points.dedup();
    points.iter().map(|point| Ok((Coordinates::new(point)?, last.weight.unwrap_or(1)))).collect()
}

fn points(cursor: &Cursor, numbers: &[Item]) -> Result<Vec<Vec<i64>>> {
    if let Some(extra) = numbers.get(MAX_DIMENSIONS) {
        let cause = format!("a step has at most {MAX_DIMENSIONS} numbers; put spaces between steps: \"1,0 0,1\"");
        return Err(cursor.fault_at(extra.at, &cause));
    }
    let mut points = vec![Vec::new()];
    for item in numbers {
        let Kind::Number(size) = item.kind else { continue };
        let values = with_signs(item, &[vec![size]]);
        points = points.iter().flat_map(|point| values.iter().map(move |value| [&point[..], value].concat())).collect();
    }
    Ok(points)
}

fn with_signs(item: &Item, points: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let times = |sign: i64| points.iter().map(move |point| point.iter().map(|value| sign * value).collect());
    item.signs.iter().copied().flat_map(times).collect()
}

fn two_readings(several: &str, numbers: &[Item]) -> String {
    let one = spelled(numbers, |_| ",");
    format!("the numbers may be several steps or one; write \"{several}\" for several, or \"{one}\" for one")
}

/// Numbers, with other separators between them.
fn spelled(numbers: &[Item], separator: fn(Gap) -> &'static str) -> String {
    let mut text = String::new();
    for item in numbers {
        let Kind::Number(size) = item.kind else { continue };
        if !text.is_empty() {
            text += separator(item.gap);
        }
        text += &if let [sign] = item.signs { (sign * size).to_string() } else { format!("+-{size}") };
        text.extend(item.weight.map(|weight| format!(":{weight}")));
    }
    text
}
