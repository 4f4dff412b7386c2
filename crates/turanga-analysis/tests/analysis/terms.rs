//! The reader of terms: every dress, what is doubtful, and noise.

use fastrand::Rng;
use num_bigint::BigInt;
use turanga_analysis::guess::Terms;

#[test]
fn files_read_the_same_in_any_dress() {
    let files = [
        "0 1\n1 -2\n2 300\n",
        "\u{feff}# A000000\r\n\r\n0 1\r\n1\t\u{2212}2  # a comment\r\n 2 300",
        "n,a(n)\n0,1\n1,-2\n2,300\n",
        "1, -2, 300, ...",
        "[1, -2,\n 300, ...]",
        "1\n-2\n300",
        "Table (2)\n1 -2 300",
        "L := [1,\n -2, 300]:",
        "vals = [\n1,\n-2,\n300\n];",
        "x <- c(1, -2, 300)",
        "a = np.array([1, -2, 300])",
        "Out[7]= {1, -2, 300}",
        "%1 = [1, -2, 300]",
        "a(n) = 1, -2, 300.",
        "A000000 ,1,-2,300,",
        "[(0, 1), (1, -2), (2, 300)]",
        "[[1], [-2], [300]]",
        "[1]   1  -2\n[3] 300",
        "%I A000000 M1\n%S A000000 1,2,\n%T A000000 300\n%V A000000 1,-2,\n%W A000000 300\n%N A000000 Some 3 terms.",
    ];
    for file in files {
        assert_eq!(Terms::read(file), Ok(Terms::new(0, [1, -2, 300])), "{file}");
    }
    for file in ["-1 7\n0 8", "{{-1, 7}, {0, 8}}", "%S A000000 7,8\n%O A000000 -1,1"] {
        assert_eq!(Terms::read(file), Ok(Terms::new(-1, [7, 8])), "{file}");
    }
}

#[test]
fn fractions_share_a_denominator() {
    let terms = Terms::read("1, -1/2, 2/6, 0").unwrap();
    assert_eq!((terms.values(), terms.denominator()), (&[6, -3, 2, 0].map(BigInt::from)[..], &6.into()));
    assert_eq!(terms.to_strings(), ["1", "-1/2", "1/3", "0"]);
    assert_eq!(terms.clone().modulo(7u8).unwrap().to_strings(), ["1", "3", "5", "0"]);
    assert!(terms.modulo(3u8).unwrap_err().to_string().contains("denominator"));
}

#[test]
fn doubtful_files_are_refused() {
    let files = [
        ("0 1\n1 2\n3 5\n", "line 3: there is a gap"),
        ("0 1\n2 2\n4 5\n", "line 2: there is a gap"),
        ("0 1\n1 2\n1 2\n", "do not rise"),
        ("0 1\n1 2\n2 4\n3\n", "line 4 is not an index and a term"),
        ("0 1\n1 2\n2 1,234\n", "line 3"),
        ("1\n20\n1,234\n", "group the digits"),
        ("1\n20\n2 188\n", "in `2 188`"),
        ("1, 20, 2 188", "in `2 188`"),
        ("1\t20\t2 188", "in `2 188`"),
        ("1 20 2\u{202f}188", "group the digits"),
        ("1 20 2'188", "group the digits"),
        ("0 1, 1 2, 2 5", "in `0 1`"),
        ("0 1 2 3\n1 2 5 14", "indices or terms"),
        ("[1, 2, 5]\n[1, 3, 9]", "line 1 is not an index and a term"),
        ("{{0, 1}, {2, 5}}", "gap"),
        ("[1, 2, 5, 1", "never closed"),
        ("[1] 1 2\n[4] 5", "line 2 should begin with R's label [3]"),
        ("%S A000001 1,2\n%S A000002 1,3", "line 2: A000002 is a second entry"),
        ("%S A000001 1,2\n%U A000001 9", "missing"),
        ("%S A000001 1,2,\n5,14\n%T A000001 42", "line 2 has numbers but no tag"),
        ("offset = 1\n1, 2, 5", "line 1"),
        ("L=1,\n2,\n5", "line 1"),
        ("a(1) = 1\na(2) = 2", "line 1"),
        ("1, 2,, 4", "missing"),
        ("1, 2, 1/0", "`1/0` is not"),
        ("1, 2, 42...", "is not"),
        ("1, 2, #N/A, 4", "`#N/A` is not an integer"),
        ("1, 2, 1.5E+20", "`1.5E+20` is not an integer"),
    ];
    for (file, cause) in files {
        let message = Terms::read(file).expect_err(file).to_string();
        assert!(message.contains(cause), "{file}: {message}");
    }
}

#[test]
fn random_terms_read_back_however_they_are_wrapped() {
    let mut random = Rng::with_seed(1);
    for _ in 0..500 {
        let first = random.i32(-3..4);
        let values = Vec::from_iter((0..random.usize(3..15)).map(|_| random.i64(..) >> random.u32(..64)));
        let width = random.usize(2..6);
        let wrapped = |words: Vec<String>| Vec::from_iter(words.chunks(width).map(|row| row.join(", "))).join(",\n");
        let list = wrapped(values.iter().map(i64::to_string).collect());
        let pairs = wrapped((first..).zip(&values).map(|(n, value)| format!("{{{n}, {value}}}")).collect());
        let labelled =
            (1..).step_by(width).zip(list.replace(',', "").lines()).map(|(n, row)| format!("[{n}] {row}\n")).collect();
        let record = format!("%S A000001 {}\n%O A000001 {first},2", list.replace([' ', '\n'], ""));
        for (first, file) in
            [(0, format!("L := [{list}]:")), (first, format!("{{{pairs}}}")), (0, labelled), (first, record)]
        {
            assert_eq!(Terms::read(&file), Ok(Terms::new(first, values.clone())), "{file}");
        }
    }
}

#[test]
fn noise_is_refused_or_has_only_terms_that_were_written() {
    let words = [
        "1",
        "0",
        "23",
        "456",
        "-",
        "/",
        ",",
        " ",
        " ",
        "\n",
        "\n",
        "[",
        "]",
        "(",
        ")",
        "[1] ",
        "L=",
        "...",
        "#",
        "é",
        "%S A000001 ",
        "%O A000001 ",
    ];
    let mut random = Rng::with_seed(2);
    let mut accepted = 0;
    for _ in 0..50_000 {
        let file = String::from_iter((0..random.usize(..12)).map(|_| words[random.usize(..words.len())]));
        let Ok(terms) = Terms::read(&file) else { continue };
        let mut written = file.split(|c: char| !c.is_ascii_digit() && c != '-');
        let is_written = |term: &String| written.any(|word| word == term || word == "-0");
        assert!(file.contains('/') || terms.to_strings().iter().all(is_written), "{file}");
        accepted += usize::from(terms.values().len() > 1);
    }
    assert!(accepted > 200, "{accepted}");
}
