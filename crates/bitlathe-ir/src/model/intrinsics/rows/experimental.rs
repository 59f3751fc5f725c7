//! The rows of `llvm.experimental.*`, sorted by name.

/// Calls the macro `$next` with the other arguments, followed by these rows in brackets.
#[rustfmt::skip]
macro_rules! add_experimental_rows { ($next:ident $($arguments:tt)*) => { $next! { $($arguments)* [
    EXPERIMENTAL_CONSTRAINED_ACOS "experimental.constrained.acos"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_ASIN "experimental.constrained.asin"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_ATAN "experimental.constrained.atan"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_ATAN2 "experimental.constrained.atan2"
        (20..) "<A: float> A (A, A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_CEIL "experimental.constrained.ceil"
        (8..=9) "<A: float> A (A, metadata, metadata) nounwind memory(inaccessiblemem: readwrite)"
        (10..) "<A: float> A (A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_COS "experimental.constrained.cos"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_COSH "experimental.constrained.cosh"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_EXP "experimental.constrained.exp"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_EXP2 "experimental.constrained.exp2"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FADD "experimental.constrained.fadd"
        (5..) "<A: float> A (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FCMP "experimental.constrained.fcmp"
        (10..) "<A: float> like(A, i1) (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: \
            readwrite)";
    EXPERIMENTAL_CONSTRAINED_FCMPS "experimental.constrained.fcmps"
        (10..) "<A: float> like(A, i1) (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: \
            readwrite)";
    EXPERIMENTAL_CONSTRAINED_FDIV "experimental.constrained.fdiv"
        (5..) "<A: float> A (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FLOOR "experimental.constrained.floor"
        (8..=9) "<A: float> A (A, metadata, metadata) nounwind memory(inaccessiblemem: readwrite)"
        (10..) "<A: float> A (A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FMA "experimental.constrained.fma"
        (6..) "<A: float> A (A, A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FMUL "experimental.constrained.fmul"
        (5..) "<A: float> A (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FMULADD "experimental.constrained.fmuladd"
        (11..) "<A: float> A (A, A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FPEXT "experimental.constrained.fpext"
        (9..) "<A: float, B: float> A (B, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FPTOSI "experimental.constrained.fptosi"
        (10..) "<A: int, B: float> A (B, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FPTOUI "experimental.constrained.fptoui"
        (10..) "<A: int, B: float> A (B, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FPTRUNC "experimental.constrained.fptrunc"
        (9..) "<A: float, B: float> A (B, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: \
            readwrite)";
    EXPERIMENTAL_CONSTRAINED_FREM "experimental.constrained.frem"
        (5..) "<A: float> A (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_FSUB "experimental.constrained.fsub"
        (5..) "<A: float> A (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_LDEXP "experimental.constrained.ldexp"
        (17..) "<A: float, B: int> A (A, B, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_LLRINT "experimental.constrained.llrint"
        (10..=22) "<A: int, B: float> A (B, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: \
            readwrite)"
        (23..) "<A: scalar_int, B: scalar_float> A (B, metadata, metadata) default strictfp memory(inaccessiblemem: \
            readwrite)";
    EXPERIMENTAL_CONSTRAINED_LLROUND "experimental.constrained.llround"
        (10..=22) "<A: int, B: float> A (B, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)"
        (23..) "<A: scalar_int, B: scalar_float> A (B, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_LOG "experimental.constrained.log"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_LOG10 "experimental.constrained.log10"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_LOG2 "experimental.constrained.log2"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_LRINT "experimental.constrained.lrint"
        (10..=22) "<A: int, B: float> A (B, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: \
            readwrite)"
        (23..) "<A: scalar_int, B: scalar_float> A (B, metadata, metadata) default strictfp memory(inaccessiblemem: \
            readwrite)";
    EXPERIMENTAL_CONSTRAINED_LROUND "experimental.constrained.lround"
        (10..=22) "<A: int, B: float> A (B, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)"
        (23..) "<A: scalar_int, B: scalar_float> A (B, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_MAXIMUM "experimental.constrained.maximum"
        (10..) "<A: float> A (A, A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_MAXNUM "experimental.constrained.maxnum"
        (8..=9) "<A: float> A (A, A, metadata, metadata) nounwind memory(inaccessiblemem: readwrite)"
        (10..) "<A: float> A (A, A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_MINIMUM "experimental.constrained.minimum"
        (10..) "<A: float> A (A, A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_MINNUM "experimental.constrained.minnum"
        (8..=9) "<A: float> A (A, A, metadata, metadata) nounwind memory(inaccessiblemem: readwrite)"
        (10..) "<A: float> A (A, A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_NEARBYINT "experimental.constrained.nearbyint"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_POW "experimental.constrained.pow"
        (5..) "<A: float> A (A, A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_POWI "experimental.constrained.powi"
        (5..) "<A: float> A (A, i32, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_RINT "experimental.constrained.rint"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_ROUND "experimental.constrained.round"
        (8..=9) "<A: float> A (A, metadata, metadata) nounwind memory(inaccessiblemem: readwrite)"
        (10..) "<A: float> A (A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_ROUNDEVEN "experimental.constrained.roundeven"
        (11..) "<A: float> A (A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_SIN "experimental.constrained.sin"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_SINH "experimental.constrained.sinh"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_SITOFP "experimental.constrained.sitofp"
        (10..) "<A: float, B: int> A (B, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_SQRT "experimental.constrained.sqrt"
        (5..) "<A: float> A (A, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_TAN "experimental.constrained.tan"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_TANH "experimental.constrained.tanh"
        (19..) "<A: float> A (A, metadata, metadata) default strictfp memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_TRUNC "experimental.constrained.trunc"
        (8..=9) "<A: float> A (A, metadata, metadata) nounwind memory(inaccessiblemem: readwrite)"
        (10..) "<A: float> A (A, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONSTRAINED_UITOFP "experimental.constrained.uitofp"
        (10..) "<A: float, B: int> A (B, metadata, metadata) default strictfp[17..] memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_CONVERGENCE_ANCHOR "experimental.convergence.anchor" (17..) "token () default convergent memory(none)";
    EXPERIMENTAL_CONVERGENCE_ENTRY "experimental.convergence.entry" (17..) "token () default convergent memory(none)";
    EXPERIMENTAL_CONVERGENCE_LOOP "experimental.convergence.loop" (17..) "token () default convergent memory(none)";
    EXPERIMENTAL_CTTZ_ELTS "experimental.cttz.elts"
        (18..) "<A: int, B: vector> A (B, i1 immarg) default speculatable[22..] memory(none)";
    EXPERIMENTAL_DEOPTIMIZE "experimental.deoptimize" (3.9..) "<A: any> A (...)";
    EXPERIMENTAL_GC_GET_POINTER_BASE "experimental.gc.get.pointer.base"
        (13..=22) "<A: pointer, B: pointer> A (B readnone nocapture) nocallback[16..] nofree[16..] nosync[16..] \
            nounwind willreturn memory(none)"
        (23..) "<A: pointer> A (A readnone nocapture) default memory(none)";
    EXPERIMENTAL_GC_GET_POINTER_OFFSET "experimental.gc.get.pointer.offset"
        (13..) "<A: pointer> i64 (A readnone nocapture) nocallback[16..] nofree[16..] nosync[16..] nounwind \
            willreturn memory(none)";
    EXPERIMENTAL_GC_RELOCATE "experimental.gc.relocate"
        (3.6..=3.7) "<A: pointer> A (i32, i32, i32) nounwind"
        (3.8..) "<A: any> A (token, i32 immarg, i32 immarg) default[16..] nounwind memory(none)";
    EXPERIMENTAL_GC_RESULT "experimental.gc.result"
        (3.7..=3.7) "<A: any> A (i32) nounwind"
        (3.8..) "<A: any> A (token) default[16..] nounwind memory(none)";
    EXPERIMENTAL_GC_RESULT_FLOAT "experimental.gc.result.float" (3.6..=3.7) "<A: float> A (i32) nounwind";
    EXPERIMENTAL_GC_RESULT_INT "experimental.gc.result.int" (3.6..=3.7) "<A: int> A (i32) nounwind";
    EXPERIMENTAL_GC_RESULT_PTR "experimental.gc.result.ptr" (3.6..=3.7) "<A: pointer> A (i32) nounwind";
    EXPERIMENTAL_GC_STATEPOINT "experimental.gc.statepoint"
        (3.6..=3.6) "<A: pointer> i32 (A, i32, i32, ...)"
        (3.7..=3.7) "<A: pointer> i32 (i64, i32, A, i32, i32, ...)"
        (3.8..) "<A: pointer> token (i64 immarg, i32 immarg, A, i32 immarg, i32 immarg, ...)";
    EXPERIMENTAL_GET_VECTOR_LENGTH "experimental.get.vector.length"
        (17..) "<A: int> i32 (A, i32 immarg, i1 immarg) default speculatable[22..] memory(none)";
    EXPERIMENTAL_GUARD "experimental.guard"
        (3.9..) "void (i1, ...) nocallback[..=17] nofree[..=17] nosync[..=17] willreturn[..=17]";
    EXPERIMENTAL_MEMSET_PATTERN "experimental.memset.pattern"
        (20..=20) "<A: pointer, B: int, C: int> void (A nocapture writeonly, B, C, i1 immarg) nocallback nofree \
            nounwind willreturn memory(argmem: write)"
        (21..) "<A: pointer, B: any, C: int> void (A writeonly nocapture, B, C, i1 immarg) nocallback nofree \
            nosync[23..] nounwind willreturn memory(argmem: write)";
    EXPERIMENTAL_NOALIAS_SCOPE_DECL "experimental.noalias.scope.decl"
        (12..) "void (metadata) default memory(inaccessiblemem: readwrite)";
    EXPERIMENTAL_PATCHPOINT "experimental.patchpoint"
        (19..) "<A: any> A (i64 immarg[20..], i32 immarg[20..], ptr, i32 immarg[20..], ...)";
    EXPERIMENTAL_PATCHPOINT_I64 "experimental.patchpoint.i64"
        (3.5..=18) "i64 (i64, i32, ptr, i32, ...) nocallback[..=15] nofree[..=15] nosync[..=15] willreturn[..=15]";
    EXPERIMENTAL_PATCHPOINT_VOID "experimental.patchpoint.void"
        (3.5..) "void (i64 immarg[20..], i32 immarg[20..], ptr, i32 immarg[20..], ...) nocallback[..=15] \
            nofree[..=15] nosync[..=15] willreturn[..=15]";
    EXPERIMENTAL_STACKMAP "experimental.stackmap"
        (3.5..) "void (i64 immarg[20..], i32 immarg[20..], ...) nocallback nofree nosync willreturn";
    EXPERIMENTAL_STEPVECTOR "experimental.stepvector" (13..=19) "<A: vector> A () default memory(none)";
    EXPERIMENTAL_VECTOR_COMPRESS "experimental.vector.compress"
        (19..) "<A: vector> A (A, like(A, i1), A) default memory(none)";
    EXPERIMENTAL_VECTOR_DEINTERLEAVE2 "experimental.vector.deinterleave2"
        (17..=18) "<A: vector> {part(A, 2), part(A, 2)} (A) default memory(none)";
    EXPERIMENTAL_VECTOR_EXTRACT "experimental.vector.extract"
        (12..=14) "<A: vector, B: vector> A (B, i64 immarg) default memory(none)";
    EXPERIMENTAL_VECTOR_EXTRACT_LAST_ACTIVE "experimental.vector.extract.last.active"
        (20..) "<A: vector> element(A) (A, like(A, i1), element(A)) default speculatable[22..] memory(none)";
    EXPERIMENTAL_VECTOR_HISTOGRAM_ADD "experimental.vector.histogram.add"
        (19..) "<A: vector, B: int> void (A, B, like(A, i1)) default memory(argmem: readwrite)";
    EXPERIMENTAL_VECTOR_HISTOGRAM_UADD_SAT "experimental.vector.histogram.uadd.sat"
        (21..) "<A: vector, B: int> void (A, B, like(A, i1)) default memory(argmem: readwrite)";
    EXPERIMENTAL_VECTOR_HISTOGRAM_UMAX "experimental.vector.histogram.umax"
        (21..) "<A: vector, B: int> void (A, B, like(A, i1)) default memory(argmem: readwrite)";
    EXPERIMENTAL_VECTOR_HISTOGRAM_UMIN "experimental.vector.histogram.umin"
        (21..) "<A: vector, B: int> void (A, B, like(A, i1)) default memory(argmem: readwrite)";
    EXPERIMENTAL_VECTOR_INSERT "experimental.vector.insert"
        (12..=14) "<A: vector, B: vector> A (A, B, i64 immarg) default memory(none)";
    EXPERIMENTAL_VECTOR_INTERLEAVE2 "experimental.vector.interleave2"
        (17..=18) "<A: vector> A (part(A, 2), part(A, 2)) default memory(none)";
    EXPERIMENTAL_VECTOR_MATCH "experimental.vector.match"
        (20..) "<A: vector, B: vector> like(A, i1) (A, B, like(A, i1)) default speculatable[22..] memory(none)";
    EXPERIMENTAL_VECTOR_PARTIAL_REDUCE_ADD "experimental.vector.partial.reduce.add"
        (19..=21) "<A: vector, B: vector> A (A, B) default memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_ADD "experimental.vector.reduce.add"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_AND "experimental.vector.reduce.and"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_FADD "experimental.vector.reduce.fadd"
        (5..=8) "<A: float, B: float, C: vector> A (B, C) nounwind memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_FMAX "experimental.vector.reduce.fmax"
        (5..=8) "<A: float, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_FMIN "experimental.vector.reduce.fmin"
        (5..=8) "<A: float, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_FMUL "experimental.vector.reduce.fmul"
        (5..=8) "<A: float, B: float, C: vector> A (B, C) nounwind memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_MUL "experimental.vector.reduce.mul"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_OR "experimental.vector.reduce.or"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_SMAX "experimental.vector.reduce.smax"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_SMIN "experimental.vector.reduce.smin"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_UMAX "experimental.vector.reduce.umax"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_UMIN "experimental.vector.reduce.umin"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_V2_FADD "experimental.vector.reduce.v2.fadd"
        (9..=11) "<A: float, B: vector> A (A, B) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_V2_FMUL "experimental.vector.reduce.v2.fmul"
        (9..=11) "<A: float, B: vector> A (A, B) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REDUCE_XOR "experimental.vector.reduce.xor"
        (5..=8) "<A: int, B: vector> A (B) nounwind memory(none)"
        (9..=11) "<A: vector> element(A) (A) nounwind willreturn memory(none)";
    EXPERIMENTAL_VECTOR_REVERSE "experimental.vector.reverse" (13..=18) "<A: vector> A (A) default memory(none)";
    EXPERIMENTAL_VECTOR_SPLICE "experimental.vector.splice"
        (13..=18) "<A: vector> A (A, A, i32 immarg) default memory(none)";
    EXPERIMENTAL_VP_REVERSE "experimental.vp.reverse"
        (18..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    EXPERIMENTAL_VP_SPLAT "experimental.vp.splat"
        (19..=21) "<A: vector> A (element(A), like(A, i1), i32) default memory(none)";
    EXPERIMENTAL_VP_SPLICE "experimental.vp.splice"
        (14..) "<A: vector> A (A, A, i32 immarg, like(A, i1), i32, i32) default speculatable[22..] memory(none)";
    EXPERIMENTAL_VP_STRIDED_LOAD "experimental.vp.strided.load"
        (15..) "<A: vector, B: pointer, C: int> A (B nocapture, C, like(A, i1), i32) default memory(argmem: read)";
    EXPERIMENTAL_VP_STRIDED_STORE "experimental.vp.strided.store"
        (15..) "<A: vector, B: pointer, C: int> void (A, B nocapture, C, like(A, i1), i32) default memory(argmem: \
            write)";
    EXPERIMENTAL_WIDENABLE_CONDITION "experimental.widenable.condition"
        (8..) "i1 noundef[17..] () default speculatable memory(inaccessiblemem: readwrite)";
] } } }
pub(crate) use add_experimental_rows;
