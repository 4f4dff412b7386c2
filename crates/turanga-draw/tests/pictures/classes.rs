use std::collections::HashSet;

use roxmltree::Document;
use turanga_draw::{
    ClassGraph, Error, Grid, MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS, Transition, class_colour, colouring_svg,
};

use crate::read::{Image, described, elements, number, parse, texts};

const SIZES: [u64; 5] = [1, 8, 8, 4, 4];
const MOVES: [(usize, usize, u64); 8] =
    [(0, 1, 8), (1, 0, 1), (1, 2, 2), (2, 1, 2), (2, 3, 2), (3, 2, 4), (3, 4, 2), (4, 3, 2)];
const COLOURING: [[usize; 5]; 5] =
    [[4, 1, 2, 1, 4], [1, 2, 3, 2, 1], [2, 3, 0, 3, 2], [1, 2, 3, 2, 1], [4, 1, 2, 1, 4]];

fn graph(sizes: &[u64], moves: impl IntoIterator<Item = (usize, usize, u64)>) -> Result<ClassGraph, Error> {
    ClassGraph::new(sizes.to_vec(), moves.into_iter().map(|(from, to, moves)| Transition { from, to, moves }))
}

fn five_by_five() -> Grid<Option<usize>> {
    Grid::new(5, 5, COLOURING.as_flattened().iter().copied().map(Some).collect()).unwrap()
}

fn node_centre(document: &Document, class: usize, size: u64) -> (f64, f64) {
    let circle = elements(described(document, &format!("class {class}, size {size}")), "circle")[0];
    assert_eq!(circle.attribute("fill").unwrap(), class_colour(class).to_string());
    (number(circle, "cx"), number(circle, "cy"))
}

#[test]
fn squares_are_coloured_and_numbered_and_holes_are_neither() {
    let svg = colouring_svg("", &Grid::new(1, 3, vec![Some(0), None, Some(12)]).unwrap()).unwrap();
    let document = parse(&svg);
    let fills: Vec<_> = elements(document.root(), "rect").iter().map(|rect| rect.attribute("fill").unwrap()).collect();
    assert_eq!(fills[1..], [&class_colour(0).to_string(), "#9b9b9b", &class_colour(12).to_string()]);
    assert_eq!(texts(document.root()), ["0", "12"]);
}

#[test]
fn a_large_colouring_is_an_embedded_image() {
    let svg = colouring_svg("", &Grid::new(100, 300, (0..30_000).map(Some).collect()).unwrap()).unwrap();
    assert!(Image::embedded(&parse(&svg)).pixels.into_iter().eq((0..30_000).map(class_colour)));
}

#[test]
fn every_class_of_a_drawable_graph_has_its_own_colour() {
    assert_eq!((0..MAX_SVG_CLASSES).map(class_colour).collect::<HashSet<_>>().len(), MAX_SVG_CLASSES);
}

#[test]
fn five_by_five_is_a_row_of_nodes_beside_its_board() {
    let svg = graph(&SIZES, MOVES).unwrap().svg_with_board("", &five_by_five()).unwrap();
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
    let svg = graph(&[1; 4], [(0, 0, 3), (0, 1, 1), (1, 2, 1), (2, 0, 1), (3, 0, 0)]).unwrap().svg("").unwrap();
    let document = parse(&svg);
    assert_eq!(texts(described(&document, "0 → 0: 3")), ["3"]);
    assert_eq!(elements(document.root(), "polygon").len(), 4);
    let (start, unreachable) = (node_centre(&document, 0, 1), node_centre(&document, 3, 1));
    assert!(start.0 == unreachable.0 && start.1 != unreachable.1);
}

#[test]
fn a_graph_without_classes_has_no_nodes() {
    assert!(elements(parse(&graph(&[], []).unwrap().svg("").unwrap()).root(), "circle").is_empty());
}

#[test]
fn dot_lists_each_transition_once() {
    let dot = graph(&[1, 8], [(0, 1, 5), (1, 1, 2), (0, 1, 3)]).unwrap().dot("");
    let arrows: Vec<_> = dot.lines().filter(|line| line.contains("->")).map(str::trim).collect();
    assert_eq!(arrows, ["0 -> 1 [label=8];", "1 -> 1 [label=2];"]);
}

#[test]
fn svg_stops_at_its_limits_and_dot_does_not() {
    let dense = |classes: usize, transitions| {
        graph(&vec![1; classes], (0..transitions).map(|index| (index / classes, index % classes, 2))).unwrap()
    };
    let largest = dense(MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS).svg("").unwrap();
    assert_eq!(elements(parse(&largest).root(), "polygon").len(), MAX_SVG_TRANSITIONS);

    for (classes, transitions) in [(MAX_SVG_CLASSES + 1, 1), (MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS + 1)] {
        let graph = dense(classes, transitions);
        assert_eq!(graph.svg(""), Err(Error::GraphTooLarge { classes, transitions }));
        assert_eq!(graph.dot("").matches("->").count(), transitions);
    }
}

#[test]
fn unknown_classes_are_refused() {
    assert_eq!(graph(&SIZES, [(0, 5, 1)]).unwrap_err(), Error::UnknownClass { class: 5, classes: 5 });
    let too_few = graph(&[1], []).unwrap();
    assert_eq!(too_few.svg_with_board("", &five_by_five()), Err(Error::UnknownClass { class: 4, classes: 1 }));
}
