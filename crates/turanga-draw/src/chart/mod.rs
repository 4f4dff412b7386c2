//! Line charts.

mod legend;
mod plot;
mod ruler;

use legend::Legend;
use plot::Plot;
use ruler::Ruler;

use crate::colour::{PALETTE, Rgb, viridis};
use crate::geometry::{Rect, point};
use crate::heading::Heading;
use crate::surface::{MARGIN, Raster, Surface, Svg};
use crate::text::Style;
use crate::{Error, Scale};

const PLOT_WIDTH: f64 = 640.0;
const PLOT_HEIGHT: f64 = 380.0;
/// The room for an axis's label and the gaps around it.
const LABEL_ROOM: f64 = 34.0;
const LEGEND_GAP: f64 = 24.0;

/// A line chart. A sample that its axes cannot show, such as NaN or zero on a logarithmic axis, is left out.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The heading.
    pub title: String,
    /// Smaller text under the heading.
    pub subtitle: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The lines. Past ten they are shaded in order, and past eighteen the legend names only a selection.
    pub series: Vec<Series>,
    /// A place on the horizontal axis to point out.
    pub marker: Option<Marker>,
}

/// One axis of a chart. Its range follows from the data.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// How values are spread along it.
    pub scale: Scale,
}

impl Axis {
    /// An axis with a label.
    pub fn new(label: &str, scale: Scale) -> Self {
        Self { label: label.into(), scale }
    }
}

/// One line of a chart.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Its name in the legend, which leaves it out if that is empty.
    pub name: String,
    /// Its points, in the order in which they are joined.
    pub samples: Vec<Sample>,
}

/// One point of a series.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Its value on the horizontal axis.
    pub x: f64,
    /// Its value on the vertical axis.
    pub y: f64,
    /// The least and greatest `y` observed, drawn as a bar.
    pub spread: Option<(f64, f64)>,
}

impl Sample {
    /// With no spread.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, spread: None }
    }
}

/// A labelled vertical line.
#[derive(Clone, Debug)]
pub struct Marker {
    /// Its value on the horizontal axis.
    pub x: f64,
    /// What it marks.
    pub label: String,
}

struct Layout {
    heading: Heading,
    plot: Plot,
    legend: Legend,
    width: f64,
}

impl Layout {
    fn height(&self) -> f64 {
        let area = self.plot.area;
        (area.bottom() + Style::NOTE.size + LABEL_ROOM).max(area.top + self.legend.height()) + MARGIN
    }
}

impl Chart {
    /// The chart as an SVG document.
    pub fn svg(&self) -> String {
        Self::stacked_svg(std::slice::from_ref(self))
    }

    /// Charts one below the other, under the title of the first.
    pub fn stacked_svg(charts: &[Self]) -> String {
        Self::stacked::<Svg>(charts).finish()
    }

    /// Charts one below the other, as a PNG file.
    pub fn stacked_png(charts: &[Self]) -> Result<Vec<u8>, Error> {
        Self::stacked::<Raster>(charts).finish()
    }

    fn stacked<S: Surface>(charts: &[Self]) -> S {
        let layouts = Vec::from_iter(charts.iter().map(Self::layout));
        let width = layouts.iter().map(|layout| layout.width).fold(0.0, f64::max);
        let title = charts.first().map_or("", |chart| &chart.title);
        let mut surface = S::new(title, width, layouts.iter().map(Layout::height).sum());
        let mut top = 0.0;
        for (chart, layout) in charts.iter().zip(&layouts) {
            surface.shifted(point(0.0, top), |surface| chart.draw(surface, layout));
            top += layout.height();
        }
        surface
    }

    fn layout(&self) -> Layout {
        let (x, y) = self.rulers();
        let legend = Legend::new(&self.series);
        let left = MARGIN + LABEL_ROOM + Style::NOTE.widest(y.ticks().iter().map(|(_, label)| label));
        let width = left + PLOT_WIDTH + LEGEND_GAP + legend.width() + MARGIN;
        let heading = Heading::new(&self.title, &self.subtitle, width);
        let area = Rect::new(point(left, heading.bottom()), PLOT_WIDTH, PLOT_HEIGHT);
        Layout { heading, plot: Plot { area, x, y }, legend, width }
    }

    fn draw(&self, surface: &mut impl Surface, Layout { heading, plot, legend, .. }: &Layout) {
        heading.draw(surface);
        plot.draw_axes(surface, &self.x.label, &self.y.label);
        for (index, series) in self.series.iter().enumerate() {
            plot.draw_series(surface, series, series_colour(index, self.series.len()), self.series.len());
        }
        if let Some(marker) = &self.marker {
            plot.draw_marker(surface, marker);
        }
        if self.visible_samples().next().is_none() {
            plot.draw_notice(surface, "No data");
        }
        legend.draw(surface, point(plot.area.right() + LEGEND_GAP, plot.area.top));
    }

    fn rulers(&self) -> (Ruler, Ruler) {
        let xs = self.visible_samples().map(|sample| sample.x).chain(self.marker.as_ref().map(|marker| marker.x));
        let ys = self.visible_samples().flat_map(|sample| {
            let (least, greatest) = sample.spread.unwrap_or((sample.y, sample.y));
            [sample.y, least, greatest]
        });
        (Ruler::spanning(xs, self.x.scale), Ruler::spanning(ys, self.y.scale))
    }

    fn visible_samples(&self) -> impl Iterator<Item = &Sample> {
        let samples = self.series.iter().flat_map(|series| &series.samples);
        samples.filter(|sample| self.x.scale.apply(sample.x).and(self.y.scale.apply(sample.y)).is_some())
    }
}

fn series_colour(index: usize, count: usize) -> Rgb {
    /// Beyond this, viridis is too pale for a line on white.
    const BRIGHTEST: f64 = 0.88;
    if count <= PALETTE.len() { PALETTE[index] } else { viridis(BRIGHTEST * index as f64 / (count - 1) as f64) }
}
