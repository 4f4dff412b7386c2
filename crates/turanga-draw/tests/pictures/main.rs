//! Reads the pictures back, as XML or as pixels, and checks what they show.

mod chart;
mod classes;
mod heat_map;
mod png_and_svg;
mod read;
mod text;
