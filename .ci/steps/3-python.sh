#!/bin/bash
# The Python package, installed from its wheel: its tests, its types, and both examples on real drivers.
source .ci/common.sh
crate=crates/bitlathe-python
python=$PWD/target/python/bin/python

python3 -m venv target/python
"$python" -m pip install -q --disable-pip-version-check maturin==1.17.1 pytest==9.2.0 mypy==2.5.0 pyopencl==2026.1
rm -rf target/wheels
# The tests need no optimisation. The thorough step `packages` installs an optimised build, from git.
"$python" -m maturin build -q --profile dev --target-dir target/python/build --out target/wheels
"$python" -m pip install -q --disable-pip-version-check --force-reinstall target/wheels/bitlathe-*-abi3-*.whl

"$python" -m pytest -q -p no:cacheprovider
"$python" -m mypy --strict --cache-dir target/mypy -p bitlathe
"$python" -m mypy --strict --cache-dir target/mypy "$crate/examples"
"$python" -m mypy.stubtest bitlathe._native

/opt/llvm/23/bin/clang -target spir64 -O2 -emit-llvm -c "$crate/examples/blur.cl" -o target/blur.bc
OCL_ICD_VENDORS=/opt/opencl/pocl/etc/OpenCL/vendors "$python" "$crate/examples/opencl_jit.py" target/blur.bc

/opt/llvm/23/bin/clang++ -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib -O2 -emit-llvm \
    -c "$crate/examples/damp.cu" -o target/damp.bc
"$python" "$crate/examples/cuda_to_ptx.py" target/damp.bc --libnvvm /opt/nvvm/12/libnvvm.so \
    --libdevice /opt/libdevice/libdevice.10.bc > target/damp.ptx
grep -q '\.entry damp' target/damp.ptx
/opt/nvvm/12/ptxas -arch=sm_75 target/damp.ptx -o target/damp.cubin
