//! Shards that together make the table of an unbroken run.

use std::collections::BTreeSet;

use super::lab::{Lab, assert_has};

/// The last board outweighs the rest, so it is split by bits.
const UNEVEN: &str = "boards = ['5..12', 301]\nstarts = '0,1'\nsteps = '0..800:100'";

#[test]
fn shards_in_any_order_finish_the_sweep_and_repeat_no_work() {
    let lab = Lab::new(UNEVEN);
    for shard in [3, 1] {
        assert_has(&lab.succeeds(&format!("sweep run spec.toml --dir out --shard {shard}/3")).err, "1 split");
        assert_has(&lab.fails(2, "sweep export out"), "301x301");
    }
    lab.succeeds("sweep run spec.toml --dir out --shard 2/3");
    assert_eq!(lab.csv("out"), lab.unbroken_csv());
    assert_eq!(lab.records("out/results").len(), 9);
    let residues = lab.records("out/residues");
    assert_eq!(BTreeSet::from_iter(residues.iter().map(|record| record["modulus"].as_u64())).len(), residues.len());
}

#[test]
fn folders_from_separate_machines_merge_by_copying_even_with_damage() {
    let lab = Lab::new(UNEVEN);
    for (shard, machine) in [(1, "--threads 1"), (2, "--threads 3 --backend cpu --memory 200MB")] {
        lab.succeeds(&format!("sweep run spec.toml --dir machine{shard} --shard {shard}/2 {machine}"));
        lab.copy(format!("machine{shard}"), "out");
    }
    let (path, mut content) = lab.files("out/residues").pop_first().unwrap();
    content[1000] ^= 1;
    lab.write(lab.path("out/residues").join(path), content);

    let notes = lab.succeeds("sweep run spec.toml --dir out --verbose").err;
    for note in ["is damaged", "moduli were saved earlier", "1 computed, 8 done before"] {
        assert_has(&notes, note);
    }
    assert_eq!(lab.csv("out"), lab.unbroken_csv());
}
