//! Internal to turanga: the vector CPU engine.
