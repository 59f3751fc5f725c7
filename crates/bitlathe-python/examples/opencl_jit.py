"""Specialises an OpenCL kernel for one launch, and runs it as SPIR-V. It needs PyOpenCL and a driver that takes SPIR-V.

The front end runs once, ahead of time, and can be any release of clang:

    clang -target spir64 -O2 -emit-llvm -c blur.cl -o blur.bc
    python opencl_jit.py blur.bc --radius 3
"""

import argparse
import sys

import bitlathe
import numpy as np
import pyopencl as cl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bitcode")
    parser.add_argument("--radius", type=int, default=3)
    options = parser.parse_args()

    module = bitlathe.link([options.bitcode], keep_kernels=True, bind={"blur:2": options.radius}, simplify=True)
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, module.spirv()).build(), "blur")

    values = np.arange(256, dtype=np.float32) ** 2
    blurred = np.empty_like(values)
    source = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    result = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, blurred.nbytes)
    # The kernel keeps its signature, but no longer reads the argument that was bound.
    kernel(queue, values.shape, None, source, result, np.int32(0))
    cl.enqueue_copy(queue, blurred, result)

    width = 2 * options.radius + 1
    expected = np.convolve(np.pad(values, options.radius, mode="edge"), np.ones(width) / width, mode="valid")
    if not np.allclose(blurred, expected, rtol=1e-4):
        sys.exit("the device and NumPy disagree")
    print(f"radius {options.radius}: {context.devices[0].name} agrees with NumPy")


if __name__ == "__main__":
    main()
