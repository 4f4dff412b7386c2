//! What the README and the crate's examples have shown since a release. Every later release must build and pass it, so
//! it gains lines and loses none. Any other item may change, with its upgrade step in the changelog.
#![cfg(all(feature = "sweep", feature = "verse"))]

use std::ops::ControlFlow;

use turanga::guess::{Guess, Terms};
use turanga::sweep::{Shard, Spec};
use turanga::tour::{Numerals, Tour, Tours};
use turanga::verse::{Example, Matching, Pattern, Script, Verse};
use turanga::*;

fn on(side: u64) -> Result<ProblemBuilder> {
    Ok(Problem::builder(Board::square(side)?))
}

#[test]
fn counts() -> Result<()> {
    let five = on(5)?.build()?;
    assert_eq!(to_decimal(&count(&five, 10)?), "2807808");
    assert_eq!(count(&five.to_builder().modulus(1000u32).build()?, 10)?, 808u32.into());

    let counter = Counter::new().backend(Backend::Cpu).threads(1);
    let stopped = counter.clone().on_progress(|progress| match progress.fraction() {
        0.0..=1.0 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert_eq!(stopped.count(&five, 9).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(counter.estimate(&five, &Question::Table(9.into()))?.method(), Method::Stencil);

    let row = counter.table(&on(5)?.probability(true).build()?, [1, 2])?.last().unwrap()?;
    let chance = row.probability().unwrap();
    assert_eq!((row.steps(), row.count()), (2, &24u8.into()));
    assert_eq!((chance.to_string(), chance.decimal()), ("3/8".into(), "0.375".into()));
    let mut tables = counter.tables([(five.clone(), (3..=4).into())])?;
    assert_eq!(tables.next().unwrap()?.next().unwrap()?.count(), &128u8.into());

    let map = counter.map(&five, 6)?;
    assert_eq!((map.rows(), map.get(2, 2)), (0..5, Some(&1408u32.into())));
    assert_eq!(Counter::new().recurrence(&five)?.formula(), "a(t) = 24 a(t-2) - 112 a(t-4) for t >= 5");
    Ok(())
}

#[test]
fn ends() -> Result<()> {
    let counter = Counter::new();
    let routes = counter.shortest(&on(8)?.start(Square::BottomLeft).end(Square::TopRight).build()?)?.unwrap();
    assert_eq!((routes.steps(), routes.count()), (6, &108u8.into()));

    let paths = Problem::builder(Board::INFINITE).piece(Piece::parse_moves("1,0 0,1")?);
    assert_eq!(counter.total(&paths.clone().end(Square::At(2, 2)).build()?)?, 6u8.into());
    let rows = counter.each_end(&paths.ends("x=2 and y=1".parse::<Condition>()?).build()?, &StepsRule::Shortest)?;
    assert_eq!((rows[0].end().as_slice(), rows[0].steps(), rows[0].count()), (&[2, 1][..], Some(3), &3u8.into()));
    Ok(())
}

#[test]
fn analysis() -> Result<()> {
    let counter = Counter::new();
    // The knight's moves on 3 x 3 are one cycle of eight squares.
    let ring = on(3)?.start(Square::TopLeft);
    let growth = counter.growth(&ring.clone().build()?)?;
    assert!(growth.to_string().starts_with("2.0000") && (growth.lower()..=growth.upper()).contains(&2.0));
    let mean = counter.expect(&ring.clone().legal(true).end(End::Start).build()?)?.unwrap();
    assert_eq!(mean.decimal(), "8");
    assert_eq!(Vec::from_iter(counter.reach(&ring.clone().build()?, 3..=4)?), [(3, 2), (4, 1)]);
    let routes = counter.routes(&ring.build()?)?;
    assert_eq!((routes.distance(&[2, 2]), routes.count(&[2, 2])), (Some(4), Some(&2u8.into())));

    let powers = Terms::read("1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048")?;
    let Guess::Found(conjecture) = counter.guess(&powers)? else { panic!("there is a recurrence") };
    assert!(conjecture.to_string().starts_with("a(n+1) - 2 a(n) = 0") && conjecture.checked() >= 8);
    Ok(())
}

#[test]
fn sweeps() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let spec: Spec = "boards = 5\nsteps = 3".parse()?;
    let summary = Counter::new().sweep(&spec, &folder, Shard::WHOLE)?;
    assert_eq!((summary.computed, summary.reused), (1, 0));
    let job = spec.jobs().next().unwrap()?;
    assert_eq!(Counter::new().sweep_results(&folder)?.rows(&job).next().unwrap()?.count, "128");
    Ok(())
}

#[test]
fn tours() -> Result<()> {
    let board = Board::rectangle(3, 4)?;
    let tours = Tours::new().closed(false);
    assert_eq!((tours.count(&board)?, tours.all(&board)?.count()), (8u8.into(), 8));
    assert_eq!(tours.counts(std::slice::from_ref(&board), |_| ControlFlow::Continue(()))?, [8u8.into()]);

    let tour = tours.start(Square::TopLeft).find(&board)?.unwrap();
    assert_eq!((tour.number(0, 0), tour.is_closed()), (Some(1), false));
    assert_eq!(Tour::read(tour.grid(Numerals::Roman).to_string(), &Piece::KNIGHT)?.as_ref(), Ok(&tour));
    assert!(Tour::named("ratnakara").unwrap().doublings()?[0].tour().is_closed());
    Ok(())
}

#[test]
fn verses() -> Result<()> {
    let board = Example::named("desika").unwrap().board();
    let tour = Tour::named("rudrata").unwrap();
    let reading: Verse = board.along(&tour)?.in_script(Script::IAST)?.to_string().parse()?;
    let solutions = board.solve(&reading, Matching::Sound)?;
    let fit = solutions.traditional().unwrap();
    assert!(solutions.is_exact() && board.figures(Matching::Sound)?.is_empty());
    assert_eq!((fit.tour(), fit.mismatches().first().map(|at| (at.step(), at.board(), at.verse()))), (&tour, None));
    assert_eq!(Pattern::of(&tour).groups(), 4);
    Ok(())
}
