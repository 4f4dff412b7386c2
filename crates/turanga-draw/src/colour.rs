use std::f64::consts::{PI, TAU};
use std::fmt;

/// Red, green and blue, in sRGB. It prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

pub const PAPER: Rgb = Rgb(0xff, 0xff, 0xff);
pub const INK: Rgb = Rgb(0x1c, 0x21, 0x2b);
pub const FAINT_INK: Rgb = Rgb(0x5d, 0x66, 0x74);
pub const RULE: Rgb = Rgb(0xe3, 0xe6, 0xeb);
pub const WIRE: Rgb = Rgb(0xa6, 0xae, 0xba);
// Viridis has no greys, so neither of these can be taken for a count.
pub const ZERO: Rgb = Rgb(0xee, 0xef, 0xf2);
pub const HOLE: Rgb = Rgb(0x9b, 0x9b, 0x9b);

/// Ten colours that differ in lightness as well as hue, the most distinct first.
pub const PALETTE: [Rgb; 10] = [
    Rgb(0x2a, 0x62, 0xad),
    Rgb(0xee, 0x96, 0x32),
    Rgb(0x3a, 0xb0, 0x9a),
    Rgb(0xc2, 0x3d, 0x4f),
    Rgb(0xb3, 0x9b, 0xe0),
    Rgb(0x7d, 0xc4, 0xee),
    Rgb(0x7c, 0x53, 0x36),
    Rgb(0xf0, 0x9e, 0xba),
    Rgb(0x3b, 0x73, 0x35),
    Rgb(0xe6, 0xc8, 0x45),
];

impl Rgb {
    /// The colour, near black or white, in which text reads best on this one.
    pub fn text_colour(self) -> Self {
        let light = |channel: u8| (f64::from(channel) / 255.0).powf(2.2);
        let luminance = 0.2126 * light(self.0) + 0.7152 * light(self.1) + 0.0722 * light(self.2);
        if luminance > 0.21 { INK } else { PAPER }
    }

    pub(crate) fn channels(self) -> [u8; 3] {
        [self.0, self.1, self.2]
    }

    /// A pixel of which this colour covers a `share`, from 0 to 1.
    pub(crate) fn over(self, pixel: [u8; 3], share: f32) -> [u8; 3] {
        let own = self.channels();
        std::array::from_fn(|at| (f32::from(pixel[at]) * (1.0 - share) + f32::from(own[at]) * share).round() as u8)
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// The colour of a class, the same in every picture.
pub fn class_colour(class: usize) -> Rgb {
    PALETTE.get(class).copied().unwrap_or_else(|| {
        // Turning by the golden angle keeps the hues of nearby classes far apart.
        let hue = class as f64 * PI * (3.0 - 5f64.sqrt());
        let lightness = [190.0, 115.0, 165.0, 140.0][class % 4];
        let channel = |third: f64| (lightness + 62.0 * (hue - third * TAU / 3.0).cos()) as u8;
        Rgb(channel(0.0), channel(1.0), channel(2.0))
    })
}

/// The viridis scale, from dark purple at 0 to yellow at 1.
pub fn viridis(fraction: f64) -> Rgb {
    let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(fraction);
    Rgb(r, g, b)
}
