//! The target for SPIR-V: a valid module is either written as valid SPIR-V, or refused by name.
//!
//! Set `SPIRV_VAL` to the path of Khronos' validator to have it judge each result. Without it, only the framing of the
//! instructions is checked.

use std::io::Write;
use std::process::{Command, Stdio};

use bitlathe::Module;
use bitlathe::ir::generate::{GenerateOptions, from_bytes};
use bitlathe::ir::{AttachmentsId, GlobalKind, Linkage, text};
use bitlathe::spirv::ErrorKind;

/// The input is IR text if it parses, and otherwise describes a generated module.
pub fn spirv(bytes: &[u8]) {
    let mut module = text::parse(bytes).unwrap_or_else(|_| from_bytes(bytes, &GenerateOptions::default()));
    let header = module.header_mut();
    header.triple = if bytes.len().is_multiple_of(2) { "spir64" } else { "spir" }.into();
    header.data_layout.clear();
    header.clear_asm();
    // Most generated modules hold something that SPIR-V lacks. Taking each such definition out lets the others be tried.
    while module.verify().is_ok() {
        let error = match bitlathe::spirv::write(&module, &super::limits()) {
            Ok(written) => return assert_valid(&module, &written),
            Err(error) => error,
        };
        let culprit = error.symbols().next().and_then(|name| module.find_global(name));
        let is_named = culprit.is_some() || error.message().contains("unnamed global");
        assert!(
            is_named || matches!(error.kind(), ErrorKind::Limit(_)),
            "{module}\nthe refusal names nothing: {error}"
        );
        let Some(culprit) = culprit.filter(|&culprit| !module.is_declaration(culprit)) else { return };
        let had_body = module.take_body(culprit).is_some();
        let global = module.global_mut(culprit);
        if !had_body && !global.is_variable() {
            return;
        }
        global.set_initializer(None);
        (global.linkage, global.comdat, global.attachments) = (Linkage::External, None, AttachmentsId::EMPTY);
        if let GlobalKind::Function(function) = &mut global.kind {
            function.personality = None;
        }
    }
}

fn assert_valid(module: &Module, written: &[u8]) {
    let (words, rest) = written.as_chunks::<4>();
    assert!(rest.is_empty() && words.first() == Some(&0x0723_0203_u32.to_le_bytes()), "{module}\nnot SPIR-V");
    let mut position = 5;
    while let Some(&word) = words.get(position) {
        let length = (u32::from_le_bytes(word) >> 16) as usize;
        assert!(length > 0 && position + length <= words.len(), "{module}\na broken instruction at word {position}");
        position += length;
    }

    let Some(validator) = std::env::var_os("SPIRV_VAL") else { return };
    let mut command = Command::new(validator);
    let mut child = command.arg("-").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("$SPIRV_VAL runs");
    child.stdin.take().expect("it is piped").write_all(written).expect("the validator reads its input");
    let verdict = child.wait_with_output().expect("the validator ends");
    assert!(verdict.status.success(), "{module}\ninvalid: {}", String::from_utf8_lossy(&verdict.stderr));
}
