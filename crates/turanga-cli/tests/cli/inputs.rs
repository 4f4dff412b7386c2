//! Masks, moves and offsets, wherever a command takes them.

use crate::common::Sandbox;
use sha2::{Digest, Sha256};

const STAIRS: &str = ".,.,.,,\n,.,.,.,\n,,.,.,.\n";

#[test]
fn every_command_that_reads_a_mask_takes_its_hole() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.json", "[[0, 0, 0], [0, 1, 0], [0, 0, 0]]");
    sandbox.write("verse.txt", "kā".repeat(8));
    for (line, expected) in [
        ("count --start all --steps 1", "16\n"),
        ("map --start all --steps 0", "1 1 1\n1 # 1\n1 1 1\n"),
        ("tour count --closed", "1\n"),
        ("verse figures verse.txt", "turanga: it reads as itself along a knight's tour\n"),
    ] {
        sandbox.fails(&format!("turanga {line} --board @ring.json"), 2, "--hole");
        assert_eq!(sandbox.ok(&format!("turanga {line} --board @ring.json --hole 1")), expected);
    }
    sandbox.fails("turanga count --board 5 --steps 1 --hole 1", 2, "for a mask");

    sandbox.write("spec.toml", "boards = '@ring.json'\nhole = 1\nstarts = 'all'\nsteps = 1");
    assert_eq!(sandbox.ok("turanga sweep run spec.toml --dir out && turanga sweep export out -f bfile"), "1 16\n");
}

fn stored(spec: &str) -> String {
    let checksum: String = Sha256::digest(spec).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("# sha256 of the lines below: {checksum}\n{spec}")
}

#[test]
fn a_stored_spec_keeps_the_meaning_that_its_steps_had() {
    let sandbox = Sandbox::new();
    let count = |spec: &str| {
        sandbox.write("spec.toml", spec);
        sandbox.ok("rm -rf out && turanga sweep run spec.toml --dir out && turanga sweep export out -f bfile")
    };
    let spec = |moves: &str| format!("boards = '5'\nsteps = '4'\nmoves = {moves}");
    assert_eq!(count(&spec("'(1 2) (-1 -2)'")), "4 4\n");
    assert_eq!(count(&stored(&spec("'(1 2) (-1 -2)'"))), "4 90\n");
    // One step to the right leaves the board on the third move; a step of 0 on a line would not.
    assert_eq!(count(&stored(&spec("'@sets'\n[step_sets]\nsets = ['N: {0,1}']"))), "4 0\n");
}

#[test]
fn what_may_surprise_gets_a_note_and_a_dead_end_a_way_on() {
    let sandbox = Sandbox::new();
    sandbox.write("compass.toml", "boards = 5\nmoves = 'N E'\nsteps = 2");
    sandbox.write("steps.toml", "boards = 'infinite'\nmoves = [1, -1]\nsteps = 2");
    sandbox.write("terms.txt", "1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012");
    for (line, note) in [
        ("count --board 5 --moves 'N E' --steps 2", "rows run down"),
        ("sweep run compass.toml --dry-run", "rows run down"),
        ("sweep run steps.toml --dry-run", "a step set of its own"),
        ("guess terms.txt --format oeis", "the first term is a(0)"),
    ] {
        let ran = sandbox.run(&format!("turanga {line}"));
        assert!(ran.status == 0 && ran.stderr.contains(note), "{ran:?}");
    }
    assert_eq!(sandbox.run("turanga count --board quarter-plane --moves 'N E' --steps 2").stderr, "");
    assert!(
        sandbox.ok("turanga guess terms.txt --offset 1").contains("(n + 2) a(n+1) - (4 n + 2) a(n) = 0 for n >= 1")
    );
    for (line, remedy) in [
        ("recurrence --board quarter-plane", "`guess`"),
        ("recurrence --board 5..9:2", "once for each"),
        ("tour show desika", "verse example desika"),
        ("tour show rudrata --hole 0", "--hole is for a grid"),
        ("verse figures 'kā kā kā kā'", "pipe it in"),
    ] {
        sandbox.fails(&format!("turanga {line}"), 2, remedy);
    }
    let ran = sandbox.run("turanga count --board octant --piece king --steps 20000 --memory 100GB");
    assert!(ran.status == 2 && ran.stderr.contains("points") && !ran.stderr.contains("--memory"), "{ran:?}");
}

/// The first release read the stairs as a plain 3 x 3, which has 8 x 2^10 walks.
#[test]
fn a_stored_spec_keeps_the_meaning_that_its_masks_had() {
    let sandbox = Sandbox::new();
    let spec = format!(
        "boards = \"@stairs\"\nstarts = \"all\"\nsteps = \"10\"\n\n[masks]\nstairs = {:?}\n",
        Vec::from_iter(STAIRS.lines())
    );
    sandbox.write("stored.toml", stored(&spec));
    sandbox.write("written.toml", spec);
    let count = |name: &str| {
        sandbox.ok(&format!("turanga sweep run {name}.toml --dir {name} && turanga sweep export {name} -f bfile"))
    };
    assert_eq!([count("stored"), count("written")], ["10 8192\n", "10 288\n"]);
    assert_eq!(sandbox.ok("cp stored.toml stored/spec.toml && turanga sweep export stored -f bfile"), "10 8192\n");
}

#[test]
fn arithmetic_in_a_move_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = 5\nmoves = '1,0*2 -1,0'\nsteps = 2");
    for line in ["count --board 5 --moves '1,0*2 -1,0' --steps 2", "sweep run spec.toml --dry-run"] {
        let ran = sandbox.run(&format!("turanga {line}"));
        assert!(ran.status == 0 && ran.stderr.matches("the piece is {-1,0 1,0}").count() == 1, "{ran:?}");
    }
    assert_eq!(sandbox.run("turanga count --board 5 --piece zebra+1,2 --steps 2").stderr, "");
}

#[test]
fn an_offset_renumbers_an_export_and_a_recurrence() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = 5\nsteps = '0..4:2'");
    sandbox.ok("turanga sweep run spec.toml --dir out");
    assert!(sandbox.run("turanga sweep export out -f bfile").stderr.contains("--offset"));
    assert_eq!(sandbox.ok("turanga sweep export out -f bfile --offset 1"), "1 1\n2 24\n3 480\n");
    sandbox.fails("turanga sweep export out --offset 1", 2, "--format bfile");

    // On 3 x 3 a knight in the corner has 2^t walks, and one in the centre has none after the first.
    let formulas = |start| {
        sandbox.ok(&format!("turanga recurrence --board 3 --start {start} --offset 2 --format oeis | tail -n 2"))
    };
    assert_eq!(formulas("corner"), "G.f.: x^2/(1 - 2*x).\na(n) = 2*a(n-1) for n >= 3.\n");
    assert_eq!(formulas("centre"), "G.f.: x^2.\na(n) = 0 for n >= 3.\n");
}
