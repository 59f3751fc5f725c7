//! What a runtime sets for its device during a link: constants, other names for builtins, and the processor.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Attr, Const, Escaped, GlobalId, GlobalKind, Linkage, Module, Slot, StrId, Value};

use super::describe;
use super::input::Input;
use super::output::Output;
use crate::{Error, ErrorKind, Result, WarningKind, gpu};

/// The names that get a constant at the end of the link. Until then they are declarations that no library may define.
#[derive(Default)]
pub(super) struct Defines(BTreeMap<Vec<u8>, Define>);

struct Define {
    value: i128,
    /// Whether a library has the name. A runtime defines all its options, so only a name that none has is suspect.
    is_known: bool,
}

impl Defines {
    pub(super) fn contains(&self, name: &[u8]) -> bool {
        self.0.contains_key(name)
    }
}

pub(super) fn define(output: &mut Output, name: &[u8], value: i128) -> Result<()> {
    match output.tables.defines.0.insert(name.into(), Define { value, is_known: false }) {
        Some(earlier) if earlier.value != value => {
            Err(refusal(name, ErrorKind::InvalidArgument, &format!("it is given both {} and {value}", earlier.value)))
        }
        _ => Ok(()),
    }
}

pub(super) fn note_known_names(input: &mut Input, defines: &mut Defines) -> Result<()> {
    for (name, define) in defines.0.iter_mut().filter(|(_, define)| !define.is_known) {
        define.is_known = input.find_symbol(name)?.is_some();
    }
    Ok(())
}

pub(super) fn apply_defines(output: &mut Output) -> Result<()> {
    let Output { module, tables } = output;
    for (name, define) in mem::take(&mut tables.defines.0) {
        let Some(id) = module.find_global(&name).filter(|&id| !module.global(id).linkage.is_local()) else {
            if !define.is_known {
                tables.warn(
                    WarningKind::UnusedName,
                    format_args!("no input has a variable @{} to define", Escaped(&name)),
                );
            }
            continue;
        };
        if !module.is_declaration(id) && module.global(id).linkage == Linkage::External {
            return Err(refusal(&name, ErrorKind::Duplicate, &format!("{} defines it", tables.origin(id).name)));
        }
        let initializer = integer_for(module, id, define.value)?;
        let global = module.global_mut(id);
        (global.linkage, global.dll_storage, global.comdat) = (Linkage::External, None, None);
        if let GlobalKind::Variable(variable) = &mut global.kind {
            (variable.initializer, variable.constant, variable.externally_initialized) =
                (Some(initializer), true, false);
        }
    }
    Ok(())
}

/// `value` in the type of a variable, which it must fit as a signed or an unsigned number.
fn integer_for(module: &mut Module, id: GlobalId, value: i128) -> Result<Value> {
    let (ty, name) = (module.global(id).value_type(), module.global_name(id));
    let refuse = |reason: &str| Err(refusal(name, ErrorKind::InvalidArgument, reason));
    let Some(bits @ 1..=128) = module.int_bits(ty).filter(|_| module.global(id).is_variable()) else {
        return refuse(&format!("it is not an integer variable of up to 128 bits, but {}", describe::ty(module, ty)));
    };
    let fits = if value < 0 { value >> (bits - 1) == -1 } else { value >> (bits - 1) <= 1 };
    if !fits {
        return refuse(&format!("{value} does not fit in i{bits}"));
    }
    let words = module.intern_words(&[value as u64, (value >> 64) as u64]);
    Ok(module.intern_const(ty, Const::WideInt(words)))
}

fn refusal(name: &[u8], kind: ErrorKind, reason: &str) -> Error {
    Error::new(kind, format_args!("cannot define @{}: {reason}", Escaped(name))).about(name)
}

/// Every old name is given up before any new one is taken, so one pair's new name may be another's old one.
pub(super) fn rename(output: &mut Output, pairs: &[(&[u8], &[u8])]) -> Result<()> {
    let Output { module, tables } = output;
    let mut new_names = BTreeMap::new();
    for &(old, new) in pairs {
        let refuse = |reason: &str| {
            let message = format_args!("cannot rename @{} to @{}: {reason}", Escaped(old), Escaped(new));
            Err(Error::new(ErrorKind::InvalidArgument, message).about(old))
        };
        let Some(id) = module.find_global(old).filter(|_| old != new) else { continue };
        match new_names.insert(id, new) {
            _ if new.is_empty() => return refuse("the new name is empty"),
            _ if !module.is_declaration(id) => return refuse(&format!("{} defines it", tables.origin(id).name)),
            Some(other) if other != new => return refuse(&format!("it is also renamed to @{}", Escaped(other))),
            _ => {}
        }
    }
    new_names.keys().for_each(|&id| module.rename_global(id, StrId::EMPTY));
    for (id, new) in new_names {
        let new = module.intern_str(new);
        match module.global_named(new) {
            Some(existing) => tables.index.replace(module, id, existing),
            None => module.rename_global(id, new),
        }
    }
    Ok(())
}

/// LLVM inlines only between functions for one processor, and libraries are built for none in particular.
pub(super) fn inherit_attributes(output: &mut Output) {
    let Output { module, tables } = output;
    if !tables.inherit_attributes {
        return;
    }
    let (library, program): (Vec<_>, Vec<_>) =
        module.bodies().map(|(id, _)| id).partition(|&id| tables.origin(id).is_library);
    let models: Vec<GlobalId> =
        gpu::kernels(module).into_iter().filter(|&id| !tables.origin(id).is_library).chain(program).collect();
    for key in ["target-cpu", "target-features"] {
        let value_in =
            |module: &Module, id: GlobalId| module.find_string_attr(module.global(id).attrs, Slot::Function, key);
        let mut values = models.iter().filter_map(|&id| Some((id, value_in(module, id)?)));
        let Some((model, value)) = values.next() else { continue };
        if let Some((other, _)) = values.find(|&(_, other)| other != value) {
            let (model, other) = (Escaped(module.global_name(model)), Escaped(module.global_name(other)));
            tables.warn(
                WarningKind::Target,
                format_args!("@{model} and @{other} differ in {key}; libraries get that of @{model}"),
            );
        }
        let attr = Attr::String(module.intern_str(key), value);
        for &id in &library {
            if value_in(module, id).is_none_or(StrId::is_empty) {
                module.global_mut(id).attrs = module.with_attrs(module.global(id).attrs, Slot::Function, &[attr]);
            }
        }
    }
}
