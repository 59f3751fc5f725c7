"""Read-only views of a module's symbols and code. A view is equal only to itself, so it can be a key."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from . import _native


@dataclass(eq=False)
class Symbol:
    """A function, variable, alias or ifunc. `str()` gives its definition as IR text.

    Attributes:
        name: Its name, which is empty if it is only numbered. A byte that cannot be shown is written `\\XX`.
        kind: What it is.
        linkage: LLVM's word for its linkage, such as "external" or "internal".
        type: The type of its value, as IR text.
        defined: Whether the module defines it, or only declares it.
    """

    name: str
    kind: Literal["function", "variable", "alias", "ifunc"]
    linkage: str
    type: str
    defined: bool
    _id: int = field(repr=False)
    _outcome: _native.Outcome = field(repr=False)
    _symbols: dict[int, Symbol] = field(repr=False)

    def __str__(self) -> str:
        return self._outcome.symbol_text(self._id)


class Function(Symbol):
    """A function. Its code is turned into Python objects when it is first asked for."""

    @property
    def arguments(self) -> list[Argument]:
        """Its arguments, in order."""
        return self._code[0]

    @property
    def blocks(self) -> list[Block]:
        """Its basic blocks, starting with the entry. A declaration has none."""
        return self._code[1]

    @property
    def instructions(self) -> list[Instruction]:
        """The instructions of all its blocks."""
        return [instruction for block in self.blocks for instruction in block.instructions]

    @cached_property
    def _code(self) -> tuple[list[Argument], list[Block]]:
        argument_rows, block_rows = self._outcome.function(self._id)
        arguments = [Argument(name, ty, position) for position, (name, ty) in enumerate(argument_rows)]
        blocks = {number: Block(name, self) for number, name, _ in block_rows}
        instructions: dict[int, Instruction] = {}
        for block, _, rows in block_rows:
            for number, name, opcode, predicate, ty, _, line in rows:
                instructions[number] = Instruction(opcode, name, ty, predicate, line, blocks[block], number)
                blocks[block].instructions.append(instructions[number])

        def resolve(kind: str, number: int, text: str | None, value: int | None) -> Operand:
            if kind in ("constant", "metadata"):
                return Metadata() if text is None else Constant(text, value)
            if kind in ("instruction", "argument"):
                return instructions[number] if kind == "instruction" else arguments[number]
            return blocks[number] if kind == "block" else self._symbols[number]

        # An operand may be defined after its user, so operands are resolved once every instruction exists.
        for _, _, rows in block_rows:
            for row in rows:
                user = instructions[row[0]]
                user.operands.extend(resolve(*operand) for operand in row[5])
                for operand in user.operands:
                    if isinstance(operand, Instruction | Argument):
                        operand.users.append(user)
        for source in blocks.values():
            for target in source.successors:
                target.predecessors.append(source)
        return arguments, list(blocks.values())


@dataclass(eq=False)
class Argument:
    """An argument of a function.

    Attributes:
        name: Its name, or "" if it has none.
        type: Its type, as IR text.
        position: Its place among the arguments, from 0.
        users: The instructions that use it, once for each use.
    """

    name: str
    type: str
    position: int
    users: list[Instruction] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Block:
    """A basic block.

    Attributes:
        name: Its label, or "" if it has none.
        function: The function that it is in.
        instructions: Its instructions, ending with the terminator. Debug records are among them.
        predecessors: The blocks that branch to it, once for each edge.
    """

    name: str
    function: Function = field(repr=False)
    instructions: list[Instruction] = field(default_factory=list, repr=False)
    predecessors: list[Block] = field(default_factory=list, repr=False)

    @property
    def successors(self) -> list[Block]:
        """The blocks that it branches to, once for each edge."""
        return [it for terminator in self.instructions[-1:] for it in terminator.operands if isinstance(it, Block)]


@dataclass(eq=False)
class Instruction:
    """An instruction. `str()` gives it as IR text.

    Attributes:
        opcode: LLVM's word for it, such as "load" or "getelementptr".
        name: The name of its result, or "" if it has none.
        type: The type of its result, as IR text.
        predicate: The predicate of a comparison, such as "slt", or the operation of an `atomicrmw`.
        line: Its line in the source, if the module has debug info.
        block: The block that it is in.
        operands: Its operands in the order of IR text. A call's first is the callee, and a phi's alternate between a
            value and a block.
        users: The instructions that use its result, once for each use.
    """

    opcode: str
    name: str
    type: str
    predicate: str | None
    line: int | None
    block: Block = field(repr=False)
    _id: int = field(repr=False)
    operands: list[Operand] = field(default_factory=list, repr=False)
    users: list[Instruction] = field(default_factory=list, repr=False)

    @property
    def callee(self) -> Function | None:
        """The function that a direct `call`, `invoke` or `callbr` calls."""
        is_call = self.opcode in ("call", "invoke", "callbr")
        return self.operands[0] if is_call and isinstance(self.operands[0], Function) else None

    def __str__(self) -> str:
        return self.block.function._outcome.instruction_text(self.block.function._id, self._id)


@dataclass(frozen=True)
class Constant:
    """A constant other than a symbol's address. Constants with the same text are equal.

    Attributes:
        text: Its type and value as IR text, such as "i32 7".
        integer: Its value as a signed number, if it is an integer of up to 64 bits.
    """

    text: str
    integer: int | None


@dataclass(eq=False)
class Metadata:
    """Metadata as an operand of an intrinsic or a debug record. The text of the instruction shows it."""


Operand: TypeAlias = Instruction | Argument | Block | Symbol | Constant | Metadata


def symbols_of(outcome: _native.Outcome) -> list[Symbol]:
    symbols: dict[int, Symbol] = {}
    for number, name, kind, linkage, ty, defined in outcome.symbols():
        view = Function if kind == "function" else Symbol
        symbols[number] = view(name, kind, linkage, ty, defined, number, outcome, symbols)
    return list(symbols.values())
