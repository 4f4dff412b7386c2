//! What the machine has to count with.

use pyo3::prelude::*;
use turanga::Verdict;

use crate::error::invalid;
use crate::job::Job;

#[derive(IntoPyObject)]
pub struct Devices {
    processor: String,
    threads: usize,
    instructions: Vec<String>,
    adapters: Vec<Adapter>,
    advice: Option<String>,
}

#[derive(IntoPyObject)]
struct Adapter {
    number: usize,
    name: String,
    kind: String,
    api: String,
    driver: String,
    is_given: bool,
}

#[pyfunction]
pub fn devices(job: &Bound<'_, Job>) -> PyResult<Devices> {
    Job::run(job, |_| {
        let turanga::Devices { processor, threads, instructions, adapters, advice, .. } = turanga::devices();
        let adapters = adapters.iter().enumerate().map(|(number, adapter)| Adapter {
            number,
            name: adapter.name().into(),
            kind: adapter.kind(),
            api: adapter.api().into(),
            driver: adapter.driver(),
            is_given: adapter.is_given(),
        });
        Ok(Devices { processor, threads, instructions, adapters: adapters.collect(), advice })
    })
}

/// What is wrong with each kernel that fails.
#[pyfunction]
pub fn check_adapter(job: &Bound<'_, Job>, number: usize, name: String) -> PyResult<Vec<String>> {
    Job::run(job, move |_| {
        let adapter = turanga::devices().adapters.into_iter().nth(number).filter(|adapter| adapter.name() == name);
        let checks = adapter.ok_or_else(|| invalid("device", format!("this process has no `{name}`")))?.check()?;
        let faults = checks.into_iter().filter_map(|check| match check.verdict {
            Verdict::Wrong(reason) => Some(format!("{}, {}: {reason}", check.kernel, check.arithmetic)),
            Verdict::Right | Verdict::Unused => None,
        });
        Ok(faults.collect())
    })
}
