//! The functions that the target supplies: OpenCL C's builtins, the `__spirv_*` functions and some LLVM intrinsics.
//!
//! - `names` tells from a symbol which builtin it is. Its tables are the place to add one.
//! - `families` has a file for each group of builtins, which writes the instructions for a call.
//! - `handles` knows the types of images, samplers and events, and finds them where the IR does not say.
//! - `variables` turns reads of the `__spirv_BuiltIn*` variables into calls.
//!
//! A declaration may have any signature, whatever its name says. So every family checks the types of the call that it
//! is given, and refuses what is not an overload of the builtin.

mod call;
mod families;
mod handles;
mod names;
mod recognize;
#[cfg(test)]
mod tests;
mod variables;

use bitlathe_ir::Module;
pub(crate) use handles::handle_type;
pub(crate) use recognize::{BuiltinFunction, emit_call, is_builtin, recognize};

/// Replaces reads of builtin variables by calls, and gives every image, sampler and event a type that says what it is.
pub(crate) fn prepare(module: &mut Module) -> bitlathe_passes::Result<()> {
    if variables::are_declared(module) {
        variables::replace_reads(module);
    }
    if handles::are_untyped(module) {
        handles::retype(module)?;
    }
    Ok(())
}
