//! The command as a process: files, pipes, signals and devices.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::Sandbox;

/// The first board takes no time, and the second takes minutes.
const QUICK_THEN_SLOW: &str = "exec turanga table --board 5,3001 --steps 9000 --backend cpu";
const WITHOUT_ADAPTERS: &str = "VK_DRIVER_FILES=/nonexistent VK_ICD_FILENAMES=/nonexistent WGPU_BACKEND=vulkan turanga";

#[test]
fn a_finished_board_is_written_before_the_next_is_done() {
    let sandbox = Sandbox::new();
    let slow = format!("{QUICK_THEN_SLOW} --format bfile");
    let mut child = sandbox.command(&slow).stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("5 ") && child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn an_interrupted_run_leaves_the_old_file_and_no_other() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        sandbox.write("out.csv", "precious");
        let slow = format!("{QUICK_THEN_SLOW} --output out.csv --verbose");
        let mut child = sandbox.command(&slow).stderr(Stdio::piped()).spawn().unwrap();
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(notes.any(|note| note.unwrap().contains("ran on")), "the first board is being written");
        sandbox.ok(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!((sandbox.files(), sandbox.read("out.csv")), (vec!["out.csv".into()], "precious".into()));
    }
}

#[test]
fn a_full_disk_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("out.csv", "precious");
    // A limit on the size of files makes writes fail as a full disk does.
    sandbox.fails("trap '' XFSZ; ulimit -f 8; turanga table -b 5 -s 0..2000 -o out.csv", 3, "could not write");
    assert_eq!((sandbox.files(), sandbox.read("out.csv")), (vec!["out.csv".into()], "precious".into()));
}

#[test]
fn output_goes_through_links_and_into_devices() {
    let sandbox = Sandbox::new();
    sandbox.ok("ln -s real link && turanga count -b 5 -s 2 -o link && test -L link");
    assert_eq!(sandbox.read("real"), "24\n");
    assert_eq!(sandbox.ok("turanga count -b 5 -s 2 -o /dev/stdout | cat"), "24\n");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let ran = Sandbox::new().run("turanga table --board 5 --steps 0..10^6 --format bfile | head -2");
    assert_eq!((ran.status, &*ran.stdout), (0, "0 1\n1 8\n"));
    assert!(ran.stderr.lines().all(|line| line.starts_with("note: ")), "{ran:?}");
}

#[test]
fn a_software_adapter_is_called_what_it_is() {
    let sandbox = Sandbox::new();
    let devices = sandbox.json("turanga devices --format json");
    let is_software = devices["adapters"][0]["software"].as_bool().expect("these tests need an adapter");
    let ran = sandbox.run("unset NODEVICE_SELECT XDG_RUNTIME_DIR; turanga count -b 5 -s 10 --backend gpu");
    assert_eq!((&*ran.stdout, ran.stderr.contains("software adapter")), ("2807808\n", is_software));
    assert!(!ran.stderr.contains("error"), "{}", ran.stderr);

    let bench = sandbox.json("turanga bench --board 9,17 --repeats 2 --format json");
    assert_eq!((&bench["adapter"]["software"], &bench["ladder"][1]["steps"]), (&is_software.into(), &16.into()));
    // 8^16 is 49 bits: one prime of 51 bits or two of 28, and a spare.
    assert_eq!([&bench["ladder"][1]["cpu"]["moduli"], &bench["ladder"][1]["gpu"]["moduli"]], [2, 3]);
    let octant = sandbox.json("turanga bench --board octant --steps 20 --repeats 1 --format json");
    assert!(octant["lattices"][0]["steps"] == 20 && octant["lattices"][0]["gpu"]["moduli"] == 3, "{octant}");
    for format in ["text", "svg"] {
        assert_eq!(sandbox.ok(&format!("turanga bench -b 9 -f {format}")).contains("not a GPU"), is_software);
    }
}

#[test]
fn with_no_adapter() {
    let sandbox = Sandbox::new();
    sandbox.fails(&format!("{WITHOUT_ADAPTERS} count -b 5 -s 10 --backend gpu"), 3, "no GPU adapter");
    let verified = sandbox.run(&format!("{WITHOUT_ADAPTERS} count -b 5 -s 10 --verify"));
    assert!(verified.stdout == "2807808\n" && verified.stderr.contains("second CPU path"), "{verified:?}");
    assert!(sandbox.ok(&format!("{WITHOUT_ADAPTERS} bench -b 9")).contains("none found"));
}

#[test]
fn a_required_gpu_is_looked_for_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.fails(&format!("{WITHOUT_ADAPTERS} count -b 5 -s 10 --require-gpu"), 3, "a GPU is required");
    sandbox.fails("turanga count -b 5 -s 10 --require-gpu --backend cpu", 2, "uses no GPU");
    // A software adapter is no GPU, and a job that Slurm gave no GPU has none.
    let in_a_job = "unset CUDA_VISIBLE_DEVICES SLURM_JOB_GPUS SLURM_STEP_GPUS; SLURM_JOB_ID=7 turanga";
    sandbox.fails(&format!("{in_a_job} count -b 5 -s 10 --require-gpu --backend gpu"), 3, "a GPU is required");
    assert!(sandbox.ok(&format!("{in_a_job} devices")).contains("there is no hardware GPU"));
}

#[test]
fn completions_know_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.ok("turanga completions bash | bash -n");
    for shell in ["bash", "zsh", "fish"] {
        assert!(sandbox.ok(&format!("turanga completions {shell}")).contains("cumulative"));
    }
}

#[test]
fn every_command_has_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox.ok("turanga man-pages man/man1");
    assert!(sandbox.read("man/man1/turanga.1").contains(r"turanga\-table(1)"));
    assert!(sandbox.read("man/man1/turanga-tour-find.1").contains(r"\-\-closed"));
    sandbox.fails("turanga man-pages man/man1/turanga.1", 2, "cannot make the folder");
}
