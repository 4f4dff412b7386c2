//! Internal to turanga: the planner, and the scheduling of moduli over engines.
