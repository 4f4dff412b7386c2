//! Masks as people and programs write them.

use turanga_core::{Board, Remedy, Result};

const STAIRS: &str = "...##/#...#/##...";

fn read(text: &str, hole: Option<&str>) -> Result<String> {
    hole.map_or_else(|| Board::mask(text), |hole| Board::mask_with_hole(text, hole)).map(|board| board.to_string())
}

#[test]
fn layout_does_not_matter() {
    for text in [
        "...##\n#...#\n##...",
        "\n\n  . . . X X\r\n  X . . . X\r\n  X X . . .\r\n\r\n",
        "\u{feff}.,.,.,,\n,.,.,.,\n,,.,.,.\n,,,,",
        ";\".\";\".\";\".\";;\"\";;\n;;.;.;;.;;\n\t*\t\t.\t\t.\t.",
        "Stairs, 3 by 5\n=======\n\n...##\n#...#\n##...\n\nDrawn in 2024",
        "# Steps\n#\n...##\n// the middle\n#...#\n##...",
        "3 5\n...**\n*...*\n**...",
        "Ring,,,,\n5x3,,,,\n.,.,.,#,#\n#,.,.,.,#\n#,#,.,.,.",
        "+-----+\n|...##|\n|#...#|\n|##...|\n+-----+",
        "```\n...##\n#...#\n##...\n```",
        "[...##]\n[#...#],\n[##...]",
        "[\"...##\", \"#...#\", \"##...\"]",
        "rows = [\n  '...##',\n  '#...#',\n  '##...',\n]",
        "{\"mask\": [[\".\", \".\", \".\", \"#\", \"#\"],\n ['#', '.', '.', '.', '#'], [#, #, ., ., .]]}",
    ] {
        assert_eq!(read(text, None).as_deref(), Ok(STAIRS), "{text}");
    }
    assert_eq!(read(".,.,\n.,.,\n", None).as_deref(), Ok("2x2"));
}

#[test]
fn beside_a_named_hole_every_symbol_is_a_square() {
    for (text, hole) in [
        ("00011\n10001\n11000", "1"),
        ("3 5\n1 1 1 0 0\n0 1 1 1 0\n0 0 1 1 1", "0"),
        ("Board 1\n0,0,0,1,\n1,0,0,0,1\n,1,0,0,0", "1"),
        ("array([[0, 0, 0, 1, 1],\n       [1, 0, 0, 0, 1],\n       [1, 1, 0, 0, 0]])", "1"),
        ("[\n [\n  0,\n  0,0,1,1\n ],\n [1,0,0,0,1],[1,1,0,0,0]\n]", "1"),
        ("[[ 0  0  0 -1 -1]\n [-1  0  0  0 -1]\n [-1 -1  0  0  0]]", "-1"),
        ("True,True,True,False,False\nFalse,True,True,True,False\nFalse,False,True,True,True", "False"),
        (" 8  9 10  -  -\n - 11 12 13  -\n -  - 14 15 16", "-"),
        ("###..\n.#*#.\n..###", "."),
        ("oooxx\nxooox\nxxooo", "x"),
    ] {
        assert_eq!(read(text, Some(hole)).as_deref(), Ok(STAIRS), "{text}");
    }
    assert_eq!(read("1 1\n0 1", Some("0")).as_deref(), Ok("../#."));
    assert_eq!(read("1 2 3\n4 5 6\n# 0 #", Some("#")).as_deref(), Ok(".../.../#.#"));
}

#[test]
fn other_symbols_ask_for_the_hole() {
    for text in ["0 1\n0 0", "[[0, 1], [0, 0]]", "..\n.o", "ooo\n...\n...", ".*\n#.", "X,X\nX,", "oox\nooo", ""] {
        assert_eq!(read(text, None).unwrap_err().remedies(), [Remedy::Hole], "{text}");
    }
}

#[test]
fn an_uncertain_shape_is_refused_with_its_line() {
    for (text, hole, cause) in [
        ("\n...\n..", None, "line 3 has 2 cells but line 2 has 3"),
        (". . .\n.   .\n. . .", None, "line 2 has 2 cells"),
        ("...\n ...\n  ...", None, "line 2 is not spaced as line 1"),
        (".. .\n. ..", None, "line 2 is not spaced"),
        ("[' ..', '.. ']", None, "is not spaced"),
        ("..\n\n..", None, "line 2 is blank"),
        ("4 3\n...\n...\n...", None, "line 1 gives the size 4x3, but the mask is 3x3"),
        ("..#  the top row\n...\n...", None, "line 1, cell 4"),
        ("the top row is ..#\n...\n...", None, "line 1, cell 1"),
        ("about 0,0,1\n0,0,0\n0,1,0", Some("1"), "line 2 has 3 cells"),
        ("...\n...\n..ab", None, "line 3, cell 3"),
        ("...\nAnother\n...", None, "line 2, cell 1"),
        ("0 1 0 the top row\n0 0 0\n0 0 0", Some("1"), "line 2 has 3 cells"),
        ("Ring\n0110\n0000", Some("1"), "line 1 could be a title or a row"),
        ("01 00\n00 00", Some("1"), "line 1: `01` could be one cell or several"),
        ("0,1,2\n0,0,1\n0,0,0", Some("1"), "labels"),
        ("3 . . #\n2 . . .\n1 . . .", Some("#"), "labels"),
        ("..\n.#", Some("1"), "has no `1`"),
        ("..", Some(" "), "cannot be blank"),
    ] {
        let error = read(text, hole).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
