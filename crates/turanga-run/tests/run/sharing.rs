//! How the CPU and the GPUs share a job. Each test forces an order of events, and a wrong one deadlocks until it fails.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, Once};

use crate::stand_ins::{Event, STEPS, StandIn, case, cases, counts, honest, meddler, stencil, with_notes};
use turanga_core::{Engine, error};
use turanga_oracle::{Case, Stop};
use turanga_run::{Method, PlannedAhead, Question, Runner, Settings, Worker};

/// A CPU that takes no step before `event` has happened so many times.
fn cpu_after(event: &Event, times: usize) -> Arc<dyn Engine> {
    let event = event.clone();
    StandIn { open: Box::new(move || event.wait(times)), ..StandIn::new("cpu", |_, _| Ok(())) }.slow()
}

#[test]
fn the_gpu_goes_on_while_the_cpu_holds_every_thread() {
    // Returning walks from every square have many parts, which the CPU builds and adds up on all its threads.
    const PARTS: usize = 7 * 8;
    let case = Case { start: None, stop: Stop::AtStart, ..Case::knight(13, 15) };
    for verify in [false, true] {
        let (held, gpu_runs, first) = (Event::default(), Event::default(), Once::new());
        let open = {
            let held = held.clone();
            Box::new(move || held.wait(rayon::current_num_threads()))
        };
        let counted = gpu_runs.clone();
        let count = move |_: &[u64], _: &mut _| {
            counted.happen();
            Ok(())
        };
        let gpu = Worker::new(Arc::new(StandIn { seconds: 100.0, open, ..StandIn::new("gpu", count) }), false);
        let hold = move |_: &[u64], _: &mut _| {
            let wait = |_: rayon::BroadcastContext<'_>| {
                held.happen();
                // Beside the CPU the GPU delivers one claim and runs a second. On its own it has just one.
                gpu_runs.wait(if verify { PARTS } else { 2 * PARTS });
            };
            first.call_once(|| drop(rayon::broadcast(wait)));
            Ok(())
        };
        let cpu = Arc::new(StandIn { seconds: 0.5, ..StandIn::new("cpu", hold) });
        let runner = Runner::with_engines(Settings { verify, ..stencil() }, cpu, vec![gpu]).unwrap();
        assert_eq!(counts(&runner, &case.problem()).unwrap(), case.counts(STEPS));
    }
}

#[test]
fn neither_the_result_nor_the_end_of_the_job_waits_for_a_gpu_to_open() {
    let (opening, answered) = (Event::default(), Event::default());
    let open = {
        let (opening, answered) = (opening.clone(), answered.clone());
        Box::new(move || {
            opening.happen();
            answered.wait(1);
            opening.happen();
        })
    };
    let gpu = Worker::new(Arc::new(StandIn { open, ..StandIn::new("gpu", |_, _| Ok(())) }), false);
    let runner = Runner::with_engines(stencil(), cpu_after(&opening, 1), vec![gpu]).unwrap();
    assert_eq!(counts(&runner, &case().problem()).unwrap(), case().counts(STEPS));
    turanga_run::allow_late_gpus();
    drop(runner);
    answered.happen();
    turanga_run::wait_for_late_gpus();
    opening.wait(2);
}

#[test]
fn the_gpu_begins_the_next_table_while_one_is_read() {
    let (first, second) = (Event::default(), Event::default());
    let events = (first.clone(), second.clone());
    let by_length = move |_: &[u64], residues: &mut Vec<Vec<u64>>| {
        if residues[0].len() > STEPS as usize { &events.1 } else { &events.0 }.happen();
        Ok(())
    };
    let never = StandIn::new("cpu", |_, _| panic!("the CPU was used")).slow();
    let settings = Settings { backend: turanga_run::Backend::Gpu, ..stencil() };
    let runner = Runner::with_engines(settings, never, vec![Worker::new(meddler("gpu", by_length), false)]).unwrap();
    let plan = |steps: u64| runner.plan(&case().problem(), &Question::Table(steps.into()));
    let mut planned = PlannedAhead::default();
    planned.add(0, plan(STEPS).unwrap());

    let mut tables = runner.tables([STEPS, STEPS + 1].into_iter().map(plan), planned.total());
    let unread = tables.next().unwrap().unwrap();
    second.wait(1);
    let rows = [unread, tables.next().unwrap().unwrap()].map(|mut table| table.next().unwrap().unwrap().into_count());
    assert_eq!(rows[..], case().counts(STEPS + 1)[STEPS as usize..]);
}

#[test]
fn under_auto_a_failed_gpu_leaves_the_job_to_the_cpu() {
    for case in cases() {
        let ((settings, notes), noted) = (with_notes(stencil()), Event::default());
        let (hook, event) = (settings.notes.clone().unwrap(), noted.clone());
        let announce = move |level, note: &dyn Fn() -> String| {
            hook(level, note);
            if level == turanga_run::Level::Notice {
                event.happen();
            }
        };
        let lost = Worker::new(meddler("gpu", |_, _| Err(error!(Device, "the device was lost"))), false);
        let settings = Settings { notes: Some(Arc::new(announce)), ..settings };
        let runner = Runner::with_engines(settings, cpu_after(&noted, 1), vec![lost]).unwrap();
        assert_eq!(counts(&runner, &case.problem()).unwrap(), case.counts(STEPS));
        assert!(notes.lock().unwrap().contains("goes on on the CPU: the device was lost"));
    }
}

#[test]
fn auto_takes_no_software_adapter_and_no_gpu_for_a_short_job() {
    for (is_software, cpu) in [(true, StandIn::new("cpu", |_, _| Ok(())).slow()), (false, honest("cpu"))] {
        let opened = Arc::new(Mutex::new(false));
        let flag = opened.clone();
        let gpu =
            StandIn { open: Box::new(move || *flag.lock().unwrap() = true), ..StandIn::new("gpu", |_, _| Ok(())) };
        let runner = Runner::with_engines(stencil(), cpu, vec![Worker::new(Arc::new(gpu), is_software)]).unwrap();
        assert_eq!(counts(&runner, &case().problem()).unwrap(), case().counts(STEPS));
        drop(runner);
        assert!(!*opened.lock().unwrap());
    }
}

#[test]
fn every_engine_gets_its_own_primes() {
    for case in cases() {
        let (began, used) = (Event::default(), Arc::new(Mutex::new(Vec::new())));
        let gpu = || {
            let (began, used, first) = (began.clone(), used.clone(), Once::new());
            let record = move |moduli: &[u64], _: &mut _| {
                used.lock().unwrap().extend_from_slice(moduli);
                first.call_once(|| began.happen());
                began.wait(2);
                Ok(())
            };
            Worker::new(meddler("gpu", record), false)
        };
        let runner = Runner::with_engines(stencil(), cpu_after(&began, 2), vec![gpu(), gpu()]).unwrap();
        assert_eq!(counts(&runner, &case.problem()).unwrap(), case.counts(STEPS));
        let used = used.lock().unwrap();
        assert_eq!(HashSet::<&u64>::from_iter(&*used).len(), used.len());
    }
}

#[test]
fn claims_grow_for_an_engine_that_is_faster_than_its_price() {
    let (sizes, done) = (Arc::new(Mutex::new(Vec::new())), Event::default());
    let (heard, event) = (sizes.clone(), done.clone());
    let record = move |moduli: &[u64], _: &mut _| {
        heard.lock().unwrap().push(moduli.len());
        moduli.iter().for_each(|_| event.happen());
        Ok(())
    };
    // 361 bits and a spare are 14 primes, each priced at one claim's time.
    let gpu = Worker::new(Arc::new(StandIn { seconds: 7.0, ..StandIn::new("gpu", record) }), false);
    let runner = Runner::with_engines(stencil(), cpu_after(&done, 14), vec![gpu]).unwrap();
    assert_eq!(counts(&runner, &case().problem()).unwrap(), case().counts(STEPS));
    let sizes = sizes.lock().unwrap();
    assert!(sizes[0] == 1 && sizes.iter().any(|&size| size > 1), "{sizes:?}");
}

#[test]
fn a_gpu_that_overtakes_the_limbs_gives_the_result() {
    let delivered = Event::default();
    let (event, settings) = (delivered.clone(), Settings { method: Method::Limbs, ..Settings::default() });
    // The limbs are wrong, and end only after the GPU's thread has.
    let spoil = move |values: &mut [num_bigint::BigInt]| {
        event.wait(1);
        values[50] += 1;
    };
    let cpu = StandIn { on_limbs: Some(Box::new(spoil)), ..StandIn::new("cpu", |_, _| Ok(())) }.slow();
    // The GPU's thread drops this as it ends, having delivered everything.
    thread_local!(static AT_EXIT: std::cell::RefCell<Option<OnDrop>> = const { std::cell::RefCell::new(None) });
    struct OnDrop(Event);
    impl Drop for OnDrop {
        fn drop(&mut self) {
            self.0.happen();
        }
    }
    let open =
        Box::new(move || AT_EXIT.with_borrow_mut(|slot| _ = slot.get_or_insert_with(|| OnDrop(delivered.clone()))));
    let gpu = Worker::new(Arc::new(StandIn { open, ..StandIn::new("gpu", |_, _| Ok(())) }), false);
    let runner = Runner::with_engines(settings, cpu, vec![gpu]).unwrap();
    assert_eq!(counts(&runner, &case().problem()).unwrap(), case().counts(STEPS));
}
