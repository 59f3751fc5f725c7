"""Lists the intrinsics of an installed LLVM, and makes modules that call them.

Only the library of a release knows all its intrinsics, so it is loaded with ctypes. Run as a program, this file prints
the list of one release: two releases cannot be loaded into one process.
"""

import ctypes
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

RELEASES = ("3.8", "3.9", *map(str, range(4, 24)))
LAST_INTRINSIC = "llvm.xcore.zext"
POINTER = ctypes.c_void_p
ANY = "any"
TYPED_POINTER = re.compile(r"(?:<[^<>*]*>|{}|ptr addrspace\(\d+\)|\w+)( addrspace\(\d+\))?\*")
NEEDS_ELEMENT_TYPE = re.compile(r"llvm\.(preserve\.[as]\w+|aarch64\.(lda?|stl?)xr|arm\.(ld[ar]|st[lr])ex)\.")
FUNCTION = re.compile(r"^define [^@\n]*@f(\d+)\(.*?^}", re.MULTILINE | re.DOTALL)


class Sample(NamedTuple):
    """An intrinsic, with types chosen wherever it is overloaded."""

    stem: str
    name: str
    result: str
    params: tuple[str, ...]
    # The result and the parameters again, with opaque pointers, and with ANY for each type that is overloaded.
    pattern: tuple[str, ...] = ()


def opaque(ty: str) -> str:
    """A type as the newest release spells it."""
    while (plainer := TYPED_POINTER.sub(r"ptr\1", ty)) != ty:
        ty = plainer
    return ty.replace("x86_mmx", "<1 x i64>")


def agree(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether one signature can fit both patterns."""
    return len(one) == len(other) and all(a == b or ANY in (a, b) for a, b in zip(one, other, strict=True))


def tool(release: str, name: str) -> str:
    return f"/opt/llvm/{release}/bin/{name}"


def shared_library(release: str, scratch: Path) -> str:
    """The release's libLLVM. Releases up to 7 have only archives, from which one is made."""
    if own := sorted(Path(f"/opt/llvm/{release}/lib").glob("libLLVM[-.]*")):
        return str(own[-1])
    needed = subprocess.run(["ldd", tool(release, "llvm-as")], capture_output=True, text=True, check=True).stdout
    if found := re.search(r"=> (\S*/libLLVM[-.]\S+)", needed):
        return found[1]
    archives = Path(f"/opt/llvm/{release}/lib")
    rest = [archives / f"libLLVM{part}.a" for part in ("BinaryFormat", "Support", "Demangle")]
    whole = ["-Wl,--whole-archive", str(archives / "libLLVMCore.a"), "-Wl,--no-whole-archive"]
    made = str(scratch / "libLLVM.so")
    others = [str(archive) for archive in rest if archive.exists()]
    subprocess.run(["g++", "-shared", "-o", made, *whole, *others, "-l:libz.so.1", "-l:libtinfo.so.6"], check=True)
    return made


class Llvm:
    """The few functions of libLLVM that describe intrinsics."""

    def __init__(self, release: str, path: str) -> None:
        self.major = int(float(release))
        self.library = ctypes.CDLL(path, mode=1)  # Lazy binding: the archives leave unused symbols undefined.
        symbols = subprocess.run(["nm", "-D", "--defined-only", path], capture_output=True, text=True, check=True)
        self.symbols = re.findall(r"_ZN4llvm9Intrinsic\w+", symbols.stdout)
        self.context = self.call("LLVMContextCreate")
        self.describe = self.internal("28getIntrinsicInfoTableEntries")

    def internal(self, pattern: str) -> str:
        return str(next(name for name in self.symbols if re.match("_ZN4llvm9Intrinsic" + pattern, name)))

    def call(self, name: str, *arguments: Any) -> int:
        function = getattr(self.library, name)
        function.restype = POINTER
        return function(*(POINTER(each) if isinstance(each, int) else each for each in arguments)) or 0

    def name(self, number: int, types: Sequence[int]) -> str:
        array = (POINTER * len(types))(*types)
        if self.major >= 8:
            found = self.call("LLVMIntrinsicCopyOverloadedName", number, array, len(types), (POINTER * 1)())
        else:
            # The result is a std::string, whose first word points to its characters.
            string = (POINTER * 4)()
            self.call(self.internal("7getName.*ArrayRef"), string, number, array, len(types))
            found = string[0] or 0
        return ctypes.string_at(found).decode()

    def descriptors(self, number: int) -> list[tuple[int, int]]:
        """The kind and the field of each IITDescriptor of an intrinsic's signature."""
        words = (ctypes.c_uint32 * 3000)()
        start, stride = ctypes.addressof(words), 3 if self.major >= 11 else 2
        # A SmallVector was three pointers up to release 6, and is a pointer and two 32-bit counts since.
        vector = (ctypes.c_uint64 * 8)(*((start, 1000 << 32) if self.major >= 7 else (start, start, start + 8000)))
        result = [(POINTER * 8)()] if self.major >= 23 else []
        self.call(self.describe, *result, number, vector)
        count = vector[1] & 0xFFFFFFFF if self.major >= 7 else (vector[1] - start) // 8
        return [(words[stride * index], words[stride * index + 1]) for index in range(count)]

    def overload(self, field: int) -> tuple[int, str | None]:
        """The position of an overloaded type, and what it may be. A type that repeats another has no choice."""
        if self.major >= 23:
            element = (None, "int", "float", "pointer")[field >> 8 & 15]
            return field & 15, element or ("vector" if field >> 12 & 15 == 1 else "any")
        return field >> 3, ("any", "int", "float", "vector", "pointer", None, None, None)[field & 7]

    def integer(self, bits: int) -> int:
        return self.call("LLVMIntTypeInContext", self.context, bits)

    def type_text(self, ty: int) -> str:
        return ctypes.string_at(self.call("LLVMPrintTypeToString", ty)).decode()

    def sample(self, number: int, stem: str, types: Sequence[int]) -> Sample:
        array = (POINTER * len(types))(*types)
        getter = "LLVMIntrinsicGetType" if self.major >= 8 else self.internal("7getType")
        signature = self.call(getter, self.context, number, array, len(types))
        params = (POINTER * (self.call("LLVMCountParamTypes", signature) & 0xFFFFFFFF))()
        self.call("LLVMGetParamTypes", signature, params)
        texts = [self.type_text(param or 0) for param in params]
        texts += ["..."] * (self.call("LLVMIsFunctionVarArg", signature) & 1)
        result = self.type_text(self.call("LLVMGetReturnType", signature))
        return Sample(stem, self.name(number, types), result, tuple(texts))

    def samples(self) -> Iterator[Sample]:
        numbers: dict[str, int] = {}
        while LAST_INTRINSIC not in numbers:
            numbers[self.name(len(numbers) + 1, [])] = len(numbers) + 1

        # The numbers of the kinds of descriptor change between releases, so they are read off known intrinsics.
        def kind_in(name: str, position: int) -> int | None:
            return self.descriptors(numbers[name])[position][0] if name in numbers else None

        overloaded, repeated = kind_in("llvm.ctpop", 0) or 0, kind_in("llvm.ctpop", 1)
        pointers = kind_in("llvm.masked.gather", 1) if self.major >= 5 else None
        element_pointer = kind_in("llvm.experimental.vp.strided.load", 1) if self.major in (15, 16) else None
        same_width = kind_in("llvm.sadd.with.overflow", 2)
        for stem, number in numbers.items():
            descriptors, choices = self.descriptors(number), {}
            for kind, field in descriptors:
                if kind == overloaded and (found := self.overload(field))[1]:
                    choices[found[0]] = found[1]
                elif kind != overloaded and kind in (pointers, element_pointer):
                    position = field & 15 if self.major >= 23 else field >> 16
                    choices[position] = "pointers" if kind == pointers else "pointer"
            # The later kinds derive a type from a vector, except that a mask of the same width also suits a scalar.
            derives = any(kind > overloaded and kind not in (repeated, same_width) for kind, _ in descriptors)
            in_order = [choices[position] for position in sorted(choices)]
            if stem == "llvm.vp.inttoptr":
                in_order[0] = "pointers"
            types = [self.choose(stem, each, derives, False) for each in in_order]
            if re.fullmatch(r"llvm\.aarch64\.sve\.ld[234]", stem) and self.major >= 12:
                # These load several vectors as one, under a predicate for a single vector.
                sizes = ((32, 4 * int(stem[-1])), (1, 4))
                types = [self.call("LLVMScalableVectorType", self.integer(bits), lanes) for bits, lanes in sizes]
            usual = self.sample(number, stem, types)
            other = usual
            if choices:
                other = self.sample(number, stem, [self.choose(stem, each, True, True) for each in in_order])
            pairs = zip((usual.result, *usual.params), (other.result, *other.params), strict=True)
            yield usual._replace(pattern=tuple(opaque(a) if a == b else ANY for a, b in pairs))

    def choose(self, stem: str, choice: str | None, needs_vectors: bool, unusual: bool) -> int:
        """A type for an overloaded position. The unusual ones differ from the usual in every respect."""

        def vector(element: int) -> int:
            scalable = re.match(r"llvm\.(aarch64\.s[vm]e|riscv)\.", stem) and self.major >= 12
            return self.call("LLVMScalableVectorType" if scalable else "LLVMVectorType", element, 16 if unusual else 8)

        element = self.integer(64 if unusual else 32)
        if choice == "float" or (choice != "int" and re.search(r"\.f(add|mul|min|max)|\.f32$", stem)):
            element = self.call("LLVMDoubleTypeInContext" if unusual else "LLVMFloatTypeInContext", self.context)
        if choice in ("pointer", "pointers"):
            is_typed_data = choice == "pointers" or re.match(r"llvm\.(nvvm|amdgcn)\.", stem)
            pointee = element if is_typed_data else self.integer(8)
            pointer = self.call("LLVMPointerType", pointee, int(unusual))
            return vector(pointer) if choice == "pointers" else pointer
        return vector(element) if choice == "vector" or (needs_vectors and choice != "any") else element


@cache
def samples(release: str) -> list[Sample]:
    """Every intrinsic of a release. The list is kept on disk until this file changes."""
    kept = Path(tempfile.gettempdir()) / "bitlathe-inputs" / f"intrinsics-{release}.json"
    if not kept.exists() or kept.stat().st_mtime < Path(__file__).stat().st_mtime:
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(subprocess.run([sys.executable, __file__, release], stdout=subprocess.PIPE, check=True).stdout)
    listed = json.loads(kept.read_bytes())
    return [Sample(stem, name, result, tuple(params), tuple(fits)) for stem, name, result, params, fits in listed]


def module_text(numbered: Sequence[tuple[int, Sample]]) -> str:
    """A module in which @fN calls sample N. Many intrinsics need literals, so most integer arguments are one."""
    lines = []
    for number, (_, name, result, params, _) in numbered:
        own, arguments = [], []
        for position, ty in enumerate(param for param in params if param != "..."):
            if ty in ("metadata", "token", "i1"):
                arguments.append({"metadata": "metadata !{}", "token": "token none", "i1": "i1 false"}[ty])
            elif position > 0 and re.fullmatch(r"i\d+", ty):
                arguments.append(f"{ty} 2")
            else:
                own.append(f"{ty} %a{position}")
                is_told = ty == "ptr" and NEEDS_ELEMENT_TYPE.match(name)
                arguments.append(f"ptr elementtype(i32) %a{position}" if is_told else own[-1])
        flags = "nnan " if re.search(r"(float|double|half)>?$", result) else ""
        callee_type = f"{result} ({', '.join(params)})" if "..." in params else flags + result
        call = f"tail call {callee_type} @{name}({', '.join(arguments)})"
        returned = "void" if result in ("void", "token", "metadata") else result
        body = f"{call}\n  ret void" if returned == "void" else f"%r = {call}\n  ret {result} %r"
        lines.append(f"declare {result} @{name}({', '.join(params)})")
        lines.append(f"define {returned} @f{number}({', '.join(own)}) {{\n  {body}\n}}")
    return "\n".join(lines) + "\n"


def pipe(command: Sequence[str], given: bytes | None) -> bytes | None:
    """What a command prints for this input, or nothing if it fails."""
    if given is None:
        return None
    done = subprocess.run(command, input=given, capture_output=True)
    return None if done.returncode else done.stdout


def assemble(release: str, numbered: Sequence[tuple[int, Sample]]) -> bytes | None:
    return pipe([tool(release, "llvm-as"), "-disable-verify", "-o", "-"], module_text(numbered).encode())


def disassemble(release: str, bitcode: bytes | None) -> str | None:
    text = pipe([tool(release, "llvm-dis"), "-o", "-"], bitcode)
    return None if text is None else text.decode("latin-1")


def functions(text: str) -> dict[int, str]:
    """Each @fN of a module, with the contents of metadata and attribute groups in place of their numbers."""
    numbered = dict(re.findall(r"^(?:attributes )?([!#]\d+) = (.*)", text, re.MULTILINE))
    inline = partial(re.compile(r"[!#]\d+").sub, lambda number: numbered[number[0]])
    return {int(found[1]): inline(found[0]) for found in FUNCTION.finditer(text)}


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "(<{[") - (character in ")>}]")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def declared_signatures(text: str) -> dict[str, list[str]]:
    """The result and the parameters of each intrinsic that a module declares, without their attributes."""

    def types_in(declarator: str) -> list[str]:
        words = split_outside_brackets(declarator.replace(" addrspace(", "_addrspace("), " ")
        return [word.replace("_addrspace(", " addrspace(") for word in words]

    found = {}
    for result, name, params in re.findall(r"^declare (.*?) @(llvm\.[\w.]+)\((.*)\)[^()]*?$", text, re.MULTILINE):
        types = [types_in(result)[-1], *(types_in(param)[0] for param in split_outside_brackets(params, ","))]
        found[name] = [opaque(ty) for ty in types]
    return found


@cache
def patterns(release: str) -> dict[str, Sample]:
    return {sample.stem: sample for sample in samples(release)}


def has_changed(sample: Sample, release: str) -> bool:
    """Whether a later release lacks the intrinsic, has given it another signature, or no longer overloads it."""
    later = patterns(release).get(sample.stem)
    if later is None or not agree(sample.pattern, later.pattern):
        return True
    return sample.name != sample.stem and later.name == later.stem


def is_known(release: str, name: str, signature: Sequence[str]) -> bool:
    """Whether a release takes this declaration for one of its intrinsics, with a signature that it can have."""
    stem = name
    while stem not in patterns(release) and "." in stem:
        stem = stem.rpartition(".")[0]
    found = patterns(release).get(stem)
    return found is not None and (stem == name or found.name != stem) and agree(found.pattern, signature)


def sound_functions(release: str, text: str) -> dict[int, str]:
    """Those functions of a module that call only intrinsics which the release has."""
    known = {name for name, signature in declared_signatures(text).items() if is_known(release, name, signature)}
    # LLVM converts `llvm.coro.end` to a call without a result, and leaves the users of that result.
    bodies = {number: body for number, body in functions(text).items() if "= call void" not in body}.items()
    return {number: body for number, body in bodies if known.issuperset(re.findall(r"@(llvm\.[\w.]+)", body))}


def in_batches(
    numbered: Sequence[tuple[int, Sample]], work: Callable[[Sequence[tuple[int, Sample]]], dict[int, str] | None]
) -> dict[int, str]:
    """Gives all samples to `work` at once, and halves a batch for which it fails. One that fails alone is left out."""
    found = work(numbered) if numbered else {}
    if found is not None or len(numbered) == 1:
        return found or {}
    half = len(numbered) // 2
    return in_batches(numbered[:half], work) | in_batches(numbered[half:], work)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        json.dump(list(Llvm(sys.argv[1], shared_library(sys.argv[1], Path(folder))).samples()), sys.stdout)
