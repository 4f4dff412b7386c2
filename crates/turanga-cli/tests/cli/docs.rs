//! Every `console` block of the README and the manual runs, and prints what it shows.
//!
//! The commands of one page share an empty folder, with a copy of `examples/`. Only standard output is compared, and
//! a line of `...` stands for any lines. A command that must fail ends in `; echo $?`. A picture that a command
//! writes must equal the file of that name in `docs/pictures/`, if there is one.

use std::fs;
use std::path::Path;

use crate::common::Sandbox;

/// Each command of a page, with the lines that follow it.
fn transcripts(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut transcripts: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => transcripts.push((command, Vec::new())),
                None => transcripts.last_mut().expect("a block begins with a command").1.push(line),
            }
        }
    }
    transcripts
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => {
            printed.first().is_some_and(|first| first.trim_end() == line.trim_end()) && matches(rest, &printed[1..])
        }
    }
}

#[test]
fn the_manual_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "crates/turanga-cli/README.md"].map(|path| root.join(path));
    let (mut commands, mut faults) = (0, Vec::new());
    for path in manual.filter(|path| path.extension() == Some("md".as_ref())).chain(readmes) {
        let (page, sandbox) = (fs::read_to_string(&path).unwrap(), Sandbox::new());
        assert!(sandbox.command("cp -R \"$0\" .").arg(root.join("examples")).status().unwrap().success());
        for (command, shown) in transcripts(&page) {
            let ran = sandbox.run(command);
            commands += 1;
            if ran.status != 0 || !matches(&shown, &ran.stdout.lines().collect::<Vec<_>>()) {
                faults.push(format!(
                    "{}: `{command}` gave {}\n{:.2000}{}",
                    path.display(),
                    ran.status,
                    ran.stdout,
                    ran.stderr
                ));
            }
        }
        for name in sandbox.files() {
            if fs::read(root.join("docs/pictures").join(&name))
                .is_ok_and(|kept| kept != fs::read(sandbox.path(&name)).unwrap())
            {
                faults.push(format!("docs/pictures/{name} is not what {} draws", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(commands > 30, "only {commands} commands were found");
}
