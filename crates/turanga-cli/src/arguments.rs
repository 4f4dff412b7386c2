//! The flags that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use turanga::text::parse_number;
use turanga::{Backend, BigUint, Condition, Counter, End, Method, Piece, ProblemBuilder, Request, Start, Wrap};

use crate::console;
use crate::environment::quieten_mesa;
use crate::failure::Outcome;
use crate::input::MaskArguments;
use crate::resources::ResourceArguments;

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct WalkArguments {
    /// The board: 5, 4x8 (rows x columns), 4x5x6, infinite, half-line, half-plane, quarter-plane, octant or orthant.
    /// @FILE reads a mask, which draws the board with `.` for a square and `#` for a hole. A table also takes lists and
    /// ranges: 5,8 or 5..101:2
    #[arg(long, short, allow_hyphen_values = true)]
    board: String,

    #[command(flatten)]
    mask: MaskArguments,

    /// The number of dimensions, from 1 to 4; with 3, the board 5 is a cube [default: that of the board or the moves,
    /// or 2]
    #[arg(long, value_name = "D")]
    dimensions: Option<usize>,

    /// Keep only the squares that meet a linear condition on x (the row), y, z and w: "0<=y<=2x", "x>=0 or y>=0"
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: Option<Condition>,

    /// Make the board periodic: torus, or cylinder (only the left and right edges join)
    #[arg(long, value_name = "HOW")]
    wrap: Option<Wrap>,

    /// The piece: knight, king, wazir, ferz, camel, zebra, giraffe, antelope, rook, bishop or queen; a leaper such as
    /// 1,4, which jumps 1 square one way and 4 the other; or a union such as knight+camel
    #[arg(long, short, default_value = "knight", value_parser = noting(str::parse), allow_hyphen_values = true)]
    piece: NotedPiece,

    /// The allowed moves, in place of a piece: "1,0 -1,0 1,1", "N E SW" or "x + 1/y". They are not mirrored. A weight
    /// follows a colon: "1 -1 0:4"
    #[arg(long, value_name = "STEPS", value_parser = noting(Piece::parse_moves), conflicts_with = "piece", allow_hyphen_values = true)]
    moves: Option<NotedPiece>,

    /// The first square: centre, corner (the top left), top-right, bottom-left, bottom-right, 2,3 (row,column from 0)
    /// or c3; or all, for the sum over every start
    #[arg(long, value_name = "SQUARE", default_value = "centre", allow_hyphen_values = true)]
    start: Start,

    /// The last square: any, start, a square, a list such as "a1 h8", or a condition such as "x=0"; or outside, for
    /// walks whose last move leaves the board
    #[arg(long, value_name = "SQUARE", default_value = "any", allow_hyphen_values = true)]
    end: End,
}

/// A piece, and what is to be said of how it was written.
type NotedPiece = (Piece, Option<String>);

fn noting(parse: fn(&str) -> turanga::Result<Piece>) -> impl Fn(&str) -> turanga::Result<NotedPiece> + Clone {
    move |text| parse(text).map(|piece| (piece.clone(), piece.note_on(text)))
}

impl WalkArguments {
    /// The walks on each board, as `finish` completes them, with notes on how the flags are read.
    pub fn request(&self, finish: impl FnOnce(ProblemBuilder) -> ProblemBuilder) -> Outcome<Request> {
        let (piece, piece_note) = self.piece();
        let boards = self.mask.boards_for(piece, self.dimensions, &self.board)?;
        let mut walks = ProblemBuilder::default()
            .wrap(self.wrap.unwrap_or_default())
            .piece(piece.clone())
            .start(self.start)
            .end(self.end.clone());
        if let Some(condition) = &self.condition {
            walks = walks.condition(condition.clone());
        }
        let request = Request::new(boards, finish(walks));
        for note in piece_note.clone().into_iter().chain(request.notes()) {
            console::note(&note);
        }
        Ok(request)
    }

    fn piece(&self) -> &NotedPiece {
        self.moves.as_ref().unwrap_or(&self.piece)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct ModulusArgument {
    /// Count modulo any positive number, such as 10^9+7
    #[arg(long = "mod", value_name = "M", value_parser = parse_number, allow_hyphen_values = true)]
    pub modulus: Option<BigUint>,
}

impl ModulusArgument {
    pub fn apply(&self, builder: ProblemBuilder) -> ProblemBuilder {
        if let Some(modulus) = &self.modulus { builder.modulus(modulus.clone()) } else { builder }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct ChanceArguments {
    /// Give the probability that a random walk stays on the board and ends where asked. Each move is drawn from all the
    /// piece's moves
    #[arg(long)]
    probability: bool,

    /// With --probability, draw each move only from those that stay on the board
    #[arg(long, requires = "probability")]
    legal: bool,
}

impl ChanceArguments {
    pub fn apply(&self, builder: ProblemBuilder) -> ProblemBuilder {
        builder.probability(self.probability).legal(self.legal)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
pub struct RunArguments {
    /// Where to count. auto uses the CPU, and every hardware GPU on a long job; gpu and cpu use only that engine, or
    /// fail
    #[arg(long, default_value = "auto", value_parser = one_of::<Backend>(["auto", "gpu", "cpu"]))]
    backend: Backend,

    /// Compute every value twice, by independent routes, and compare
    #[arg(long)]
    verify: bool,

    /// The GPU to use, by part of its name or by its number in `turanga devices`
    #[arg(long, value_name = "NAME")]
    device: Option<String>,

    /// Fail before any work unless a hardware GPU can be used
    #[arg(long)]
    require_gpu: bool,

    #[command(flatten)]
    resources: ResourceArguments,
}

impl RunArguments {
    /// With notes and progress going to standard error. Call it before any other work: see [`quieten_mesa`].
    pub fn counter(&self) -> Counter {
        if self.backend != Backend::Cpu || self.verify {
            quieten_mesa();
        }
        let counter = self.resources.counter().backend(self.backend).verify(self.verify).require_gpu(self.require_gpu);
        if let Some(device) = &self.device { counter.device(device) } else { counter }
    }
}

/// A counter whose notes go to standard error.
pub fn counter(threads: Option<usize>, device: Option<&str>) -> Counter {
    let mut counter = Counter::new().on_note(console::note);
    if let Some(threads) = threads {
        counter = counter.threads(threads);
    }
    if let Some(device) = device { counter.device(device) } else { counter }
}

pub fn method_parser() -> impl TypedValueParser<Value = Method> {
    one_of(["auto", "closed-form", "stencil", "limbs", "recurrence"])
}

/// Lists the values in help and completions.
fn one_of<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = turanga::Error> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| name.parse())
}
