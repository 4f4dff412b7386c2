//! Each question against a closed form, a published figure, or a plain computation of its own.

mod asymptotics;
mod distances;
mod expect;
mod growth;
mod guess;
mod series;
mod terms;

use std::ops::ControlFlow;
use std::sync::Arc;

use turanga_analysis::guess::{Kind, Terms};
use turanga_core::task::Progress;
use turanga_core::{ErrorKind, Piece, Problem, ProblemBuilder, Result, Task};
use turanga_oracle::{LatticeCase, Site, Space};

type Question<'a> = &'a dyn Fn(&Task) -> Result<()>;

fn task() -> Task {
    Task::new(4e9, None, None)
}

fn on(board: &str, piece: &str) -> ProblemBuilder {
    let piece = if piece.contains(' ') { Piece::parse_moves(piece) } else { piece.parse() };
    Problem::builder(board.parse().unwrap()).piece(piece.unwrap())
}

/// Random problems on boxes of at most so many squares.
fn small_cases(seed: u64, most: usize) -> impl Iterator<Item = LatticeCase> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let cases = std::iter::repeat_with(move || LatticeCase::random(&mut rng).0);
    cases.filter(move |case| matches!(case.space, Space::Box { .. }) && case.sites().len() <= most)
}

/// Where each legal move from a site leads, and its weight.
fn moves(case: &LatticeCase, site: &Site) -> Vec<(Site, u64)> {
    let landing =
        |(by, weight): &(Site, u64)| Some((case.land(site.iter().zip(by).map(|(a, b)| a + b).collect())?, *weight));
    case.moves.iter().filter_map(landing).collect()
}

#[test]
fn every_question_heeds_the_limit_of_memory_and_a_request_to_stop() {
    let (knight, drifting) = (on("201", "knight").build().unwrap(), on("90", "1,0 0,1 -1,-1").build().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let terms = Terms::new(0, (0..1000).map(|_| rng.u64(..)));
    let questions: [Question; 11] = [
        &|task| turanga_core::find_classes(task, &knight).map(drop),
        &|task| turanga_analysis::growth(task, &knight).map(drop),
        &|task| turanga_analysis::growth(task, &drifting).map(drop),
        &|task| turanga_analysis::distribution(task, &knight).map(drop),
        &|task| turanga_analysis::expect(task, &knight).map(drop),
        &|task| turanga_analysis::routes(task, &knight).map(drop),
        &|task| turanga_analysis::reach(task, &on("infinite", "knight").build()?, &500.into()).map(drop),
        &|task| turanga_analysis::guess::guess(task, &terms, Kind::Recurrence).map(drop),
        &|task| turanga_analysis::guess::guess(task, &terms, Kind::Differential).map(drop),
        &|task| turanga_analysis::guess::guess(task, &terms, Kind::Algebraic).map(drop),
        &|task| turanga_analysis::asymptotics::asymptotics(task, &terms).map(drop),
    ];
    for question in questions {
        let cramped = Task::new(30e3, None, None);
        assert_eq!(question(&cramped).unwrap_err().kind(), ErrorKind::TooLarge);
        let begun = |progress: Progress| match progress.fraction() {
            // The first stage of some questions is to find the classes.
            ..0.15 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let impatient = Task::new(4e9, Some(Arc::new(begun)), None);
        assert_eq!(question(&impatient).unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
