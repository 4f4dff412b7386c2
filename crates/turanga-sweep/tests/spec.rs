//! Reading specs as people write them.

use std::fs;

use turanga_core::{ErrorKind, Result};
use turanga_sweep::Spec;

fn read(file: impl AsRef<[u8]>) -> Result<Spec> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my masks")).unwrap();
    fs::write(folder.path().join("my masks/ring.txt"), "...\r\n.#.\r\n...\r\n").unwrap();
    fs::write(folder.path().join("spec.toml"), file).unwrap();
    Spec::read(folder.path().join("spec.toml"))
}

fn jobs(file: impl AsRef<[u8]>) -> Vec<String> {
    read(file).unwrap().jobs().map(|job| job.unwrap().to_string()).collect()
}

#[test]
fn every_combination_is_a_job_once() {
    let spec = r#"
        boards = ["4x3", "3..3", 3]
        pieces = ["king", "ferz+wazir"]
        moves = "0,1 1,0"
        starts = ["corner", "top-left"]
        ends = "c3"
        wraps = "torus"
        steps = [1, "4..8:2"]
        mod = ["exact", 7]
        cumulative = true
    "#;
    let mut expected = Vec::new();
    for board in ["3x3", "4x3"] {
        for piece in ["king", "{0,1 1,0}"] {
            for modulus in ["", " mod 7"] {
                expected.push(format!("{board} {piece} from top-left to c3 torus{modulus} cumulative, steps 1,4..8:2"));
            }
        }
    }
    assert_eq!(jobs(spec), expected);
}

#[test]
fn spelling_does_not_matter() {
    let plain = "boards = [\"5\"]\nsteps = [\"1000\"]\n";
    let spellings = [
        plain.into(),
        plain.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{plain}").into_bytes(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"boards = 5\nsteps = 1_000".into(),
        b"Board = '5x5'\nsteps = 1e3 # a float, to TOML\npiece = ['knight']\nverify = 'False'".into(),
    ];
    for file in spellings {
        assert_eq!(jobs(file), ["5x5 knight from centre to any, steps 1000"]);
    }
    assert!(jobs("boards = 5\nsteps = 1\nmod = 100000000000000000000039")[0].contains("mod 100000000000000000000039"));
}

#[test]
fn masks_lie_next_to_the_spec_or_in_it() {
    let spec = "boards = ['@my masks/ring.txt', '@bar']\nstart = 'corner'\nsteps = 1\n[masks]\nbar = '''\n.#\n..'''";
    let boards = Vec::from_iter(
        read(spec).unwrap().jobs().flatten().map(|job| format!("{} {}", job.board, job.problem.board())),
    );
    assert_eq!(boards, ["@my masks/ring.txt .../.#./...", "@bar .#/.."]);
}

#[test]
fn errors_name_the_line_the_key_and_the_remedy() {
    let faults = [
        ("boards = 5\nsteps = 1\n\npeices = 'king'", "line 4: `peices` is not a key (did you mean `pieces`?)"),
        ("boards = 5\nsteps = 1\npieces = [\n'king',\n'camle']", "line 5, `pieces`: `camle` is not a piece (did you"),
        ("boards = [5,\n'9..7']\nsteps = 1", "line 2, `boards`: the range `9..7` runs backward"),
        ("boards = '@lost'\nsteps = 1", "line 1, `boards`: cannot read"),
        ("boards = 5\nsteps = 0..9", "line 2, `steps = 0..9`"),
        ("boards =\u{a0}5", "line 1, `boards =<no-break space>5`"),
        ("boards = 5\nsteps = -1", "line 2, `steps`: `-1` is negative"),
        ("boards = 5\nsteps = 2.5", "line 2, `steps`: `2.5` is not a whole number"),
        ("boards = 5\nsteps = ['shortest', 3]", "line 2, `steps`: `shortest` stands alone"),
        ("boards = 5\nsteps = 'shortest'", "line 2, `steps`: a shortest route needs one start"),
        ("boards = []\nsteps = 1", "line 1, `boards`: the list is empty"),
        ("boards = 5\nsteps = 1\nstarts = [[1, 2]]", "line 3, `starts`: a value cannot have parts"),
        ("boards = 5\nboard = 7\nsteps = 1", "line 2: `boards` is also given on line 1"),
        ("boards = 5\nsteps = 1\nmod = 0", "line 3, `mod`: a modulus is at least 1"),
        ("boards = 5\nsteps = 1\nverify = 'maybe'", "line 3, `verify`: `maybe` is no switch"),
        ("boards = 5\n[masks]\nsteps = 1", "line 3: `steps` would be a mask"),
        ("boards = '3..9'\nsteps = 1\nstarts = '4,4'", "`starts` on line 3 do not fit together on 3x3"),
        ("boards = '4x5'\nsteps = 'n-1'", "`steps` on line 2 do not fit together on 4x5"),
        ("boards = 5", "`steps` is missing"),
        ("", "`boards` is missing"),
    ];
    for (file, message) in faults {
        let error = read(file).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
        assert!(error.to_string().contains("spec.toml: ") && error.to_string().contains(message), "{error}");
    }
}

#[test]
fn slips_of_size_are_refused_before_any_work() {
    let many_moduli = format!("boards = '1..1e5'\nsteps = 1\nmod = {:?}", Vec::from_iter(1..200));
    for file in ["boards = '1..1e9'\nsteps = 1", "boards = 5\nsteps = '0..1e18'", &many_moduli] {
        assert_eq!(read(file).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
