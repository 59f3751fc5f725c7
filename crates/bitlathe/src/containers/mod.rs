//! The file formats that hold bitcode, with a file for each.
//!
//! These files only say where things lie in a container. `input/unpack.rs` decides which of them are read.

pub(crate) mod archive;
pub(crate) mod compressed_bundle;
pub(crate) mod device_image;
pub(crate) mod dxbc;
mod fields;
pub(crate) mod metallib;
pub(crate) mod object_file;
pub(crate) mod offload_binary;
pub(crate) mod offload_bundle;
