//! Sweeps in other dimensions, over regions, ends and files of step sets.

use super::export::example;
use super::lab::{Lab, assert_has};

fn bfiles(lab: &Lab) -> Vec<(String, String)> {
    lab.succeeds("sweep export out --format bfile --output b/");
    let files = lab.files("b").into_iter();
    files.map(|(name, content)| (name.display().to_string(), String::from_utf8(content).unwrap())).collect()
}

/// The last of a CSV's columns, without its heading.
fn counts(csv: &str) -> Vec<&str> {
    csv.lines().skip(1).filter_map(|line| line.rsplit(',').next()).collect()
}

#[test]
fn named_step_sets_become_a_bfile_each_even_without_their_file() {
    let lab = Lab::new(&example("octant.toml").replace("0..60", "0..29"));
    lab.write("octant-models.txt", example("octant-models.txt"));
    (1..=2).for_each(|shard| _ = lab.succeeds(&format!("sweep run spec.toml --dir out --shard {shard}/2")));
    std::fs::remove_file(lab.path("octant-models.txt")).unwrap();

    let published = [
        ("b064036.txt", "\n11 20447658\n"),
        ("b148778.txt", "\n29 1385969645879384\n"),
        ("b149090.txt", "\n29 2702137210824097\n"),
        ("b150811.txt", "\n26 115932847417593590\n"),
    ];
    let files = bfiles(&lab);
    assert_eq!(Vec::from_iter(files.iter().map(|(name, _)| name)), published.map(|(name, _)| name));
    files.iter().zip(published).for_each(|((_, content), (_, line))| assert_has(content, line));
    assert_has(&lab.csv("out"), "board,name,piece,start,end,steps,count\noctant,A064036,");
    assert_has(&lab.succeeds("sweep run out/spec.toml --dir out").err, "0 computed, 4 done before");
}

#[test]
fn a_name_stays_text_in_a_file_name() {
    let lab = Lab::new("boards = 'half-line'\nmoves = '@m'\nsteps = 2");
    lab.write("m", "a/../../b: 1\nDyck: 1 -1\ndyck: 1:2 -1\nPólya's: 1 2");
    lab.run("out");
    let expected = [("Dyck.txt", "2 2\n"), ("Pólya_s.txt", "2 4\n"), ("a_b.txt", "2 1\n"), ("dyck~2.txt", "2 6\n")];
    assert_eq!(bfiles(&lab), expected.map(|(name, content)| (name.to_owned(), content.to_owned())));
}

#[test]
fn regions_weights_and_sets_of_ends() {
    let lab = Lab::new(
        "boards = 'infinite'\nmoves = '1 -1 0:2'\nwhere = ['x >= 0', 'none']\nends = ['start', 'x >= 3', '0 4', 'outside']\nsteps = 4",
    );
    lab.run("out");
    // The moves are two of +-1/2. On the half-line: a Catalan number, 8 + 1 walks that end high, and those of three
    // steps that end at 0. On the line: binomial coefficients of 8.
    let csv = lab.csv("out");
    assert_has(&csv, "board,where,piece,start,end,steps,count\n");
    assert_eq!(counts(&csv), ["42", "9", "43", "14", "70", "9", "71", "0"]);
}

#[test]
fn totals_over_all_lengths_follow_the_side_of_a_cube() {
    let lab = Lab::new(
        "boards = '1..4'\ndimensions = 3\nmoves = '1,0,0 0,1,0 0,0,1'\nstart = 'corner'\nend = 'x=y and y=z'\nsteps = 'any'",
    );
    lab.run("out");
    // The partial sums of (3n)! / n!^3.
    assert_eq!(lab.succeeds("sweep export out --format bfile").out, "1 1\n2 7\n3 97\n4 1777\n");
    assert_has(&lab.csv("out"), "end,steps,count\n");
    assert_has(&lab.csv("out"), ",,1777\n");
    assert_has(&lab.fails(2, "sweep plot out"), "no steps");
}

#[test]
fn each_end_is_a_job() {
    let lab = Lab::new("boards = 'infinite'\nmoves = '1 -1'\neach_end = '0 <= x <= 4'\nsteps = 4");
    lab.run("out");
    assert_eq!(counts(&lab.csv("out")), ["6", "0", "4", "0", "1"]);
}

#[test]
fn a_king_in_space_is_not_a_wazir_and_a_ferz() {
    let lab = Lab::new("boards = 'infinite'\ndimensions = 3\npieces = ['king', 'wazir+ferz']\nsteps = 1");
    lab.run("out");
    assert_eq!(counts(&lab.csv("out")), ["26", "18"]);
}

#[test]
fn faults_are_named_with_their_lines() {
    for (spec, fault) in [
        ("boards = 'octant'\nmoves = '@m'\nsteps = 1", "flat: the step"),
        ("boards = 5\nmoves = '@bad'\nsteps = 1", "line 2, `moves`: bad: line 3"),
        ("boards = 5\nmoves = '@missing'\nsteps = 1", "line 2, `moves`: cannot read"),
        ("boards = 5\ndimensions = [2, 3]\nsteps = 1", "line 2, `dimensions`"),
        ("boards = 5\nwhere = 'x*y > 0'\nsteps = 1", "line 2, `where`"),
        ("boards = 5\nsteps = ['any', 3]", "`any` stands alone"),
        ("boards = 5\nsteps = 'any'", "do not fit together"),
        ("boards = [5, 7]\neach_end = 'x=0'\nsteps = 1", "the same on every board"),
    ] {
        let lab = Lab::new(spec);
        lab.write("m", "flat: 1,0 0,1");
        lab.write("bad", "a: 1,0\n\nb: 1,0 left");
        assert_has(&lab.fails(2, "sweep run spec.toml --dry-run"), fault);
    }
}
