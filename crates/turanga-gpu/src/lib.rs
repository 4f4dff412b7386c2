//! Internal to turanga: the wgpu engine.
