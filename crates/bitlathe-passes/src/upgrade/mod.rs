//! The former home of [`upgraded`], which is now a part of raising.

pub use crate::raise::upgraded;
