//! Internal to turanga: pictures.
