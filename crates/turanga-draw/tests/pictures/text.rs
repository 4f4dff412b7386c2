//! A caller's text stays text.

use turanga_draw::verse::{NamedTour, RunningVerse, Step, Text, VersePage};
use turanga_draw::{Axis, Cell, Chart, ClassGraph, Grid, HeatMap, Marker, Scale, Series, write_dot};

use crate::read::{Image, elements, parse, texts};

const AWKWARD: &str = "</text><a b=\"'\"/>&lt;]]>\\N\n\0\u{1b}\u{85}\u{ffff}स\\";
const SHOWN: &str = "</text><a b=\"'\"/>&lt;]]>\\N \u{fffd}\u{fffd}\u{fffd}\u{fffd}स\\";

fn heat_map(title: &str) -> HeatMap<'_> {
    let cell = &|_, _| Cell::Count { log10: 0.0 };
    HeatMap {
        title,
        size: (1, 1),
        cell,
        label: &|_, _| "<&\0".to_owned(),
        origin: (0, 0),
        is_cartesian: false,
        scale: Scale::Log,
    }
}

#[test]
fn titles_stay_text_in_svg() {
    let pictures =
        [ClassGraph::new(&[1], [].into_iter()).unwrap().svg(AWKWARD, (1, 1), |_, _| Some(0)), heat_map(AWKWARD).svg()];
    for svg in pictures.map(Result::unwrap) {
        let document = parse(&svg);
        assert_eq!(elements(document.root(), "title")[0].text(), Some(SHOWN));
        assert!(texts(document.root())[0].starts_with("</text><a"));
        assert!(elements(document.root(), "a").is_empty());
    }
}

#[test]
fn labels_stay_text_in_svg() {
    let axis = Axis { label: AWKWARD.to_owned(), scale: Scale::Linear };
    let chart = Chart {
        title: AWKWARD.to_owned(),
        subtitle: AWKWARD.to_owned(),
        x: axis.clone(),
        y: axis,
        series: vec![Series { name: AWKWARD.to_owned(), samples: Vec::new() }],
        marker: Some(Marker { x: 1.0, label: AWKWARD.to_owned() }),
    };
    assert_eq!(texts(parse(&chart.svg()).root()).into_iter().filter(|&text| text == SHOWN).count(), 6);

    let svg = heat_map("").svg().unwrap();
    assert!(texts(parse(&svg).root()).contains(&"<&\u{fffd}"));
}

#[test]
fn titles_stay_text_in_dot() {
    let mut dot = String::new();
    write_dot(&mut dot, AWKWARD, &[1], [].into_iter()).unwrap();
    assert!(dot.contains(r#"[label="</text><a b=\"'\"/>&amp;lt;]]>\\N ����स\\", "#), "{dot}");
}

#[test]
fn a_png_keeps_its_whole_title() {
    assert_eq!(Image::decode(&heat_map(AWKWARD).png().unwrap()).title.as_deref(), Some(SHOWN));
}

#[test]
fn long_titles_wrap_and_then_stop() {
    let svg = heat_map(&"word ".repeat(10_000)).svg().unwrap();
    let document = parse(&svg);
    let lines: Vec<_> = texts(document.root()).into_iter().filter(|line| line.starts_with("word")).collect();
    assert!(lines.len() == 3 && lines[2].ends_with('…') && lines.iter().all(|line| line.len() < 50), "{lines:?}");
}

#[test]
fn verses_stay_text_on_a_page() {
    const MARKUP: &str = "</script><i>&";
    let text = Text { own: MARKUP.into(), latin: Some(MARKUP.into()) };
    let verse = RunningVerse { text: text.clone(), meaning: Some(MARKUP) };
    let page = VersePage {
        title: MARKUP,
        is_english: false,
        verses: &[verse.clone(), verse],
        squares: &Grid::from_fn(1, 1, |_, _| Some(text.clone())),
        steps: &[Step { syllable: text.clone(), matches: vec![(0, 0)] }],
        tours: &[NamedTour { name: MARKUP.into(), path: vec![(0, 0)] }],
        shown: 0,
        notes: &[MARKUP.into()],
    };
    let html = page.html();
    assert!(!html.contains("<i>") && html.matches("</script>").count() == 1);
    // The title twice, three times in each verse, twice on the square, four times in the step, a tour and a note.
    assert_eq!(html.matches("&lt;/script&gt;&lt;i&gt;&amp;").count(), 16);
}
