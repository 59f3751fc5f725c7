//! The tables of [raising](crate::raise()), read backwards: the older spelling of what a release respelled.
//!
//! These are steps, and none of them makes a whole module fit an older release. The crate `bitlathe-lower` does that.

pub use crate::raise::{data_layout_in, restore_calls, restore_function_attrs, restore_module_flags};
