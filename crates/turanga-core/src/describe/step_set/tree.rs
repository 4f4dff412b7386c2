//! A list of steps as numbers, compass points and brackets, before it is known which numbers make a step.

use crate::Result;
use crate::text::{Cursor, look_up, parse_whole};

const BRACKETS: [(&str, &str); 5] = [("(", ")"), ("[", "]"), ("{", "}"), ("\\{", "\\}"), ("\u{27e8}", "\u{27e9}")];
/// Each way to write a sign, the longer first, with the factors that it stands for.
const SIGNS: [(&str, &[i64]); 6] =
    [("+-", &[1, -1]), ("+/-", &[1, -1]), ("\u{b1}", &[1, -1]), ("\\pm", &[1, -1]), ("+", &[1]), ("-", &[-1])];
const COMPASS: [(&str, [i64; 2]); 8] = [
    ("N", [0, 1]),
    ("NE", [1, 1]),
    ("E", [1, 0]),
    ("SE", [1, -1]),
    ("S", [0, -1]),
    ("SW", [-1, -1]),
    ("W", [-1, 0]),
    ("NW", [-1, 1]),
];
const EXPECTED: &str =
    "expected a step; write steps like \"1,0 -1,1:2\", \"{(1, 0), (0, 1)}\", \"N E SW\" or \"x + 1/y\"";

pub struct Item {
    /// Its place in the text.
    pub at: usize,
    /// What stands between it and the item before.
    pub gap: Gap,
    pub signs: &'static [i64],
    pub kind: Kind,
    pub weight: Option<u64>,
}

pub enum Kind {
    Number(i64),
    Compass([i64; 2]),
    Group { opening: &'static str, items: Vec<Item> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Nothing,
    Space,
    LineEnd,
    Comma,
    SpacedComma,
    /// The word `and` counts as one.
    Semicolon,
}

pub fn read(cursor: &mut Cursor) -> Result<Vec<Item>> {
    let items = items(cursor)?;
    if cursor.peek().is_some() {
        return Err(cursor.fault("this bracket was never opened; remove it, or write the whole list"));
    }
    Ok(items)
}

fn items(cursor: &mut Cursor) -> Result<Vec<Item>> {
    let mut items = Vec::<Item>::new();
    let mut gap = Gap::Nothing;
    while cursor.peek().is_some() && !BRACKETS.iter().any(|(_, closing)| cursor.sees(closing)) {
        let item = item(cursor, gap)?;
        let is_group = |item: &Item| matches!(item.kind, Kind::Group { .. });
        if gap == Gap::Nothing && items.last().is_some_and(|last| !is_group(last) || !is_group(&item)) {
            return Err(cursor.fault_at(item.at, "expected a comma or a space"));
        }
        items.push(item);
        gap = next_gap(cursor);
    }
    Ok(items)
}

fn item(cursor: &mut Cursor, gap: Gap) -> Result<Item> {
    let at = cursor.place();
    let sign = SIGNS.into_iter().find(|(sign, _)| cursor.take(sign));
    // `1 - 2` may be a difference, and `N + E` a sum of steps.
    let is_lone_sign = sign.is_some_and(|(_, signs)| signs.len() == 1) && cursor.place() > at + 1;
    if is_lone_sign && gap == Gap::Space {
        return Err(cursor.fault_at(at, "a sign must touch its number"));
    }
    let kind = kind(cursor)?;
    let weight = weight(cursor)?;
    Ok(Item { at, gap, signs: sign.map_or(&[1], |(_, signs)| signs), kind, weight })
}

fn kind(cursor: &mut Cursor) -> Result<Kind> {
    for (opening, closing) in BRACKETS {
        if cursor.open(opening)? {
            let items = items(cursor)?;
            cursor.close(closing)?;
            return Ok(Kind::Group { opening, items });
        }
    }
    let at = cursor.place();
    let word = cursor.take_while(is_in_word);
    let number = || parse_whole(&word).ok().and_then(|number| i64::try_from(number).ok());
    let kind = look_up(&word, &COMPASS).map(Kind::Compass).or_else(|| number().map(Kind::Number));
    kind.ok_or_else(|| cursor.fault_at(at, EXPECTED))
}

fn weight(cursor: &mut Cursor) -> Result<Option<u64>> {
    if !cursor.take(":") {
        return Ok(None);
    }
    let at = cursor.place();
    let weight = parse_whole(&cursor.take_while(|c| is_in_word(c) || c == '+' || c == '-'));
    weight.map(Some).map_err(|_| cursor.fault_at(at, "expected a weight, which is a whole number: \"1,0:2\""))
}

/// A number may hold arithmetic, such as `2^3`.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.^*".contains(c)
}

fn next_gap(cursor: &mut Cursor) -> Gap {
    let mut space = cursor.space_behind();
    let has_comma = cursor.take(",");
    space += &cursor.space_behind();
    if cursor.take("and") || !cursor.take_while(|c| c == ';').is_empty() {
        return Gap::Semicolon;
    }
    match (has_comma, space.is_empty()) {
        (true, true) => Gap::Comma,
        (true, false) => Gap::SpacedComma,
        (false, true) => Gap::Nothing,
        (false, false) if space.contains('\n') => Gap::LineEnd,
        (false, false) => Gap::Space,
    }
}
