use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use turanga_core::{Board, Result, Task};
use turanga_tour::{Counted, Options, Place, Query, Saver};

use crate::plain::Case;

/// The directed paths of the case that begin with `path`.
fn continuations(case: &Case, squares: &[Place], path: &mut Vec<Place>) -> usize {
    let last = path[path.len() - 1];
    let is_done = if case.is_closed { path.len() > 2 && case.is_move(last, path[0]) } else { path.len() > 1 };
    // A cycle with no given square is counted from its least.
    let is_free_cycle = case.is_closed && case.start.or(case.end).is_none();
    let mut count = usize::from(is_done && case.end.is_none_or(|end| end == last));
    for &next in squares {
        if case.is_move(last, next) && !path.contains(&next) && (!is_free_cycle || next > path[0]) {
            path.push(next);
            count += continuations(case, squares, path);
            path.pop();
        }
    }
    count
}

#[test]
fn both_widths_of_state_agree_with_trying_every_path() {
    let mut rng = Rng::with_seed(5);
    for round in 0..150 {
        let case = Case::random(&mut rng);
        let squares = case.squares();
        let starts = squares.iter().filter(|&&square| case.start.is_none_or(|start| start == square));
        let directed: usize = starts.map(|&start| continuations(&case, &squares, &mut vec![start])).sum();
        let paths = if case.is_directed || case.start.or(case.end).is_some() { directed } else { directed / 2 };
        for (counted, expected) in [(Counted::Paths, paths), (Counted::Tours, case.count())] {
            let options = Options { counted, verify: true, forces_wide_states: round % 2 == 0, ..Options::default() };
            let counts = case.query().count(&Task::default(), &[case.board()], &options).unwrap();
            assert_eq!(counts, [expected.into()], "{counted:?} {case:?}");
        }
    }
}

#[derive(Default)]
struct Memory(Mutex<HashMap<String, Vec<u64>>>);

impl Saver for Memory {
    fn load_state(&self, job: &str, name: &str) -> Result<Option<Vec<u64>>> {
        Ok(self.0.lock().unwrap().get(&format!("{job}{name}")).cloned())
    }

    fn save_state(&self, job: &str, name: &str, words: &[u64]) -> Result<()> {
        self.0.lock().unwrap().insert(format!("{job}{name}"), words.to_vec());
        Ok(())
    }

    fn load_result(&self, job: &str) -> Result<Option<Vec<u64>>> {
        self.load_state(job, "")
    }

    fn save_result(&self, job: &str, words: &[u64]) -> Result<()> {
        self.save_state(job, "", words)
    }

    fn interval(&self) -> f64 {
        0.0
    }
}

/// No run is long enough to finish alone. The count is OEIS A175855.
#[test]
fn a_count_that_is_stopped_again_and_again_goes_on() {
    let mut rng = Rng::with_seed(6);
    let saver = Memory::default();
    let options = Options { saver: Some(&saver), ..Options::default() };
    let boards = [Board::rectangle(5, 30).unwrap()];
    let count = (0..500).find_map(|_| {
        let left = AtomicUsize::new(rng.usize(10..40));
        let stop =
            move |_| if left.fetch_sub(1, Relaxed) == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let task = Task::new(1e9, Some(Arc::new(stop)), None);
        Query { is_closed: true, ..Query::default() }.count(&task, &boards, &options).ok()
    });
    assert_eq!(count.unwrap()[0].to_string(), "202407848349722353779265745190616");
}
