//! Problems, their readers, classes and stencils.

mod classes;
mod conditions;
mod masks;
mod notation;
mod stencils;
