//! Runs a sharded sweep on a real one-node Slurm, which lives in a temporary folder and listens on loopback only.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{read, release_binary};
use crate::system::{has_program, install, is_root};

const PACKAGES: [&str; 4] = ["slurmctld", "slurmd", "slurm-client", "munge"];
const PROGRAMS: [&str; 5] = ["slurmctld", "slurmd", "sbatch", "munged", "mungekey"];
const PATIENCE: Duration = Duration::from_secs(600);

/// The last board outweighs the rest, so the shards split it by bits.
const SPEC: &str = "boards = ['5..15:2', '@ring.txt', 401]\nstarts = ['corner', '0,1']\nsteps = '0..900:100'\n";
/// A shell, or Slurm's patterns for log files, would change this name.
const AWKWARD_NAME: &str = "it's \"$HOME\" `id` 100%j";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Checks that `sweep submit` ends in the same table as an unbroken run.
pub fn run() -> Result<()> {
    ensure!(is_root(), "Slurm's daemons need root; run this under sudo, with these packages: {}", PACKAGES.join(" "));
    if !PROGRAMS.into_iter().all(has_program) {
        install(&PACKAGES, "This check needs Slurm", "install Slurm and MUNGE, with their daemons on the PATH")?;
    }
    let turanga = release_binary()?;
    // An interrupt then ends the waiting, so that the daemons are stopped.
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;

    let scratch = tempfile::tempdir()?;
    let (spec, plain, sharded) =
        (scratch.path().join("spec.toml"), scratch.path().join("plain"), scratch.path().join(AWKWARD_NAME));
    fs::write(&spec, SPEC)?;
    fs::write(scratch.path().join("ring.txt"), "....\n.##.\n....\n")?;
    let cluster = Cluster::start(scratch.path())?;
    let sweep = |action: &str| {
        let mut command = cluster.command(&turanga);
        command.args(["sweep", action]);
        command
    };
    read(sweep("run").arg(&spec).arg("--dir").arg(&plain))?;
    let options =
        ["--shards=3", "--partition=test", "--time=10", "--memory=200MiB", "--", &format!("--comment={AWKWARD_NAME}")];
    // A site's defaults must not override what the user asks for.
    let defaults = [("SBATCH_PARTITION", "absent"), ("SBATCH_TIMELIMIT", "1"), ("SBATCH_MEM_PER_NODE", "1")];
    read(sweep("submit").envs(defaults).arg(&spec).arg("--dir").arg(&sharded).args(options))?;
    // The jobs must not depend on files that the user may go on editing.
    fs::remove_file(&spec)?;
    wait_for("the jobs to end", || Ok(read(cluster.command("squeue").arg("--noheader"))?.is_empty()))?;

    let jobs = read(cluster.command("squeue").args(["--noheader", "--states=all", "--array", "--format=%T %l %m %k"]))?;
    ensure!(
        jobs == format!("COMPLETED 10:00 272M {AWKWARD_NAME}\n").repeat(4),
        "the jobs ended as\n{jobs}{}",
        logs(&sharded.join("logs"))
    );
    ensure!(logs(&sharded.join("logs")).contains("other shards"), "no job was split, or its log is lost");
    ensure!(read(sweep("export").arg(&sharded))? == read(sweep("export").arg(&plain))?, "the exports differ");
    check_memory_limit(&cluster, &turanga, scratch.path())?;
    println!("Three shards and the job that gathers them ran on Slurm, and their export equals an unbroken run's.");
    Ok(())
}

/// A job must keep to the memory that Slurm gave it.
fn check_memory_limit(cluster: &Cluster, turanga: &Path, scratch: &Path) -> Result<()> {
    let (spec, folder) = (scratch.join("large.toml"), scratch.join("large"));
    fs::write(&spec, "boards = 8001\nstarts = '1,2'\nends = '2,4'\nsteps = 9001\nmod = 7\n")?;
    let mut submit = cluster.command(turanga);
    read(
        submit.args(["sweep", "submit", "--shards=1"]).arg(&spec).arg("--dir").arg(&folder).args(["--", "--mem=50M"]),
    )?;
    wait_for("the jobs to end", || Ok(read(cluster.command("squeue").arg("--noheader"))?.is_empty()))?;
    let logs = logs(&folder.join("logs"));
    ensure!(logs.contains("(the limit is 42 MB)"), "a job did not keep to four fifths of its 50 MiB:\n{logs}");
    Ok(())
}

/// The daemons stop when this is dropped.
struct Cluster {
    folder: PathBuf,
    daemons: Vec<Child>,
}

impl Cluster {
    fn start(scratch: &Path) -> Result<Self> {
        let mut cluster = Self { folder: scratch.join("slurm"), daemons: Vec::new() };
        let folder = cluster.folder.clone();
        for name in ["state", "spool", "logs"] {
            fs::create_dir_all(folder.join(name))?;
        }
        fs::write(folder.join("slurm.conf"), configuration(&folder)?)?;
        fs::write(folder.join("cgroup.conf"), "CgroupPlugin=cgroup/v1\n")?;

        let file = |option: &str, name: &str| format!("--{option}={}", folder.join(name).display());
        read(Command::new("mungekey").args(["--create", &file("keyfile", "munge.key")]))?;
        let files = [
            ("key-file", "munge.key"),
            ("socket", "munge.socket"),
            ("pid-file", "munge.pid"),
            ("seed-file", "munge.seed"),
        ];
        let munge_options = files.map(|(option, name)| file(option, name));
        cluster
            .spawn("munged", ["--foreground", "--force"].into_iter().chain(munge_options.iter().map(String::as_str)))?;
        wait_for("MUNGE to start", || cluster.check_daemons().map(|()| folder.join("munge.socket").exists()))?;
        cluster.spawn("slurmctld", ["-D"])?;
        cluster.spawn("slurmd", ["-D"])?;
        wait_for("the node to be idle", || {
            cluster.check_daemons()?;
            Ok(cluster.command("sinfo").args(["--noheader", "--format=%T"]).output()?.stdout == b"idle\n")
        })?;
        Ok(cluster)
    }

    /// A command that sees this cluster, and not any other that the machine belongs to.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("SLURM_CONF", self.folder.join("slurm.conf"));
        command
    }

    fn spawn<'a>(&mut self, daemon: &str, options: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let log = File::create(self.folder.join("logs").join(daemon))?;
        let child = self.command(daemon).args(options).stdout(log.try_clone()?).stderr(log).spawn();
        self.daemons.push(child.with_context(|| format!("cannot start {daemon}"))?);
        Ok(())
    }

    fn check_daemons(&mut self) -> Result<()> {
        for daemon in &mut self.daemons {
            ensure!(daemon.try_wait()?.is_none(), "a daemon has stopped:\n{}", logs(&self.folder.join("logs")));
        }
        Ok(())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.daemons.len() > 1 {
            let _ = self.command("scancel").arg("--partition=test").output();
        }
        for daemon in self.daemons.iter_mut().rev() {
            // SIGTERM lets slurmctld take its helper process with it.
            if Command::new("sh").args(["-c", &format!("kill {}", daemon.id())]).output().is_err() {
                let _ = daemon.kill();
            }
            let _ = daemon.wait();
        }
    }
}

fn configuration(folder: &Path) -> Result<String> {
    let host = read(Command::new("hostname").arg("-s"))?;
    let free = [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?];
    let (controller_port, node_port) = (free[0].local_addr()?.port(), free[1].local_addr()?.port());
    let (host, folder) = (host.trim(), folder.display());
    Ok(format!(
        "ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000
PartitionName=test Nodes=ALL Default=YES State=UP
"
    ))
}

fn wait_for(event: &str, mut has_happened: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !has_happened()? {
        if INTERRUPTED.load(Ordering::Relaxed) || start.elapsed() > PATIENCE {
            bail!("gave up waiting for {event}");
        }
        sleep(Duration::from_millis(250));
    }
    Ok(())
}

fn logs(folder: &Path) -> String {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect()
}
