//! Every command against every flag that says how to run. A flag works or is refused, and is never ignored.

use crate::common::{Ran, Sandbox};

/// Each flag, with a value whose effect shows on a small job.
const FLAGS: [&str; 9] = [
    "--threads 5000",
    "--memory 1B",
    "--verbose",
    "--verify",
    "--backend gpu",
    "--device no-such-adapter",
    "--require-gpu",
    "--method stencil",
    "--checkpoint saved",
];

/// Each command, and for each flag in turn whether it works (`w`) or is refused (`-`).
const COMMANDS: [(&str, &str); 35] = [
    ("wwwwwwwww", "count -b 5 -s 6"),
    ("wwwwwwwww", "count -b 5 -s 6 --probability --legal"),
    ("wwwwwwwww", "count -b 5 -s shortest --end a1"),
    ("wwwwwwwww", "table -b 5,7 -s 0..6"),
    ("wwwwwwwww", "table -b 5 -s 6 --each-end x=0"),
    ("wwwwwwww-", "table -b 5 -s 6 --each-end x=0 --probability --legal"),
    ("wwwwwww--", "recurrence -b 5"),
    ("wwwwwww--", "map -b 5 -s 6"),
    ("wwwwwww--", "map -b 5 -s 6 --probability --legal"),
    ("wwww-----", "map -b 5 -s shortest"),
    ("wwwwwww--", "sweep run spec.toml --dir out"),
    ("www------", "classes -b 5"),
    ("www------", "reach -b 5 -s 0..6"),
    ("www------", "reach -b 5 -s 0..6 --wrap torus"),
    ("www------", "growth -b 5"),
    ("www------", "growth -b 5 -f svg"),
    ("www------", "expect -b 5"),
    ("www------", "guess terms.txt"),
    ("www------", "guess terms.txt --kind algebraic"),
    ("www------", "asymptotics terms.txt"),
    ("www------", "sweep run many.toml --dir done 2> /dev/null && turanga sweep analyse done"),
    ("wwww----w", "tour count -b 3x7"),
    ("wwww----w", "tour recurrence --rows 3 --closed"),
    ("wwww----w", "paths -b 3x7"),
    ("w----w---", "bench -b 5 --repeats 1"),
    ("---------", "tour find -b 5"),
    ("---------", "tour check terms.txt"),
    ("---------", "tour show rudrata"),
    ("---------", "tour double rudrata"),
    ("---------", "verse read terms.txt"),
    ("---------", "verse solve terms.txt"),
    ("---------", "sweep status out"),
    ("---------", "sweep export out"),
    ("---------", "completions bash"),
    ("---------", "man-pages pages"),
];

/// Runs a line beside the files that it may need, and lists the files afterwards.
fn run(line: &str) -> (Ran, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = '5'\nsteps = 6");
    sandbox.write("many.toml", "boards = '5'\nsteps = '0..30'");
    sandbox.write("terms.txt", "1 1 2 5 14 42 132 429 1430 4862 16796 58786 208012");
    (sandbox.run(&format!("turanga {line}")), sandbox.files())
}

fn assert_works(command: &str, flag: &str) {
    let name = flag.split(' ').next().unwrap();
    let is_silent = matches!(name, "--verify" | "--backend" | "--require-gpu" | "--method");
    let (ran, files) = run(&format!("{command} {flag} {}", if is_silent { "--verbose" } else { "" }));
    let says = |status, words| ran.status == status && ran.stderr.contains(words);
    let has_effect = match name {
        "--threads" => says(2, "5000 threads"),
        "--memory" => says(2, "the limit is 1.0 B"),
        "--verbose" => says(0, "estimated at"),
        "--verify" => says(0, "ran on the gpu") || says(0, "verifying"),
        "--backend" => says(0, "ran on the gpu") && !says(0, "ran on the cpu"),
        "--device" => ran.status != 0 && ran.stderr.contains("no-such-adapter"),
        "--require-gpu" => {
            says(3, "GPU") || says(0, "estimated at") && run("count -b 5 -s 1 --require-gpu").0.status == 0
        }
        "--method" => says(0, "method stencil"),
        _ => ran.status == 0 && files.contains(&"saved".into()),
    };
    assert!(has_effect, "{command} {flag}: {ran:?}");
}

#[test]
fn every_flag_works_or_is_refused() {
    for (marks, command) in COMMANDS {
        for (mark, flag) in marks.chars().zip(FLAGS) {
            if mark == 'w' {
                assert_works(command, flag);
                continue;
            }
            let (ran, _) = run(&format!("{command} {flag}"));
            let is_named = ["unexpected argument '--", "a GPU", "drop the checkpoint"]
                .iter()
                .any(|words| ran.stderr.contains(words));
            assert!(ran.status == 2 && ran.stdout.is_empty() && is_named, "{command} {flag}: {ran:?}");
        }
    }
}

#[test]
fn a_method_that_cannot_use_the_backend_is_refused() {
    for method in ["closed-form", "limbs"] {
        let line = format!("turanga count -b infinite -s 6 --backend gpu --method {method}");
        Sandbox::new().fails(&line, 2, "drop the method, or the backend");
    }
}
