//! Sizes and alignments on a target.
