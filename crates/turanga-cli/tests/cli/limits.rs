//! Limits of memory and time. Memory is tested under a real cap on the address space, which bounds what is resident.
#![cfg(target_os = "linux")]

use crate::common::Sandbox;

/// The line with 100 MB of address space beside the program's own image.
fn capped(line: &str) -> String {
    let image = std::fs::metadata(env!("CARGO_BIN_EXE_turanga")).unwrap().len().min(50_000_000);
    format!("ulimit -v {}; turanga {line}", (100_000_000 + image) / 1024)
}

#[test]
fn large_boards_and_long_lists_run_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.ok(&capped("map --board 3000 --steps 20 --output m.png"));
    assert_eq!(sandbox.ok(&capped("map --board 1x4000000 --steps 0 --format csv | tr -d 0,")), "1\n");
    let last = sandbox.ok(&capped("table --board 1..300000 --steps 1 --format bfile | tail -n 1"));
    assert_eq!(last, "300000 8\n");
    // The count is linear in the length, once the walks cannot reach both ends.
    let returning = |line: String| sandbox.ok(&line).trim().parse::<u128>().unwrap();
    let flags = "--start all --end start --steps 40";
    let [a, b] = [100, 101].map(|length| returning(format!("turanga count --board 3x{length} {flags}")));
    assert_eq!(returning(capped(&format!("count --board 3x1000000 {flags}"))), a + (b - a) * 999_900);
    assert_eq!(sandbox.ok(&capped("tour count --board 6 --closed")), "9862\n");
}

#[test]
fn the_rows_of_each_end_are_not_held() {
    let sandbox = Sandbox::new();
    let ends = "table --board infinite --piece wazir --each-end '0<=x<600 and 0<=y<600' --steps 2 --format bfile";
    let sums = "awk '{ walks += $2 } END { print NR, walks }'";
    // Four walks return, two reach 1,1, and one each reaches 2,0 and 0,2.
    assert_eq!(sandbox.ok(&capped(&format!("{ends} --offset 0 | {sums}"))), "360000 8\n");
}

#[test]
fn what_does_not_fit_the_cap_is_refused_and_does_not_abort() {
    for line in [
        "count --board 20001 --start 1,2 --end 2,4 --steps 30001 --memory 100GB",
        "classes --board 2000 --end 1,2",
        "tour count --board 7 --start a1",
        "tour find --board 5000",
    ] {
        Sandbox::new().fails(&capped(line), 2, "memory");
    }
}

#[test]
fn every_command_keeps_to_a_limit_of_memory() {
    for line in [
        "turanga classes --board 500 --memory 1MB",
        "turanga count --board 200 --piece queen --start a1 --end b3 --steps shortest --memory 10kB",
        "SLURM_MEM_PER_NODE=10 turanga tour count --board 6x8",
    ] {
        Sandbox::new().fails(line, 2, "memory");
    }
}

#[test]
fn jobs_that_are_each_within_the_limit_of_time_are_refused_for_their_total() {
    let sandbox = Sandbox::new();
    let flags = "--backend cpu --threads 1";
    sandbox.write("spec.toml", "boards = '2001..3001:2'\nstarts = '1,2'\nsteps = 40000");
    assert!(sandbox.ok(&format!("turanga sweep run spec.toml --dry-run {flags}")).contains("501 to run"));
    sandbox.fails(&format!("turanga table --board 2001..3001:2 --start 1,2 --steps 40000 {flags}"), 2, "in all");
    sandbox.fails(&format!("turanga sweep run spec.toml --dir out {flags}"), 2, "the first");
}

#[test]
fn results_that_no_disk_could_hold_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = 'infinite'\nsteps = '0..5000000'");
    sandbox.fails("turanga sweep run spec.toml --dir out", 2, "of disk");
    sandbox.fails("turanga table --board infinite --steps 0..5000000 --output out.csv", 2, "its disk has");
}

#[test]
fn a_long_run_is_announced() {
    use std::io::{BufRead, BufReader};

    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("exec turanga count --board 2001 --start 1,2 --steps 20000 --backend cpu --threads 1");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(child.stderr.take().unwrap());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(said.lines().next()));
    let first = receiver.recv_timeout(std::time::Duration::from_secs(60));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().unwrap().unwrap().starts_with("note: the run is estimated to take"));
}

#[test]
fn a_list_of_shortest_routes_is_refused_before_any_search() {
    let ran = Sandbox::new().run("turanga table --board 5,9000 --start a1 --end top-right --steps shortest");
    assert!(ran.status == 2 && ran.stderr.contains("on 9000x9000") && !ran.stderr.contains("5x5"), "{ran:?}");
}

#[test]
fn a_huge_torus_is_mapped_like_the_plane() {
    let sandbox = Sandbox::new();
    let map = |flags: &str| sandbox.json(&format!("turanga map {flags} --steps 5 --format json"));
    assert_eq!(map("--board 10000 --wrap torus --start corner"), map("--board infinite"));
    assert_eq!(map("--board 10000 --wrap torus"), map("--board 10000"));
    let ring = map("--board 1e9x3 --wrap cylinder --start corner");
    assert_eq!(ring["counts"], map("--board 11x3 --wrap cylinder --start corner")["counts"]);
}
