use turanga_draw::{Cell, Error, HeatMap, Rgb, Scale};

use crate::read::{Image, elements, parse, texts};

const DARKEST: Rgb = Rgb(0x44, 0x01, 0x54);
const BRIGHTEST: Rgb = Rgb(0xfd, 0xe7, 0x25);
const ZERO: Rgb = Rgb(0xee, 0xef, 0xf2);
const HOLE: Rgb = Rgb(0x9b, 0x9b, 0x9b);

fn count(log10: f64) -> Cell {
    Cell::Count { log10 }
}

fn row(cells: &[Cell]) -> impl Fn(usize, usize) -> Cell {
    |_, column| cells[column]
}

fn map<'a>(size: (usize, usize), cell: &'a dyn Fn(usize, usize) -> Cell, scale: Scale) -> HeatMap<'a> {
    HeatMap { title: "", size, cell, label: &|_, _| String::new(), origin: (0, 0), is_cartesian: false, scale }
}

fn svg_of(cells: &[Cell], scale: Scale) -> String {
    map((1, cells.len()), &row(cells), scale).svg().unwrap()
}

fn png_of(cells: &[Cell], scale: Scale) -> Result<Vec<u8>, Error> {
    map((1, cells.len()), &row(cells), scale).png()
}

/// The legend's labels for one row of at least two cells.
fn legend(cells: &[Cell], scale: Scale) -> String {
    let subtitle_and_coordinates = 4;
    texts(parse(&svg_of(cells, scale)).root())[subtitle_and_coordinates..].join(" ")
}

#[test]
fn svg_and_png_colour_the_squares_alike() {
    let cells = [count(2.0), Cell::Zero, Cell::Hole, count(5000.0)];
    let colours = [DARKEST, ZERO, HOLE, BRIGHTEST];
    let svg = svg_of(&cells, Scale::Log);
    let document = parse(&svg);
    let fills: Vec<_> = elements(document.root(), "rect").iter().map(|rect| rect.attribute("fill").unwrap()).collect();
    assert_eq!(fills[1..5], colours.map(|colour| colour.to_string()));

    let png = Image::decode(&png_of(&cells, Scale::Log).unwrap());
    let squares = |line: &[Rgb]| {
        let runs = line.chunk_by(|a, b| a == b).filter(|run| run.len() > 100 && run[0] != Rgb(255, 255, 255));
        runs.map(|run| run[0]).collect::<Vec<_>>()
    };
    assert_eq!(png.pixels.chunks(png.width).map(squares).find(|found| !found.is_empty()).unwrap(), colours);
}

#[test]
fn the_scale_decides_where_a_count_falls() {
    let middle_fill = |middle: f64, scale| {
        let svg = svg_of(&[count(1000.0), count(middle), count(3000.0)], scale);
        elements(parse(&svg).root(), "rect")[2].attribute("fill").unwrap().to_owned()
    };
    assert_eq!(middle_fill(2000.0, Scale::Linear), DARKEST.to_string());
    assert_eq!(middle_fill(2500.0, Scale::Log), middle_fill(3000.0 + 0.75f64.log10(), Scale::Linear));
}

#[test]
fn legends_name_round_counts_of_any_size() {
    assert_eq!(legend(&[count(0.0), count(1234.5)], Scale::Log), "1 1e200 1e400 1e600 1e800 1e1000 3.2e1234");
    assert_eq!(legend(&[count(0.0), count(1234.8)], Scale::Linear), "0 1e1234 2e1234 3e1234 4e1234 5e1234 6.3e1234");
    assert_eq!(legend(&[Cell::Hole, count(2f64.log10())], Scale::Linear), "0 1 2 hole");
    assert_eq!(legend(&[Cell::Zero, count(99.9999)], Scale::Log), "1e100 zero");
    assert_eq!(legend(&[Cell::Zero, Cell::Hole], Scale::Log), "zero hole");
}

#[test]
fn the_png_legend_is_written_in_pixels() {
    let pixels = |top| Image::decode(&png_of(&[count(0.0), count(top)], Scale::Linear).unwrap()).pixels;
    let (one, other) = (pixels(1234.5), pixels(1235.5));
    assert_eq!(one.len(), other.len());
    assert!(one != other, "the exponents are all that differs, and must show");
}

#[test]
fn corners_are_numbered_from_the_origin() {
    let svg = HeatMap { origin: (-1, i64::MAX), ..map((3, 2), &|_, _| Cell::Zero, Scale::Log) }.svg().unwrap();
    assert_eq!(texts(parse(&svg).root())[1..5], ["-1", "1", "9223372036854775807", "9223372036854775808"]);
}

#[test]
fn labels_go_on_counts_if_all_of_them_fit() {
    let cells = [count(0.0), Cell::Zero, count(1.0)];
    let written = |last: &str| {
        let label = &|_, column: usize| ["one", "none", last][column].to_owned();
        let svg = HeatMap { label, ..map((1, 3), &row(&cells), Scale::Log) }.svg().unwrap();
        ["one", "none", last].map(|label| texts(parse(&svg).root()).contains(&label))
    };
    assert_eq!(written("ten"), [true, false, true]);
    assert_eq!(written(&"9".repeat(500)), [false; 3]);
}

#[test]
fn large_and_thin_knight_maps_are_small_files_without_the_chequering() {
    for (rows, columns) in [(2001, 2001), (1, 2001), (2001, 3), (65, 65)] {
        let cell = |row: usize, column: usize| match (row + column) % 2 {
            1 => Cell::Zero,
            _ => count((row as f64).hypot(column as f64)),
        };
        let map = map((rows, columns), &cell, Scale::Log);
        let (svg, png) = (map.svg().unwrap(), map.png().unwrap());
        assert!(svg.len() < 1_000_000 && png.len() < 1_000_000, "{rows} x {columns}");
        assert!(Image::decode(&png).pixels.contains(&BRIGHTEST));

        let document = parse(&svg);
        assert!(texts(document.root()).concat().contains("2 × 2"));
        if rows.max(columns) > 100 {
            let board = Image::embedded(&document);
            assert_eq!((board.height, board.width), (rows.div_ceil(2), columns.div_ceil(2)));
            assert!(!board.pixels.contains(&ZERO));
        }
    }
}

#[test]
fn a_map_that_is_not_chequered_keeps_every_square() {
    let board = Image::embedded(&parse(&map((200, 300), &|_, _| count(1.0), Scale::Log).svg().unwrap()));
    assert_eq!((board.height, board.width), (200, 300));
}

#[test]
fn extreme_counts_still_get_colours() {
    for cells in [&[count(0.0)][..], &[count(0.0), count(f64::MAX)], &[count(1e18), count(1e18 + 128.0)]] {
        for scale in [Scale::Linear, Scale::Log] {
            let svg = svg_of(cells, scale);
            let brightest = BRIGHTEST.to_string();
            assert_eq!(elements(parse(&svg).root(), "rect")[cells.len()].attribute("fill"), Some(&*brightest));
        }
    }
}

#[test]
fn what_is_not_a_count_is_refused() {
    for log10 in [f64::NAN, f64::INFINITY, -1.0] {
        assert_eq!(png_of(&[count(log10)], Scale::Log), Err(Error::NotACount));
    }
}

#[test]
fn a_png_has_letters_beyond_ascii() {
    let pixels =
        |title| Image::decode(&HeatMap { title, ..map((1, 1), &|_, _| Cell::Zero, Scale::Log) }.png().unwrap()).pixels;
    let pictures = ["a", "ā", "ṭ", "ж", "λ", "\u{10ffff}"].map(pixels);
    assert_eq!(std::collections::HashSet::from(pictures).len(), 6);
}
