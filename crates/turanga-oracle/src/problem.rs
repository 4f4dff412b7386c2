//! Putting a case to the product.

use turanga_core::{Board, Condition, Coordinates, End, Piece, Problem, Square, Start, Wrap};

use crate::count::{Finish, LatticeCase, Site, Space};

impl LatticeCase {
    /// This case as turanga's own [`Problem`].
    pub fn problem(&self) -> Problem {
        let dimensions = self.moves[0].0.len();
        let (board, wrap) = match &self.space {
            Space::Whole => (Board::lattice(dimensions), Wrap::None),
            Space::HalfPlane => (Ok(Board::HALF_PLANE), Wrap::None),
            Space::Orthant => (Board::orthant(dimensions), Wrap::None),
            Space::Box { sides, wrapped, holes } => {
                let row = |row| {
                    String::from_iter(
                        (0..sides[1]).map(|column| if holes.contains(&vec![row, column]) { '#' } else { '.' }),
                    )
                };
                let board = match holes.is_empty() {
                    true => Board::with_sides(&Vec::from_iter(sides.iter().map(|&side| side as u64))),
                    false => Board::mask(Vec::from_iter((0..sides[0]).map(row)).join("\n")),
                };
                (board, [Wrap::None, Wrap::Cylinder, Wrap::Torus][(*wrapped).min(2)])
            }
        };
        let square = |site: &Site| Square::from(Coordinates::new(site).unwrap());
        let steps = || {
            Piece::from_weighted_moves(self.moves.iter().map(|(by, weight)| (Coordinates::new(by).unwrap(), *weight)))
        };
        let ends: End = match &self.finish {
            Finish::Anywhere => End::Any,
            Finish::AtStart => End::Start,
            Finish::Outside => End::Outside,
            Finish::On(ends) if ends.len() == 1 => End::Square(square(&ends[0])),
            Finish::On(ends) => ends.iter().map(square).collect(),
            Finish::Where(test) => test.text().parse().unwrap(),
        };
        let builder =
            Problem::builder(board.unwrap()).wrap(wrap).piece(self.piece.map_or_else(steps, str::parse).unwrap());
        let builder = self
            .region
            .iter()
            .fold(builder, |builder, test| builder.condition(test.text().parse::<Condition>().unwrap()));
        builder.start(self.start.as_ref().map_or(Start::All, |start| square(start).into())).end(ends).build().unwrap()
    }
}
