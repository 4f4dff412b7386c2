//! Internal to turanga: moduli, bounds and recombination of residues.
