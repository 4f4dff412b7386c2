//! Sweeps through the library.
#![cfg(feature = "sweep")]

use turanga::sweep::{self, Shard, Slurm, Spec};
use turanga::{Counter, Remedy, Result};
use turanga_oracle::Case;

const SPEC: &str = "boards = '5..8'\nsteps = '0..12'";

#[test]
fn shards_fill_a_folder_that_reads_back() -> Result<()> {
    let (folder, spec, counter) = (tempfile::tempdir().unwrap(), SPEC.parse::<Spec>()?, Counter::new());
    assert_eq!((spec.job_count(), spec.variants().count(), spec.has_probability()), (4, 1, false));
    assert_eq!(counter.sweep_results(&folder).unwrap_err().remedies(), [Remedy::RunSweep]);

    let first = counter.sweep(&spec, &folder, "1/2".parse()?)?;
    let pending = sweep::pending(&counter, &spec, Some(folder.path()), Shard::WHOLE)?.collect::<Result<Vec<_>>>()?;
    let missing = counter.sweep_results(&folder)?.missing().collect::<Result<Vec<_>>>()?;
    assert!((1..4).contains(&first.computed) && first.computed + pending.len() == 4);
    assert!(pending.iter().map(|left| &left.job().board).eq(missing.iter().map(|job| &job.board)));
    assert!(pending.iter().all(|left| left.share() == Shard::WHOLE && left.disk_bytes() > 0.0));
    assert_eq!(Some(pending[0].seconds()), pending[0].estimate().map(|estimate| estimate.seconds()));

    assert_eq!(counter.sweep(&spec, &folder, Shard::WHOLE)?.reused, first.computed);
    let results = counter.sweep_results(&folder)?;
    for (sequence, side) in results.spec().sequences()?.zip(5..) {
        let (sequence, expected) = (sequence?, Case::knight(side, side).counts(12));
        assert!(sequence.by_steps);
        assert!(results.rows(&sequence.jobs[0]).map(|row| row.unwrap().into_count()).eq(expected));
    }
    assert!(
        results.runs()?.is_empty()
            && results.growth_chart()?.unwrap().svg().contains("nxn")
            && results.counts_chart()?.unwrap().svg().contains("8x8")
    );
    Ok(())
}

#[test]
fn job_scripts_carry_the_spec_and_the_settings() -> Result<()> {
    let (folder, spec, counter) = (tempfile::tempdir().unwrap(), SPEC.parse()?, Counter::new().verify(true));
    let [array, gather] = sweep::scripts(&counter, &spec, folder.path(), &Slurm::new("/opt/turanga", 3))?;
    assert!(array.contains("--array=1-3") && array.contains("exec /opt/turanga") && array.contains("--verify"));
    assert!(gather.contains("--dependency=afterok") && gather.contains("5..8"));
    assert!(
        sweep::submit(&counter, &spec, folder.path(), &Slurm::new("/opt/turanga", 0))
            .unwrap_err()
            .to_string()
            .contains("0 shards")
    );
    Ok(())
}
