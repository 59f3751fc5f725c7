//! Replaces intrinsics and newer instructions by plain instructions with the same meaning.
