//! Internal to turanga: syllables, matching and figures of verse.
