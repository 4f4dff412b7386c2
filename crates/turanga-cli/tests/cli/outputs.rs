//! Where results are written, and what is said of b-files.

use crate::common::Sandbox;

const COUNT: &str = "turanga count --board 5 --steps 2";

#[test]
fn an_open_descriptor_is_written_through() {
    let sandbox = Sandbox::new();
    sandbox.ok("ln -s /dev/stdout link");
    for (path, descriptor) in [("/dev/stdout", 1), ("link", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3)] {
        sandbox.ok(&format!("echo before > log; ({COUNT} -o {path}; echo after >&{descriptor}) {descriptor}>> log"));
        assert_eq!(sandbox.read("log"), "before\n24\nafter\n", "{path}");
    }
    sandbox.ok(&format!("(echo before; {COUNT} -o /dev/stdout; echo after) > log"));
    assert_eq!(sandbox.read("log"), "before\n24\nafter\n");
}

#[test]
fn a_name_that_promises_something_else_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("-o results/", "no such folder"),
        ("-o results/.", "no such folder"),
        ("-o counts.pdf", ".pdf"),
        ("-o counts.JPG", ".jpg"),
        ("-o counts.xlsx --format csv", ".xlsx"),
        ("-o counts.png --format csv", ".png"),
    ] {
        sandbox.fails(&format!("{COUNT} {flags}"), 2, cause);
    }
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn a_bfile_that_the_oeis_would_refuse_gets_one_note() {
    for (flags, note) in [
        ("--steps 0..8:2 --format bfile", Some("from 0 to 2, and the OEIS takes only consecutive indices; --offset")),
        ("--steps 0..8:2 --format bfile --offset 0", None),
        ("--steps 1600..1610 --format bfile", Some("index 1600 has over 1000 characters")),
        ("--steps 0..8 -o b123456.txt", Some("add --format bfile")),
        ("--steps 0..8 -o b123456.txt --format bfile", None),
        ("--steps 0..8 -o b12.txt", None),
    ] {
        let ran = Sandbox::new().run(&format!("turanga table --board 5 {flags}"));
        assert_eq!((ran.status, ran.stderr.lines().count()), (0, usize::from(note.is_some())), "{flags}: {ran:?}");
        assert!(note.is_none_or(|note| ran.stderr.contains(note)), "{flags}: {ran:?}");
    }
}
