//! Every `console` block of the README and the manual runs, and prints what it shows, and no link is broken.
//!
//! The commands of one page share an empty folder, with a copy of `examples/`. Only standard output is compared, and
//! a line of `...` stands for any lines. A command that must fail ends in `; echo $?`. A picture that a command
//! writes must equal the file of that name in `docs/pictures/`, if there is one.

use std::fs;
use std::path::{Path, PathBuf};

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

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The Markdown files of the repository's top folder and of the manual.
fn pages() -> impl Iterator<Item = PathBuf> {
    let entries = [root(), root().join("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()))
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || "-_ ".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let mut links = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let written = text.split("](").skip(1).chain(text.split("src=\"").skip(1));
        for link in written.filter_map(|rest| rest.split([')', '"']).next()).filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = fs::read_to_string(target).unwrap_or_else(|_| panic!("{}: {link}", page.display()));
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            let is_found = heading.is_empty() || headings.any(|line| anchor(line.trim_start_matches('#')) == heading);
            assert!(is_found, "{}: {link}", page.display());
            links += 1;
        }
    }
    assert!(links > 100, "only {links} links were found");
}

#[test]
fn the_manual_is_true() {
    let root = root();
    let (mut commands, mut faults) = (0, Vec::new());
    for path in pages().chain([root.join("crates/turanga-cli/README.md")]) {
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
