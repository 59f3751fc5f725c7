//! The result of a job: its outputs, and rows that describe its symbols and code.

use std::collections::HashMap;
use std::sync::OnceLock;

use bitlathe::ir::text::Excerpts;
use bitlathe::ir::{Body, GlobalId, GlobalKind, Id, InstId, Op, Value, ValueKind};
use bitlathe::passes::extract::ExtractOptions;
use bitlathe::{KernelChoice, Module, Outcome, json, passes, printable};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::error::detached;

/// A symbol: its id, name, kind, linkage and type, and whether it is defined.
type SymbolRow = (usize, String, &'static str, &'static str, String, bool);
/// An operand: its kind, and its id or position. A constant has its text instead, and its value if it is an integer.
type OperandRow = (&'static str, usize, Option<String>, Option<i64>);
/// An instruction: its id, name, opcode, predicate or operation, type, operands and source line.
type InstRow = (usize, String, &'static str, Option<&'static str>, String, Vec<OperandRow>, Option<u32>);
/// A block: its id, name and instructions.
type BlockRow = (usize, String, Vec<InstRow>);
/// A function: the name and type of each argument, and its blocks.
type FunctionRow = (Vec<(String, String)>, Vec<BlockRow>);

#[pyclass(frozen, name = "Outcome")]
pub(crate) struct PyOutcome {
    outcome: Outcome,
    /// Printing one instruction takes a pass over the whole module, so all are printed when the first is asked for.
    inst_texts: OnceLock<HashMap<(GlobalId, InstId), String>>,
}

impl PyOutcome {
    pub(crate) fn new(outcome: Outcome) -> Self {
        Self { outcome, inst_texts: OnceLock::new() }
    }

    fn module(&self) -> &Module {
        &self.outcome.module
    }

    /// Runs `print` without the GIL.
    fn printing<T: Send>(&self, py: Python<'_>, print: impl FnOnce(Excerpts<'_>) -> T + Send) -> T {
        py.detach(|| print(Excerpts::new(self.module())))
    }
}

#[pymethods]
impl PyOutcome {
    fn bitcode(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        detached(py, || self.outcome.to_bitcode())
    }

    fn spirv(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        detached(py, || self.outcome.to_spirv())
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || self.outcome.to_text())
    }

    fn kernels(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || json::kernels(self.module(), self.outcome.limits()))
    }

    fn report(&self) -> String {
        json::report(&self.outcome.report)
    }

    fn warnings(&self) -> Vec<(&'static str, String)> {
        self.outcome.warnings.iter().map(|warning| (warning.kind().name(), warning.to_string())).collect()
    }

    fn header(&self) -> (String, String, String) {
        let header = self.module().header();
        (self.module().dialect().release().to_string(), shown(&header.triple), shown(&header.data_layout))
    }

    fn why(&self, py: Python<'_>, name: &str) -> PyResult<Vec<String>> {
        let module = self.module();
        detached(py, || {
            let chain = passes::why(module, bitlathe::name_shown_as(module, name))?;
            Ok(chain.into_iter().map(|id| shown(module.global_name(id))).collect())
        })
    }

    fn extract_named(&self, py: Python<'_>, name: &str) -> PyResult<Self> {
        let name = bitlathe::name_shown_as(self.module(), name);
        detached(py, || self.outcome.extract_kernel(KernelChoice::Name(name))).map(Self::new)
    }

    fn extract_at(&self, py: Python<'_>, index: usize) -> PyResult<Self> {
        detached(py, || self.outcome.extract_kernel(KernelChoice::Index(index))).map(Self::new)
    }

    fn extract_symbols(
        &self,
        py: Python<'_>,
        names: Vec<String>,
        delete: bool,
        recursive: bool,
        keep_const_init: bool,
    ) -> PyResult<Self> {
        let (module, mut options) = (self.module(), ExtractOptions::default());
        (options.delete, options.recursive, options.keep_constant_initializers) = (delete, recursive, keep_const_init);
        let find = |name: &String| passes::find_symbol(module, bitlathe::name_shown_as(module, name));
        detached(py, || {
            let chosen = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
            self.outcome.extract_symbols(&chosen, &options).map(Self::new)
        })
    }

    fn symbols(&self, py: Python<'_>) -> Vec<SymbolRow> {
        let module = self.module();
        self.printing(py, |mut printer| {
            let row = |id: GlobalId| {
                let global = module.global(id);
                let kind = match global.kind {
                    GlobalKind::Function(_) => "function",
                    GlobalKind::Variable(_) => "variable",
                    GlobalKind::Alias(_) => "alias",
                    _ => "ifunc",
                };
                let (name, ty) = (shown(module.global_name(id)), printer.ty(global.value_type()));
                (id.index(), name, kind, global.linkage.keyword(), ty, !module.is_declaration(id))
            };
            module.globals().map(row).collect()
        })
    }

    fn symbol_text(&self, py: Python<'_>, symbol: usize) -> String {
        py.detach(|| self.module().display_global(GlobalId::from_index(symbol)).to_string())
    }

    fn instruction_text(&self, py: Python<'_>, function: usize, inst: usize) -> String {
        self.printing(py, |mut printer| {
            let print_all = || {
                let insts = self.module().bodies().flat_map(|(id, body)| body.insts().map(move |inst| (id, inst)));
                insts.map(|(function, inst)| ((function, inst), printer.inst(function, inst))).collect()
            };
            let texts = self.inst_texts.get_or_init(print_all);
            texts.get(&(GlobalId::from_index(function), InstId::from_index(inst))).cloned().unwrap_or_default()
        })
    }

    fn function(&self, py: Python<'_>, function: usize) -> PyResult<FunctionRow> {
        let (module, function) = (self.module(), GlobalId::from_index(function));
        let signature = module.signature(module.global(function).value_type());
        let params = signature.ok_or_else(|| PyIndexError::new_err("not a function"))?.params;
        let body = module.body(function);
        Ok(self.printing(py, |mut printer| {
            let name = |value: Value| body.map(|body| shown(module.str(body.name(value)))).unwrap_or_default();
            let arguments =
                (0..).zip(params).map(|(position, &ty)| (name(Value::arg(position)), printer.ty(ty))).collect();
            let blocks = body.into_iter().flat_map(|body| body.blocks().map(move |block| (body, block)));
            let block_row = |(body, block): (&Body, _)| {
                let insts = body.block_insts(block).map(|inst| inst_row(module, body, inst, &mut printer));
                (Id::index(block), name(block.into()), insts.collect())
            };
            (arguments, blocks.map(block_row).collect())
        }))
    }
}

fn inst_row(module: &Module, body: &Body, id: InstId, printer: &mut Excerpts<'_>) -> InstRow {
    let inst = body.inst(id);
    let predicate = match inst.op {
        Op::ICmp(predicate, _) => Some(predicate.keyword()),
        Op::FCmp(predicate, _) => Some(predicate.keyword()),
        Op::AtomicRmw(operation, _) => Some(operation.keyword()),
        _ => None,
    };
    let operand_row = |&operand: &Value| match operand.kind() {
        // An argument list of debug info is stored as an instruction, but is in no block.
        ValueKind::Inst(list) if body.block_of(list).is_none() => ("metadata", 0, None, None),
        ValueKind::Inst(id) => ("instruction", id.index(), None, None),
        ValueKind::Arg(position) => ("argument", position as usize, None, None),
        ValueKind::Block(id) => ("block", id.index(), None, None),
        ValueKind::Global(id) => ("symbol", id.index(), None, None),
        ValueKind::Const(_) => ("constant", 0, Some(printer.value(operand)), module.as_signed_int(operand)),
        ValueKind::Meta(_) => ("metadata", 0, None, None),
    };
    let operands = body.operands(id).iter().map(operand_row).collect();
    let line = module.location_of(inst).map(|location| location.line());
    (
        id.index(),
        shown(module.str(body.name(id.into()))),
        inst.op.mnemonic(),
        predicate,
        printer.ty(inst.ty),
        operands,
        line,
    )
}

fn shown(name: &[u8]) -> String {
    printable(name).into_owned()
}
