; LLVM: 22
; An intrinsic that libNVVM lacks becomes the instruction that llc makes of it.
; RUN: llvm-as %s -o in.bc && bitlathe opt in.bc --to=nvvm -o out.bc
; RUN: picked() { grep -oE '(barrier|bar|fence|griddepcontrol|redux|match|shfl|cp|activemask|nanosleep)\.[a-z0-9_.]+|%[a-z_.]{5,}[0-9]*;'; }
; RUN: llc -mcpu=sm_90 -mattr=+ptx81 in.bc -o - | picked | sort -u > want
; RUN: for gpu in "12 90" "13 100"; do set -- $gpu; nvvm-compile --cuda=$1 --arch=$2 out.bc | picked | sort -u | diff want - >&2; done
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global [4 x i32] undef, align 16

define ptx_kernel void @all(ptr %out, ptr addrspace(1) %in, i32 %n, i64 %wide) {
  %r0 = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()
  store volatile i32 %r0, ptr %out
  %r1 = call i32 @llvm.nvvm.read.ptx.sreg.nclusterid.y()
  store volatile i32 %r1, ptr %out
  %r2 = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.z()
  store volatile i32 %r2, ptr %out
  %r3 = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  store volatile i32 %r3, ptr %out
  %r4 = call i32 @llvm.nvvm.read.ptx.sreg.globaltimer.lo()
  store volatile i32 %r4, ptr %out
  %r5 = call i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
  store volatile i32 %r5, ptr %out
  %r6 = call i32 @llvm.nvvm.read.ptx.sreg.total_smem_size()
  store volatile i32 %r6, ptr %out
  %r7 = call i32 @llvm.nvvm.read.ptx.sreg.aggr_smem_size()
  store volatile i32 %r7, ptr %out
  %r8 = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  store volatile i64 %r8, ptr %out
  %r9 = call i64 @llvm.readcyclecounter()
  store volatile i64 %r9, ptr %out
  %r10 = call i64 @llvm.readsteadycounter()
  store volatile i64 %r10, ptr %out
  %r11 = call i1 @llvm.nvvm.is_explicit_cluster()
  store volatile i1 %r11, ptr %out
  %r12 = call i32 @llvm.nvvm.activemask()
  store volatile i32 %r12, ptr %out
  call void @llvm.nvvm.nanosleep(i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 %n)
  call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 1, i32 %n)
  call void @llvm.nvvm.barrier.cta.arrive.count(i32 1, i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.all(i32 %n)
  call void @llvm.nvvm.barrier.cluster.arrive()
  call void @llvm.nvvm.barrier.cluster.arrive.aligned()
  call void @llvm.nvvm.barrier.cluster.arrive.relaxed()
  call void @llvm.nvvm.barrier.cluster.arrive.relaxed.aligned()
  call void @llvm.nvvm.barrier.cluster.wait()
  call void @llvm.nvvm.barrier.cluster.wait.aligned()
  call void @llvm.nvvm.fence.sc.cluster()
  call void @llvm.nvvm.griddepcontrol.launch.dependents()
  call void @llvm.nvvm.griddepcontrol.wait()
  %r29 = call i32 @llvm.nvvm.redux.sync.add(i32 %n, i32 -1)
  store volatile i32 %r29, ptr %out
  %r30 = call i32 @llvm.nvvm.redux.sync.and(i32 %n, i32 -1)
  store volatile i32 %r30, ptr %out
  %r31 = call i32 @llvm.nvvm.redux.sync.or(i32 %n, i32 -1)
  store volatile i32 %r31, ptr %out
  %r32 = call i32 @llvm.nvvm.redux.sync.xor(i32 %n, i32 -1)
  store volatile i32 %r32, ptr %out
  %r33 = call i32 @llvm.nvvm.redux.sync.min(i32 %n, i32 -1)
  store volatile i32 %r33, ptr %out
  %r34 = call i32 @llvm.nvvm.redux.sync.max(i32 %n, i32 -1)
  store volatile i32 %r34, ptr %out
  %r35 = call i32 @llvm.nvvm.redux.sync.umin(i32 %n, i32 -1)
  store volatile i32 %r35, ptr %out
  %r36 = call i32 @llvm.nvvm.redux.sync.umax(i32 %n, i32 -1)
  store volatile i32 %r36, ptr %out
  %r37 = call i32 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 %wide)
  store volatile i32 %r37, ptr %out
  %r38 = call { i32, i1 } @llvm.nvvm.match.all.sync.i64p(i32 -1, i64 %wide)
  store volatile { i32, i1 } %r38, ptr %out
  %r39 = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 -1, i32 %n)
  store volatile { i32, i1 } %r39, ptr %out
  %r40 = call { float, i1 } @llvm.nvvm.shfl.sync.up.f32p(i32 -1, float 1.0, i32 %n, i32 0)
  store volatile { float, i1 } %r40, ptr %out
  %r41 = call { i32, i1 } @llvm.nvvm.shfl.sync.bfly.i32p(i32 -1, i32 %n, i32 1, i32 31)
  store volatile { i32, i1 } %r41, ptr %out
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) @tile, ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.ca.shared.global.8(ptr addrspace(3) @tile, ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.ca.shared.global.16(ptr addrspace(3) @tile, ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) @tile, ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.commit.group()
  call void @llvm.nvvm.cp.async.wait.group(i32 1)
  call void @llvm.nvvm.cp.async.wait.all()
  call void @llvm.nvvm.exit()
  ret void
}
