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
    /// 5, 4x8 (rows x columns), 4x5x6, infinite, half-line, half-plane, quarter-plane, octant, orthant, or @FILE: a mask
    /// of `.` and `#` (a hole)
    #[arg(long, short, allow_hyphen_values = true)]
    board: String,

    #[command(flatten)]
    mask: MaskArguments,

    /// 1 to 4: it makes 5 a cube and infinite the whole lattice [default: as the board, or the moves, or 2]
    #[arg(long, value_name = "D")]
    dimensions: Option<usize>,

    /// Keep only the squares that meet a linear condition on x (the row), y, z and w: "0<=y<=2x", "x>=0 or y>=0"
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: Option<Condition>,

    /// Join the edges: torus, or cylinder (left to right)
    #[arg(long, value_name = "HOW")]
    wrap: Option<Wrap>,

    /// knight, king, wazir, ferz, camel, zebra, giraffe, antelope, rook, bishop, queen; a leaper 1,4; knight+camel
    #[arg(long, short, default_value = "knight", value_parser = noting(str::parse), allow_hyphen_values = true)]
    piece: NotedPiece,

    /// A step set in place of a piece, taken as given, with any weights: "1,0 -1,0 1,1", "1 -1 0:4", "N E SW", "x + 1/y"
    #[arg(long, value_name = "STEPS", value_parser = noting(Piece::parse_moves), conflicts_with = "piece", allow_hyphen_values = true)]
    moves: Option<NotedPiece>,

    /// centre, corner, top-right, bottom-left, bottom-right, 2,3 (row,column from 0), c3, or all
    #[arg(long, value_name = "SQUARE", default_value = "centre", allow_hyphen_values = true)]
    start: Start,

    /// any, start, a square, several with spaces between, a condition such as "x=0", or outside (by the last move)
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
    /// Give the chance that a walk which picks among all the piece's moves, on the board or not, stays on and ends where
    /// asked
    #[arg(long)]
    probability: bool,

    /// With --probability: the walk picks only among the moves that stay on the board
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
    /// gpu and cpu run the stencil on that engine, or fail
    #[arg(long, default_value = "auto", value_parser = one_of::<Backend>(["auto", "gpu", "cpu"]))]
    backend: Backend,

    /// Compute every value twice, by independent routes, and compare
    #[arg(long)]
    verify: bool,

    /// Part of an adapter's name, or its number in `turanga devices`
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
