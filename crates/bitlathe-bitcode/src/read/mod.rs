//! Decoding a module on demand. Reading a whole module is asking for everything in it.
//!
//! `loader.rs` takes the requests. It drives a `Decoder`, which turns the ids of the file into the ids of a module and
//! decodes each entity when it is first named. `decoder.rs` defines that type, and each other file adds the methods for
//! one kind of entity.
//!
//! A comment such as `[type, flags, name...]` above a method lists the operands of the record that it reads.

mod attrs;
mod body;
mod constants;
mod decoder;
mod expressions;
mod globals;
pub(crate) mod loader;
mod metadata;
mod post_order;
mod ranges;
#[cfg(test)]
mod tests;
mod types;
