use roxmltree::Node;
use turanga_draw::{Axis, Chart, Marker, Sample, Scale, Series};

use crate::read::{described, elements, number, parse, texts};

fn series(name: &str, points: &[(f64, f64)]) -> Series {
    Series { name: name.to_owned(), samples: points.iter().map(|&(x, y)| Sample { x, y, spread: None }).collect() }
}

fn chart(scale: Scale, series: Vec<Series>) -> Chart {
    let axis = Axis { label: String::new(), scale };
    Chart { x: axis.clone(), y: axis, series, ..Chart::default() }
}

fn dots(parent: Node) -> Vec<(f64, f64)> {
    elements(parent, "circle").into_iter().map(|dot| (number(dot, "cx"), number(dot, "cy"))).collect()
}

fn vertices(line: Node) -> Vec<(f64, f64)> {
    let pairs = line.attribute("points").unwrap().split(' ').filter_map(|pair| pair.split_once(','));
    pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

#[test]
fn samples_lie_over_their_ticks() {
    for (scale, values) in [(Scale::Linear, [0.0, 20.0, 40.0]), (Scale::Log, [0.01, 1.0, 100.0])] {
        let svg = chart(scale, vec![series("line", &values.map(|value| (value, value)))]).svg();
        let document = parse(&svg);
        let (dots, labels) = (dots(document.root()), elements(document.root(), "text"));
        for (value, (x, _)) in values.iter().zip(&dots) {
            let tick = labels.iter().find(|label| label.text() == Some(&value.to_string())).unwrap();
            assert_eq!(number(*tick, "x"), *x);
        }
        let rises = [dots[0].1 - dots[1].1, dots[1].1 - dots[2].1];
        assert!(rises[0] > 100.0 && (rises[0] - rises[1]).abs() < 0.3);
    }
}

#[test]
fn spread_bars_and_the_marker_reach_their_values() {
    let mut line = series("line", &[(1.0, 1.0), (2.0, 2.0), (3.0, 5.0)]);
    line.samples[1].spread = Some((1.0, 5.0));
    let marker = Some(Marker { x: 2.0, label: "crossover".to_owned() });
    let svg = Chart { marker, ..chart(Scale::Linear, vec![line]) }.svg();
    let document = parse(&svg);
    let dots = dots(document.root());

    let bar = vertices(elements(described(&document, "line"), "polyline")[1]);
    assert!(bar.contains(&(dots[1].0, dots[0].1)) && bar.contains(&(dots[1].0, dots[2].1)));
    let dashed = document.descendants().find(|node| node.has_attribute("stroke-dasharray")).unwrap();
    assert!(vertices(dashed).iter().all(|&(x, _)| x == dots[1].0));
    assert!(texts(document.root()).contains(&"crossover"));
}

#[test]
fn hundreds_of_series_are_all_drawn_and_some_named() {
    let lines = (0..300).map(|index| series(&format!("s{index}"), &[(0.0, 0.0), (1.0, f64::from(index))]));
    let svg = chart(Scale::Linear, lines.collect()).svg();
    let document = parse(&svg);
    assert!((0..300).all(|index| elements(described(&document, &format!("s{index}")), "polyline").len() == 1));
    assert!(["s0", "s299", "18 of 300 named"].iter().all(|text| texts(document.root()).contains(text)));
}

#[test]
fn long_names_are_shown_whole() {
    let name = |index| format!("{}{index}", "-1,-1,0 ".repeat(20));
    let svg = chart(Scale::Linear, (0..10).map(|index| series(&name(index), &[(0.0, 0.0)])).collect()).svg();
    let document = parse(&svg);
    let shown = texts(document.root()).join(" ");
    assert!((0..10).all(|index| shown.contains(&name(index))));
    let height = number(document.root_element(), "height");
    assert!(elements(document.root(), "text").into_iter().all(|text| number(text, "y") < height));
}

#[test]
fn a_long_series_is_thinned() {
    let points: Vec<_> = (0..100_000).map(|step| (f64::from(step), f64::from(step).sqrt())).collect();
    assert!(chart(Scale::Linear, vec![series("long", &points)]).svg().len() < 20_000);
}

#[test]
fn a_chart_with_nothing_to_show_says_so() {
    let unplottable = series("bad", &[(f64::NAN, 1.0), (1.0, f64::INFINITY), (0.0, 1.0), (1.0, -1.0)]);
    for series in [vec![], vec![series("empty", &[])], vec![unplottable]] {
        let svg = chart(Scale::Log, series).svg();
        assert!(texts(parse(&svg).root()).contains(&"No data"));
        assert_eq!(dots(parse(&svg).root()), []);
    }
}

#[test]
fn any_one_or_two_values_land_inside_the_picture() {
    let values = [f64::MIN, -1.0, 0.0, 5e-324, 1e-300, 0.3, 0.1 + 0.2, 1.0, 1.0 + 1e-11, 1e18, f64::MAX];
    for (scale, least) in [(Scale::Linear, f64::MIN), (Scale::Log, 5e-324)] {
        let plottable = || values.into_iter().filter(|&value| value >= least);
        for (a, b) in plottable().flat_map(|a| plottable().map(move |b| (a, b))) {
            let svg = chart(scale, vec![series("line", &[(a, b), (b, a)])]).svg();
            let document = parse(&svg);
            let [width, height] = ["width", "height"].map(|side| number(document.root_element(), side));
            let dots = dots(document.root());
            let is_inside = |(x, y): &(f64, f64)| (0.0..width).contains(x) && (0.0..height).contains(y);
            assert!(!dots.is_empty() && dots.iter().all(is_inside), "{a} and {b} on {scale:?}");
        }
    }
}
