//! Rewrites for GPU runtimes.
