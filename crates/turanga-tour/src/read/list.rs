//! Lists of squares, bare or among words: `a1 c2`, or rows and columns such as `(0, 0)` and `1/5`.

use std::collections::BTreeSet;

use turanga_core::{Piece, Result, Square, bail};

use super::lines::{CLOSING, OPENING, digit_runs};
use super::{excerpt, is_near, split_tours};
use crate::numerals::parse_decimal;
use crate::tour::Notation;
use crate::{Answer, Place, Rules};

/// A line with this many squares may be a tour by itself, and one with fewer may be a title.
const LONG_LINE: usize = 3;
/// A line with more different words is prose, which may name squares for any reason.
const MAX_WORDS: usize = 4;

/// A file and a rank, or a row and a column, as they were written.
type Pair = (u32, u32);

pub struct List<'a> {
    is_chess: bool,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    squares: Vec<Pair>,
}

impl<'a> List<'a> {
    /// In the notation that finds the most squares.
    pub fn new(text: &'a str) -> Self {
        let in_notation = |is_chess, squares: fn(&str) -> Vec<Pair>| {
            let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text, squares: squares(text) });
            Self { is_chess, lines: lines.filter(|line| !line.squares.is_empty()).collect() }
        };
        let others = [in_notation(false, joined_pairs), in_notation(false, whole_line_pair)];
        // A numbered move such as `1. a1 2. c2` has two numbers too, so a tie goes to the earlier notation.
        others
            .into_iter()
            .fold(in_notation(true, chess_squares), |best, list| if list.len() > best.len() { list } else { best })
    }

    pub fn len(&self) -> usize {
        self.lines.iter().map(|line| line.squares.len()).sum()
    }

    pub fn read(&self, piece: &Piece) -> Result<Vec<Answer>> {
        let may_begin = |before: &Line, line: &Line| {
            line.number > before.number + 1
                || line.squares.len() > LONG_LINE
                || line.first_word() != before.first_word()
        };
        let squares = |line: &Line| line.squares.clone();
        split_tours(&self.lines, may_begin, squares).into_iter().map(|lines| self.read_one(lines, piece)).collect()
    }

    fn read_one(&self, lines: &[Line], piece: &Piece) -> Result<Answer> {
        let is_title = |index| is_title(lines, index) || index == 0 && !self.is_chess && begins_with_size(lines);
        let squares = |keeps: &dyn Fn(usize) -> bool| -> Vec<Pair> {
            (0..lines.len()).filter(|&index| keeps(index)).flat_map(|index| &lines[index].squares).copied().collect()
        };
        let all = squares(&|_| true);
        let whole = Path::new(&all, self.is_chess, piece)?;
        let answer = whole.answer();
        if answer.is_ok() {
            return Ok(answer);
        }

        let tour_of = |part: &[Pair]| {
            Path::new(part, self.is_chess, piece).ok()?.answer().ok().filter(|_| part.len() >= LONG_LINE)
        };
        if (0..lines.len()).any(is_title) {
            let parts =
                [squares(&|index| !is_title(index)), squares(&|index| index == lines.len() - 1 || !is_title(index))];
            if let Some(tour) = parts.iter().find_map(|part| tour_of(part)) {
                return Ok(Ok(tour));
            }
        } else if whole.is_understood() {
            // Words may speak of squares that are not of the list, as in `From a3: a3 c2 a1`.
            let words = lines.iter().map(|line| BTreeSet::from_iter(line.words()).len()).max().unwrap_or(0);
            let mut inner = (1..9).filter_map(|cut| all.get(cut / 3..all.len().saturating_sub(cut % 3)));
            if words == 0 || words <= MAX_WORDS && inner.all(|part| tour_of(part).is_none()) {
                let attempt = whole.rules.attempt((1..).zip(whole.places), |_| false);
                return Ok(answer.map_err(|fault| fault.with_attempt(attempt)));
            }
        }
        let name = |&(a, b): &Pair| if self.is_chess { Square::Chess(a, b).to_string() } else { format!("{a},{b}") };
        bail!(
            InvalidInput,
            "from line {}, this reads as a list of squares that is no tour, and may not be what was meant; leave only \
             the squares, or write a grid of visit numbers. It begins: {}",
            lines[0].number,
            excerpt(all.iter().map(name))
        )
    }
}

/// `Tour from a1` may be a title, unless the lines beside it are worded alike.
fn is_title(lines: &[Line], index: usize) -> bool {
    let mut beside = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|index| lines.get(index));
    let is_unlike = |word| beside.all(|other| other.first_word() != Some(word));
    lines.len() > 1 && lines[index].squares.len() < LONG_LINE && lines[index].first_word().is_some_and(is_unlike)
}

/// Whether the first line is a pair that lies beyond all the others, or is their far corner over again.
fn begins_with_size(lines: &[Line]) -> bool {
    let others = || lines[1..].iter().flat_map(|line| &line.squares);
    let [size] = lines[0].squares[..] else { return false };
    let far = others().fold((0, 0), |far, &(a, b)| (a.max(far.0), b.max(far.1)));
    size.0 > far.0 && size.1 > far.1 || size == far && others().any(|&square| square == size)
}

impl Line<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty() && !word.contains(char::is_numeric))
    }

    fn first_word(&self) -> Option<&str> {
        self.words().next()
    }
}

fn chess_squares(line: &str) -> Vec<Pair> {
    let square = |word: &str| {
        // Chess players write the knight before its square.
        let bare = ["Nx", "N", "Kt"].iter().find_map(|piece| word.strip_prefix(piece));
        match bare.and_then(|bare| bare.parse().ok()).or_else(|| word.parse().ok()) {
            Some(Square::Chess(file, rank @ 1..)) => Some((file, rank)),
            _ => None,
        }
    };
    let words = line.split(|c: char| !c.is_ascii_alphanumeric());
    let is_candidate = |word: &&str| word.starts_with(char::is_alphabetic) && word.ends_with(char::is_numeric);
    // A move may be written as `a1c2`.
    let halves = |word| str::split_at(word, second_square(word).unwrap_or(str::len(word)));
    words
        .filter(is_candidate)
        .flat_map(|word| <[&str; 2]>::from(halves(word)))
        .filter(is_candidate)
        .filter_map(square)
        .collect()
}

fn second_square(word: &str) -> Option<usize> {
    word.as_bytes()
        .windows(2)
        .position(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic())
        .map(|at| at + 1)
}

/// Two numbers between brackets, or joined by a comma or a slash.
fn joined_pairs(line: &str) -> Vec<Pair> {
    let bracketed =
        line.split_inclusive(CLOSING).filter_map(|part| part.rsplit_once(OPENING)).map(|(_, inside)| inside);
    let bracketed: Vec<Pair> = bracketed.filter_map(|inside| only_pair(&numbers(inside))).collect();
    let words = line.split(|c: char| !c.is_numeric() && !matches!(c, ',' | '/')).map(|word| word.trim_matches(','));
    if bracketed.is_empty() { words.filter_map(|word| only_pair(&numbers(word))).collect() } else { bracketed }
}

/// The line's two numbers, which may follow that of the step.
fn whole_line_pair(line: &str) -> Vec<Pair> {
    let numbers = numbers(line);
    Vec::from_iter(only_pair(&numbers[usize::from(numbers.len() == 3)..]))
}

/// No more than show that there are too many for a pair.
fn numbers(text: &str) -> Vec<u32> {
    digit_runs(text).filter_map(parse_decimal).take(4).collect()
}

fn only_pair(numbers: &[u32]) -> Option<Pair> {
    <[u32; 2]>::try_from(numbers).ok().map(Pair::from)
}

/// On the smallest board that holds it.
struct Path {
    places: Vec<Place>,
    cells: usize,
    rules: Rules,
}

impl Path {
    fn new(squares: &[Pair], is_chess: bool, piece: &Piece) -> Result<Self> {
        let mut squares = squares.to_vec();
        // Moves from one square to the next name each square twice.
        if squares.len() > 2
            && squares.len().is_multiple_of(2)
            && squares[1..].chunks_exact(2).all(|pair| pair[0] == pair[1])
        {
            squares.dedup();
        }
        let top = squares.iter().map(|&(_, rank)| rank).max().unwrap_or(0);
        let origin = u32::from(squares.iter().all(|&(row, column)| row.min(column) > 0));
        let place = |(a, b): Pair| if is_chess { (top - b, a - 1) } else { (a - origin, b - origin) };
        let mut places: Vec<Place> =
            squares.into_iter().map(place).map(|(row, column)| (row as usize, column as usize)).collect();
        let size = places.iter().fold((1, 1), |size, place| (size.0.max(place.0 + 1), size.1.max(place.1 + 1)));
        let notation = if is_chess { Notation::Chess { top } } else { Notation::Numbers { origin: origin as usize } };
        let rules = Rules::new(size, piece)?.with_notation(notation);
        // A cycle may end by naming its start again.
        if let [first, _, .., last, again] = places[..]
            && first == again
            && rules.allows(last, again)
        {
            places.pop();
        }
        Ok(Self { places, cells: size.0 * size.1, rules })
    }

    fn answer(&self) -> Answer {
        self.rules.check(self.places.iter().copied(), |_| false)
    }

    /// Whether few squares repeat, and it either moves as the piece does or all but covers the board.
    fn is_understood(&self) -> bool {
        let (length, distinct) = (self.places.len(), BTreeSet::from_iter(&self.places).len());
        let legal = self.places.windows(2).filter(|pair| self.rules.allows(pair[0], pair[1])).count();
        is_near(length - distinct, length)
            && (legal > 0 && 2 * legal + 1 >= length || is_near(self.cells - distinct, self.cells))
    }
}
