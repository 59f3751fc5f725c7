//! Metadata, and debug info in particular.
//!
//! LLVM does not refuse a module for a fault in its debug info: it warns and strips all debug info. Such faults have a
//! severity of their own here, so that a caller can do the same.
//!
//! While bodies are checked, `functions` checks how instructions use debug info, and `roots` collects the metadata that
//! they refer to. Afterwards `walk` visits all of that metadata once, and has `nodes` check each node.

mod chains;
mod expression;
mod functions;
mod nodes;
pub(super) mod roots;
mod sorts;
pub(super) mod walk;
