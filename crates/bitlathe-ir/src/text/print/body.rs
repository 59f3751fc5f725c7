//! The body of a function: its blocks, their labels, and the comments that list their predecessors.

use alloc::vec;
use alloc::vec::Vec;

use super::output::Result;
use super::printer::Printer;
use crate::{BlockId, Body, Id};

const COMMENT_COLUMN: usize = 50;

/// For each block, a chain of the edges that lead to it. The latest edge comes first, as in LLVM's use-lists.
struct PredecessorChains {
    first: Vec<Option<u32>>,
    edges: Vec<(BlockId, Option<u32>)>,
}

impl PredecessorChains {
    fn of(body: &Body) -> Self {
        let (mut first, mut edges) = (vec![None; body.block_count()], Vec::new());
        for block in body.blocks() {
            for successor in body.successors(block) {
                if let Some(first) = first.get_mut(successor.index()) {
                    edges.push((block, first.replace(edges.len() as u32)));
                }
            }
        }
        Self { first, edges }
    }

    fn of_block(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let edge = |index: Option<u32>| Some(self.edges[index? as usize]);
        core::iter::successors(edge(self.first[block.index()]), move |&(_, next)| edge(next)).map(|(block, _)| block)
    }
}

impl<'m> Printer<'m> {
    pub(super) fn body(&mut self, body: &'m Body) -> Result {
        self.put(" {\n");
        let mut predecessors = None;
        for block in body.blocks() {
            if Some(block) != body.entry() {
                self.put("\n");
                let start = self.out.bytes.len();
                self.label(block);
                self.predecessors(start, block, predecessors.get_or_insert_with(|| PredecessorChains::of(body)))?;
                self.put("\n");
            } else if !body.name(block.into()).is_empty() {
                self.label(block);
                self.put("\n");
            }
            for inst in body.block_insts(block) {
                self.put("  ");
                self.inst(body, inst)?;
                self.put("\n");
                self.out.pause()?;
            }
        }
        self.put("}");
        Ok(())
    }

    fn label(&mut self, block: BlockId) {
        self.names.locals.push_after("", &mut self.out.bytes, self.module, block.into());
        self.put(":");
    }

    fn predecessors(&mut self, line_start: usize, block: BlockId, all: &PredecessorChains) -> Result {
        let bytes = &mut self.out.bytes;
        bytes.resize((line_start + COMMENT_COLUMN).max(bytes.len() + 1), b' ');
        self.put(if all.of_block(block).next().is_some() { "; preds = " } else { "; No predecessors!" });
        self.join(", ", all.of_block(block), |printer, block| printer.value(block.into()))
    }
}
