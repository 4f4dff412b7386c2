//! The job scripts, run by a stand-in for `sbatch`. `cargo xtask slurm` tries them on the real one.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::lab::{Lab, TURANGA, assert_has, ends_with};

const SPEC: &str = "boards = ['5..8', \"@$(touch hacked)'\\nEND_OF_SPEC\\n.txt\"]\nstarts = 'corner'\nsteps = '0..9'";
const MASK: &str = "$(touch hacked)'\nEND_OF_SPEC\n.txt";
const DIR: &str = "it's \"$HOME\"; `touch hacked`\n%j";

fn submit(lab: &Lab, sbatch: &str, options: &[&str]) -> std::process::Child {
    lab.write(MASK, "...\n.#.\n...");
    lab.write("bin/sbatch", format!("#!/bin/sh\n{sbatch}\n"));
    fs::set_permissions(lab.path("bin/sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", lab.path("bin").display());
    let mut command = lab.command(TURANGA);
    command.env("PATH", path).args(["sweep", "submit", "spec.toml", "--dir", DIR]).args(options).spawn().unwrap()
}

#[test]
fn the_scripts_run_the_sweep_and_keep_names_as_text() {
    let lab = Lab::new(SPEC);
    let sbatch = "id=$(ls | grep -c sh)1; cat > $id.sh; echo \"$@\" > $id.txt; echo 'Welcome to the cluster'; echo \"$id;cluster\"";
    let options =
        ["--shards=2", "--partition=big mem", "--time=2-0", "--memory=4GiB", "--threads=2", "--", "--qos=low"];
    assert_eq!(ends_with(0, submit(&lab, sbatch, &options)).out, "1\n11\n");
    let expected = lab.unbroken_csv();
    fs::remove_file(lab.path("spec.toml")).unwrap();
    fs::remove_file(lab.path(MASK)).unwrap();

    let [array, gather] = ["01.sh", "11.sh"].map(|name| lab.path(DIR).join("logs").join(name));
    for (script, own) in [(&array, "--array=1-2"), (&gather, "--dependency=afterok:1")] {
        for directive in [own, "\"--partition=big mem\"", "--time=2-0", "--mem=5142M", "--cpus-per-task=2", "--qos=low"]
        {
            assert_has(&fs::read_to_string(script).unwrap(), &format!("\n#SBATCH {directive}\n"));
            assert_has(&fs::read_to_string(script.with_extension("txt")).unwrap(), directive.trim_matches('"'));
        }
    }
    // The second shard is lost, so the gathering job has to make up for it.
    ends_with(0, lab.command("sh").arg(array).env("SLURM_ARRAY_TASK_ID", "1").spawn().unwrap());
    assert!(!ends_with(0, lab.command("sh").arg(gather).spawn().unwrap()).err.contains(" 0 done before"));
    let export = lab.command(TURANGA).args(["sweep", "export", DIR, "--format", "csv"]).spawn().unwrap();
    assert_eq!(ends_with(0, export).out, expected);
    assert!(!lab.files("").keys().any(|path| path.ends_with("hacked")));
}

#[test]
fn a_dry_run_only_prints() {
    let lab = Lab::new(SPEC);
    let scripts = ends_with(0, submit(&lab, "exit 1", &["--dry-run", "--gpus=a100:2"])).out;
    assert_has(&scripts, "#SBATCH --gpus=a100:2\n");
    assert_has(&scripts, "#SBATCH --cpus-per-gpu=4\n");
    assert_has(&scripts, " --require-gpu ");
    let gather = |more: &[&str]| {
        let scripts = ends_with(0, submit(&lab, "exit 1", &[&["--dry-run", "--gpus=1"], more].concat())).out;
        scripts.split_once("turanga-gather").unwrap().1.to_owned()
    };
    let plain = gather(&["--backend=gpu", "--", "--mem-per-gpu=8G", "--qos=low"]);
    let asks_for_gpu = ["--gpus", "-per-gpu", "--require-gpu", "--backend"].iter().any(|flag| plain.contains(flag));
    assert!(!asks_for_gpu && plain.contains("--qos=low"), "{plain}");
    let verifying = gather(&["--verify", "--threads=2"]);
    assert!(verifying.contains("--gpus=1") && !verifying.contains("--cpus-per-gpu"), "{verifying}");
    assert_has(&scripts, "#SBATCH --array=1-8\n");
    assert_has(&scripts, "#SBATCH --dependency=afterok:");
    assert!(!lab.path(DIR).exists());
}

#[test]
fn refusals_are_passed_on() {
    let lab = Lab::new(SPEC);
    assert_has(&ends_with(3, submit(&lab, "echo 'invalid partition' >&2; exit 1", &[])).err, "invalid partition");
    assert_has(&ends_with(2, submit(&lab, "echo 1", &["--partition=a\ntouch hacked"])).err, "line break");
    assert_has(&ends_with(2, submit(&lab, "echo 1", &["--gpus=1", "--backend=cpu"])).err, "idle");
}
