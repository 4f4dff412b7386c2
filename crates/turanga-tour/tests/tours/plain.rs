//! Tours by their definition, sharing nothing with the crate.

use fastrand::Rng;
use turanga_core::{Board, Piece, Square};
use turanga_tour::{Place, Query, Tour};

#[derive(Clone, Debug)]
pub struct Case {
    pub size: (usize, usize),
    pub holes: Vec<Place>,
    /// Each with its shorter side first.
    pub leaps: Vec<(usize, usize)>,
    pub start: Option<Place>,
    pub end: Option<Place>,
    pub is_closed: bool,
    pub is_directed: bool,
}

impl Case {
    pub fn knight(rows: usize, columns: usize) -> Self {
        let (holes, leaps) = (Vec::new(), vec![(1, 2)]);
        Self { size: (rows, columns), holes, leaps, start: None, end: None, is_closed: false, is_directed: false }
    }

    /// Small enough for [`Case::count`].
    pub fn random(rng: &mut Rng) -> Self {
        let (leaps, most_cells) = match rng.u8(..6) {
            0 => (vec![(0, 1)], 20),
            1 => (vec![(0, 1), (1, 1)], 10),
            2 => (vec![(1, 2), (1, 3)], 12),
            3 => (vec![(0, 1), (2, 2)], 12),
            _ => (vec![(1, 2)], 22),
        };
        let rows = rng.usize(1..=5);
        let columns = (most_cells / rows).saturating_sub(rng.usize(..2)).max(1);
        let mut case = Self { leaps, is_closed: rng.bool(), is_directed: rng.bool(), ..Self::knight(rows, columns) };
        for _ in 0..rng.usize(..3).min(rows * columns / 3) {
            let (row, column) = (rng.usize(..rows), rng.usize(..columns));
            case.holes.extend([(row, column), (if rng.bool() { rows - 1 - row } else { row }, column)]);
        }
        case.start = rng.choice(case.squares()).filter(|_| rng.bool());
        case.end = rng.choice(case.squares()).filter(|&end| rng.u8(..3) == 0 && Some(end) != case.start);
        case
    }

    pub fn board(&self) -> Board {
        let cell = |place| if self.holes.contains(&place) { '#' } else { '.' };
        let row = |row| (0..self.size.1).map(|column| cell((row, column))).chain(['\n']).collect::<String>();
        Board::mask((0..self.size.0).map(row).collect::<String>()).unwrap()
    }

    pub fn query(&self) -> Query {
        let leapers = self.leaps.iter().map(|&(a, b)| Piece::leaper(a as u64, b as u64).unwrap());
        Query {
            piece: leapers.reduce(|compound, leaper| compound.union(&leaper)).unwrap(),
            start: self.start.map(|(row, column)| Square::At(row as i64, column as i64)),
            end: self.end.map(|(row, column)| Square::At(row as i64, column as i64)),
            is_closed: self.is_closed,
            is_directed: self.is_directed,
        }
    }

    pub fn squares(&self) -> Vec<Place> {
        let cells = (0..self.size.0).flat_map(|row| (0..self.size.1).map(move |column| (row, column)));
        cells.filter(|place| !self.holes.contains(place)).collect()
    }

    #[track_caller]
    pub fn assert_is_tour(&self, tour: &Tour) {
        let mut path: Vec<Place> = tour.path().collect();
        assert!(path.windows(2).all(|pair| self.is_move(pair[0], pair[1])), "{self:?}");
        assert!(self.start.is_none_or(|start| path[0] == start), "{self:?}");
        assert!(self.end.is_none_or(|end| path.last() == Some(&end)), "{self:?}");
        assert!(tour.is_closed() == self.closes(&path) && tour.is_closed() >= self.is_closed, "{self:?}");
        path.sort();
        assert!(path == self.squares(), "{self:?}");
    }

    /// By trying every path.
    pub fn count(&self) -> usize {
        let squares = self.squares();
        let onward = |&from: &Place| (0..squares.len()).filter(|&to| self.is_move(from, squares[to])).collect();
        let onward: Vec<Vec<usize>> = squares.iter().map(onward).collect();
        let starts = (0..squares.len()).filter(|&start| self.start.is_none_or(|place| place == squares[start]));
        let directed: usize = (starts.take(if self.is_closed && self.end.is_none() { 1 } else { usize::MAX }))
            .map(|start| {
                let closes = |end| squares.len() > 2 && onward[start].contains(&end);
                let may_end =
                    |end: usize| self.end.is_none_or(|place| place == squares[end]) && (!self.is_closed || closes(end));
                completions(&onward, start, 1 << start, &may_end)
            })
            .sum();
        if self.is_directed || self.start.or(self.end).is_some() || squares.len() == 1 {
            directed
        } else {
            directed / 2
        }
    }

    fn closes(&self, path: &[Place]) -> bool {
        path.len() > 2 && self.is_move(path[0], path[path.len() - 1])
    }

    pub fn is_move(&self, from: Place, to: Place) -> bool {
        let (down, across) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        self.leaps.contains(&(down.min(across), down.max(across)))
    }
}

fn completions(onward: &[Vec<usize>], at: usize, visited: u32, may_end: &dyn Fn(usize) -> bool) -> usize {
    if visited.count_ones() as usize == onward.len() {
        return may_end(at).into();
    }
    let unvisited = onward[at].iter().filter(|&&next| visited >> next & 1 == 0);
    unvisited.map(|&next| completions(onward, next, visited | 1 << next, may_end)).sum()
}
