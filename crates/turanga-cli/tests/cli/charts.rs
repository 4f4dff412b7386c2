//! Charts of tables and of sweeps, and the classes in pixels and in LaTeX.

use crate::common::Sandbox;

/// The heights of a line's dots, as shares of the way from its last to its first.
fn relative_heights(svg: &str, line: &str) -> Vec<f64> {
    let (_, rest) = svg.split_once(&format!("<g><title>{line}</title>")).unwrap_or_else(|| panic!("{line}: {svg}"));
    let (marks, _) = rest.split_once("</g>").unwrap();
    let heights = marks.split(" cy=\"").skip(1).map(|rest| rest.split('"').next().unwrap().parse().unwrap());
    let heights: Vec<f64> = heights.collect();
    let last = heights[heights.len() - 1];
    heights.iter().map(|height| (height - last) / (heights[0] - last)).collect()
}

#[test]
fn points_lie_at_their_values() {
    let sandbox = Sandbox::new();
    // The published counts on 5 x 5 are 1, 8, 24, 128 and 480. The returns on a line are central binomials.
    for (flags, line, values) in [
        ("-b 5,7 -s 0..4", "5x5", vec![1.0, 1.0, 24.0 / 64.0, 128.0 / 512.0, 480.0 / 4096.0]),
        ("-b infinite --moves '1 -1' --end start -s 0..6", "", [1.0, 0.5, 0.375, 0.3125].map(f64::log10).into()),
        (
            "-b infinite --moves '1 -1' --each-end '0<=x<=1' -s 0..5",
            "to 1",
            [0.5, 0.375, 0.3125].map(f64::log10).into(),
        ),
        // On 3 x 3 a king has 3 moves in a corner, 5 on an edge and 8 in the centre.
        (
            "-b 3 -p king --start a1 --end b2 -s 1..3 --probability --legal",
            "",
            [1.0 / 3.0, 2.0 / 15.0, 52.0 / 225.0].map(f64::log10).into(),
        ),
        // From the centre, a king has 0, 3 and 8 moves on sides of 1, 2 and 3, and 8 on any larger.
        ("-b 1..4 -p king -s 1", "", vec![3.0, 8.0, 8.0]),
    ] {
        let heights = relative_heights(&sandbox.ok(&format!("turanga table {flags} -f svg")), line);
        let last = values[values.len() - 1];
        assert_eq!(heights.len(), values.len(), "{flags}");
        for (height, value) in heights.iter().zip(&values) {
            assert!((height - (value - last) / (values[0] - last)).abs() < 0.001, "{flags}: {heights:?}");
        }
    }
}

#[test]
fn a_table_draws_the_chart_of_its_sweep() {
    for (boards, steps) in [("5..9:2", "0..2000"), ("5..50", "0..9"), ("3..9", "n-1"), ("3..9,4x5..9", "6")] {
        let sandbox = Sandbox::new();
        sandbox.write("spec.toml", format!("boards = '{boards}'\nsteps = '{steps}'"));
        sandbox.ok("turanga sweep run spec.toml --dir out && turanga sweep plot out");
        sandbox.ok(&format!("turanga table --board {boards} --steps {steps} --output table.svg"));
        assert_eq!(sandbox.read("table.svg"), sandbox.read("out/plots/counts.svg"), "{boards}");
    }
}

#[test]
fn a_legend_names_only_what_varies() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = 5\npieces = ['knight', 'king']\ncumulative = [false, true]\nsteps = '0..4'");
    sandbox.write("<b>.txt", "...\n.#.\n...\n");
    let of_sweep = "turanga sweep run spec.toml --dir out && turanga sweep plot out && cat out/plots/counts.svg";
    for (line, texts) in [
        ("turanga table -b 5,7 -s 0..4 -f svg", ["Counts against steps: knight from centre", "5x5", "7x7"]),
        (
            "turanga table -b 5..7,4x5..7 -s 3 -f svg",
            ["Counts against board size: knight from centre, t = 3", "nxn", "4xn"],
        ),
        ("turanga table -b '4,@<b>.txt' --start a1 -s 0..4 -f svg", ["Steps t", "4x4", "@&lt;b&gt;.txt"]),
        (of_sweep, ["Counts against steps: 5x5 from centre", "king cumulative", "knight not cumulative"]),
    ] {
        let svg = sandbox.ok(line);
        assert!(texts.iter().all(|text| svg.contains(&format!(">{text}</text>"))), "{line}: {svg}");
    }
}

#[test]
fn walks_that_meet_no_wall_make_a_level_line() {
    let svg = Sandbox::new().ok("turanga table --board infinite --piece 1,2+1,0 --steps 0..90000:9000 --format svg");
    let mut heights = Vec::from_iter(svg.split(" cy=").skip(1).map(|rest| rest.split(' ').next()));
    assert_eq!(heights.len(), 11);
    heights.dedup();
    assert_eq!(heights.len(), 1);
}

#[test]
fn what_has_no_chart_is_refused() {
    let sandbox = Sandbox::new();
    // The first three would take hours.
    for (flags, cause) in [
        ("table -b 9001 -s 0..99000 --mod 7", "residue"),
        ("table -b 9001 -s 0..9000 --offset 0", "--offset"),
        ("table -b 8001..9001 -s 8000..9000 --antidiagonals", "antidiagonals"),
        ("table -b 4 --moves '1,0 0,1' -s any", "no steps"),
        ("table -b 3 -s 1..9", "every count is zero"),
        ("count -b 5 -s 3", "no format for a .svg"),
    ] {
        sandbox.fails(&format!("turanga {flags} --output chart.svg"), 2, cause);
    }
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn charts_and_classes_can_be_png() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = 5\nsteps = '0..4'");
    sandbox.ok("turanga sweep run spec.toml --dir out && turanga sweep plot out --format png --output .");
    sandbox.ok("turanga table -b 5 -s 0..4 -o table.png && turanga classes -b 5 -o classes.png");
    sandbox.ok("turanga table -b half-line --moves '1 -1' -s 0..60 -f data | turanga asymptotics - -o estimates.png");
    let read = |name: &str| std::fs::read(sandbox.path(&format!("{name}.png"))).unwrap();
    assert!(["growth", "counts", "classes", "estimates"].iter().all(|name| read(name).starts_with(b"\x89PNG")));
    assert!(read("table") == read("counts"));
}

#[test]
fn classes_print_their_matrix_as_latex() {
    let sandbox = Sandbox::new();
    sandbox.ok("turanga classes --board 5 --output matrix.tex");
    let published = r"\begin{array}{rrrrr}
0 & 1 & 0 & 0 & 0 \\
8 & 0 & 2 & 0 & 0 \\
0 & 2 & 0 & 4 & 0 \\
0 & 0 & 2 & 0 & 2 \\
0 & 0 & 0 & 2 & 0
\end{array}";
    assert!(sandbox.read("matrix.tex").contains(published));
    sandbox.fails("turanga classes --board 41 --format latex", 2, "limit of 128");
}
