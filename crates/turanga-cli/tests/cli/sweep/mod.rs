//! `turanga sweep`, run as users run it.

mod export;
mod folder;
mod lab;
mod lattices;
mod resume;
mod shards;
mod submit;
