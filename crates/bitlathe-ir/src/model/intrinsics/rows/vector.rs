//! The rows of `llvm.vector.*` and `llvm.vp.*`, sorted by name.

/// Calls the macro `$next` with the other arguments, followed by these rows in brackets.
#[rustfmt::skip]
macro_rules! add_vector_rows { ($next:ident $($arguments:tt)*) => { $next! { $($arguments)* [
    VECTOR_DEINTERLEAVE2 "vector.deinterleave2"
        (19..) "<A: vector> {part(A, 2), part(A, 2)} (A) default speculatable[22..] memory(none)";
    VECTOR_DEINTERLEAVE3 "vector.deinterleave3"
        (21..) "<A: vector> {part(A, 3), part(A, 3), part(A, 3)} (A) default speculatable[22..] memory(none)";
    VECTOR_DEINTERLEAVE4 "vector.deinterleave4"
        (21..) "<A: vector> {part(A, 4), part(A, 4), part(A, 4), part(A, 4)} (A) default speculatable[22..] \
            memory(none)";
    VECTOR_DEINTERLEAVE5 "vector.deinterleave5"
        (21..) "<A: vector> {part(A, 5), part(A, 5), part(A, 5), part(A, 5), part(A, 5)} (A) default \
            speculatable[22..] memory(none)";
    VECTOR_DEINTERLEAVE6 "vector.deinterleave6"
        (21..) "<A: vector> {part(A, 6), part(A, 6), part(A, 6), part(A, 6), part(A, 6), part(A, 6)} (A) default \
            speculatable[22..] memory(none)";
    VECTOR_DEINTERLEAVE7 "vector.deinterleave7"
        (21..) "<A: vector> {part(A, 7), part(A, 7), part(A, 7), part(A, 7), part(A, 7), part(A, 7), part(A, 7)} (A) \
            default speculatable[22..] memory(none)";
    VECTOR_DEINTERLEAVE8 "vector.deinterleave8"
        (21..) "<A: vector> {part(A, 8), part(A, 8), part(A, 8), part(A, 8), part(A, 8), part(A, 8), part(A, 8), \
            part(A, 8)} (A) default speculatable[22..] memory(none)";
    VECTOR_EXTRACT "vector.extract" (15..) "<A: vector, B: vector> A (B, i64 immarg) pure";
    VECTOR_INSERT "vector.insert" (15..) "<A: vector, B: vector> A (A, B, i64 immarg) pure";
    VECTOR_INTERLEAVE2 "vector.interleave2"
        (19..) "<A: vector> A (part(A, 2), part(A, 2)) default speculatable[22..] memory(none)";
    VECTOR_INTERLEAVE3 "vector.interleave3"
        (21..) "<A: vector> A (part(A, 3), part(A, 3), part(A, 3)) default speculatable[22..] memory(none)";
    VECTOR_INTERLEAVE4 "vector.interleave4"
        (21..) "<A: vector> A (part(A, 4), part(A, 4), part(A, 4), part(A, 4)) default speculatable[22..] memory(none)";
    VECTOR_INTERLEAVE5 "vector.interleave5"
        (21..) "<A: vector> A (part(A, 5), part(A, 5), part(A, 5), part(A, 5), part(A, 5)) default speculatable[22..] \
            memory(none)";
    VECTOR_INTERLEAVE6 "vector.interleave6"
        (21..) "<A: vector> A (part(A, 6), part(A, 6), part(A, 6), part(A, 6), part(A, 6), part(A, 6)) default \
            speculatable[22..] memory(none)";
    VECTOR_INTERLEAVE7 "vector.interleave7"
        (21..) "<A: vector> A (part(A, 7), part(A, 7), part(A, 7), part(A, 7), part(A, 7), part(A, 7), part(A, 7)) \
            default speculatable[22..] memory(none)";
    VECTOR_INTERLEAVE8 "vector.interleave8"
        (21..) "<A: vector> A (part(A, 8), part(A, 8), part(A, 8), part(A, 8), part(A, 8), part(A, 8), part(A, 8), \
            part(A, 8)) default speculatable[22..] memory(none)";
    VECTOR_PARTIAL_REDUCE_ADD "vector.partial.reduce.add" (22..) "<A: vector, B: vector> A (A, B) pure";
    VECTOR_PARTIAL_REDUCE_FADD "vector.partial.reduce.fadd" (22..) "<A: float, B: float> A (A, B) default memory(none)";
    VECTOR_REDUCE_ADD "vector.reduce.add"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_AND "vector.reduce.and"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_FADD "vector.reduce.fadd"
        (12..=22) "<A: vector> element(A) (element(A), A) default speculatable[17..] memory(none)"
        (23..) "<A: float_vector> element(A) (element(A), A) pure nocreateundeforpoison";
    VECTOR_REDUCE_FMAX "vector.reduce.fmax"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: float_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_FMAXIMUM "vector.reduce.fmaximum"
        (17..=22) "<A: vector> element(A) (A) pure"
        (23..) "<A: float_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_FMIN "vector.reduce.fmin"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: float_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_FMINIMUM "vector.reduce.fminimum"
        (17..=22) "<A: vector> element(A) (A) pure"
        (23..) "<A: float_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_FMUL "vector.reduce.fmul"
        (12..=22) "<A: vector> element(A) (element(A), A) default speculatable[17..] memory(none)"
        (23..) "<A: float_vector> element(A) (element(A), A) pure nocreateundeforpoison";
    VECTOR_REDUCE_MUL "vector.reduce.mul"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_OR "vector.reduce.or"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_SMAX "vector.reduce.smax"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_SMIN "vector.reduce.smin"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_UMAX "vector.reduce.umax"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_UMIN "vector.reduce.umin"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REDUCE_XOR "vector.reduce.xor"
        (12..=22) "<A: vector> element(A) (A) default speculatable[17..] memory(none)"
        (23..) "<A: int_vector> element(A) (A) pure nocreateundeforpoison";
    VECTOR_REVERSE "vector.reverse" (19..) "<A: vector> A (A) default speculatable[22..] memory(none)";
    VECTOR_SPLICE "vector.splice" (19..=21) "<A: vector> A (A, A, i32 immarg) default memory(none)";
    VECTOR_SPLICE_LEFT "vector.splice.left" (22..) "<A: vector> A (A, A, i32 immarg[..=22]) pure";
    VECTOR_SPLICE_RIGHT "vector.splice.right" (22..) "<A: vector> A (A, A, i32 immarg[..=22]) pure";
    VP_ABS "vp.abs"
        (16..=16) "<A: vector> A (A, like(A, i1), i32, i1) default memory(none)"
        (17..) "<A: vector> A (A, i1, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_ADD "vp.add"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_AND "vp.and"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_ASHR "vp.ashr"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_BITREVERSE "vp.bitreverse" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_BSWAP "vp.bswap" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_CEIL "vp.ceil" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_COPYSIGN "vp.copysign" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_CTLZ "vp.ctlz"
        (16..=16) "<A: vector> A (A, like(A, i1), i32, i1 immarg) default memory(none)"
        (17..) "<A: vector> A (A, i1 immarg, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_CTPOP "vp.ctpop" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_CTTZ "vp.cttz"
        (16..=16) "<A: vector> A (A, like(A, i1), i32, i1 immarg) default memory(none)"
        (17..) "<A: vector> A (A, i1 immarg, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_CTTZ_ELTS "vp.cttz.elts"
        (19..) "<A: int, B: vector> A (B, i1 immarg, like(B, i1), i32) default speculatable[22..] memory(none)";
    VP_FABS "vp.fabs" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FADD "vp.fadd"
        (13..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_FCMP "vp.fcmp"
        (15..) "<A: vector> like(A, i1) (A, A, metadata, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FDIV "vp.fdiv"
        (13..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_FLOOR "vp.floor" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FMA "vp.fma" (15..) "<A: vector> A (A, A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FMUL "vp.fmul"
        (13..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_FMULADD "vp.fmuladd" (16..) "<A: vector> A (A, A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FNEG "vp.fneg" (15..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FPEXT "vp.fpext"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: float_vector, B: float_vector> A (B, like(A, i1), i32) pure";
    VP_FPTOSI "vp.fptosi"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: float_vector> A (B, like(A, i1), i32) pure";
    VP_FPTOUI "vp.fptoui"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: float_vector> A (B, like(A, i1), i32) pure";
    VP_FPTRUNC "vp.fptrunc"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: float_vector, B: float_vector> A (B, like(A, i1), i32) pure";
    VP_FREM "vp.frem"
        (13..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_FSHL "vp.fshl" (16..) "<A: vector> A (A, A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FSHR "vp.fshr" (16..) "<A: vector> A (A, A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_FSUB "vp.fsub"
        (13..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_GATHER "vp.gather"
        (13..) "<A: vector, B: pointers_for(A)> A (B, like(A, i1), i32) default memory(read)[16..] memory(argmem: \
            read)[..=15]";
    VP_ICMP "vp.icmp"
        (15..) "<A: vector> like(A, i1) (A, A, metadata, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_INTTOPTR "vp.inttoptr"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: pointer_vector, B: int_vector> A (B, like(A, i1), i32) pure";
    VP_IS_FPCLASS "vp.is.fpclass" (18..) "<A: vector> like(A, i1) (A, i32 immarg, like(A, i1), i32) pure";
    VP_LLRINT "vp.llrint"
        (19..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: float_vector> A (B, like(A, i1), i32) pure";
    VP_LOAD "vp.load" (13..) "<A: vector, B: pointer> A (B nocapture, like(A, i1), i32) default memory(argmem: read)";
    VP_LOAD_FF "vp.load.ff"
        (22..) "<A: vector, B: pointer> {A, i32} (B nocapture, like(A, i1), i32) default memory(argmem: read)";
    VP_LRINT "vp.lrint"
        (19..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: float_vector> A (B, like(A, i1), i32) pure";
    VP_LSHR "vp.lshr"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_MAXIMUM "vp.maximum" (18..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_MAXNUM "vp.maxnum" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_MERGE "vp.merge" (14..) "<A: vector> A (like(A, i1), A, A, i32) default speculatable[22..] memory(none)[15..]";
    VP_MINIMUM "vp.minimum" (18..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_MINNUM "vp.minnum" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_MUL "vp.mul"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_NEARBYINT "vp.nearbyint" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_OR "vp.or"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_PTRTOINT "vp.ptrtoint"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: pointer_vector> A (B, like(A, i1), i32) pure";
    VP_REDUCE_ADD "vp.reduce.add"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_AND "vp.reduce.and"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_FADD "vp.reduce.fadd"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_FMAX "vp.reduce.fmax"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_FMAXIMUM "vp.reduce.fmaximum"
        (19..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_REDUCE_FMIN "vp.reduce.fmin"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_FMINIMUM "vp.reduce.fminimum"
        (19..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_REDUCE_FMUL "vp.reduce.fmul"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_MUL "vp.reduce.mul"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_OR "vp.reduce.or"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_SMAX "vp.reduce.smax"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_SMIN "vp.reduce.smin"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_UMAX "vp.reduce.umax"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_UMIN "vp.reduce.umin"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_REDUCE_XOR "vp.reduce.xor"
        (14..) "<A: vector> element(A) (element(A), A, like(A, i1), i32) default speculatable[..=14] \
            speculatable[22..] memory(none)";
    VP_RINT "vp.rint" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_ROUND "vp.round" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_ROUNDEVEN "vp.roundeven" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_ROUNDTOZERO "vp.roundtozero"
        (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_SADD_SAT "vp.sadd.sat" (19..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_SCATTER "vp.scatter"
        (13..) "<A: vector, B: pointers_for(A)> void (A, B, like(A, i1), i32) default memory(argmem: readwrite)[..=15]";
    VP_SDIV "vp.sdiv" (11..) "<A: vector> A (A, A, like(A, i1), i32) default memory(none)";
    VP_SELECT "vp.select" (14..) "<A: vector> A (like(A, i1), A, A, i32) default speculatable[22..] memory(none)[15..]";
    VP_SEXT "vp.sext"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: int_vector> A (B, like(A, i1), i32) pure";
    VP_SHL "vp.shl"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_SITOFP "vp.sitofp"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: float_vector, B: int_vector> A (B, like(A, i1), i32) pure";
    VP_SMAX "vp.smax" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_SMIN "vp.smin" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_SQRT "vp.sqrt" (16..) "<A: vector> A (A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_SREM "vp.srem" (11..) "<A: vector> A (A, A, like(A, i1), i32) default memory(none)";
    VP_SSUB_SAT "vp.ssub.sat" (19..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_STORE "vp.store"
        (13..) "<A: vector, B: pointer> void (A, B nocapture, like(A, i1), i32) default memory(argmem: write)";
    VP_SUB "vp.sub"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_TRUNC "vp.trunc"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: int_vector> A (B, like(A, i1), i32) pure";
    VP_UADD_SAT "vp.uadd.sat" (19..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_UDIV "vp.udiv" (11..) "<A: vector> A (A, A, like(A, i1), i32) default memory(none)";
    VP_UITOFP "vp.uitofp"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: float_vector, B: int_vector> A (B, like(A, i1), i32) pure";
    VP_UMAX "vp.umax" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_UMIN "vp.umin" (16..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_UREM "vp.urem" (11..) "<A: vector> A (A, A, like(A, i1), i32) default memory(none)";
    VP_USUB_SAT "vp.usub.sat" (19..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[22..] memory(none)";
    VP_XOR "vp.xor"
        (11..) "<A: vector> A (A, A, like(A, i1), i32) default speculatable[..=14] speculatable[22..] memory(none)";
    VP_ZEXT "vp.zext"
        (15..=22) "<A: vector, B: vector> A (B, like(A, i1), i32) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: int_vector> A (B, like(A, i1), i32) pure";
] } } }
pub(crate) use add_vector_rows;
