//! Points and rectangles in pixels, with y growing downwards.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    /// The unit vector that points from here to a different point.
    pub fn towards(self, other: Self) -> Self {
        (other - self) * self.distance(other).recip()
    }

    pub fn perpendicular(self) -> Self {
        point(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new(top_left: Point, width: f64, height: f64) -> Self {
        Self { left: top_left.x, top: top_left.y, width, height }
    }

    /// The smallest rectangle that holds the origin and all the points.
    pub fn enclosing(points: impl Iterator<Item = Point>) -> Self {
        let (low, high) = points.fold((Point::default(), Point::default()), |(low, high), Point { x, y }| {
            (point(low.x.min(x), low.y.min(y)), point(high.x.max(x), high.y.max(y)))
        });
        Self::new(low, high.x - low.x, high.y - low.y)
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Point {
        point(self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    /// Moves every side outwards, or inwards if `margin` is negative.
    pub fn grown(self, margin: f64) -> Self {
        Self::new(point(self.left - margin, self.top - margin), self.width + 2.0 * margin, self.height + 2.0 * margin)
    }
}

/// A quadratic Bézier curve.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    pub start: Point,
    pub control: Point,
    pub end: Point,
}

impl Curve {
    /// The curve whose middle lies `bulge` to the side of the straight line.
    pub fn bulging(start: Point, end: Point, bulge: f64) -> Self {
        Self { start, control: (start + end) * 0.5 + start.towards(end).perpendicular() * (2.0 * bulge), end }
    }

    pub fn at(self, t: f64) -> Point {
        self.start * (1.0 - t).powi(2) + self.control * (2.0 * t * (1.0 - t)) + self.end * t.powi(2)
    }

    /// Points from the start to the end, roughly `spacing` apart.
    pub fn points(self, spacing: f64) -> impl Iterator<Item = Point> {
        let steps = ((self.start.distance(self.control) + self.control.distance(self.end)) / spacing).ceil().max(1.0);
        (0..=steps as usize).map(move |step| self.at(step as f64 / steps))
    }

    pub fn reversed(self) -> Self {
        Self { start: self.end, control: self.control, end: self.start }
    }

    /// Pulls both ends in along their tangents.
    pub fn trimmed(self, length: f64) -> Self {
        let pull = |tip: Point| tip + tip.towards(self.control) * length;
        Self { start: pull(self.start), control: self.control, end: pull(self.end) }
    }
}
