//! From keywords to a problem on each board.

use turanga::text::parse_number;
use turanga::{
    BigUint, Board, BoardList, End, EndSet, Error, ErrorKind, Piece, Problem, ProblemBuilder, Result, Square, Wrap,
};

use crate::error::invalid;
use crate::job::Context;
use crate::keywords::{Keywords, only_board};

/// That of a modulus that is written out.
const MAX_MODULUS_BITS: u64 = 1 << 20;

type Apply = Box<dyn Fn(ProblemBuilder) -> ProblemBuilder + Send + Sync>;

/// Every keyword of a problem but its board, parsed.
pub struct Walks(Vec<(&'static str, Apply)>);

impl Walks {
    pub fn new(context: &Context) -> Result<Self> {
        let (keywords, mut walks) = (&context.keywords, Self(Vec::new()));
        let piece = |keyword, parse: fn(&str) -> Result<Piece>| {
            let note = |piece: &Piece, text: &str| piece.note_on(text).iter().for_each(|note| context.note(note));
            keywords.read(keyword, |text| parse(text).inspect(|piece| note(piece, text)))
        };
        let switch = |keyword| keywords.is_on(keyword).then_some(true);
        if keywords.is_on("piece") && keywords.is_on("moves") {
            return Err(invalid("moves", "a step set takes the place of a piece; drop piece= or moves="));
        }
        if keywords.is_on("end") && keywords.is_on("each_end") {
            return Err(invalid("each_end", "it takes the place of the end; drop end= or each_end="));
        }
        walks.add("legal", switch("legal"), ProblemBuilder::legal);
        walks.add("probability", switch("probability"), ProblemBuilder::probability);
        walks.add("cumulative", switch("cumulative"), ProblemBuilder::cumulative);
        walks.add("mod", modulus(keywords)?, ProblemBuilder::modulus);
        walks.add("end", keywords.parse::<EndSet>("end")?, ProblemBuilder::ends);
        walks.add("each_end", keywords.parse::<EndSet>("each_end")?, ProblemBuilder::ends);
        walks.add("start", keywords.parse::<turanga::Start>("start")?, ProblemBuilder::start);
        walks.add("where", keywords.parse("where")?, ProblemBuilder::condition);
        walks.add("wrap", keywords.parse("wrap")?, ProblemBuilder::wrap);
        walks.add("piece", piece("piece", str::parse)?, ProblemBuilder::piece);
        walks.add("moves", piece("moves", Piece::parse_moves)?, ProblemBuilder::piece);
        Ok(walks)
    }

    fn add<T: Clone + Send + Sync + 'static>(
        &mut self,
        keyword: &'static str,
        value: Option<T>,
        set: fn(ProblemBuilder, T) -> ProblemBuilder,
    ) {
        self.0.extend(value.map(|value| (keyword, Box::new(move |builder| set(builder, value.clone())) as Apply)));
    }

    pub fn on(&self, board: &Board) -> Result<Problem> {
        self.without(None, board).map_err(|cause| self.blame(board, cause))
    }

    fn without(&self, left_out: Option<&str>, board: &Board) -> Result<Problem> {
        let given = self.0.iter().filter(|(keyword, _)| Some(*keyword) != left_out);
        given.fold(Problem::builder(board.clone()), |builder, (_, apply)| apply(builder)).build()
    }

    /// Names the first keyword without which the error would be gone, or failing that, another.
    fn blame(&self, board: &Board, cause: Error) -> Error {
        let others = self.0.iter().map(|&(keyword, _)| (keyword, self.without(Some(keyword), board).err()));
        let culprit =
            others.filter(|(_, other)| other.as_ref() != Some(&cause)).min_by_key(|(_, other)| other.is_some());
        cause.context(culprit.map_or("board", |(keyword, _)| keyword))
    }
}

pub fn modulus(keywords: &Keywords) -> Result<Option<BigUint>> {
    match &keywords.modulus {
        Some(number) if number.0.bits() > MAX_MODULUS_BITS => {
            Err(Error::new(ErrorKind::TooLarge, "a modulus has at most 2**20 bits").context("mod"))
        }
        Some(number) => number.0.to_biguint().map(Some).ok_or_else(|| invalid("mod", "a modulus is at least 1")),
        None => keywords.read("mod", parse_number),
    }
}

/// The problem of a call that takes one board, and a title for its picture.
pub fn only_problem(context: &Context) -> Result<(Problem, String)> {
    let (walks, boards) = (Walks::new(context)?, context.keywords.boards()?);
    let (label, board) = only_board(boards)?;
    let problem = walks.on(&board)?;
    note_centre(context, &problem);
    let title = title(&label, &problem);
    Ok((problem, title))
}

fn title(label: &str, problem: &Problem) -> String {
    let (board, piece) = (problem.board(), problem.piece());
    let piece = if board.dimensions() > 2 { format!("{piece:#}") } else { piece.to_string() };
    let wrap = if problem.wrap() == Wrap::None { String::new() } else { format!(" {}", problem.wrap()) };
    let within = problem.condition().map(|condition| format!(" where {condition}")).unwrap_or_default();
    let is_origin = board.sides().is_none() && problem.start() == Square::Centre.into();
    let start = if is_origin { "the origin".into() } else { problem.start().to_string() };
    let end = if problem.end() == End::Any { String::new() } else { format!(" to {}", problem.ends()) };
    format!("{piece} on {label}{wrap}{within}, from {start}{end}")
}

/// Checks the problem on every board, and makes at most one note.
pub fn check_all(context: &Context, walks: &Walks, boards: &BoardList) -> Result<()> {
    let mut is_noted = false;
    for (_, board) in boards.iter() {
        let problem = walks.on(&board)?;
        is_noted = is_noted || note_centre(context, &problem);
    }
    Ok(())
}

/// Returns whether there was anything to say.
pub fn note_centre(context: &Context, problem: &Problem) -> bool {
    let has_centre = problem.start() == Square::Centre.into() || problem.end() == Square::Centre.into();
    let even = problem.board().sides().filter(|sides| has_centre && sides.iter().any(|side| side % 2 == 0));
    let note = |sides: &Vec<u64>| {
        let centre = Vec::from_iter(sides.iter().map(|side| (side / 2).to_string())).join(", ");
        let board = Vec::from_iter(sides.iter().map(u64::to_string)).join("x");
        context.note(&format!("an even side has no middle, so the centre of {board} is ({centre})"));
    };
    even.inspect(note).is_some()
}
