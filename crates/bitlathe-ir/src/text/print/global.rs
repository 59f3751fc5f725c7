//! Variables, aliases, ifuncs and the headers of functions.

use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::SANITIZER_WORDS;
use crate::{
    Const, Function, Global, GlobalId, GlobalKind, Linkage, Signature, Slot, StrId, TlsModel, Value, Variable,
    Visibility,
};

impl Printer<'_> {
    /// Prints a global, with the newline that ends it.
    pub(super) fn global(&mut self, id: GlobalId) -> Result {
        let global = self.module.global(id);
        match &global.kind {
            GlobalKind::Function(function) => self.function(id, global, function)?,
            GlobalKind::Variable(variable) => self.variable(id, global, variable)?,
            GlobalKind::Alias(target) => self.indirect(id, global, " alias ", *target)?,
            GlobalKind::IFunc(resolver) => self.indirect(id, global, " ifunc ", *resolver)?,
        }
        self.put("\n");
        self.out.pause()
    }

    /// Prints the linkage, `dso_local`, the visibility and the DLL storage, each after a space.
    fn linkage_words(&mut self, global: &Global) {
        if global.linkage != Linkage::External || global.as_variable().is_some_and(|own| own.initializer.is_none()) {
            self.word(global.linkage.keyword());
        }
        self.put_if(global.dso_local && !global.is_implicitly_dso_local(), " dso_local");
        if global.visibility != Visibility::Default {
            self.word(global.visibility.keyword());
        }
        global.dll_storage.into_iter().for_each(|storage| self.word(storage.keyword()));
    }

    fn unnamed_addr(&mut self, global: &Global) {
        global.unnamed_addr.into_iter().for_each(|unnamed| self.word(unnamed.keyword()));
    }

    fn data_head(&mut self, id: GlobalId, global: &Global) -> Result {
        self.global_name(id)?;
        self.put(" =");
        self.linkage_words(global);
        match global.thread_local {
            None => {}
            Some(TlsModel::GeneralDynamic) => self.put(" thread_local"),
            Some(model) => [" thread_local(", model.keyword(), ")"].into_iter().for_each(|text| self.put(text)),
        }
        self.unnamed_addr(global);
        Ok(())
    }

    fn variable(&mut self, id: GlobalId, global: &Global, variable: &Variable) -> Result {
        self.data_head(id, global)?;
        self.address_space(global.address_space(), false);
        self.put_if(variable.externally_initialized, " externally_initialized");
        self.put(if variable.constant { " constant " } else { " global " });
        self.ty(global.value_type())?;
        if let Some(initializer) = variable.initializer {
            self.put(" ");
            self.value(initializer)?;
        }
        self.string_property(", section ", global.section);
        self.string_property(", partition ", global.partition);
        if let Some(model) = variable.code_model {
            self.string(", code_model ", model.keyword().as_bytes());
        }
        for (_, word) in SANITIZER_WORDS.iter().filter(|(flag, _)| variable.sanitizer.contains(*flag)) {
            self.put(",");
            self.word(word);
        }
        self.comdat_and_alignment(global, ",");
        self.global_attachments(global.attachments, ", ")?;
        let group = self.group_number(global.attrs);
        self.group_reference(group);
        Ok(())
    }

    fn indirect(&mut self, id: GlobalId, global: &Global, word: &str, target: Option<Value>) -> Result {
        self.data_head(id, global)?;
        self.put(word);
        self.ty(global.value_type())?;
        self.put(", ");
        match target {
            Some(target) if matches!(self.module.as_constant(target), Some(Const::Expr(..))) => self.value(target)?,
            Some(target) => self.typed(target)?,
            None => self.put("<badref>"),
        }
        self.string_property(", partition ", global.partition);
        self.global_attachments(global.attachments, ", ")
    }

    fn string_property(&mut self, before: &str, text: StrId) {
        if !text.is_empty() {
            self.string(before, self.module.str(text));
        }
    }

    fn comdat_and_alignment(&mut self, global: &Global, separator: &str) {
        if let Some(comdat) = global.comdat.map(|id| self.module.comdat(id)) {
            self.put(separator);
            self.put(" comdat");
            if comdat.name != global.name() {
                self.name("($", comdat.name);
                self.put(")");
            }
        }
        if let Some(align) = global.align {
            self.put(separator);
            self.number(" align ", align.bytes());
        }
    }

    fn function(&mut self, id: GlobalId, global: &Global, function: &Function) -> Result {
        let body = self.module.body(id);
        self.enter(id);
        let group = self.global_group_number(id);
        group.map_or(Ok(()), |number| self.attribute_comment(number))?;
        self.put(if body.is_some() { "define" } else { "declare" });
        if body.is_none() {
            self.global_attachments(global.attachments, " ")?;
        }
        self.linkage_words(global);
        self.convention(function.conv);
        self.prototype(id, global, body.is_some())?;
        self.unnamed_addr(global);
        self.address_space(global.address_space(), self.has_program_space);
        self.group_reference(group);
        self.string_property(" section ", global.section);
        self.string_property(" partition ", global.partition);
        self.comdat_and_alignment(global, "");
        if let Some(align) = function.preferred_align {
            self.number(" prefalign(", align.bytes());
            self.put(")");
        }
        self.string_property(" gc ", function.gc);
        let constants = [function.prefix, function.prologue, function.personality];
        for (word, constant) in [" prefix ", " prologue ", " personality "].into_iter().zip(constants) {
            if let Some(constant) = constant {
                self.put(word);
                self.typed(constant)?;
            }
        }
        let Some(body) = body else { return Ok(()) };
        self.global_attachments(global.attachments, " ")?;
        self.body(body)
    }

    /// Prints a function's result, name and parameters, with their attributes.
    fn prototype(&mut self, id: GlobalId, global: &Global, with_names: bool) -> Result {
        let unsound = Signature { result: global.value_type(), params: &[], variadic: false };
        let Signature { result, params, variadic } = self.module.signature(global.value_type()).unwrap_or(unsound);
        self.slot_attributes(global.attrs, Slot::Return, result)?;
        self.put(" ");
        self.ty(result)?;
        self.put(" ");
        self.global_name(id)?;
        self.put("(");
        self.join(", ", (0..).zip(params), |printer, (position, &ty)| {
            printer.ty(ty)?;
            printer.slot_attributes(global.attrs, Slot::Param(position), ty)?;
            if with_names {
                printer.put(" ");
                printer.local(Value::arg(position));
            }
            Ok(())
        })?;
        self.close_parameters(variadic, params.len());
        Ok(())
    }

    pub(super) fn close_parameters(&mut self, dots: bool, count: usize) {
        self.put_if(dots && count > 0, ", ");
        self.put(if dots { "...)" } else { ")" });
    }
}
