//! The oldest known tours, both on the 4 x 8 half board.

use crate::Tour;

/// A built-in tour from Sanskrit poetry, with its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Historical {
    name: &'static str,
    title: &'static str,
    source: &'static str,
    numbers: [[u8; 8]; 4],
}

const HISTORICAL: [Historical; 2] = [
    Historical {
        name: "rudrata",
        title: "Rudrata's tour",
        source: "Rudrata, Kavyalankara 5.15 (9th century), and again Vedanta Desika, Paduka Sahasram 929-930 \
                 (about 1300); after G. S. S. Murthy, Resonance 25(8), 2020",
        numbers: [
            [1, 30, 9, 20, 3, 24, 11, 26],
            [16, 19, 2, 29, 10, 27, 4, 23],
            [31, 8, 17, 14, 21, 6, 25, 12],
            [18, 15, 32, 7, 28, 13, 22, 5],
        ],
    },
    Historical {
        name: "ratnakara",
        title: "Ratnakara's tour",
        source: "Ratnakara, Haravijaya 145-146 (9th century); after G. S. S. Murthy, Resonance 25(8), 2020",
        numbers: [
            [26, 11, 24, 5, 20, 9, 30, 7],
            [23, 4, 27, 10, 29, 6, 19, 16],
            [12, 25, 2, 21, 14, 17, 8, 31],
            [3, 22, 13, 28, 1, 32, 15, 18],
        ],
    },
];

impl Historical {
    /// The built-in tours: Rudrata's, then Ratnakara's.
    pub fn all() -> impl Iterator<Item = Self> {
        HISTORICAL.into_iter()
    }

    /// The tour named `rudrata` or `ratnakara`, in upper or lower case. Returns `None` for any other name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|known| known.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The poet's name, in lower-case ASCII.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whose tour it is, such as `Rudrata's tour`.
    pub fn title(self) -> &'static str {
        self.title
    }

    /// The verses that hold the tour, and the source that attests them.
    pub fn source(self) -> &'static str {
        self.source
    }

    /// The tour itself.
    pub fn tour(self) -> Tour {
        let mut path: Vec<_> = (0..32).map(|cell| (cell / 8, cell % 8)).collect();
        path.sort_unstable_by_key(|&(row, column)| self.numbers[row][column]);
        Tour::from_path(4, 8, path).ok().and_then(Result::ok).expect("the built-in grids are tours")
    }
}

impl Tour {
    /// One of the two oldest known tours: `rudrata` or `ratnakara`.
    pub fn named(name: &str) -> Option<Self> {
        Historical::named(name).map(Historical::tour)
    }
}
