//! Changing function bodies.
