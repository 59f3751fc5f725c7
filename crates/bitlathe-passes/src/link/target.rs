//! Joining what modules say about their target: triple, data layout and assembly.

use alloc::format;

use bitlathe_ir::{Escaped, Module};

use super::output::{FileIndex, Output};
use crate::triple::Triple;
use crate::{Result, WarningKind};

/// The first input that states a triple or a layout decides it.
pub(super) fn merge(output: &mut Output, input: &Module, file: FileIndex) -> Result<()> {
    let (tables, own, theirs) = (&mut output.tables, output.module.header_mut(), input.header());
    let (old, new) = (Triple(&own.triple), Triple(&theirs.triple));
    let both = |what: &str, old: &[u8], first: &str, new: &[u8], second: &str| {
        format!("the {what} is '{}' in {first}, but '{}' in {second}", Escaped(old), Escaped(new))
    };
    let generic = new.is_generic_nvptx() && old.architecture().starts_with(b"nvptx");
    if !generic && !old.0.is_empty() && !new.0.is_empty() && !old.agrees_with(new) {
        let message = both("target", old.0, tables.file_name(tables.triple_origin), new.0, tables.file_name(file));
        match old.architecture() == new.architecture() {
            true => tables.warn(WarningKind::Target, message),
            false => tables.object(WarningKind::Architecture, message)?,
        }
    }
    if old.0.is_empty() || new.supersedes(old) {
        own.triple.clone_from(&theirs.triple);
        tables.triple_origin = file;
    }

    // Each release patches the layouts of older ones as it reads them, so only those of one release should be equal.
    let one_release = tables.files[tables.layout_origin as usize].release == input.dialect().release();
    if own.data_layout.is_empty() {
        own.data_layout.clone_from(&theirs.data_layout);
        tables.layout_origin = file;
    } else if one_release && !generic && !theirs.data_layout.is_empty() && own.data_layout != theirs.data_layout {
        let (first, second) = (tables.file_name(tables.layout_origin), tables.file_name(file));
        tables.warn(WarningKind::Target, both("data layout", &own.data_layout, first, &theirs.data_layout, second));
    }

    own.wrapper_cpu = own.wrapper_cpu.or(theirs.wrapper_cpu);
    own.had_summary |= theirs.had_summary;
    own.dependent_libraries.extend_from_slice(&theirs.dependent_libraries);
    Ok(())
}

pub(super) fn append_assembly(output: &mut Module, input: &Module) {
    let theirs = input.header();
    if !theirs.asm.is_empty() {
        output.header_mut().asm.extend([Triple(&theirs.triple).assembly_preamble(), &theirs.asm].concat());
    }
}
