//! Exact counts of knight walks and other lattice walks, on the GPU and the CPU.
