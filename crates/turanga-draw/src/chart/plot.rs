use super::ruler::Ruler;
use super::{LABEL_ROOM, Marker, Series};
use crate::colour::{FAINT_INK, PALETTE, RULE, Rgb};
use crate::geometry::{Point, Rect, point};
use crate::surface::{MARGIN, Stroke, Surface};
use crate::text::{Align, Style};

const TICK_GAP: f64 = 8.0;
const MAX_DOTTED_SAMPLES: usize = 60;
/// Closer points than this are not worth their bytes.
const MIN_SEGMENT: f64 = 1.5;
const SPREAD_WIDTH: f64 = 7.0;

/// The area between a chart's axes.
pub struct Plot {
    pub area: Rect,
    pub x: Ruler,
    pub y: Ruler,
}

impl Plot {
    pub fn draw_axes(&self, surface: &mut impl Surface, x_label: &str, y_label: &str) {
        let (area, rule) = (self.area, Stroke::solid(RULE, 1.0));
        for (fraction, label) in self.x.ticks() {
            let foot = self.at(fraction, 0.0);
            surface.line(&[foot, self.at(fraction, 1.0)], rule);
            surface.text(foot + point(0.0, TICK_GAP + 6.0), &label, Style::NOTE.aligned(Align::Centre));
        }
        for (fraction, label) in self.y.ticks() {
            let foot = self.at(0.0, fraction);
            surface.line(&[foot, self.at(1.0, fraction)], rule);
            surface.text(foot - point(TICK_GAP, 0.0), &label, Style::NOTE.aligned(Align::Right));
        }
        surface.line(&[self.at(0.0, 1.0), self.at(0.0, 0.0), self.at(1.0, 0.0)], Stroke::solid(FAINT_INK, 1.0));

        let style = Style::BODY.aligned(Align::Centre);
        let below = point(area.centre().x, area.bottom() + LABEL_ROOM + style.size / 2.0);
        surface.text(below, &style.elide(x_label, area.width), style);
        surface.upright_text(
            point(MARGIN + style.size / 2.0, area.centre().y),
            &style.elide(y_label, area.height),
            style,
        );
    }

    /// Draws one of `series_count` series: the more there are, the lighter each.
    pub fn draw_series(&self, surface: &mut impl Surface, series: &Series, colour: Rgb, series_count: usize) {
        let is_crowded = series_count > PALETTE.len();
        let mut points: Vec<Point> =
            series.samples.iter().filter_map(|sample| self.locate(sample.x, sample.y)).collect();
        let is_dotted = !is_crowded && points.len() <= MAX_DOTTED_SAMPLES;
        points.dedup_by(|next, kept| next.distance(*kept) < MIN_SEGMENT);
        surface.described(&series.name, |surface| {
            surface.line(&points, Stroke::solid(colour, if is_crowded { 1.2 } else { 2.0 }));
            for (least, greatest) in self.spreads(series) {
                let cap = point(SPREAD_WIDTH / 2.0, 0.0);
                let bar = [least - cap, least + cap, least, greatest, greatest - cap, greatest + cap];
                surface.line(&bar, Stroke::solid(colour, 1.2));
            }
            if is_dotted || points.len() == 1 {
                points.iter().for_each(|&centre| surface.disc(centre, 3.0, colour));
            }
        });
    }

    pub fn draw_marker(&self, surface: &mut impl Surface, marker: &Marker) {
        let Some(fraction) = self.x.fraction(marker.x) else { return };
        let top = self.at(fraction, 1.0);
        surface.line(&[top, self.at(fraction, 0.0)], Stroke { dashed: true, ..Stroke::solid(FAINT_INK, 1.2) });
        let (offset, align) = if fraction < 0.5 { (TICK_GAP, Align::Left) } else { (-TICK_GAP, Align::Right) };
        let label = Style::BODY.elide(&marker.label, self.area.width / 2.0 - TICK_GAP);
        surface.text(top + point(offset, TICK_GAP), &label, Style::BODY.aligned(align));
    }

    pub fn draw_notice(&self, surface: &mut impl Surface, notice: &str) {
        surface.text(self.area.centre(), notice, Style::BODY.aligned(Align::Centre));
    }

    /// The ends of each spread bar. An end that the axis cannot show falls back to the sample itself.
    fn spreads(&self, series: &Series) -> impl Iterator<Item = (Point, Point)> {
        series.samples.iter().filter_map(|sample| {
            let ((least, greatest), centre) = (sample.spread?, self.locate(sample.x, sample.y)?);
            let end = |y| self.locate(sample.x, y).unwrap_or(centre);
            Some((end(least), end(greatest)))
        })
    }

    fn locate(&self, x: f64, y: f64) -> Option<Point> {
        Some(self.at(self.x.fraction(x)?, self.y.fraction(y)?))
    }

    /// The point at these fractions of the width and height, from the bottom left.
    fn at(&self, across: f64, up: f64) -> Point {
        point(self.area.left + across * self.area.width, self.area.bottom() - up * self.area.height)
    }
}
