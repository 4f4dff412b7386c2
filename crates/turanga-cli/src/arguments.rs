//! The flags that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use turanga::text::{parse_bytes, parse_number};
use turanga::{
    Backend, BigUint, Board, BoardList, Condition, Counter, End, EndSet, Method, Piece, Problem, ProblemBuilder,
    Square, Start, Wrap,
};

use crate::console;
use crate::environment::quieten_mesa;
use crate::failure::{Outcome, refuse};
use crate::input::{MaskArguments, only_board};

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
    end: EndSet,
}

/// A piece, and what is to be said of how it was written.
type NotedPiece = (Piece, Option<String>);

fn noting(parse: fn(&str) -> turanga::Result<Piece>) -> impl Fn(&str) -> turanga::Result<NotedPiece> + Clone {
    move |text| parse(text).map(|piece| (piece.clone(), piece.note_on(text)))
}

impl WalkArguments {
    /// The boards, with notes on how the flags are read.
    pub fn boards(&self) -> Outcome<BoardList> {
        let boards = self.mask.boards_for(&self.piece().0, self.dimensions, &self.board)?;
        self.piece().1.iter().for_each(|note| console::note(note));
        if let Some(note) = boards.iter().find_map(|(_, board)| self.piece().0.note_on_board(&board)) {
            console::note(&note);
        }
        let is_even = |sides: &Vec<u64>| sides.iter().any(|side| side % 2 == 0);
        if (self.start == Square::Centre.into() || self.end == End::from(Square::Centre).into())
            && let Some(sides) = boards.iter().find_map(|(_, board)| board.sides().filter(is_even))
        {
            let joined = |divisor: u64, between| {
                Vec::from_iter(sides.iter().map(|side| (side / divisor).to_string())).join(between)
            };
            let rule = if sides.len() == 2 { "rows/2,columns/2" } else { "half of each side" };
            console::note(&format!(
                "an even side has no middle, so the centre is {rule}: {} on {}",
                joined(2, ","),
                joined(1, "x")
            ));
        }
        Ok(boards)
    }

    pub fn on(&self, board: Board) -> ProblemBuilder {
        let builder = Problem::builder(board).wrap(self.wrap.unwrap_or_default());
        let builder = self.condition.iter().cloned().fold(builder, ProblemBuilder::condition);
        builder.piece(self.piece().0.clone()).start(self.start).ends(self.end.clone())
    }

    /// The one board's label, and its problem as `finish` completes it.
    pub fn problem(&self, finish: impl Fn(ProblemBuilder) -> ProblemBuilder) -> Outcome<(String, Problem)> {
        let Some((label, board)) = only_board(self.boards()?) else {
            refuse!("this command takes one board; run it once for each")
        };
        Ok((label, finish(self.on(board)).build()?))
    }

    fn piece(&self) -> &NotedPiece {
        self.moves.as_ref().unwrap_or(&self.piece)
    }
}

/// A problem in a few words, as the title of a picture or a page.
pub fn title(label: &str, problem: &Problem) -> String {
    let wrap = if problem.wrap() == Wrap::None { String::new() } else { format!(" {}", problem.wrap()) };
    let within = problem.condition().map(|condition| format!(" where {condition}")).unwrap_or_default();
    let end = if problem.end() == End::Any { String::new() } else { format!(" to {}", problem.ends()) };
    let (board, piece) = (problem.board(), problem.piece());
    let piece = if board.dimensions() > 2 { format!("{piece:#}") } else { piece.to_string() };
    // A cone has no centre: its walks begin in the corner.
    let is_origin = board.sides().is_none() && problem.start() == Square::Centre.into();
    let start = if is_origin { "the origin".into() } else { problem.start().to_string() };
    format!("{piece} on {label}{wrap}{within}, from {start}{end}")
}

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct ModulusArgument {
    /// Count modulo any positive number, such as 10^9+7
    #[arg(long = "mod", value_name = "M", value_parser = parse_number, allow_hyphen_values = true)]
    modulus: Option<BigUint>,
}

impl ModulusArgument {
    pub fn apply(&self, builder: ProblemBuilder) -> ProblemBuilder {
        self.modulus.iter().fold(builder, |builder, modulus| builder.modulus(modulus.clone()))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct ChanceArguments {
    /// Give the chance that a walk which picks among all the piece's moves, on the board or not, stays on and ends where
    /// asked
    #[arg(long)]
    pub probability: bool,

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

    /// CPU threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Part of an adapter's name, or its number in `turanga devices`
    #[arg(long, value_name = "NAME")]
    device: Option<String>,

    /// Fail before any work unless a hardware GPU can be used
    #[arg(long)]
    require_gpu: bool,

    /// The most memory to use, such as 4GB [default: four fifths of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,

    /// Say which method and engines were chosen
    #[arg(long, short)]
    verbose: bool,
}

impl RunArguments {
    /// With notes and progress going to standard error. Call it before any other work: see [`quieten_mesa`].
    pub fn counter(&self) -> Counter {
        if self.backend != Backend::Cpu || self.verify {
            quieten_mesa();
        }
        let bar = console::progress_bar();
        let counter = counter(self.threads, self.device.as_deref()).backend(self.backend).verify(self.verify);
        let counter = self.memory.into_iter().fold(counter, Counter::memory).require_gpu(self.require_gpu);
        let counter = counter.on_progress(move |progress| bar(progress.fraction()));
        if self.verbose { counter.on_detail(console::note) } else { counter }
    }
}

/// A counter whose notes go to standard error.
pub fn counter(threads: Option<usize>, device: Option<&str>) -> Counter {
    let counter = threads.into_iter().fold(Counter::new().on_note(console::note), Counter::threads);
    device.into_iter().fold(counter, Counter::device)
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
