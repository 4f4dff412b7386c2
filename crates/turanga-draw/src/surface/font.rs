//! DejaVu Sans, built in, so that a PNG needs no font from the system.

use ab_glyph::{Font, FontRef, GlyphId, OutlinedGlyph, ScaleFont, point};

use crate::text::{Align, Style};

/// DejaVu is wider than the fonts that the layout allows for.
const SHRINK: f32 = 0.9;
/// In ems.
const CAPITAL_HEIGHT: f32 = 0.73;

/// The outlines of a line of text around its anchor, with `density` device pixels to a pixel of the layout.
pub fn outlines(text: &str, style: Style, density: f64) -> Vec<OutlinedGlyph> {
    let file = if style.bold { dejavu::sans::bold() } else { dejavu::sans::regular() };
    let font = FontRef::try_from_slice(file).expect("the built-in fonts are valid");
    let em = (style.size * density) as f32 * SHRINK;
    let font = font.as_scaled(em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));

    let glyphs: Vec<GlyphId> = text.chars().map(|character| font.glyph_id(character)).collect();
    let width: f32 = glyphs.iter().map(|&glyph| font.h_advance(glyph)).sum();
    let mut pen = match style.align {
        Align::Left => 0.0,
        Align::Centre => -width / 2.0,
        Align::Right => -width,
    };
    let outline = |glyph: GlyphId| {
        let position = point(pen, (em * CAPITAL_HEIGHT / 2.0).round());
        pen += font.h_advance(glyph);
        font.outline_glyph(glyph.with_scale_and_position(font.scale, position))
    };
    glyphs.into_iter().filter_map(outline).collect()
}
