//! A sharded sweep on a real one-node Slurm.

pub fn run() -> anyhow::Result<()> {
    anyhow::bail!("not written yet")
}
