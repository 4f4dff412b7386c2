//! Internal to turanga: boards, pieces, symmetry and stencils.
