//! The folder's format, and folders that must be refused.

use std::path::Path;

use sha2::{Digest, Sha256};
use turanga_oracle::Case;

use super::lab::{Lab, assert_has, is_segment};

fn sha256(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Never make this fixture again: it stands for the folders that users hold.
#[test]
fn a_folder_in_format_1_still_opens() {
    let lab = Lab::new("");
    lab.copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/sweep/format-1"), "old");
    let table = lab.csv("old");
    for (steps, count) in Case::knight(5, 5).counts(40).iter().enumerate() {
        assert_has(&table, &format!("\n5x5,knight,centre,any,exact,{steps},{count}\n"));
        assert_has(&table, &format!("\n5x5,knight,centre,any,97,{steps},{}\n", count % 97u8));
    }
    assert_has(&table, "\n'@notch.txt,knight,centre,any,exact,1,7\n");
    assert_eq!(lab.succeeds("sweep run old/spec.toml --dir old").err, "jobs: 0 computed, 4 done before\n");

    let resumed = lab.succeeds("count --board 7 --steps 40 --backend cpu --checkpoint old --verbose");
    assert_has(&resumed.err, "moduli were saved earlier");
    assert_eq!(resumed.out, format!("{}\n", Case::knight(7, 7).counts(40)[40]));
}

/// Never make this fixture again either. Gessel's walks to anywhere are OEIS A060900.
#[test]
fn a_folder_of_lattice_walks_from_commit_1060dfd_still_opens() {
    let lab = Lab::new("");
    lab.copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/sweep/lattices-1060dfd"), "old");
    let table = lab.csv("old");
    for (steps, count) in [1, 2, 7, 21, 78, 260, 988].into_iter().enumerate() {
        assert_has(&table, &format!("quarter-plane,\"{{-1,-1 -1,0 1,0 1,1}}\",top-left,any,{steps},{count}\n"));
    }
    assert_eq!(lab.succeeds("sweep run old/spec.toml --dir old").err, "jobs: 0 computed, 8 done before\n");
    lab.succeeds("sweep run old/spec.toml --dir new");
    assert_eq!(lab.csv("new"), table);
}

#[test]
fn results_can_be_checked_and_traced_without_turanga() {
    let lab = Lab::new("boards = 5\nsteps = 10");
    lab.succeeds("sweep run spec.toml --dir out --backend cpu");
    for (path, content) in lab.files("out/results") {
        let line = String::from_utf8(content).unwrap();
        let data = line.split_once(r#""data":"#).unwrap().1.strip_suffix("}\n").unwrap();
        assert_eq!(line, format!("{{\"sha256\":\"{}\",\"data\":{data}}}\n", sha256(data)));
        assert_eq!(path, Path::new(&format!("{}.jsonl", sha256(&line))));
    }
    let [record] = &lab.records("out/results")[..] else { panic!("one job makes one record") };
    assert_eq!(record["rows"], serde_json::json!({"10": {"count": "2807808"}}));
    assert_has(record["question"]["problem"].as_str().unwrap(), "board=5x5");
    assert_eq!(record["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(record["engines"][0]["engine"], "cpu");
    assert!(record["engines"][0]["device"].as_str().is_some_and(|device| !device.is_empty()));
}

#[test]
fn results_that_disagree_are_not_exported_until_verified() {
    let lab = Lab::new("boards = 5\nsteps = 10");
    lab.run("out");
    let data = lab.records("out/results")[0].to_string().replace("2807808", "2807809");
    let line = format!("{{\"sha256\":\"{}\",\"data\":{data}}}\n", sha256(&data));
    lab.write(format!("out/results/{}.jsonl", sha256(&line)), line);
    assert_has(&lab.fails(3, "sweep export out"), "verify = true");

    lab.write("spec.toml", "boards = 5\nsteps = 10\nverify = true");
    assert_has(&lab.run("out"), "1 computed");
    assert!(lab.csv("out").ends_with(",10,2807808\n"));
}

#[test]
fn foreign_and_newer_folders_are_refused_and_left_untouched() {
    let lab = Lab::new("boards = 5\nsteps = 10");
    lab.write("thesis/chapter.tex", "Knights");
    lab.run("newer");
    std::fs::rename(lab.path("newer/turanga-format-1"), lab.path("newer/turanga-format-2")).unwrap();
    let before = lab.files("");
    assert!(before.keys().any(|path| is_segment(path)));
    for (dir, message) in [("thesis", "not a sweep's folder"), ("newer", "format 2"), ("spec.toml", "is a file")] {
        for command in [
            "sweep run spec.toml --dir",
            "sweep submit spec.toml --dir",
            "sweep status",
            "sweep export",
            "sweep plot",
            "count --board 5 --steps 1 --checkpoint",
        ] {
            assert_has(&lab.fails(2, &format!("{command} {dir}")), message);
        }
    }
    assert_has(&lab.fails(2, "sweep export absent"), "holds no sweep");
    assert_eq!(lab.files(""), before);
}

#[test]
fn a_job_past_a_limit_stops_the_sweep_before_it_begins() {
    let lab = Lab::new("boards = [5, 100001]\nsteps = 1e6");
    assert_has(&lab.fails(2, "sweep run spec.toml --dir out"), "100001x100001 knight");
    assert_eq!(lab.records("out").len(), 0);
}
