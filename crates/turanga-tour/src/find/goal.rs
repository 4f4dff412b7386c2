//! Where a tour of a graph can begin and end, or why it has none.

use crate::{Graph, NoTour, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Anywhere,
    /// One move from the start.
    Closed,
    On(Place),
}

/// A graph, and the ends that its colours and dead ends allow.
pub struct Goal {
    pub graph: Graph,
    pub finish: Finish,
    /// The likeliest first.
    pub starts: Vec<usize>,
    /// If every move changes colour.
    colours: Option<Vec<bool>>,
}

impl Goal {
    /// `parities` are those of the graph.
    pub fn new(
        graph: Graph,
        parities: Vec<Option<bool>>,
        start: Option<Place>,
        finish: Finish,
    ) -> Result<Self, NoTour> {
        let name = |square: usize| format!("{},{}", graph.places[square].0, graph.places[square].1);
        let (squares, is_closed) = (0..graph.len(), finish == Finish::Closed);
        if let Some(apart) = parities.iter().position(Option::is_none) {
            return Err(NoTour::new(format!("no moves lead from {} to {}", name(0), name(apart))));
        }
        if is_closed && graph.len() < 3 {
            return Err(NoTour::new("a closed tour has at least three squares"));
        }

        let start = start.map(|place| graph.square(place));
        let is_dead_end = |&square: &usize| graph.degree(square) == 1 && (is_closed || Some(square) != start);
        let ends_to_spare = if is_closed { 0 } else { 2 - usize::from(start.is_some()) };
        let dead_ends: Vec<_> = squares.clone().filter(is_dead_end).take(ends_to_spare + 1).map(name).collect();
        if dead_ends.len() > ends_to_spare {
            let dead_ends = dead_ends.join(" and at ");
            return Err(NoTour::new(format!(
                "a square with one move ends a tour, so this one would end at {dead_ends}"
            )));
        }

        let alternates = squares.clone().all(|a| graph.neighbours(a).all(|b| parities[a] != parities[b]));
        let colours: Option<Vec<bool>> = parities.into_iter().collect::<Option<_>>().filter(|_| alternates);
        let mut starts: Vec<usize> = start.map_or_else(|| squares.collect(), |start| vec![start]);
        if let Some(colours) = &colours {
            let odd = colours.iter().filter(|&&is_odd| is_odd).count();
            let even = graph.len() - odd;
            starts.retain(|&start| {
                odd == even || !is_closed && odd.abs_diff(even) == 1 && colours[start] == (odd > even)
            });
            if let (Finish::On(end), Some(&start)) = (finish, starts.first())
                && (colours[start] == colours[graph.square(end)]) != (odd != even)
            {
                let (start, end) = (name(start), name(graph.square(end)));
                return Err(NoTour::new(format!(
                    "moves alternate between two colours, so no tour from {start} ends on that of {end}"
                )));
            }
            if starts.is_empty() {
                let (more, fewer) = (odd.max(even), odd.min(even));
                let hence = match more - fewer {
                    1 if is_closed => "so no tour closes",
                    1 => "so a tour starts and ends on one of the first",
                    _ => "so no tour takes them all",
                };
                return Err(NoTour::new(format!(
                    "moves alternate between {more} squares and the other {fewer}, {hence}"
                )));
            }
        }
        starts.sort_by_key(|&start| graph.degree(start));
        // A cycle passes through every square, so any one will do as its start.
        starts.truncate(if is_closed { 1 } else { usize::MAX });
        Ok(Self { graph, finish, starts, colours })
    }

    /// Whether a tour from `start` may end on each square.
    pub fn ends(&self, start: usize) -> Vec<bool> {
        let is_odd_length = self.graph.len() % 2 == 1;
        let may_end = |square: usize| match self.finish {
            Finish::Anywhere => self.colours.as_ref().is_none_or(|is| (is[square] == is[start]) == is_odd_length),
            Finish::Closed => self.graph.neighbours(square).any(|neighbour| neighbour == start),
            Finish::On(place) => self.graph.places[square] == place,
        };
        (0..self.graph.len()).map(may_end).collect()
    }
}
