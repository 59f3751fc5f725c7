"""Takes CUDA bitcode from any clang to PTX, through NVIDIA's libNVVM. It needs no GPU.

    clang++ -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib -O2 -emit-llvm -c damp.cu -o damp.bc
    python cuda_to_ptx.py damp.bc --libnvvm libnvvm.so --libdevice libdevice.10.bc > damp.ptx

Both of NVIDIA's files are in the CUDA toolkit, and in the PyPI package nvidia-cuda-nvcc-cu12.
"""

import argparse
import ctypes
import sys
from pathlib import Path

import bitlathe


def compile_to_ptx(nvvm: ctypes.CDLL, module: bytes, libdevice: bytes, arch: str) -> str:
    program = ctypes.c_void_p()

    def fetch(what: str) -> str:
        size = ctypes.c_size_t()
        nvvm[f"nvvmGet{what}Size"](program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        nvvm[f"nvvmGet{what}"](program, buffer)
        return buffer.value.decode()

    def check(status: int) -> None:
        if status:
            sys.exit(f"libNVVM fails with status {status}: {fetch('ProgramLog')}")

    check(nvvm.nvvmCreateProgram(ctypes.byref(program)))
    try:
        check(nvvm.nvvmAddModuleToProgram(program, module, ctypes.c_size_t(len(module)), None))
        check(nvvm.nvvmLazyAddModuleToProgram(program, libdevice, ctypes.c_size_t(len(libdevice)), None))
        check(nvvm.nvvmCompileProgram(program, 1, (ctypes.c_char_p * 1)(f"-arch={arch}".encode())))
        return fetch("CompiledResult")
    finally:
        nvvm.nvvmDestroyProgram(ctypes.byref(program))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bitcode")
    parser.add_argument("--libnvvm", required=True)
    parser.add_argument("--libdevice", required=True, type=Path)
    parser.add_argument("--arch", default="compute_75")
    options = parser.parse_args()

    module = bitlathe.link([options.bitcode], keep_kernels=True, simplify=True, to="nvvm")
    for kernel in module.kernels():
        offsets = [argument.offset for argument in kernel.arguments]
        print(f"{kernel.name}: arguments at {offsets}, at most {kernel.max_threads} threads", file=sys.stderr)
    print(compile_to_ptx(ctypes.CDLL(options.libnvvm), module.bitcode(), options.libdevice.read_bytes(), options.arch))


if __name__ == "__main__":
    main()
