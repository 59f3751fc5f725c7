//! Debug info and other metadata, by meaning rather than by layout.
