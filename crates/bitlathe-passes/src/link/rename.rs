//! Sending the program's uses of an undefined symbol to another name.

use alloc::collections::BTreeMap;
use alloc::format;

use bitlathe_ir::{Escaped, StrId};

use super::output::LinkOutput;
use crate::{Error, ErrorKind, Result};

/// Applies each `(old, new)`. All old names are freed before any new one is taken, so two names can be swapped.
pub(super) fn rename(output: &mut LinkOutput, pairs: &[(&[u8], &[u8])]) -> Result<()> {
    let LinkOutput { module, state, .. } = output;
    let mut new_names = BTreeMap::new();
    for &(old, new) in pairs {
        let refuse = |reason: &str| {
            let message = format_args!("cannot rename @{} to @{}: {reason}", Escaped(old), Escaped(new));
            Err(Error::new(ErrorKind::InvalidArgument, message).about(old))
        };
        let Some(id) = module.find_global(old).filter(|_| old != new) else { continue };
        match new_names.insert(id, new) {
            _ if new.is_empty() => return refuse("the new name is empty"),
            _ if !module.is_declaration(id) => return refuse(&format!("{} defines it", state.shown_origin(id))),
            Some(other) if other != new => return refuse(&format!("it is also renamed to @{}", Escaped(other))),
            _ => {}
        }
    }
    new_names.keys().for_each(|&id| module.rename_global(id, StrId::EMPTY));
    for (id, new) in new_names {
        let new = module.intern_str(new);
        match module.global_named(new) {
            Some(existing) => state.index.replace(module, id, existing),
            None => module.rename_global(id, new),
        }
    }
    Ok(())
}
