//! Variables that the caller defines as constants, such as the options of ROCm's device libraries.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Const, Escaped, GlobalId, GlobalKind, IdMap, Linkage, Module, Value};

use super::describe;
use super::files::{FileIndex, LinkedFiles};
use crate::{Error, ErrorKind, Result, WarningKind};

/// The names that get a constant at the end of the link. Until then they are declarations that no library may define.
#[derive(Default)]
pub(super) struct Defines(BTreeMap<Vec<u8>, Define>);

struct Define {
    value: i128,
    /// Whether any input has a symbol of this name, linked or not. A runtime defines all of a library's options for
    /// every program, so an unused one is normal. A name that no input has is probably a typing error.
    is_known: bool,
}

impl Defines {
    pub(super) fn insert(&mut self, name: &[u8], value: i128) -> Result<()> {
        match self.0.insert(name.into(), Define { value, is_known: false }) {
            Some(earlier) if earlier.value != value => {
                let reason = format!("it is given both {} and {value}", earlier.value);
                Err(refusal(name, ErrorKind::InvalidArgument, &reason))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn contains(&self, name: &[u8]) -> bool {
        self.0.contains_key(name)
    }

    /// Records that an input has a symbol of this name.
    pub(super) fn note_known(&mut self, name: &[u8]) {
        if let Some(define) = self.0.get_mut(name) {
            define.is_known = true;
        }
    }

    /// Asks an input for each name that no input has had yet.
    pub(super) fn note_known_if(&mut self, mut has_symbol: impl FnMut(&[u8]) -> Result<bool>) -> Result<()> {
        for (name, define) in self.0.iter_mut().filter(|(_, define)| !define.is_known) {
            define.is_known = has_symbol(name)?;
        }
        Ok(())
    }

    /// Turns each variable that the output has into a constant.
    pub(super) fn apply(
        &mut self,
        module: &mut Module,
        origins: &IdMap<GlobalId, FileIndex>,
        files: &mut LinkedFiles,
    ) -> Result<()> {
        for (name, define) in mem::take(&mut self.0) {
            let Some(id) = module.find_global(&name).filter(|&id| !module.global(id).linkage.is_local()) else {
                if !define.is_known {
                    let message = format_args!("no input has a variable @{} to define", Escaped(&name));
                    files.warn(WarningKind::UnusedName, message);
                }
                continue;
            };
            if !module.is_declaration(id) && module.global(id).linkage == Linkage::External {
                return Err(refusal(&name, ErrorKind::Duplicate, &format!("{} defines it", files.shown(origins[id]))));
            }
            let initializer = integer_for(module, id, define.value)?;
            let global = module.global_mut(id);
            (global.linkage, global.dll_storage, global.comdat) = (Linkage::External, None, None);
            if let GlobalKind::Variable(variable) = &mut global.kind {
                (variable.initializer, variable.constant) = (Some(initializer), true);
                variable.externally_initialized = false;
            }
        }
        Ok(())
    }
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
