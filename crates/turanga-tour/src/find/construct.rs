//! A knight's tour of any rectangle that has one, in linear time.
//!
//! A small core around the start is searched. The rest is cut into blocks, and each is spliced into a move of the
//! block beside it. A corner has only two moves, so a path through it takes both, and the move to splice into is sure
//! to be there:
//!
//! ```text
//!   . . a | . . .      The move a-b becomes a-c, a path through
//!   . . . | d . .      the whole new block, and d-b.
//!   . b . | c . .
//! ```
//!
//! The core has sides of at most 12 and the blocks have a few sizes, so finitely many searches can arise. The tests
//! run them all.

use std::collections::HashMap;

use fastrand::Rng;
use turanga_core::{FiniteBoard, Point, Result, Task};

use super::cuts::Cuts;
use super::goal::{Finish, Goal};
use super::search;
use crate::query::Setting;
use crate::tour::point;
use crate::{Graph, Place};

/// From this size on, a rectangle has every tour that [`crate::theory`] does not rule out.
pub const MIN_SQUARES: usize = 30;

const DOWN: Point = Point::new(1, 0);
const UP: Point = Point::new(-1, 0);
const RIGHT: Point = Point::new(0, 1);
const LEFT: Point = Point::new(0, -1);

/// The path of a tour. The board must have [`MIN_SQUARES`] and no obstacle. `advance` takes the number of squares
/// in each block as it is added.
pub fn tour(
    setting: &Setting,
    mut rng: Rng,
    advance: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<impl Iterator<Item = Place> + use<>> {
    let (rows, columns) = setting.board.size();
    let start = setting.start.unwrap_or_default();
    // By Schwenk's theorem. A cycle is cut the same way for every start, and opened there afterwards.
    let can_close = (rows * columns).is_multiple_of(2) && rows != 4 && columns != 4;
    let anchor = if can_close { (0, 0) } else { start };
    let (down, across) = (Cuts::new(rows, columns, anchor.0), Cuts::new(columns, rows, anchor.1));
    let corner = point((down.core.start, across.core.start));
    let core = Block { corner, size: (down.core.len(), across.core.len()) };

    let sides = [(UP, &down.before), (DOWN, &down.after), (LEFT, &across.before), (RIGHT, &across.after)];
    let can_grow = |path: &[Place]| {
        let moves = path.iter().zip(path.iter().cycle().skip(1)).take(path.len() - usize::from(!can_close));
        let moves: Vec<_> = moves.map(|(&from, &to)| (corner + point(from), corner + point(to))).collect();
        let has_move = |a, b| moves.contains(&(a, b)) || moves.contains(&(b, a));
        sides.iter().all(|(way, parts)| parts.is_empty() || !core.splices(*way, has_move).is_empty())
    };
    let finish = if can_close { Finish::Closed } else { Finish::Anywhere };
    let graph = Graph::new(&FiniteBoard::rectangle(core.size), &setting.moves);
    let first = if can_close { graph.places[rng.usize(..graph.len())] } else { place(point(start) - corner) };
    let path = search_small(graph, first, finish, &mut rng, can_grow);

    let mut linked =
        LinkedPath { setting, rng, advance, next: vec![u32::MAX; rows * columns], subpaths: HashMap::new() };
    let path = path.iter().chain(can_close.then_some(&path[0]));
    linked.link(path.map(|&at| corner + point(at)));
    let column_of_blocks =
        [vec![core], linked.grow(core, UP, &down.before)?, linked.grow(core, DOWN, &down.after)?].concat();
    for block in column_of_blocks {
        linked.grow(block, LEFT, &across.before)?;
        linked.grow(block, RIGHT, &across.after)?;
    }
    let next = linked.next;
    let cells = std::iter::successors(Some(start.0 * columns + start.1), move |&cell| {
        next.get(cell).map(|&next| next as usize)
    });
    Ok(cells.take(rows * columns).map(move |cell| (cell / columns, cell % columns)))
}

fn search_small(
    graph: Graph,
    start: Place,
    finish: Finish,
    rng: &mut Rng,
    suits: impl Fn(&[Place]) -> bool,
) -> Vec<Place> {
    let parities = graph.parities(&Task::default()).ok();
    let goal = parities.and_then(|parities| Goal::new(graph, parities, Some(start), finish).ok());
    goal.and_then(|goal| search::first(&goal, rng, &mut || Ok(()), suits, |_, _| Ok(search::Found::OutOfMoves)).ok()?)
        .expect("every core and block has a path")
}

#[derive(Clone, Copy)]
struct Block {
    corner: Point,
    size: (usize, usize),
}

impl Block {
    /// The length of the side that faces `way`.
    fn breadth(self, way: Point) -> usize {
        if way.row == 0 { self.size.0 } else { self.size.1 }
    }

    fn beside(self, way: Point, depth: usize) -> Self {
        let size = if way.row == 0 { (self.size.0, depth) } else { (depth, self.size.1) };
        let passed = if way == DOWN || way == RIGHT { self.size } else { size };
        Self { corner: self.corner + Point::new(way.row * passed.0 as i64, way.column * passed.1 as i64), size }
    }

    /// The corners at which to splice in the next block: one, or both on a side of four. Empty if a move is missing.
    fn splices(self, way: Point, has_move: impl Fn(Point, Point) -> bool) -> Vec<Splice> {
        let (along, breadth) = (if way.row == 0 { DOWN } else { RIGHT }, self.breadth(way));
        let near = Splice { origin: self.beside(way, 1).corner, along, away: way };
        let far = Splice { origin: near.at(breadth as i64 - 1, 0), along: -along, away: way };
        let needed = if breadth == 4 { 2 } else { 1 };
        let usable = [near, far].into_iter().filter(|splice| has_move(splice.a(), splice.b()));
        Some(usable.take(needed).collect::<Vec<_>>()).filter(|splices| splices.len() == needed).unwrap_or_default()
    }
}

/// The picture at the top, turned or mirrored. The origin is the square to the right of `a`.
#[derive(Clone, Copy)]
struct Splice {
    origin: Point,
    along: Point,
    away: Point,
}

impl Splice {
    fn at(self, row: i64, column: i64) -> Point {
        let Self { origin, along, away } = self;
        origin + Point::new(row * along.row + column * away.row, row * along.column + column * away.column)
    }

    fn a(self) -> Point {
        self.at(0, -1)
    }

    fn b(self) -> Point {
        self.at(2, -2)
    }
}

/// The tour so far, as a linked list.
struct LinkedPath<'a> {
    setting: &'a Setting,
    rng: Rng,
    advance: &'a mut dyn FnMut(usize) -> Result<()>,
    next: Vec<u32>,
    /// The path from `c` to `d` for each size of block.
    subpaths: HashMap<(usize, usize), Vec<Place>>,
}

impl LinkedPath<'_> {
    /// Splices in a line of blocks, and returns them.
    fn grow(&mut self, mut block: Block, way: Point, depths: &[usize]) -> Result<Vec<Block>> {
        let add_block = |&depth: &usize| {
            let size = (block.breadth(way), depth);
            let subpath = self.subpaths.remove(&size).unwrap_or_else(|| self.search_subpath(size));
            for splice in block.splices(way, |a, b| self.leads(a, b) || self.leads(b, a)) {
                let inner = subpath.iter().map(|&(row, column)| splice.at(row as i64, column as i64));
                let detour = [splice.a()].into_iter().chain(inner).chain([splice.b()]);
                if self.leads(splice.a(), splice.b()) { self.link(detour) } else { self.link(detour.rev()) }
            }
            self.subpaths.insert(size, subpath);
            block = block.beside(way, depth);
            (self.advance)(size.0 * size.1).map(|()| block)
        };
        depths.iter().map(add_block).collect()
    }

    /// A tour of four rows falls into two halves, each the mirror image of the other as a set of squares, with one
    /// move between them. There the subpath covers one half, and is spliced in at both corners.
    fn search_subpath(&mut self, size: (usize, usize)) -> Vec<Place> {
        let is_half = size.0 == 4;
        let (c, d) = if is_half { ((1, 1), (3, 0)) } else { ((2, 0), (1, 0)) };
        let board = FiniteBoard::with_holes(size, |(row, column)| is_half && (row / 2 + column) % 2 == 0);
        search_small(Graph::new(&board, &self.setting.moves), c, Finish::On(d), &mut self.rng, |_| true)
    }

    fn link(&mut self, path: impl Iterator<Item = Point>) {
        let setting = self.setting;
        path.map(|square| cell(setting, square)).reduce(|from, to| {
            self.next[from] = to as u32;
            to
        });
    }

    fn leads(&self, from: Point, to: Point) -> bool {
        self.next[cell(self.setting, from)] as usize == cell(self.setting, to)
    }
}

fn cell(setting: &Setting, square: Point) -> usize {
    square.row as usize * setting.board.size().1 + square.column as usize
}

fn place(point: Point) -> Place {
    (point.row as usize, point.column as usize)
}
