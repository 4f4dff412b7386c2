//! What the commands of a sweep share: its spec, its folder, and the jobs that it lacks.

use std::path::Path;

use turanga::sweep::{Results, Spec};
use turanga::{Error, ErrorKind};

use crate::arguments::counter;
use crate::console;
use crate::failure::{Outcome, refuse};

pub fn read_spec(path: &Path) -> Outcome<Spec> {
    let spec = Spec::read(path)?;
    spec.notes().for_each(console::note);
    Ok(spec)
}

pub fn open(folder: &Path) -> Outcome<Results> {
    Ok(counter(None, None).sweep_results(folder)?)
}

/// Refuses an unfinished sweep, unless the user has asked for what there is.
pub fn open_finished(folder: &Path, is_partial: bool) -> Outcome<Results> {
    let results = open(folder)?;
    let Missing { count, list } = Missing::of(&results)?;
    let jobs = results.spec().job_count();
    if count > 0 && !is_partial {
        refuse!("{count} of {jobs} jobs are not done; finish them with `sweep run`, or give --partial. Missing:{list}");
    } else if count > 0 {
        console::note(&format!("{count} of {jobs} jobs are not done, so rows are missing"));
    }
    Ok(results)
}

/// The jobs that lack rows.
pub struct Missing {
    pub count: usize,
    /// A line for each of the first few.
    pub list: String,
}

impl Missing {
    pub fn of(results: &Results) -> Outcome<Self> {
        const NAMED: usize = 10;
        let mut count = 0;
        let mut list = String::new();
        for job in results.missing() {
            let job = job?;
            count += 1;
            if count <= NAMED {
                list += &format!("\n  {job}");
            }
        }
        if count > NAMED {
            list += &format!("\n  and {} more", count - NAMED);
        }
        Ok(Self { count, list })
    }
}

pub fn create_folder(path: &Path) -> Outcome {
    std::fs::create_dir_all(path).map_err(|cause| {
        let message = format!("cannot make the folder `{}`: {cause}; name another with --output", path.display());
        Error::new(ErrorKind::InvalidInput, message).into()
    })
}
