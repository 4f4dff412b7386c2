//! Measuring text and making it fit. The viewer picks an SVG's font, so widths are generous estimates.

use crate::colour::{FAINT_INK, INK, Rgb};

#[derive(Clone, Copy, Debug)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// How a line of text is set. Its anchor is always halfway up the capitals.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub size: f64,
    pub colour: Rgb,
    pub align: Align,
    pub bold: bool,
}

impl Style {
    pub const TITLE: Self = Self { size: 17.0, colour: INK, align: Align::Left, bold: true };
    pub const BODY: Self = Self { size: 13.0, colour: INK, align: Align::Left, bold: false };
    pub const NOTE: Self = Self { size: 12.0, colour: FAINT_INK, align: Align::Left, bold: false };

    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Centred text that reads well on `background`.
    pub fn on(background: Rgb, size: f64) -> Self {
        Self { size, colour: background.text_colour(), align: Align::Centre, bold: false }
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max).ceil()
    }

    /// Cuts the text short with an ellipsis if it is wider than `width`.
    pub fn elide(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.to_owned();
        }
        let mut room = width - self.advance('…');
        let fits = |&character: &char| {
            room -= self.advance(character);
            room >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// Breaks the text between words into at most `max_lines` lines, and elides what still does not fit.
    pub fn wrap(self, text: &str, width: f64, max_lines: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in printable(text).split_whitespace() {
            let on_last_line = lines.len() == max_lines;
            match lines.last_mut() {
                Some(line) if on_last_line || self.width(line) + self.advance(' ') + self.width(word) <= width => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.elide(line, width)).collect()
    }

    fn advance(self, character: char) -> f64 {
        let is_wide = matches!(character, 'M' | 'W' | 'm' | 'w' | '@' | '%' | '…' | '\u{2e80}'..);
        self.size * if is_wide { 1.0 } else { 0.64 }
    }
}

/// Replaces what XML forbids even when escaped, and what would break a line or drive a terminal.
pub fn printable(text: &str) -> String {
    let replace = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}
