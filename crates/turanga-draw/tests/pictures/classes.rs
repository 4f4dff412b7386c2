use std::collections::HashSet;

use roxmltree::Document;
use turanga_draw::{ClassGraph, Error, MAX_DRAWN_CLASSES, MAX_DRAWN_TRANSITIONS, class_colour, write_dot};

use crate::read::{Image, described, elements, number, parse, texts};

const SIZES: [u64; 5] = [1, 8, 8, 4, 4];
const MOVES: [(usize, usize, u64); 8] =
    [(0, 1, 8), (1, 0, 1), (1, 2, 2), (2, 1, 2), (2, 3, 2), (3, 2, 4), (3, 4, 2), (4, 3, 2)];
const CLASSES: [[usize; 5]; 5] = [[4, 1, 2, 1, 4], [1, 2, 3, 2, 1], [2, 3, 0, 3, 2], [1, 2, 3, 2, 1], [4, 1, 2, 1, 4]];

fn graph(sizes: &[u64], moves: impl IntoIterator<Item = (usize, usize, u64)>) -> ClassGraph {
    ClassGraph::new(sizes, Vec::from_iter(moves).into_iter()).unwrap()
}

fn beside_one_square(graph: &ClassGraph) -> Result<String, Error> {
    graph.svg("", (1, 1), |_, _| Some(0))
}

fn node_centre(document: &Document, class: usize, size: u64) -> (f64, f64) {
    let circle = elements(described(document, &format!("class {class}, size {size}")), "circle")[0];
    assert_eq!(circle.attribute("fill").unwrap(), class_colour(class).to_string());
    (number(circle, "cx"), number(circle, "cy"))
}

#[test]
fn squares_are_coloured_and_numbered_and_holes_are_neither() {
    let svg = graph(&[1], []).svg("", (1, 3), |_, column| [Some(0), None, Some(12)][column]).unwrap();
    let document = parse(&svg);
    let fills: Vec<_> = elements(document.root(), "rect").iter().map(|rect| rect.attribute("fill").unwrap()).collect();
    assert_eq!(fills[1..], [&class_colour(0).to_string(), "#9b9b9b", &class_colour(12).to_string()]);
    assert!(texts(document.root()).ends_with(&["0", "12", "0", "×1"]));
}

#[test]
fn a_large_board_is_an_embedded_image() {
    let svg = graph(&[1], []).svg("", (100, 300), |row, column| Some(300 * row + column)).unwrap();
    assert!(Image::embedded(&parse(&svg)).pixels.into_iter().eq((0..30_000).map(class_colour)));
}

#[test]
fn every_class_of_a_drawable_graph_has_its_own_colour() {
    assert_eq!((0..MAX_DRAWN_CLASSES).map(class_colour).collect::<HashSet<_>>().len(), MAX_DRAWN_CLASSES);
}

#[test]
fn five_by_five_is_a_row_of_nodes_beside_its_board() {
    let svg = graph(&SIZES, MOVES).svg("", (5, 5), |row, column| Some(CLASSES[row][column])).unwrap();
    let document = parse(&svg);
    assert_eq!(elements(document.root(), "rect").len(), 1 + 25);
    let centres: Vec<_> = SIZES.iter().enumerate().map(|(class, &size)| node_centre(&document, class, size)).collect();
    assert!(centres.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 == pair[1].1));

    for (from, to, moves) in MOVES {
        let arrow = described(&document, &format!("{from} → {to}: {moves}"));
        assert_eq!(texts(arrow), [moves.to_string()]);
        let label = number(elements(arrow, "text")[0], "x");
        assert!((label - centres[to].0).abs() < (label - centres[from].0).abs(), "the label is by the head");
    }
}

#[test]
fn loops_one_way_arrows_and_unreachable_classes_are_drawn() {
    let svg = beside_one_square(&graph(&[1; 4], [(0, 0, 3), (0, 1, 1), (1, 2, 1), (2, 0, 1)])).unwrap();
    let document = parse(&svg);
    assert_eq!(texts(described(&document, "0 → 0: 3")), ["3"]);
    assert_eq!(elements(document.root(), "polygon").len(), 4);
    let (start, unreachable) = (node_centre(&document, 0, 1), node_centre(&document, 3, 1));
    assert!(start.0 == unreachable.0 && start.1 != unreachable.1);
}

#[test]
fn dot_lists_each_transition_once() {
    let mut dot = String::new();
    write_dot(&mut dot, "", &[1, 8], [(0, 1, 8), (1, 1, 2)].into_iter()).unwrap();
    let arrows: Vec<_> = dot.lines().filter(|line| line.contains("->")).map(str::trim).collect();
    assert_eq!(arrows, ["0 -> 1 [label=8];", "1 -> 1 [label=2];"]);
}

#[test]
fn svg_stops_at_its_limits() {
    let dense = |classes: usize, transitions: usize| {
        ClassGraph::new(&vec![1; classes], (0..transitions).map(|index| (index / classes, index % classes, 2)))
    };
    let largest = beside_one_square(&dense(MAX_DRAWN_CLASSES, MAX_DRAWN_TRANSITIONS).unwrap()).unwrap();
    assert_eq!(elements(parse(&largest).root(), "polygon").len(), MAX_DRAWN_TRANSITIONS);

    for (classes, transitions) in [(MAX_DRAWN_CLASSES + 1, 1), (MAX_DRAWN_CLASSES, MAX_DRAWN_TRANSITIONS + 1)] {
        assert_eq!(dense(classes, transitions).unwrap_err(), Error::GraphTooLarge { classes, transitions });
    }
}
