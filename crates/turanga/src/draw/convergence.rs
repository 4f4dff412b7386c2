//! How the estimates of rho and alpha converge.

use turanga_core::bail;
use turanga_draw::{Axis, Chart, Sample, Scale, Series};

use super::too_large;
use crate::Result;
use crate::asymptotics::Stage;

/// Two charts that show how the estimates of alpha and rho in a(n) ~ c rho^n n^alpha converge as more terms are used.
#[derive(Clone, Debug)]
pub struct ConvergencePicture<'a> {
    stages: &'a [Stage],
    title: String,
}

impl<'a> ConvergencePicture<'a> {
    /// Makes a picture of the stages that [`Counter::convergence`](crate::Counter::convergence) returns.
    pub fn new(stages: &'a [Stage]) -> Self {
        Self { stages, title: "Estimates for a(n) ~ c rho^n n^alpha".into() }
    }

    /// Sets the heading.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The charts as an SVG document. Fails if there are no stages.
    pub fn svg(&self) -> Result<String> {
        Ok(Chart::stacked_svg(&self.charts()?))
    }

    /// The charts as a PNG file. Fails if there are no stages.
    pub fn png(&self) -> Result<Vec<u8>> {
        Chart::stacked_png(&self.charts()?).map_err(too_large)
    }

    fn charts(&self) -> Result<[Chart; 2]> {
        if self.stages.is_empty() {
            bail!(InvalidInput, "the terms are too few or too irregular for any estimate to be drawn; give more");
        }
        Ok([self.chart(&self.title, "alpha", 1), self.chart("The growth rate", "rho", 0)])
    }

    fn chart(&self, title: &str, name: &str, place: usize) -> Chart {
        let approximant = |stage: &Stage| {
            let y = stage.approximants[place];
            Sample { x: stage.last as f64, y, spread: Some((y - stage.spread[place], y + stage.spread[place])) }
        };
        let ratio = |stage: &Stage| Sample::new(stage.last as f64, stage.ratios[place]);
        Chart {
            title: title.into(),
            subtitle: "A bar is the spread of the approximants. The stated error is wider.".into(),
            x: Axis::new("Index of the last term used", Scale::Linear),
            y: Axis::new(name, Scale::Linear),
            series: vec![
                Series {
                    name: "Differential approximants".into(),
                    samples: self.stages.iter().map(approximant).collect(),
                },
                Series { name: "Extrapolated ratios".into(), samples: self.stages.iter().map(ratio).collect() },
            ],
            marker: None,
        }
    }
}
