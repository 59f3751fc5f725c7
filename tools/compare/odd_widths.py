"""Writes random functions that compute with the types which SPIR-V lacks: odd and wide integers, and odd vectors.

No operation has undefined behaviour or makes poison, so every correct compiler gives the same results.
"""

import random

WIDTHS = (1, 1, 2, 3, 4, 7, 8, 13, 16, 24, 32, 33, 48, 63, 64, 65, 72, 96, 127, 128)
LANES = (0, 0, 0, 0, 1, 2, 3, 4) * 6 + (32,)  # 0 stands for a scalar
PREDICATES = ("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle")
INTRINSICS = ("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat")
OVERFLOWING = ("sadd", "uadd", "ssub", "usub", "smul", "umul")
INPUTS = 16
# The words of a stack slot that holds the largest value and a byte more.
SLOT = max(LANES) * max(WIDTHS) // 64 + 1

# A type: its lanes, and the width of each.
Shape = tuple[int, int]


def spelled(shape: Shape, lane: str = "") -> str:
    lane = lane or f"i{shape[1]}"
    return f"<{shape[0]} x {lane}>" if shape[0] else lane


class Function:
    """The instructions of one function. It reads `INPUTS` words from `%in`, and writes one to `%out` for each step."""

    def __init__(self, seed: int, pointer: str, casts_by_shifts: bool) -> None:
        self.chance, self.pointer, self.casts_by_shifts = random.Random(seed), pointer, casts_by_shifts
        self.lines = [f"%slot = alloca [{SLOT} x i64], align 8"]
        self.declarations: set[str] = set()
        self.steps = 0

    def emit(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def resize(self, value: str, bits: int, to: int) -> str:
        return value if bits == to else self.emit(f"{'trunc' if to < bits else 'zext'} i{bits} {value} to i{to}")

    def number(self, shape: Shape, value: int) -> str:
        return "<" + ", ".join([f"i{shape[1]} {value}"] * shape[0]) + ">" if shape[0] else str(value)

    def operand(self, shape: Shape) -> str:
        lanes, bits = shape
        if lanes:
            vector = "poison"
            for lane in range(lanes):
                value = self.operand((0, bits))
                vector = self.emit(f"insertelement {spelled(shape)} {vector}, i{bits} {value}, i32 {lane}")
            return vector
        edge = self.chance.choice([0, 1, (1 << bits) - 1, 1 << (bits - 1), (1 << (bits - 1)) - 1])
        if self.chance.random() < 0.2:
            return str(edge)
        address = self.emit(f"getelementptr i64, {self.pointer} %in, i64 {self.chance.randrange(INPUTS - 1)}")
        # Loading a part of a byte is undefined, unless it was stored that way.
        loaded = 128 if bits % 8 else bits
        return self.resize(self.emit(f"load i{loaded}, {self.pointer} {address}, align 8"), loaded, bits)

    def lane(self, shape: Shape, value: str, lane: int) -> str:
        """One lane of a value, widened to 128 bits."""
        narrow = self.emit(f"extractelement {spelled(shape)} {value}, i32 {lane}") if shape[0] else value
        return self.resize(narrow, shape[1], 128)

    def bit_cast(self, value: str, shape: Shape, to: Shape) -> str:
        if not self.casts_by_shifts:
            return self.emit(f"bitcast {spelled(shape)} {value} to {spelled(to)}")
        whole, result = "0", "poison"
        for lane in range(max(shape[0], 1)):
            placed = self.emit(f"shl i128 {self.lane(shape, value, lane)}, {lane * shape[1]}")
            whole = self.emit(f"or i128 {whole}, {placed}")
        for lane in range(max(to[0], 1)):
            part = self.resize(self.emit(f"lshr i128 {whole}, {lane * to[1]}"), 128, to[1])
            result = self.emit(f"insertelement {spelled(to)} {result}, i{to[1]} {part}, i32 {lane}") if to[0] else part
        return result

    def call(self, name: str, shape: Shape, result: str, arguments: list[str]) -> str:
        suffix = f"v{shape[0]}i{shape[1]}" if shape[0] else f"i{shape[1]}"
        types = ", ".join(argument if argument == "i1 false" else spelled(shape) for argument in arguments)
        self.declarations.add(f"declare {result} @llvm.{name}.{suffix}({types.replace(' false', '')})")
        return self.emit(f"call {result} @llvm.{name}.{suffix}({', '.join(arguments)})")

    def operation(self, shape: Shape, a: str, b: str) -> tuple[Shape, str]:
        (lanes, bits), ty, pick = shape, spelled(shape), self.chance.choice
        flags, other = spelled((lanes, 1)), (lanes, pick([width for width in WIDTHS if width != bits]))
        match self.chance.randrange(12):
            case 0 | 1:
                return shape, self.emit(f"{pick(['add', 'sub', 'mul', 'and', 'or', 'xor'])} {ty} {a}, {b}")
            case 2:
                count = self.emit(f"urem {ty} {b}, {self.number(shape, bits)}")
                return shape, self.emit(f"{pick(['shl', 'lshr', 'ashr'])} {ty} {a}, {count}")
            case 3 if bits > 2:
                # The divisor ends in the bits 01, so it is not 0 or -1.
                divisor = self.emit(f"ashr {ty} {b}, {self.number(shape, self.chance.randrange(bits))}")
                divisor = self.emit(f"and {ty} {divisor}, {self.number(shape, -4)}")
                divisor = self.emit(f"or {ty} {divisor}, {self.number(shape, 1)}")
                return shape, self.emit(f"{pick(['udiv', 'sdiv', 'urem', 'srem'])} {ty} {a}, {divisor}")
            case 4:
                condition = self.emit(f"icmp {pick(PREDICATES)} {ty} {a}, {b}")
                return shape, self.emit(f"select {flags} {condition}, {ty} {a}, {ty} {self.operand(shape)}")
            case 5 if max(lanes, 1) * bits <= 128:
                total = max(lanes, 1) * bits
                parts = pick([parts for parts in (0, 1, 2, 3, 4, 6, 8, 12, 16, 32) if total % max(parts, 1) == 0])
                other = (parts, total // max(parts, 1))
                return other, self.bit_cast(a, shape, other)
            case 6:
                # The bytes around the value must stay as they are.
                self.lines.append(f"store [{SLOT} x i64] [{', '.join(['i64 -1'] * SLOT)}], ptr %slot")
                self.lines.append(f"store {ty} {a}, ptr %slot, align 8")
                after = self.emit(f"getelementptr i8, ptr %slot, i64 {(max(lanes, 1) * bits + 7) // 8}")
                self.report((0, 8), self.emit(f"load i8, ptr {after}"))
                return shape, self.emit(f"load {ty}, ptr %slot, align 8")
            case 7:
                return shape, self.call(pick(INTRINSICS), shape, ty, [f"{ty} {a}", f"{ty} {b}"])
            case 8:
                name, more = pick([("ctpop", []), ("bitreverse", []), ("fshl", [f"{ty} {b}", f"{ty} {a}"])]
                                  + [(name, ["i1 false"]) for name in ("abs", "ctlz", "cttz")])  # fmt: skip
                return shape, self.call(name, shape, ty, [f"{ty} {a}", *more])
            case 9 if bits <= 64:
                pair = f"{{ {ty}, {flags} }}"
                both = self.call(f"{pick(OVERFLOWING)}.with.overflow", shape, pair, [f"{ty} {a}", f"{ty} {b}"])
                self.report((lanes, 1), self.emit(f"extractvalue {pair} {both}, 1"))
                return shape, self.emit(f"extractvalue {pair} {both}, 0")
            case 10 if bits > 2:
                # A quarter of the value is still in range after it has been rounded.
                sign, real = pick("su"), spelled(shape, pick(["float", "double"]))
                value = self.emit(f"{'ashr' if sign == 's' else 'lshr'} {ty} {a}, {self.number(shape, 2)}")
                value = self.emit(f"{sign}itofp {ty} {value} to {real}")
                return shape, self.emit(f"fpto{sign}i {real} {value} to {ty}")
        cast = "trunc" if other[1] < bits else pick(["zext", "sext"])
        return other, self.emit(f"{cast} {ty} {a} to {spelled(other)}")

    def report(self, shape: Shape, value: str) -> None:
        """Stores a word that depends on every bit of the value, and on the upper bits of whatever holds it."""
        total = "0"
        for lane in range(max(shape[0], 1)):
            whole = self.lane(shape, value, lane)
            for half in (whole, self.emit(f"lshr i128 {whole}, 64")):
                total = self.emit(f"add i64 {self.emit(f'mul i64 {total}, 1000003')}, {self.resize(half, 128, 64)}")
        address = self.emit(f"getelementptr i64, {self.pointer} %out, i64 {self.steps}")
        self.lines.append(f"store i64 {total}, {self.pointer} {address}")
        self.steps += 1

    def add_step(self) -> None:
        shape = (self.chance.choice(LANES), self.chance.choice(WIDTHS))
        self.report(*self.operation(shape, self.operand(shape), self.operand(shape)))


def function(seed: int, convention: str, pointer: str, steps: int, *, casts_by_shifts: bool = False) -> tuple[str, int]:
    """The text of `@compute(%in, %out)` with its declarations, and the number of words that it writes.

    A reference needs `casts_by_shifts`, since LLVM 22 gets some casts wrong: its back end for x86 that of `i72` to
    `<12 x i6>`, and its constant folder that of `<3 x i16>` to `<2 x i24>`.
    """
    body = Function(seed, pointer, casts_by_shifts)
    for _ in range(steps):
        body.add_step()
    head = f"define {convention} void @compute({pointer} %in, {pointer} %out) {{"
    return "\n".join([*sorted(body.declarations), head, *body.lines, "ret void", "}", ""]), body.steps
