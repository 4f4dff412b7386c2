//! Runs that are killed at seeded points, and states that are damaged.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use num_bigint::BigUint;
use turanga_core::checkpoint::{Checkpoint, Kind, Saved};
use turanga_core::{ErrorKind, Piece, Problem, Result, error};
use turanga_oracle::{Case, Finish, Ground, LatticeCase, Space, Stop, leaper};
use turanga_run::{Backend, Method, Question, Runner, Settings};
use turanga_store::Store;

/// A store that takes every other step, in a process that dies just before so many states are saved.
struct Mortal {
    store: Store,
    saves_left: AtomicUsize,
    /// Hears of the jobs that are saved.
    notes: Arc<Mutex<String>>,
}

impl Checkpoint for Mortal {
    fn load(&self, key: &str) -> Result<Vec<Saved>> {
        self.store.load(key)
    }

    fn save(&self, key: &str, saved: &[Saved]) -> Result<()> {
        self.store.save(key, saved)
    }

    fn load_words(&self, kind: Kind, job: &str, name: &str) -> Result<Option<Vec<u64>>> {
        self.store.load_words(kind, job, name)
    }

    fn has_words(&self, kind: Kind, job: &str, name: &str) -> bool {
        self.store.has_words(kind, job, name)
    }

    fn save_words(&self, kind: Kind, job: &str, name: &str, words: &[u64]) -> Result<()> {
        self.notes.lock().unwrap().push_str(job);
        let alive = self.saves_left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1));
        alive.map_err(|_| error!(Cancelled, "killed")).and_then(|_| self.store.save_words(kind, job, name, words))
    }

    fn remove_states(&self, job: &str, name: Option<&str>) -> Result<()> {
        self.store.remove_states(job, name)
    }

    fn interval(&self) -> f64 {
        0.0
    }
}

struct Lab {
    folder: tempfile::TempDir,
    notes: Arc<Mutex<String>>,
}

impl Lab {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), notes: Arc::default() }
    }

    fn runner(&self, settings: Settings, saves: usize) -> Result<Runner> {
        let notes = self.notes.clone();
        let hear = Arc::new(move |_, note: &dyn Fn() -> String| notes.lock().unwrap().push_str(&note()));
        let store = Store::create(self.folder.path(), Some(hear.clone()))?;
        let mortal = Mortal { store, saves_left: saves.into(), notes: self.notes.clone() };
        Runner::new(Settings { checkpoint: Some(Arc::new(mortal)), notes: Some(hear), ..settings })
    }

    fn run(&self, settings: Settings, problem: &Problem, steps: u64, saves: usize) -> Result<Vec<BigUint>> {
        let runner = self.runner(settings, saves)?;
        let rows = runner.table(runner.plan(problem, &Question::Table((0..=steps).into()))?)?;
        rows.map(|row| Ok(row?.into_count())).collect()
    }

    fn states(&self) -> Vec<PathBuf> {
        let entries = |folder: &Path| {
            Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()))
        };
        entries(&self.folder.path().join("states")).iter().flat_map(|job| entries(job)).collect()
    }
}

fn by(method: Method) -> Settings {
    Settings { method, backend: Backend::Cpu, ..Settings::default() }
}

/// No run lives to save more than a few states, so it ends only if each goes on from the last.
#[test]
fn a_run_that_is_killed_again_and_again_ends_rightly() {
    let mut rng = Rng::with_seed(41);
    for round in 0..18 {
        let case = match round {
            0..3 => Case { start: None, stop: Stop::AtStart, ..Case::knight(3, 4) },
            _ => Case {
                ground: Ground::rectangle(7, 9),
                start: Some((3, 4)),
                stop: Stop::Anywhere,
                ..Case::random(&mut rng, 9)
            },
        };
        let (lab, mut problem, mut expected) = (Lab::new(), case.problem(), case.counts(24));
        if round % 3 == 2 {
            problem = problem.to_builder().modulus(1_000_003u32).build().unwrap();
            expected.iter_mut().for_each(|count| *count %= 1_000_003u32);
        }
        let mut attempt = || {
            // The threads differ from run to run, and so do the moduli that are taken together.
            let settings = Settings {
                threads: Some(rng.usize(1..4)),
                ..by(if round % 3 == 0 { Method::Limbs } else { Method::Stencil })
            };
            lab.run(settings, &problem, 24, rng.usize(1..8))
                .inspect_err(|cause| assert_eq!(cause.kind(), ErrorKind::Cancelled))
                .ok()
        };
        let (kills, counts) = (0..200).find_map(|kills| Some((kills, attempt()?))).expect("the run gets on");
        assert!(counts == expected && (kills > 0 || round > 2), "{kills} kills: {case:?}");
        assert_eq!(lab.states(), Vec::<PathBuf>::new(), "states are removed when done");
    }
}

#[test]
fn a_lattice_goes_on_after_each_kill_on_either_engine() {
    let (mut rng, mut kills) = (Rng::with_seed(43), 0);
    for round in 0..120 {
        let (lab, (case, steps)) = (Lab::new(), LatticeCase::random(&mut rng));
        let problem = case.problem().to_builder().modulus(1_000_003u32).build().unwrap();
        let attempt = |attempt| {
            let backend = if round % 6 == 0 && attempt % 2 == 0 { Backend::Gpu } else { Backend::Cpu };
            lab.run(Settings { backend, ..by(Method::Stencil) }, &problem, steps, rng.usize(1..4))
                .inspect_err(|cause| assert_eq!(cause.kind(), ErrorKind::Cancelled))
                .inspect_err(|_| kills += 1)
                .ok()
        };
        let counts = (0..2000).find_map(attempt).expect("the run gets on");
        assert!(counts.into_iter().eq(case.counts(steps).into_iter().map(|count| count % 1_000_003u32)), "{case:?}");
    }
    assert!(kills > 20, "{kills}");
}

/// The kills fall before and after walks pass on to each face, and between the parts. The counts are OEIS A005566.
#[test]
fn a_projection_goes_on_after_each_kill() {
    const STEPS: u64 = 240;
    let central = |steps: u64| num_integer::binomial(BigUint::from(steps), (steps / 2).into());
    let expected = Vec::from_iter((0..=STEPS).map(|steps| central(steps) * central(steps + 1)));
    let problem = Problem::builder("quarter-plane".parse().unwrap()).piece(Piece::WAZIR).build().unwrap();
    let residues = problem.to_builder().modulus(1_000_003u32).build().unwrap();
    let mut rng = Rng::with_seed(44);
    for (method, problem) in [(Method::Limbs, problem), (Method::Stencil, residues)] {
        let lab = Lab::new();
        let mut attempt = || lab.run(by(method), &problem, STEPS, rng.usize(1..30)).ok();
        let (kills, counts) = (0..200).find_map(|kills| Some((kills, attempt()?))).expect("the run gets on");
        let reduced = |count: &BigUint| problem.modulus().map_or(count.clone(), |modulus| count % modulus);
        assert!(counts.into_iter().eq(expected.iter().map(reduced)) && kills > 8, "{kills} kills");
        assert!(lab.notes.lock().unwrap().contains("it uses the projection"));
    }
}

#[test]
fn the_cpu_goes_on_from_the_state_of_a_gpu() {
    let (lab, case) = (Lab::new(), Case::knight(11, 11));
    let problem = case.problem().to_builder().modulus(1_000_003u32).build().unwrap();
    let on_gpu = Settings { backend: Backend::Gpu, ..by(Method::Stencil) };
    assert_eq!(lab.run(on_gpu, &problem, 20, 7).unwrap_err().kind(), ErrorKind::Cancelled);
    // Of the nine saves in all, two are left.
    let counts = lab.run(by(Method::Stencil), &problem, 20, 2).unwrap();
    assert!(counts.into_iter().eq(case.counts(20).into_iter().map(|count| count % 1_000_003u32)));
}

#[test]
fn a_flipped_bit_in_a_state_is_caught() {
    let (mut rng, case) = (Rng::with_seed(42), Case::knight(9, 9));
    for method in [Method::Limbs, Method::Stencil] {
        let lab = Lab::new();
        lab.run(by(method), &case.problem(), 20, 9).unwrap_err();
        for path in lab.states() {
            let mut bytes = fs::read(&path).unwrap();
            *rng.choice(&mut bytes).unwrap() ^= 1 << rng.u8(..8);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(lab.run(by(method), &case.problem(), 20, usize::MAX).unwrap(), case.counts(20));
        assert!(lab.notes.lock().unwrap().contains("is damaged"));
    }
}

#[test]
fn a_state_serves_no_other_last_step() {
    let (lab, case) = (Lab::new(), Case { stop: Stop::AtStart, ground: Ground::Infinite, ..Case::knight(1, 1) });
    lab.run(by(Method::Limbs), &case.problem(), 12, 7).unwrap_err();
    assert_eq!(lab.run(by(Method::Limbs), &case.problem(), 16, usize::MAX).unwrap(), case.counts(16));
}

#[test]
fn a_legal_walk_goes_on_from_where_it_was_killed() {
    const STEPS: u64 = 20;
    // From a corner of 3x3 the knight walks on a ring of eight squares, by two moves from each.
    let problem = Problem::builder("3".parse().unwrap()).start(turanga_core::Square::TopLeft);
    let problem = problem.end(turanga_core::End::Start).probability(true).legal(true).build().unwrap();
    let expected = |steps: u64| match steps {
        0 => 1.0,
        _ if steps % 2 == 1 => 0.0,
        _ => 0.25 + 0.5 * 0.5f64.powi(steps as i32 / 2),
    };
    let lab = Lab::new();
    let run = |saves: usize| -> Result<Vec<f64>> {
        let mortal = Mortal {
            store: Store::create(lab.folder.path(), None)?,
            saves_left: saves.into(),
            notes: Default::default(),
        };
        let settings = Settings { checkpoint: Some(Arc::new(mortal)), ..Settings::default() };
        let runner = Runner::new(Settings { method: Method::Recurrence, ..settings })?;
        let rows = runner.table(runner.plan(&problem, &Question::Table((0..=STEPS).into()))?)?;
        rows.map(|row| Ok(row?.probability().unwrap().decimal().parse().unwrap())).collect()
    };
    // No run has the saves to finish alone.
    let outcomes = Vec::from_iter((0..2 * STEPS).map(|_| run(7)));
    assert_eq!(outcomes[0].as_ref().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(outcomes.last(), Some(&Ok(Vec::from_iter((0..=STEPS).map(expected)))));
    assert_eq!(lab.states(), Vec::<PathBuf>::new());
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::copy(from, to).map(drop).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    fs::read_dir(from).unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
}

/// Never make this fixture again: it stands for the states that users hold. That commit saved them, with its interval
/// set to 0, and was then killed.
#[test]
fn the_states_of_commit_1060dfd_go_on() {
    let lab = Lab::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/states-1060dfd"), lab.folder.path());
    let has_gone_on = || std::mem::take(&mut *lab.notes.lock().unwrap()).contains("way=unlisted");
    let case = |space, start: &[i64], moves: &[(&[i64], u64)]| LatticeCase {
        space,
        region: None,
        moves: moves.iter().map(|&(by, weight)| (by.into(), weight)).collect(),
        piece: None,
        start: Some(start.into()),
        finish: Finish::Anywhere,
    };
    let board = |sides: [i64; 2], wrapped| Space::Box { sides: sides.into(), wrapped, holes: [].into() };
    let slides = (-13..=13).filter(|&length| length != 0).flat_map(|length| [vec![length, 0], vec![0, length]]);
    let rook = LatticeCase {
        moves: slides.map(|by| (by, 1)).collect(),
        piece: Some("rook"),
        ..case(board([14, 9], 0), &[0, 2], &[])
    };
    let octant =
        case(Space::Orthant, &[0; 3], &[(&[-1, -1, 1], 1), (&[-1, 1, 0], 1), (&[0, 1, -1], 1), (&[1, 0, 1], 1)]);
    let cylinder = case(board([5, 7], 1), &[2, 3], &[(&[1, 0], 2), (&[0, 1], 1), (&[-1, -1], 1)]);
    let between = Case { start: Some((1, 2)), stop: Stop::At((3, 3)), ..Case::knight(9, 12) };
    let returning = Case { start: None, stop: Stop::AtStart, ..Case::knight(3, 4) };
    let king = Vec::from_iter(leaper(0, 1).into_iter().chain(leaper(1, 1)).map(|(row, column)| (vec![row, column], 1)));
    let around = LatticeCase { moves: king, ..case(board([5, 7], 1), &[0, 1], &[]) };
    for (case, steps, method, modulus) in [
        (around, 40, Method::Limbs, None),
        (Case::knight(15, 15).general(), 30, Method::Stencil, Some(1_000_003u32)),
        (between.general(), 30, Method::Limbs, None),
        (Case::knight(41, 41).general(), 400, Method::Limbs, None),
        (rook, 25, Method::Stencil, Some(1_000_003)),
        (octant, 16, Method::Stencil, Some(1_000_003)),
        (returning.general(), 12, Method::Stencil, Some(1_000_003)),
        (cylinder, 40, Method::Stencil, None),
    ] {
        let builder =
            modulus.into_iter().fold(case.problem().to_builder(), |builder, modulus| builder.modulus(modulus));
        let counts = lab.run(by(method), &builder.build().unwrap(), steps, usize::MAX).unwrap();
        let reduced = |count: BigUint| modulus.map_or(count.clone(), |modulus| count % modulus);
        assert!(counts.into_iter().eq(case.counts(steps).into_iter().map(reduced)) && has_gone_on(), "{case:?}");
    }
    assert_eq!(lab.states(), Vec::<PathBuf>::new());
}
