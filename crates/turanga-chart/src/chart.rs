use turanga_core::{Result, error};

/// A line chart, ready to be written as SVG or PNG. Its title says what the lines share, and its legend how they
/// differ.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    /// One below the other. There is at least one.
    pub(crate) panels: Vec<turanga_draw::Chart>,
}

impl Chart {
    /// Replaces the heading.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.panels[0].title = title.into();
        self
    }

    /// The chart as an SVG document.
    pub fn svg(&self) -> String {
        turanga_draw::Chart::stacked_svg(&self.panels)
    }

    /// The chart as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        turanga_draw::Chart::stacked_png(&self.panels).map_err(|cause| error!(TooLarge, "{cause}; draw an SVG"))
    }
}
