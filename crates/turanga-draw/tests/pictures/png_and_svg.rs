//! A PNG shows the marks that the SVG lists.

use roxmltree::Node;
use turanga_draw::tour::{Label, TourPicture};
use turanga_draw::{Axis, Chart, ClassGraph, Grid, Sample, Scale, Series};

use crate::read::{Image, elements, number, parse};

/// Device pixels to a pixel of the SVG.
const DENSITY: f64 = 2.0;

/// Checks the size, the title, and the colour just inside the left of every disc that no later one covers.
fn compare(svg: &str, png: &[u8], title: &str) -> Image {
    let (document, image) = (parse(svg), Image::decode(png));
    for (pixels, side) in [(image.width, "width"), (image.height, "height")] {
        assert!((pixels as f64 / DENSITY - number(document.root_element(), side)).abs() <= 1.0, "{side}");
    }
    assert_eq!(image.title.as_deref(), Some(title));
    let discs = elements(document.root(), "circle");
    assert!(!discs.is_empty());
    for (index, &disc) in discs.iter().enumerate() {
        let (x, y) =
            place(disc, number(disc, "cx") - 0.6 * number(disc, "r"), number(disc, "cy") + 0.5 * number(disc, "r"));
        let covers = |&later: &Node| {
            let centre = place(later, number(later, "cx"), number(later, "cy"));
            (centre.0 - x).hypot(centre.1 - y) < number(later, "r") + 1.0
        };
        if !discs[index + 1..].iter().any(covers) {
            assert_eq!(colour_at(&image, x, y), disc.attribute("fill").unwrap(), "{disc:?}");
        }
    }
    image
}

/// Where a point of an element lies, after the translations of its groups.
fn place(element: Node, x: f64, y: f64) -> (f64, f64) {
    let shifts = element.ancestors().filter_map(|group| group.attribute("transform")?.strip_prefix("translate("));
    shifts.fold((x, y), |(x, y), shift| {
        let (right, down) = shift.trim_end_matches(')').split_once(' ').unwrap();
        (x + right.parse::<f64>().unwrap(), y + down.parse::<f64>().unwrap())
    })
}

fn colour_at(image: &Image, x: f64, y: f64) -> String {
    image.pixels[(y * DENSITY) as usize * image.width + (x * DENSITY) as usize].to_string()
}

/// Checks the colour a third of the way along each segment of a line.
fn assert_stroked(image: &Image, line: Node) {
    let numbers = line.attribute("points").unwrap().split([' ', ',']).map(|number| number.parse().unwrap());
    let numbers: Vec<f64> = numbers.collect();
    for ends in numbers.windows(4).step_by(2) {
        let (x, y) = place(line, (2.0 * ends[0] + ends[2]) / 3.0, (2.0 * ends[1] + ends[3]) / 3.0);
        assert_eq!(colour_at(image, x, y), line.attribute("stroke").unwrap(), "{ends:?}");
    }
}

#[test]
fn a_tour() {
    let path = [(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)];
    let squares = Grid::from_fn(3, 3, |row, column| {
        let step = path.iter().position(|&place| place == (row, column))?;
        Some(Label { number: (step + 1).to_string(), ..Label::default() })
    });
    let picture = TourPicture {
        title: "Ring",
        subtitle: "",
        squares: &squares,
        path: &path,
        illegal_moves: &[],
        is_closed: true,
        caption: &[],
    };
    let svg = picture.svg();
    let image = compare(&svg, &picture.png().unwrap(), "Ring");
    assert_stroked(&image, elements(parse(&svg).root(), "polyline")[0]);
}

#[test]
fn charts_one_below_the_other() {
    let samples = Vec::from_iter((0..40).map(|step| Sample::new(f64::from(step), f64::from(step % 2))));
    let series = vec![Series { name: "zigzag".into(), samples }];
    let chart = Chart { title: "Two".into(), y: Axis::new("Upright", Scale::Linear), series, ..Chart::default() };
    let charts = [chart.clone(), chart];
    let svg = Chart::stacked_svg(&charts);
    let image = compare(&svg, &Chart::stacked_png(&charts).unwrap(), "Two");
    let document = parse(&svg);
    assert_stroked(&image, *elements(document.root(), "polyline").last().unwrap());

    let label = elements(document.root(), "text").into_iter().find(|text| text.text() == Some("Upright")).unwrap();
    let (x, y) = (number(label, "x"), number(label, "y"));
    let has_ink = |y: f64| (-6..6).any(|right| colour_at(&image, x + f64::from(right), y) != "#ffffff");
    assert!((-22..14).filter(|&down| has_ink(y + f64::from(down))).count() > 24);
}

#[test]
fn classes() {
    let graph = ClassGraph::new(&[1, 2], [(0, 1, 2), (1, 0, 1), (1, 1, 1)].into_iter()).unwrap();
    let class_at = |_, column| Some(usize::from(column != 1));
    let svg = graph.svg("Line", (1, 3), class_at).unwrap();
    compare(&svg, &graph.png("Line", (1, 3), class_at).unwrap(), "Line");
}
