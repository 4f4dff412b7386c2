//! Dimensions, regions, weights and ends, from the command line.

use crate::common::Sandbox;

/// The first terms of entries of The On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0).
const ENTRIES: [(&str, &str, &str); 9] = [
    ("A148778", "-b octant --moves '-1,-1,1 -1,1,0 0,1,-1 1,0,1' -s 0..9", "1 1 3 8 23 75 242 797 2722 9358"),
    (
        "A149090",
        "-b orthant --moves '-1,-1,-1 -1,-1,1 -1,0,1 -1,1,1 1,1,0' -s 0..8 --verify",
        "1 1 4 7 34 73 349 817 4042",
    ),
    ("A064036", "-b octant -p wazir -s 0..7 --backend gpu", "1 3 12 51 234 1110 5460 27405"),
    ("A005572", "-b half-line --moves '1 -1 0:4' --end start -s 0..7", "1 4 17 76 354 1704 8421 42508"),
    ("A060898", "-b infinite --where 'x>=0 or y>=0' -p wazir -s 0..7", "1 4 14 54 200 776 2940 11466"),
    ("A151496", "-b quarter-plane -p king --end x=0 -s 0..7", "1 1 7 27 160 870 5345 32865"),
    ("A377018", "-b 8 --start a1 --end outside -s 1..7", "6 4 32 108 880 4420 29560"),
    (
        "A005220",
        "-b half-plane --moves '1,2 1,-2 2,1 2,-1' --each-end 'y=0 and 0<=x<=9' -s any",
        "1 0 1 0 3 2 12 14 54 86",
    ),
    ("A242591", "-b infinite --each-end '0<=y<=x<=3' -s shortest", "1 12 2 2 1 54 6 2 9 2"),
];

#[test]
fn published_sequences() {
    let sandbox = Sandbox::new();
    for (entry, flags, terms) in ENTRIES {
        let printed =
            sandbox.ok(&format!("turanga table {flags} -f bfile --offset 0 | cut -d' ' -f2 | paste -sd' ' -"));
        assert_eq!(printed.trim_end(), terms, "{entry}");
    }
}

#[test]
fn dimensions_follow_the_flag_the_board_or_the_moves() {
    let sandbox = Sandbox::new();
    for flags in
        ["-b 3 --dimensions 3 -p wazir", "-b 3x3x3 -p wazir", "-b 3 --moves '1,0,0 -1,0,0 0,1,0 0,-1,0 0,0,1 0,0,-1'"]
    {
        assert_eq!(sandbox.ok(&format!("turanga table {flags} -s 2 -f csv")), "board,steps,count\n3x3x3,2,30\n");
    }
    // A side of 2 holds 1 + 3 + 6 + 6 paths from its corner, and of their 48 next moves all but 15 leave.
    let paths = "turanga table -b 1..2 --moves '1,0,0 0,1,0 0,0,1' --start corner --end outside -s any -f bfile";
    assert_eq!(sandbox.ok(paths), "1 3\n2 33\n");
    // There are (3n)! / n!^3 paths to n,n,n.
    let paths = "turanga table -b octant --moves '1,0,0 0,1,0 0,0,1' --each-end 'x=y=z<=3' -s any -f csv";
    assert_eq!(
        sandbox.ok(paths).lines().skip(3).collect::<Vec<_>>(),
        ["octant,\"2,2,2\",,90", "octant,\"3,3,3\",,1680"]
    );
    assert_eq!(sandbox.ok("turanga count -b half-line --moves '1:3 -1' -s 2 --probability"), "3/4 0.75\n");
}

#[test]
fn a_map_in_space_is_a_list_and_a_cone_is_drawn_upright() {
    let sandbox = Sandbox::new();
    let map = "turanga map -b octant --moves '1,0,0:2 0,0,1 0,-1,0' -s 2";
    assert_eq!(sandbox.ok(&format!("{map} -f csv")), "x,y,z,count\n0,0,2,1\n1,0,1,4\n2,0,0,4\n");
    assert_eq!(sandbox.json(&format!("{map} -f json"))["squares"][1], serde_json::json!([1, 0, 1]));
    sandbox.fails(map, 2, "--format csv");

    // The counts 1, 2, 1 lie from 6,2 down to 8,0.
    let picture = sandbox.ok("turanga map -b quarter-plane --moves '3,1 4,0' -s 2 --cartesian -f svg");
    let texts = Vec::from_iter(picture.split("</text>").filter_map(|text| text.rsplit('>').next()).map(str::trim));
    assert!(
        texts.windows(4).any(|labels| labels == ["2", "0", "6", "8"]) && picture.contains("from the origin"),
        "{texts:?}"
    );
}

#[test]
fn bad_input_is_refused() {
    let sandbox = Sandbox::new();
    for (line, reason) in [
        ("count -b octant --moves '1,0 0,1' -s 3", "has 2 dimensions"),
        ("count -b 5 --moves '1,0 0,1,1' -s 3", "different dimensions"),
        ("count -b 5x5 --dimensions 3 -s 3", "leave the dimensions out"),
        ("count -b 5 --dimensions 5 -s 3", "from 1 to 4"),
        ("count -b 5x5x5 --start 1,1 -s 3", "one number for each"),
        ("count -b half-line -s 3", "no move along a line"),
        ("count -b infinite --where 'z>0' -s 3", "speaks of z"),
        ("count -b infinite --where 'x>=1' -s 3", "outside the region"),
        ("count -b infinite --where 'x*y>=0' -s 3", "not linear"),
        ("count -b 5 --moves '1,0:65536' -s 3", "from 1 to 65535"),
        ("count -b 8 --start a1 --end h8 -s any", "do not all lead one way"),
        ("count -b infinite --moves '1,0 0,1' --end 'x=3' -s any", "infinitely many"),
        ("table -b infinite --each-end y=0 -s 3", "infinitely many"),
        ("table -b 5 --each-end x=0 -s 3 -f bfile", "--offset"),
        ("count -b octant -p king -s 10^6", "limit"),
        ("count -b orthant --dimensions 4 -p king -s 150 --memory 100MB", "memory"),
        ("recurrence -b infinite --where '0<=y<=3'", "infinitely many classes"),
        ("tour find -b 4x4x4", "two dimensions"),
    ] {
        sandbox.fails(&format!("turanga {line}"), 2, reason);
    }
}
