//! A program written against the first release, commit 40b80a1. Every later release must build and pass it, unedited.
#![cfg(feature = "verse")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::Duration;

use turanga::tour::{Answer, Doubling, NoTour, Numerals, Place, Tour, Tours};
use turanga::verse::{Example, Figure, Fit, Matching, Mismatch, Pattern, Script, Solutions, Verse};
use turanga::*;

/// Compiles only if each type has all the traits.
macro_rules! have {
    ([$($bound:tt)+]: $($type:ty),+) => {
        const _: fn() = || {
            fn has<T: $($bound)+>() {}
            $(has::<$type>();)+
        };
    };
}

have!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]:
    Board, Classes, End, Error, ErrorKind, Piece, Problem, ProblemBuilder, Square, Start, Steps, Tally, Transition, Wrap,
    Form, Recurrence, Backend, Map, Method, Probability, Progress, Row, Doubling, NoTour, Numerals, Tour, Tours, Example,
    Figure, Fit, Matching, Mismatch, Pattern, Script, Solutions, Verse);
have!([Eq + Hash]: Board, End, ErrorKind, Piece, Square, Start, Steps, Wrap, Backend, Method, Numerals, Tour,
    Example, Figure, Matching, Script);
have!([Eq]: Error, Tally, Form, Recurrence, Row, Doubling, NoTour, Fit, Mismatch, Pattern, Verse);
have!([Copy + PartialEq]: End, ErrorKind, Square, Start, Tally, Transition, Wrap, Form, Backend, Method, Progress, Numerals,
    Example, Figure, Matching, Script);
have!([Ord]: Transition);
have!([Default]: End, Piece, Start, Wrap, Backend, Method, Counter, Numerals, Tours, Matching);
have!([Display + FromStr<Err = Error>]: Board, End, Piece, Square, Start, Steps, Wrap, Backend, Method, Figure, Script, Verse);
have!([FromStr<Err = Error>]: Numerals, Matching);
have!([Display]: Probability, Doubling, Tour);
have!([std::error::Error]: Error, NoTour);
have!([Clone + Debug + Send + Sync + Unpin]: Counter);
have!([Iterator<Item = Result<Row>> + Debug + Send + Unpin + 'static]: Rows);

#[test]
fn problems() -> Result<()> {
    let boards =
        [Board::INFINITE, Board::HALF_PLANE, Board::QUARTER_PLANE, Board::rectangle(4, 8)?, Board::mask("..\n.#")?];
    assert_eq!(boards.each_ref().map(Board::to_string), ["infinite", "half-plane", "quarter-plane", "4x8", "../.#"]);
    assert_eq!(boards.map(|board| board.size()), [None, None, None, Some((4, 8)), Some((2, 2))]);

    let leapers =
        [Piece::KNIGHT, Piece::WAZIR, Piece::FERZ, Piece::CAMEL, Piece::ZEBRA, Piece::GIRAFFE, Piece::ANTELOPE];
    for (piece, (a, b)) in leapers.into_iter().zip([(1, 2), (0, 1), (1, 1), (1, 3), (2, 3), (1, 4), (3, 4)]) {
        assert_eq!(piece, Piece::leaper(a, b)?);
    }
    assert_eq!([Piece::WAZIR.union(&Piece::FERZ), Piece::ROOK.union(&Piece::BISHOP)], [Piece::KING, Piece::QUEEN]);
    assert_eq!(Piece::from_moves([(1, 0), (-1, 1)])?, Piece::parse_moves("1,0 -1,1")?);

    let squares = [Square::Centre, Square::TopLeft, Square::TopRight, Square::BottomLeft, Square::BottomRight];
    assert_eq!(
        squares.map(|square| square.to_string()),
        ["centre", "top-left", "top-right", "bottom-left", "bottom-right"]
    );
    assert_eq!(["2,3".parse::<Start>()?, "c3".parse()?], [Start::Square(Square::At(2, 3)), Square::Chess(3, 3).into()]);
    assert_eq!(["any".parse::<End>()?, "centre".parse()?], [End::Any, End::Square(Square::Centre)]);
    assert_eq!([Wrap::default(), "cylinder".parse()?], [Wrap::None, Wrap::Cylinder]);

    let builder =
        Problem::builder(Board::square(4)?).wrap(Wrap::Torus).piece(Piece::KING).start(Start::All).end(End::Start);
    let problem = builder.modulus(7u8).cumulative(true).probability(false).build()?.to_builder().build()?;
    assert_eq!((problem.board().size(), problem.wrap(), problem.piece()), (Some((4, 4)), Wrap::Torus, &Piece::KING));
    assert_eq!((problem.start(), problem.end(), problem.modulus()), (Start::All, End::Start, Some(&7u8.into())));
    assert!(problem.is_cumulative() && !problem.has_probability());

    let lists: [Steps; 5] = [3.into(), (0..3).into(), (0..=3).into(), [5, 1].into(), [2, 4].into_iter().collect()];
    let summary = lists.map(|steps| (steps.iter().sum::<u64>(), steps.last(), steps.max_len()));
    assert_eq!(summary, [(3, Some(3), 1), (3, Some(2), 3), (6, Some(3), 4), (6, Some(5), 2), (6, Some(4), 2)]);

    let kinds = [ErrorKind::TooLarge, ErrorKind::Device, ErrorKind::Mismatch, ErrorKind::Io, ErrorKind::GaveUp];
    assert_eq!(kinds.map(|kind| Error::new(kind, "why").kind()), kinds);
    assert_eq!(Board::square(0).unwrap_err().kind(), ErrorKind::InvalidInput);
    Ok(())
}

#[test]
fn counts() -> Result<()> {
    let five = Problem::builder(Board::square(5)?).build()?;
    assert_eq!(to_decimal(&count(&five, 10)?), "2807808");
    let counter = Counter::new().backend(Backend::Cpu).method(Method::Stencil).verify(false).threads(1).memory(1 << 28);
    let counter = counter.on_note(|_: &str| {}).on_progress(|progress| match progress.fraction() {
        0.0..=1.0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let rows = counter.table(&five, 0..=3)?;
    assert_eq!(rows.method(), Method::Stencil);
    let rows = rows.map(|row| row.map(|row| (row.steps(), row.into_count()))).collect::<Result<Vec<_>>>()?;
    assert_eq!(rows, Vec::from_iter((0..).zip([1u8, 8, 24, 128].map(BigUint::from))));
    assert_eq!(counter.clone().device("0").count(&five, 1).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(
        counter.clone().on_progress(|_| ControlFlow::Break(())).count(&five, 9).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    assert_eq!([Backend::Auto, Backend::Gpu].map(|backend| backend.to_string()), ["auto", "gpu"]);
    assert_eq!(
        [Method::Auto, Method::ClosedForm, Method::Recurrence].map(|method| method.to_string()),
        ["auto", "closed-form", "recurrence"]
    );

    let row = counter.table(&five.to_builder().probability(true).build()?, 2)?.next().unwrap()?;
    let chance = row.probability().unwrap();
    assert_eq!((chance.numerator(), chance.denominator(), &*chance.decimal()), (&3u8.into(), &8u8.into(), "0.375"));

    let across = Problem::builder(Board::square(8)?).start(Square::BottomLeft).end(Square::TopRight).build()?;
    assert_eq!(counter.shortest(&across)?.unwrap().count(), &108u8.into());

    let map = counter.map(&five, 6)?;
    assert_eq!((map.rows(), map.columns(), map.get(2, 2), map.get(5, 0)), (0..5, 0..5, Some(&1408u32.into()), None));
    Ok(())
}

#[test]
fn classes_and_recurrences() -> Result<()> {
    let five = Problem::builder(Board::square(5)?).build()?;
    let classes = Classes::new(&five)?;
    assert_eq!((classes.sizes().iter().sum::<u64>(), classes.starts()[0], classes.degrees()[0]), (25, 1, 8));
    assert_eq!((classes.reachable(), classes.tally(), classes.class_at(2, 2)), (5, Tally::Sum, Some(0)));
    let Transition { from, to, moves, .. } = classes.transitions()[0];
    assert_eq!((from, to, moves), (0, 1, 8));
    assert_ne!(Tally::Entry(0), Tally::Trace);

    let recurrence = Counter::new().recurrence(&five)?;
    assert_eq!(recurrence.signature(), [0, 24, 0, -112].map(BigInt::from));
    assert_eq!(recurrence.denominator(), [1, 0, -24, 0, 112].map(BigInt::from));
    assert_eq!(
        (recurrence.order(), recurrence.valid_from(), recurrence.period(), recurrence.numerator().len()),
        (4, 5, 2, 5)
    );
    assert!((recurrence.growth() - (12.0 + 32f64.sqrt()).sqrt()).abs() < 1e-12);
    assert_eq!(recurrence.formula(), "a(t) = 24 a(t-2) - 112 a(t-4) for t >= 5");
    assert!(recurrence.partial_sums().order() == 5 && recurrence.generating_function().ends_with("112 x^4)"));
    for form in [Form::Oeis, Form::Pari, Form::Mathematica, Form::Sympy, Form::Latex] {
        assert!(recurrence.paste(form).contains("112"));
    }
    Ok(())
}

#[test]
fn tours() -> Result<()> {
    let board: Board = "3x4".parse()?;
    let tours =
        Tours::new().piece(Piece::KNIGHT).closed(false).seed(1).time_limit(Duration::from_secs(60)).memory(1 << 28);
    assert_eq!((tours.count(&board)?, tours.all(&board)?.count()), (8u8.into(), 8));
    assert_eq!(
        tours.clone().directed(true).counts(std::slice::from_ref(&board), |_: f64| ControlFlow::Continue(()))?,
        [16u8.into()]
    );

    let answer: Answer = tours.start(Square::TopLeft).find(&board)?;
    let tour = answer.unwrap();
    let path: Vec<Place> = tour.path().collect();
    assert_eq!((tour.size(), tour.number(0, 0), tour.is_closed()), ((3, 4), Some(1), false));
    assert_eq!(Tour::from_path(3, 4, path)?.as_ref(), Ok(&tour));
    assert_eq!(Tour::read(tour.grid(Numerals::Arabic).to_string(), &Piece::KNIGHT)?.as_ref(), Ok(&tour));
    assert_eq!([Numerals::Roman.write(14), Numerals::Devanagari.write(14)], ["XIV", "१४"]);
    assert!(Tour::named("ratnakara").unwrap().doublings()?[0].tour().is_closed());
    Ok(())
}

#[test]
fn verses() -> Result<()> {
    let (example, tour) = (Example::named("desika").unwrap(), Tour::named("rudrata").unwrap());
    assert!(Example::all().any(|other| other.name() == "desika") && !example.source().is_empty());
    let board = Verse::read(example.texts()[0], &"4x8".parse()?, Some(Script::DEVANAGARI))?;
    assert_eq!((board == example.board(), board.title(), board.syllables().len()), (true, None, 32));
    assert_eq!(board.in_script(Script::IAST)?.along(&tour)?.at(0, 0).as_deref(), Some("sthi"));
    assert!(![Script::LOOSE, Script::ENGLISH].contains(&board.script()));

    let solutions = board.solve(&example.reading(), Matching::Sound)?;
    assert!(solutions.is_exact() && solutions.is_complete() && solutions.fewest_mismatches() == 0);
    assert!(solutions.tours().len() < Solutions::MAX_TOURS.min(Solutions::MAX_MOVES as usize));
    let fit = solutions.traditional().unwrap();
    assert_eq!((fit.tour(), fit.mismatches().first().map(|at| (at.step(), at.board(), at.verse()))), (&tour, None));

    assert!(board.figures(Matching::Exact)?.is_empty());
    assert!(Figure::all().any(|figure| !figure.description().is_empty() && !figure.patterns().is_empty()));
    let pattern = Pattern::of(&tour);
    assert_eq!((pattern.size(), pattern.groups(), pattern.group(0, 0)), ((4, 8), 4, Some(0)));
    Ok(())
}
