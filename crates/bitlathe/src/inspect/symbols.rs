//! A module's symbols as a native linker would see them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::input::Piece;
use crate::ir::{DllStorage, GlobalId, GlobalKind, IdMap, Linkage, Value};
use crate::{Input, Job, Module, Result};

/// The symbols of an input, or of one member of an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymbolTable {
    /// The name of the archive member, or of the function in a Metal library.
    pub member: Option<String>,
    /// The width of an address on the target: 32 or 64.
    pub address_bits: usize,
    /// The symbols, sorted by name. As in llvm-nm, private symbols and LLVM's own, such as intrinsics, are left out.
    /// So are those that only module assembly mentions.
    pub symbols: Vec<Symbol>,
}

/// A global as a native linker would see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name, with the target's prefix.
    pub name: Vec<u8>,
    /// The letter that `nm` shows. `T` is code, `D` is data and `S` is a constant on Darwin; these three are in lower
    /// case for a local symbol. `C` is common, `W` is weak, `U` is undefined, and `w` is weak and undefined.
    pub letter: char,
}

impl Symbol {
    /// Whether the module defines it.
    pub fn is_defined(&self) -> bool {
        !matches!(self.letter, 'U' | 'w')
    }

    /// Whether other modules can see it.
    pub fn is_external(&self) -> bool {
        !matches!(self.letter, 't' | 'd' | 's')
    }
}

impl Job {
    /// The symbols of an input as llvm-nm lists them: one table, or one for each member of an archive.
    pub fn symbols(&self, input: Input<'_>) -> Result<Vec<SymbolTable>> {
        let table = |piece: Piece<'_>| {
            let modules = self.reading.decode(&piece)?;
            let address_bits =
                if modules.iter().any(|(_, module)| is_64_bit(&module.header().triple)) { 64 } else { 32 };
            let mut symbols: Vec<Symbol> = modules.iter().flat_map(|(_, module)| symbols(module)).collect();
            symbols.sort_by(|one, other| one.name.cmp(&other.name));
            Ok(SymbolTable { member: piece.member, address_bits, symbols })
        };
        input.unpack(self.unpacking())?.into_iter().map(table).collect()
    }
}

fn is_64_bit(triple: &[u8]) -> bool {
    const FAMILIES: &str = "x86_64 amd64 aarch64 arm64 amdgcn amdgpu nvptx64 spir64 spirv64 wasm64 riscv64 powerpc64 ppc64 \
                            mips64 mipsisa64 loongarch64 sparc64 sparcv9 s390x bpf amdil64 hsail64 renderscript64";
    let architecture = triple.split(|&byte| byte == b'-').next().unwrap_or_default();
    let is_listed = FAMILIES.split(' ').any(|family| architecture.starts_with(family.as_bytes()));
    (is_listed && !architecture.ends_with(b"_32")) || matches!(architecture, b"ve" | b"spirv")
}

fn symbols(module: &Module) -> Vec<Symbol> {
    let is_listed = |&id: &GlobalId| {
        let global = module.global(id);
        let is_llvms = module.global_name(id).starts_with(b"llvm.") || module.str(global.section) == b"llvm.metadata";
        global.linkage != Linkage::Private && !is_llvms
    };
    let (mut naming, mut is_code) = (SymbolNaming::of(module), IdMap::default());
    let is_darwin = module.header().triple.split(|&byte| byte == b'-').nth(1) == Some(b"apple");
    let (functions, others) = (module.functions(), module.globals().filter(|&id| !module.global(id).is_function()));
    // As in llvm-nm, only the unnamed globals that are listed take a number.
    let listed = functions.chain(others).filter(is_listed);
    listed
        .map(|id| Symbol { name: naming.name(module, id), letter: letter(module, id, is_darwin, &mut is_code) })
        .collect()
}

fn letter(module: &Module, id: GlobalId, is_darwin: bool, is_code: &mut IdMap<GlobalId, Option<bool>>) -> char {
    let global = module.global(id);
    let letter = match global.linkage {
        Linkage::ExternWeak => return 'w',
        linkage if linkage == Linkage::AvailableExternally || module.is_declaration(id) => 'U',
        linkage if linkage.is_weak() || linkage.is_link_once() => 'W',
        Linkage::Common => 'C',
        _ if leads_to_code(module, id, is_code) => 'T',
        _ if is_darwin && global.as_variable().is_some_and(|variable| variable.constant) => 'S',
        _ => 'D',
    };
    if global.linkage.is_local() { letter.to_ascii_lowercase() } else { letter }
}

/// Whether a global is a function or an ifunc, or an alias of one.
///
/// `known` holds the answers for the aliases seen so far, so that each chain is followed once and a cycle ends.
fn leads_to_code(module: &Module, start: GlobalId, known: &mut IdMap<GlobalId, Option<bool>>) -> bool {
    let (mut chain, mut next) = (Vec::new(), Some(start));
    let is_code = loop {
        let Some(id) = next else { break false };
        match (known[id], module.global(id).kind) {
            (Some(answer), _) => break answer,
            (None, GlobalKind::Alias(target)) => next = target.and_then(|target| base_of(module, target)),
            (None, kind) => break matches!(kind, GlobalKind::Function(_) | GlobalKind::IFunc(_)),
        }
        known[id] = Some(false);
        chain.push(id);
    };
    chain.into_iter().for_each(|id| known[id] = Some(is_code));
    is_code
}

/// The global under any casts and offsets.
fn base_of(module: &Module, mut value: Value) -> Option<GlobalId> {
    while let Some(constant) = module.as_constant(value) {
        value = *constant.operands().first()?;
    }
    value.as_global()
}

/// How the target turns the name of a global into a symbol. The `m:` part of the data layout says so.
struct SymbolNaming {
    has_underscore: bool,
    is_windows: bool,
    /// How many unnamed globals have been given a number.
    unnamed: usize,
}

impl SymbolNaming {
    fn of(module: &Module) -> Self {
        let mut parts = module.header().data_layout.split(|&byte| byte == b'-');
        let style = parts.find_map(|part| part.strip_prefix(b"m:")).unwrap_or_default();
        Self { has_underscore: matches!(style, b"o" | b"x"), is_windows: matches!(style, b"w" | b"x"), unnamed: 0 }
    }

    fn name(&mut self, module: &Module, id: GlobalId) -> Vec<u8> {
        let import: &[u8] = if module.global(id).dll_storage == Some(DllStorage::Import) { b"__imp_" } else { b"" };
        let underscore: &[u8] = if self.has_underscore { b"_" } else { b"" };
        match module.global_name(id) {
            // A leading byte 1 asks for the name exactly as it is written.
            [1, verbatim @ ..] => [import, verbatim].concat(),
            name @ [b'?', ..] if self.is_windows => [import, name].concat(),
            [] => {
                self.unnamed += 1;
                [import, underscore, format!("__unnamed_{}", self.unnamed).as_bytes()].concat()
            }
            name => [import, underscore, name].concat(),
        }
    }
}
