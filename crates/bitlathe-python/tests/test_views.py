"""Looking into a module."""

import bitlathe
from bitlathe import Constant

SOURCE = b"""
@total = internal global i32 0
@"a\\0Ab" = alias i32, ptr @total
declare void @report(i32)
define void @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, -1
  store i32 %next, ptr @total
  %more = icmp sgt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @report(i32 %next)
  ret void
}
"""


def test_symbols_say_what_they_are():
    module = bitlathe.read(SOURCE)
    assert {(it.name, it.kind, it.linkage, it.type, it.defined) for it in module.symbols} == {
        ("total", "variable", "internal", "i32", True),
        (r"a\0Ab", "alias", "external", "i32", True),
        ("report", "function", "external", "void (i32)", False),
        ("count", "function", "external", "void (i32)", True),
    }
    assert module.why(r"a\0Ab") == [r"a\0Ab"]
    assert str(module.function("report")).strip() == "declare void @report(i32)"
    assert (module.function("report").blocks, module.release) == ([], "22")


def test_blocks_know_their_edges():
    entry, loop, done = bitlathe.read(SOURCE).function("count").blocks
    assert (loop.name, loop.predecessors, loop.successors, done.successors) == ("loop", [entry, loop], [loop, done], [])


def test_operands_are_the_objects_that_define_them():
    module = bitlathe.read(SOURCE)
    function = module.function("count")
    entry, loop, done = function.blocks
    phi, add, store, compare, _ = loop.instructions
    call = done.instructions[0]
    assert phi.operands == [Constant("i32 0", 0), entry, add, loop]
    assert add.operands == [phi, Constant("i32 -1", -1)]
    assert add.users == [phi, store, compare, call]
    assert store.operands[1].name == "total"
    assert (compare.opcode, compare.predicate, compare.type) == ("icmp", "sgt", "i1")
    assert function.arguments[0].users == [compare]
    assert (call.callee, store.callee) == (module.function("report"), None)
    assert str(add).strip() == "%next = add nsw i32 %i, -1"


def test_every_instruction_of_real_modules_can_be_looked_at():
    for path in "corpus/releases/features-19.bc", "corpus/releases/features-14.bc":
        instructions = [it for function in bitlathe.read(path).functions for it in function.instructions]
        assert any(it.line for it in instructions)
        assert all(it.opcode in str(it) for it in instructions)
