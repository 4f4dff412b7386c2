//! Every setting and question of a `Counter`, against the textbook count.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use turanga::{
    Backend, BigUint, Board, BoardList, Counter, ErrorKind, Method, Problem, Question, Remedy, Result, Row, Rows,
    StepsRule,
};
use turanga_oracle::Case;

fn counts(rows: Rows) -> Result<Vec<BigUint>> {
    rows.map(|row| row.map(Row::into_count)).collect()
}

fn engines(rows: &Rows) -> Vec<&str> {
    rows.provenance().map(|made| made.engine()).collect()
}

fn knight(side: u64) -> Problem {
    Problem::builder(Board::square(side).unwrap()).build().unwrap()
}

/// A hook, and what it has heard.
fn listener() -> (impl FnMut(&str) + Send, Arc<Mutex<String>>) {
    let heard = Arc::new(Mutex::new(String::new()));
    let text = heard.clone();
    (move |note: &str| text.lock().unwrap().push_str(note), heard)
}

#[test]
fn each_method_is_used_when_named() -> Result<()> {
    let case = Case::knight(13, 13);
    for (method, last) in [(Method::ClosedForm, 3), (Method::Stencil, 70), (Method::Recurrence, 70)] {
        let rows = Counter::new().method(method).table(&case.problem(), 0..=last)?;
        assert_eq!((rows.method(), engines(&rows).is_empty()), (method, method == Method::ClosedForm));
        assert_eq!(counts(rows)?, case.counts(last));
    }
    let refusal = Counter::new().method(Method::ClosedForm).count(&case.problem(), 4).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::InvalidInput);
    Ok(())
}

#[test]
fn backends_devices_and_verify_choose_the_engines() -> Result<()> {
    let (case, devices) = (Case::knight(9, 11), turanga::devices());
    let adapter = devices.adapters.first().expect("these tests need an adapter: run `cargo xtask test`");
    assert!(adapter.to_string().contains(adapter.name()) && ["vulkan", "metal", "dx12"].contains(&adapter.api()));
    assert_eq!((adapter.kind() == "software", devices.threads), (adapter.is_software(), rayon::current_num_threads()));

    let ((hook, notes), stencil) = (listener(), Counter::new().method(Method::Stencil));
    let on_gpu = stencil.clone().backend(Backend::Gpu).device(adapter.name()).on_note(hook);
    for (counter, used) in [
        (stencil.clone().backend(Backend::Cpu), &["cpu"][..]),
        (on_gpu, &["gpu"]),
        (stencil.verify(true), &["cpu", "gpu"]),
    ] {
        let rows = counter.table(&case.problem(), 0..=30)?;
        assert_eq!(engines(&rows), used);
        assert!(rows.provenance().all(|made| [adapter.name(), &devices.instructions[0]].contains(&made.device())));
        assert_eq!(counts(rows)?, case.counts(30));
    }
    assert_eq!(notes.lock().unwrap().contains("software adapter"), adapter.is_software());

    let unknown = Counter::new().device("no such card").count(&case.problem(), 3).unwrap_err();
    assert!(unknown.kind() == ErrorKind::InvalidInput && unknown.to_string().contains(adapter.name()));
    Ok(())
}

#[test]
fn every_question_has_an_estimate_and_a_detail() -> Result<()> {
    let ((hook, details), problem) = (listener(), knight(15));
    let counter = Counter::new().on_detail(hook);
    let questions = [
        (Question::Table(30.into()), Method::Stencil),
        (Question::Map(30), Method::Stencil),
        (Question::Recurrence, Method::Recurrence),
    ];
    for (question, method) in questions {
        let estimate = counter.estimate(&problem, &question)?;
        assert!(estimate.method() == method && estimate.seconds() > 0.0 && estimate.bytes() > 0.0);
    }
    assert_eq!(*details.lock().unwrap(), "", "nothing has run");
    // 8^30 has 28 digits.
    assert_eq!(counter.estimate(&problem, &Question::Table(30.into()))?.digits() as u32, 28);

    counter.count(&problem, 30)?;
    assert_eq!(counter.map(&problem, 30)?.provenance().count(), 1);
    counter.recurrence(&problem)?;
    assert_eq!(details.lock().unwrap().matches("estimated at").count(), 3);
    Ok(())
}

#[test]
fn a_refusal_carries_its_remedies_and_names_no_flag() {
    let (small, problem) = (Counter::new().memory(100_000), knight(1001));
    let refusals =
        [small.count(&problem, 1000).err(), small.map(&problem, 1000).err(), small.recurrence(&problem).err()];
    for refusal in refusals.map(Option::unwrap) {
        assert!(refusal.kind() == ErrorKind::TooLarge && refusal.remedies().contains(&Remedy::Memory), "{refusal}");
        assert!(refusal.to_string().starts_with(refusal.message()) && !refusal.to_string().contains("--"), "{refusal}");
        assert_eq!(refusal.clone().context("job 3").to_string(), format!("job 3: {refusal}"));
    }
}

#[test]
fn a_batch_is_refused_whole_or_run_in_order() -> Result<()> {
    let (boards, rule): (BoardList, StepsRule) = ("3..9:3,4x5".parse()?, "0..12".parse()?);
    let job =
        |(_, board): (String, Board)| Ok((Problem::builder(board.clone()).build()?, rule.for_board(&board)?.unwrap()));
    let jobs = boards.into_iter().map(job).collect::<Result<Vec<_>>>()?;
    let tables = Counter::new().tables(jobs.clone())?;
    assert!(tables.estimate().total_digits() > tables.estimate().digits());
    let tables = tables.collect::<Result<Vec<_>>>()?;
    assert_eq!(
        Vec::from_iter(tables.iter().map(|rows| rows.problem().board().to_string())),
        ["3x3", "4x5", "6x6", "9x9"]
    );
    for (rows, (height, width)) in tables.into_iter().zip([(3, 3), (4, 5), (6, 6), (9, 9)]) {
        assert_eq!(counts(rows)?, Case::knight(height, width).counts(12));
    }

    let untouched = Counter::new().on_progress(|_| panic!("a job was run"));
    let too_large = (knight(1_000_001), 1_000_000.into());
    assert_eq!(untouched.tables(jobs.into_iter().chain([too_large])).unwrap_err().kind(), ErrorKind::TooLarge);
    Ok(())
}

#[test]
fn a_checkpoint_is_a_marked_folder_of_its_own() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let counter = Counter::new().on_progress(|_| ControlFlow::Continue(()));
    assert_eq!(counter.clone().checkpoint(folder.path().join("new")).count(&knight(5), 10)?, 2_807_808u32.into());
    assert!(folder.path().join("new/turanga-format-1").exists());
    assert!(counter.checkpoint(folder.path()).count(&knight(5), 10).unwrap_err().to_string().contains("holds `new`"));
    Ok(())
}

#[cfg(feature = "bench")]
#[test]
fn a_benchmark_times_both_engines() -> Result<()> {
    let mut benchmark = turanga::bench::Benchmark::new(&Counter::new().threads(1))?;
    assert_eq!((benchmark.devices().threads, benchmark.forecast(&knight(17), 16)?), (1, None));
    benchmark.run("17x17", &knight(17), 16, 2)?;
    // 8^16 is 49 bits: one prime of 51 bits or two of 28, and a spare.
    let [case] = benchmark.cases() else { panic!("one case was run") };
    assert_eq!((case.cpu.moduli, case.gpu.expect("these tests need an adapter").moduli), (2, 3));
    assert!(benchmark.forecast(&knight(33), 32)?.is_some() && benchmark.crossover(1e9).is_none());
    assert!(benchmark.svg().contains("side of the board") && benchmark.start_up_seconds() > 0.0);
    assert!(benchmark.png().unwrap().starts_with(b"\x89PNG"));
    Ok(())
}
