//! The flags of heat maps and charts, and writing them.

use std::io::Write;

use turanga::Problem;
use turanga::draw::{Chart, MapPicture};

use crate::failure::{Outcome, refuse};
use crate::output::Output;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct PictureArguments {
    /// Colour a picture by the logarithm of the value, which shows the far tails
    #[arg(long)]
    pub log: bool,

    /// Draw x to the right and y up, cropped to where the walks are
    #[arg(long)]
    cartesian: bool,
}

impl PictureArguments {
    /// Before the work, for a format that is not a picture.
    pub fn check_unused(&self) -> Outcome {
        if self.log {
            refuse!("--log sets the colours of a picture; add --format svg, or drop it");
        }
        if self.cartesian {
            refuse!("--cartesian sets the axes of a picture; add --format svg, or drop it");
        }
        Ok(())
    }

    pub fn write(&self, mut out: Output, picture: MapPicture, is_png: bool) -> Outcome {
        let picture = picture.log(self.log).cartesian(self.cartesian);
        out.write_all(&if is_png { picture.png()? } else { picture.svg()?.into_bytes() })?;
        out.finish()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ChartFormat {
    /// A line chart
    Svg,
    /// A line chart in pixels
    Png,
}

impl ChartFormat {
    pub fn extension(self) -> &'static str {
        if self == Self::Png { "png" } else { "svg" }
    }

    pub fn write(self, mut out: Output, chart: &Chart) -> Outcome {
        out.write_all(&if self == Self::Png { chart.png()? } else { chart.svg().into_bytes() })?;
        out.finish()
    }
}

/// Before the work, for a heat map.
pub fn check(problem: &Problem) -> Outcome {
    if problem.board().dimensions() > 2 {
        refuse!("a board of more than two dimensions has no picture; give --format csv or --format json");
    }
    Ok(())
}
