use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use turanga_core::checkpoint::{Checkpoint, Kind, Saved};
use turanga_core::task::NoteHook;
use turanga_core::{Board, Result, Task, bail};
use turanga_tour::{Counted, Options, Query};

/// A checkpoint that ends the run at a chosen write, as a kill would.
#[derive(Default)]
struct Memory {
    files: Mutex<BTreeMap<String, Vec<u64>>>,
    writes_left: AtomicUsize,
}

impl Memory {
    /// Starts `work` again and again, each time with only a few writes to live, and counts the starts.
    fn outlast<T>(&self, rng: &mut Rng, work: impl Fn() -> Result<T>) -> (T, usize) {
        let attempt = |starts| {
            self.writes_left.store(rng.usize(1..12), Relaxed);
            Some((work().ok()?, starts))
        };
        (1..1000).find_map(attempt).expect("each start goes on from the one before")
    }
}

impl Checkpoint for Memory {
    fn load(&self, _: &str) -> Result<Vec<Saved>> {
        unreachable!("tours have no residues of walks")
    }

    fn save(&self, _: &str, _: &[Saved]) -> Result<()> {
        unreachable!("tours have no residues of walks")
    }

    fn load_words(&self, _: Kind, job: &str, name: &str) -> Result<Option<Vec<u64>>> {
        Ok(self.files.lock().unwrap().get(&format!("{job}/{name}")).cloned())
    }

    fn has_words(&self, _: Kind, job: &str, name: &str) -> bool {
        self.files.lock().unwrap().contains_key(&format!("{job}/{name}"))
    }

    fn save_words(&self, _: Kind, job: &str, name: &str, words: &[u64]) -> Result<()> {
        if self.writes_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err() {
            bail!(Cancelled, "killed");
        }
        self.files.lock().unwrap().insert(format!("{job}/{name}"), words.to_vec());
        Ok(())
    }

    fn remove_states(&self, job: &str, _: Option<&str>) -> Result<()> {
        self.files.lock().unwrap().retain(|file, _| file.strip_prefix(job).is_none_or(|name| name == "/result"));
        Ok(())
    }

    fn interval(&self) -> f64 {
        0.0
    }
}

fn closed() -> Query {
    Query { is_closed: true, ..Query::default() }
}

/// The counts are from OEIS A175855, A079137 and A289204. One checkpoint holds all the jobs.
#[test]
fn a_count_that_is_killed_at_random_writes_goes_on() {
    let mut rng = Rng::with_seed(6);
    let checkpoint = Memory::default();
    let modulus = 1_000_000u32.into();
    let saving = Options { checkpoint: Some(&checkpoint), ..Options::default() };
    for (query, options, board, count) in [
        (closed(), saving, "5x30", "202407848349722353779265745190616"),
        (closed(), Options { modulus: Some(&modulus), ..saving }, "5x30", "190616"),
        (Query::default(), Options { verify: true, ..saving }, "4x24", "12270473056485396"),
        (Query::default(), Options { counted: Counted::Paths, forces_wide_states: true, ..saving }, "5", "19005336"),
    ] {
        let boards = [board.parse().unwrap()];
        let (counts, starts) = checkpoint.outlast(&mut rng, || query.count(&Task::default(), &boards, &options));
        assert!(counts[0].to_string() == count && starts > 3, "{board}: {counts:?} after {starts} starts");
    }
}

#[test]
fn a_recurrence_keeps_its_residues() {
    let checkpoint = Memory { writes_left: usize::MAX.into(), ..Memory::default() };
    let options = Options { checkpoint: Some(&checkpoint), ..Options::default() };
    let first = closed().recurrence(&Task::default(), 3, &options).unwrap();
    checkpoint.writes_left.store(0, Relaxed);
    assert_eq!(closed().recurrence(&Task::default(), 3, &options), Ok(first));
    assert!(Query { is_directed: true, ..closed() }.recurrence(&Task::default(), 3, &options).is_err());
}

#[test]
fn verifying_finds_a_wrong_saved_count() {
    let checkpoint = Memory { writes_left: usize::MAX.into(), ..Memory::default() };
    let count = |verify| {
        let options = Options { checkpoint: Some(&checkpoint), verify, ..Options::default() };
        closed().count(&Task::default(), &[Board::square(6).unwrap()], &options)
    };
    assert_eq!(count(false), Ok(vec![9862u32.into()]));
    let mut files = checkpoint.files.lock().unwrap();
    files.iter_mut().find(|(name, _)| name.ends_with("/result")).unwrap().1[1] += 1;
    drop(files);
    assert_eq!(count(true).unwrap_err().kind(), turanga_core::ErrorKind::Mismatch);
}

/// Each line of the file is a name and its words, as release 0.2.0 saved them. The count is OEIS A169696.
#[test]
fn a_state_of_the_first_format_goes_on() {
    let file = |line: &str| {
        let (name, words) = line.split_once(" = ").unwrap();
        (name.into(), words.split(' ').map(|word| u64::from_str_radix(word, 16).unwrap()).collect())
    };
    let files = BTreeMap::from_iter(include_str!("frontier-1.txt").lines().map(file));
    let checkpoint = Memory { files: files.into(), writes_left: usize::MAX.into() };
    let notes = Arc::new(Mutex::new(String::new()));
    let heard = notes.clone();
    let hook: NoteHook = Arc::new(move |_, note| heard.lock().unwrap().push_str(&note()));
    let options = Options { checkpoint: Some(&checkpoint), ..Options::default() };
    let counts = Query::default().count(&Task::new(1e9, None, Some(hook)), &["3x10".parse().unwrap()], &options);
    assert_eq!(counts, Ok(vec![3048u32.into()]));
    assert!(notes.lock().unwrap().contains("going on from column 4 of 10"));
}
