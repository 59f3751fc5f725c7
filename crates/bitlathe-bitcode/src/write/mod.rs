//! Writing a module in the forms of its own release.
//!
//! One pass, in `collect.rs`, numbers everything that is in use. A body then depends on nothing but that numbering, so
//! bodies can be encoded on other threads and spliced in. The files in `read/` list the operands of each record.

mod abbrevs;
mod attrs;
mod body;
mod collect;
mod constants;
mod context;
mod globals;
mod guids;
mod metadata;
mod numbering;
#[cfg(test)]
mod tests;
mod type_order;
mod types;

use alloc::vec::Vec;

use bitlathe_bitstream::{Abbrev, Encoding::Char6, RecordLayout, Writer};
use bitlathe_ir::{Body, Feature, GlobalId, Module, Pointers, StrId, parallel};

use crate::codes::{block, identification, module, table, value_name};
use crate::container::{MAGIC, wrap};
use crate::error::{Result, ensure};
use crate::producer::{producer_for, release_named_by};
use crate::record::{from_bytes, record_buffer};
use crate::release::RecordForms;
use context::{ModuleWriter, WriteContext};

/// Writes a module as bitcode of its own release. Equal modules give equal bytes.
///
/// Only what a global or named metadata uses is written. The module is not verified: an invalid one gives an error, or
/// bitcode that LLVM refuses.
pub fn write(module: &Module) -> Result<Vec<u8>> {
    let release = module.dialect().release();
    let has_pointers = module.dialect().pointers() == Pointers::Typed || release.has(Feature::OptionalOpaquePointers);
    ensure!(has_pointers, Unwritable, "LLVM {release} has no opaque pointers");
    let forms = RecordForms::of(release);
    let numbering = collect::number(module, forms)?;
    let mut out = Writer::new(MAGIC);
    out.reserve(4096 + 8 * numbering.inst_count + 32 * numbering.metadata.len() + 64 * numbering.globals.len());
    write_identification(&mut out, module, forms);
    let strtab = out.block(block::MODULE, 3, |out| {
        out.record(module::VERSION, &[if forms.strtab { 2 } else { 1 }]);
        let context = WriteContext::new(module, forms, &numbering);
        context.abbrevs.share(out);
        ModuleWriter { context, out, words: record_buffer() }.contents()
    })?;
    if forms.strtab {
        out.block(block::STRTAB, 3, |out| {
            let blob = out.define(Abbrev::new(table::ENTRY, &[]).with_blob());
            out.record_with_blob(&blob, table::ENTRY, &[], &strtab);
        });
    }
    let stream = out.finish();
    match module.header().wrapper_cpu {
        Some(cpu) => wrap(&stream, cpu),
        None => Ok(stream),
    }
}

fn write_identification(out: &mut Writer, module: &Module, forms: RecordForms) {
    let header = module.header();
    // If the release was only inferred, a producer string would state as a fact what the input never said.
    let own =
        || (forms.identification && !header.release_is_inferred).then(|| producer_for(module.dialect().release()));
    // A producer is not believed if its release lacks the file's form of pointers. A module without globals may be
    // written without a pointer type, and the next reader would then believe it.
    let would_mislead = |producer: &[u8]| {
        header.release_is_inferred && module.globals().len() == 0 && release_named_by(producer).is_some()
    };
    let Some(producer) = header.producer.clone().filter(|given| !would_mislead(given)).or_else(own) else { return };
    out.block(block::IDENTIFICATION, 5, |out| {
        let text = RecordLayout::new(4, 5, abbrevs::only(identification::PRODUCER), []).with_array(Char6);
        out.define_layout(text);
        if !out.try_record_with(text, identification::PRODUCER, [], from_bytes(&producer)) {
            out.record(identification::PRODUCER, &from_bytes(&producer).collect::<Vec<_>>());
        }
        out.record(identification::EPOCH, &[0]);
    });
}

impl ModuleWriter<'_, '_> {
    /// Returns the string table.
    fn contents(mut self) -> Result<Vec<u8>> {
        let (context, functions) = (self.context, defined_functions(self.context));
        if !parallel::is_shared(context.numbering.inst_count) {
            let strtab = self.all_but_bodies()?;
            return body::write_all(context, self.out, &functions).map(|()| strtab);
        }
        let (side, mut strtab) = (self.out.side_writer(), None);
        let size = |&function: &GlobalId| context.module.body(function).map_or(0, Body::inst_count);
        let write_run = |run: &[GlobalId]| {
            let mut out = side.clone();
            out.reserve(1024 + 8 * run.iter().map(size).sum::<usize>());
            body::write_all(context, &mut out, run).map(|()| out.finish())
        };
        parallel::stream_runs(&functions, size, write_run, |runs| {
            if strtab.is_none() {
                strtab = Some(self.all_but_bodies()?);
            }
            runs.into_iter().try_for_each(|run| run.map(|blocks| self.out.splice(&blocks)))
        })?;
        Ok(strtab.unwrap_or_default())
    }

    fn all_but_bodies(&mut self) -> Result<Vec<u8>> {
        let WriteContext { numbering, .. } = self.context;
        self.types()?;
        self.attributes()?;
        self.header()?;
        if self.context.forms.guid_list {
            self.guids();
        }
        let strtab = self.globals()?;
        let constants = numbering.constants.list();
        constants::write_block(self.context, self.out, &mut self.words, constants, |value| numbering.value(value))?;
        self.metadata()?;
        self.string_list(
            block::BUNDLE_TAGS,
            numbering.bundle_tags.list().iter().map(|&tag| self.context.module.str(tag)),
        );
        self.sync_scopes();
        self.global_names();
        Ok(strtab)
    }

    fn header(&mut self) -> Result<()> {
        let WriteContext { module, numbering, .. } = self.context;
        let header = module.header();
        for (code, text) in [(module::TRIPLE, &header.triple), (module::DATA_LAYOUT, &header.data_layout)] {
            if !text.is_empty() {
                self.text_record(code, text);
            }
        }
        for (text, properties) in header.asm_pieces() {
            let (first, release) = (properties.releases().first(), module.dialect().release());
            ensure!(first <= release, Unwritable, "properties of module assembly need LLVM {first}, not {release}");
            for (name, value) in properties.iter() {
                self.text_record(module::ASM_PROPERTY, &[name.as_bytes(), b"\0", value].concat());
            }
            self.text_record(module::ASM, text);
        }
        header.dependent_libraries.iter().for_each(|name| self.text_record(module::DEPENDENT_LIBRARY, name));
        numbering.sections.list().iter().for_each(|&name| self.text_record(module::SECTION_NAME, module.str(name)));
        numbering.collectors.list().iter().for_each(|&name| self.text_record(module::GC_NAME, module.str(name)));
        header.source_filename.iter().for_each(|name| self.text_record(module::SOURCE_FILENAME, name));
        Ok(())
    }

    fn string_list<'s>(&mut self, block: u32, strings: impl Iterator<Item = &'s [u8]>) {
        let mut strings = strings.peekable();
        if strings.peek().is_some() {
            self.block(block, 2, |inner| strings.for_each(|text| inner.text_record(table::ENTRY, text)));
        }
    }

    fn sync_scopes(&mut self) {
        let WriteContext { module, numbering, .. } = self.context;
        let named = numbering.named_scopes.list();
        if !named.is_empty() {
            let fixed = numbering::FIXED_SCOPES.into_iter();
            self.string_list(block::SYNC_SCOPES, fixed.chain(named.iter().map(|&name| module.str(name))));
        }
    }

    /// Before release 5, this block holds the names of the globals. From 5 it is empty but still needed: LLVM's reader
    /// upgrades old `llvm.dbg.declare` calls only if it has met such a block before the bodies.
    fn global_names(&mut self) {
        let WriteContext { module, numbering, forms, abbrevs, .. } = self.context;
        self.block(block::VALUE_NAMES, abbrevs::NAME_ID_WIDTH, |inner| {
            for (id, &global) in (0..).zip(numbering.globals.list()) {
                if !forms.strtab && module.global(global).name() != StrId::EMPTY {
                    abbrevs.write_name(inner.out, value_name::VALUE, id, module.global_name(global));
                }
            }
        });
    }
}

fn defined_functions(context: WriteContext<'_>) -> Vec<GlobalId> {
    let has_body =
        |&global: &GlobalId| context.module.global(global).is_function() && context.module.body(global).is_some();
    context.numbering.globals.list().iter().copied().filter(has_body).collect()
}
