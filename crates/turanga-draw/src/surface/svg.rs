use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::raster::encode_png;
use super::{DASHES, Stroke, Surface};
use crate::Error;
use crate::colour::{PAPER, Rgb};
use crate::geometry::{Curve, Point, Rect};
use crate::grid::Grid;
use crate::text::{Align, Style, printable};

/// An SVG document under construction. All text enters it through [`escape`].
pub struct Svg {
    markup: String,
}

impl Svg {
    pub fn finish(self) -> String {
        self.markup + "</svg>\n"
    }

    fn transformed(&mut self, transform: &str, draw: impl FnOnce(&mut Self)) {
        self.push(format!(r#"<g transform="{transform}">"#));
        draw(self);
        self.push("</g>");
    }

    fn push(&mut self, line: impl AsRef<str>) {
        self.markup.extend([line.as_ref(), "\n"]);
    }
}

impl Surface for Svg {
    fn new(title: &str, width: f64, height: f64) -> Self {
        let (width, height) = (width.ceil(), height.ceil());
        let namespaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let look = r#"font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round""#;
        let mut svg = Self { markup: String::new() };
        svg.push(format!("<svg {namespaces} {size} {look}>"));
        svg.push(format!("<title>{}</title>", escape(title)));
        svg.rect(Rect::new(Point::default(), width, height), PAPER);
        svg
    }

    fn rect(&mut self, area: Rect, colour: Rgb) {
        self.push(format!(r#"<rect {} fill="{colour}"/>"#, placement(area)));
    }

    fn disc(&mut self, centre: Point, radius: f64, colour: Rgb) {
        self.push(format!(r#"<circle cx="{:.1}" cy="{:.1}" r="{radius}" fill="{colour}"/>"#, centre.x, centre.y));
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.push(format!(r#"<polyline points="{}" {stroke}/>"#, coordinates(points)));
    }

    fn curve(&mut self, Curve { start, control, end }: Curve, stroke: Stroke) {
        self.push(format!(r#"<path d="M{}Q{}" {stroke}/>"#, coordinates(&[start]), coordinates(&[control, end])));
    }

    fn polygon(&mut self, corners: &[Point], colour: Rgb) {
        self.push(format!(r#"<polygon points="{}" fill="{colour}"/>"#, coordinates(corners)));
    }

    fn upright_text(&mut self, anchor: Point, text: &str, style: Style) {
        let rotation = format!("rotate(-90 {:.1} {:.1})", anchor.x, anchor.y);
        self.transformed(&rotation, |svg| svg.text(anchor, text, style));
    }

    fn shifted(&mut self, offset: Point, draw: impl FnOnce(&mut Self)) {
        self.transformed(&format!("translate({:.1} {:.1})", offset.x, offset.y), draw);
    }

    fn described(&mut self, description: &str, draw: impl FnOnce(&mut Self)) {
        self.push(format!("<g><title>{}</title>", escape(description)));
        draw(self);
        self.push("</g>");
    }

    fn text(&mut self, anchor: Point, text: &str, Style { size, colour, align, bold }: Style) {
        if text.is_empty() {
            return;
        }
        // Renderers disagree about `dominant-baseline`, so the baseline is lowered by half a capital instead.
        let position = format!(r#"x="{:.1}" y="{:.1}""#, anchor.x, anchor.y + 0.36 * size);
        let align = match align {
            Align::Left => "",
            Align::Centre => r#" text-anchor="middle""#,
            Align::Right => r#" text-anchor="end""#,
        };
        let weight = if bold { r#" font-weight="bold""# } else { "" };
        let text = escape(text);
        self.push(format!(r#"<text {position} font-size="{size}" fill="{colour}"{align}{weight}>{text}</text>"#));
    }

    fn image(&mut self, area: Rect, pixels: &Grid<Rgb>) -> Result<(), Error> {
        // Browsers obey the style, and older renderers the attribute.
        const UNSMOOTHED: &str = r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated""#;
        let png = encode_png(pixels.shape(), pixels.map(|colour| colour.channels()).cells(), None)?;
        let source = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        let placement = placement(area);
        self.push(format!(r#"<image {placement} preserveAspectRatio="none" {UNSMOOTHED} xlink:href="{source}"/>"#));
        Ok(())
    }
}

impl fmt::Display for Stroke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [dash, gap] = DASHES;
        let dashes = if self.dashed { format!(r#" stroke-dasharray="{dash} {gap}""#) } else { String::new() };
        write!(f, r#"fill="none" stroke="{}" stroke-width="{}"{dashes}"#, self.colour, self.width)
    }
}

fn placement(Rect { left, top, width, height }: Rect) -> String {
    format!(r#"x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}""#)
}

fn coordinates(points: &[Point]) -> String {
    points.iter().map(|Point { x, y }| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// For an element's content. A caller's text never goes in an attribute, so quotes can stay.
pub fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
