//! What is known while a module is written: which SPIR-V id each type, constant, variable and local value has.

mod constants;
mod function;
mod layout;
mod module;
mod types;
mod variables;

pub(crate) use function::FunctionEmitter;
pub(crate) use module::ModuleEmitter;
pub(crate) use types::address_space_casts;
