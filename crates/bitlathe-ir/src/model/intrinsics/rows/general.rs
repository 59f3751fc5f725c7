//! The rows of the intrinsics whose family has no file of its own, sorted by name.

/// Calls the macro `$table` with all rows. Those of the other families go where their names belong among these.
#[rustfmt::skip]
macro_rules! add_general_rows { ($table:ident [$($experimental:tt)*] [$($vector:tt)*]) => { $table! {
    ABS "abs" (12..) "<A: int> A (A, i1 immarg) pure";
    ACOS "acos" (19..) "<A: float> A (A) pure";
    ADDRESSOFRETURNADDRESS "addressofreturnaddress"
        (4..=9) "ptr () nounwind memory(none)"
        (10..) "<A: pointer> A () default memory(none)";
    ADJUST_TRAMPOLINE "adjust.trampoline" (..) "ptr (ptr) default memory(argmem: read)";
    ALLOC_TOKEN_ID "alloc.token.id" (22..) "<A: int> A noundef (metadata) default memory(none)";
    ALLOW_RUNTIME_CHECK "allow.runtime.check"
        (19..) "i1 noundef (metadata) default memory(inaccessiblemem: readwrite)[21..] memory(inaccessiblemem: \
            write)[..=20]";
    ALLOW_SANITIZE_ADDRESS "allow.sanitize.address" (22..) "i1 noundef () default memory(inaccessiblemem: readwrite)";
    ALLOW_SANITIZE_HWADDRESS "allow.sanitize.hwaddress"
        (22..) "i1 noundef () default memory(inaccessiblemem: readwrite)";
    ALLOW_SANITIZE_MEMORY "allow.sanitize.memory" (22..) "i1 noundef () default memory(inaccessiblemem: readwrite)";
    ALLOW_SANITIZE_THREAD "allow.sanitize.thread" (22..) "i1 noundef () default memory(inaccessiblemem: readwrite)";
    ALLOW_UBSAN_CHECK "allow.ubsan.check"
        (19..) "i1 noundef (i8 immarg) default memory(inaccessiblemem: readwrite)[21..] memory(inaccessiblemem: \
            write)[..=20]";
    ANNOTATION "annotation"
        (..=15) "<A: int> A (A, ptr, ptr, i32) default memory(inaccessiblemem: readwrite)"
        (16..) "<A: int, B: pointer> A (A, B, B, i32) default memory(inaccessiblemem: readwrite)";
    ARITHMETIC_FENCE "arithmetic.fence"
        (13..) "<A: float> A (A) default[16..] nocreateundeforpoison nounwind speculatable[16..] memory(none)";
    ASAN_CHECK_MEMACCESS "asan.check.memaccess" (14..) "void (ptr, i32 immarg) nounwind";
    ASIN "asin" (19..) "<A: float> A (A) pure";
    ASSUME "assume"
        (3.6..) "void (i1 noundef) default memory(inaccessiblemem: write)[18..] memory(inaccessiblemem: \
            readwrite)[..=17]";
    ATAN "atan" (19..) "<A: float> A (A) pure";
    ATAN2 "atan2" (20..) "<A: float> A (A, A) pure";
    BITREVERSE "bitreverse" (3.8..) "<A: int> A (A) pure nocreateundeforpoison";
    BITSET_TEST "bitset.test" (3.7..=3.8) "i1 (ptr, metadata) nounwind memory(none)";
    BSWAP "bswap" (..) "<A: int> A (A) pure nocreateundeforpoison";
    CALL_PREALLOCATED_ARG "call.preallocated.arg" (11..) "ptr (token, i32 immarg[22..]) default";
    CALL_PREALLOCATED_SETUP "call.preallocated.setup" (11..) "token (i32 immarg[22..]) default";
    CALL_PREALLOCATED_TEARDOWN "call.preallocated.teardown" (11..) "void (token) default";
    CALLBR_LANDINGPAD "callbr.landingpad" (17..) "<A: any> A (A) nomerge nounwind";
    CANONICALIZE "canonicalize" (3.7..) "<A: float> A (A) pure nocreateundeforpoison";
    CEIL "ceil" (3.3..) "<A: float> A (A) pure nocreateundeforpoison";
    CLEAR_CACHE "clear_cache"
        (3.5..=22) "void (ptr, ptr) nounwind"
        (23..) "<A: pointer> void (A, A) nounwind";
    CLMUL "clmul" (22..) "<A: int> A (A, A) pure nocreateundeforpoison";
    CODEVIEW_ANNOTATION "codeview.annotation"
        (6..) "void (metadata) default noduplicate memory(inaccessiblemem: readwrite)";
    COND_LOOP "cond.loop" (23..) "void (i1) nounwind";
    CONVERT_FROM_ARBITRARY_FP "convert.from.arbitrary.fp"
        (23..) "<A: float, B: int> A (B, metadata) pure nocreateundeforpoison";
    CONVERT_FROM_FP16 "convert.from.fp16" (..=22) "<A: float> A (i16) default memory(none)";
    CONVERT_TO_ARBITRARY_FP "convert.to.arbitrary.fp"
        (23..) "<A: int, B: float> A (B, metadata, metadata, i1) pure nocreateundeforpoison";
    CONVERT_TO_FP16 "convert.to.fp16" (..=22) "<A: float> i16 (A) default memory(none)";
    CONVERTFF "convertff" (..=3.9) "<A: float, B: float> A (B, i32, i32) nounwind";
    CONVERTFSI "convertfsi" (..=3.9) "<A: float, B: int> A (B, i32, i32) nounwind";
    CONVERTFUI "convertfui" (..=3.9) "<A: float, B: int> A (B, i32, i32) nounwind";
    CONVERTSIF "convertsif" (..=3.9) "<A: int, B: float> A (B, i32, i32) nounwind";
    CONVERTSS "convertss" (..=3.9) "<A: int, B: int> A (B, i32, i32) nounwind";
    CONVERTSU "convertsu" (..=3.9) "<A: int, B: int> A (B, i32, i32) nounwind";
    CONVERTUIF "convertuif" (..=3.9) "<A: int, B: float> A (B, i32, i32) nounwind";
    CONVERTUS "convertus" (..=3.9) "<A: int, B: int> A (B, i32, i32) nounwind";
    CONVERTUU "convertuu" (..=3.9) "<A: int, B: int> A (B, i32, i32) nounwind";
    COPYSIGN "copysign" (3.4..) "<A: float> A (A, A) pure nocreateundeforpoison";
    CORO_ALIGN "coro.align" (14..) "<A: int> A () nounwind memory(none)";
    CORO_ALLOC "coro.alloc" (4..) "i1 (token) nounwind";
    CORO_ALLOCA_ALLOC "coro.alloca.alloc" (10..) "<A: int> token (A, i32) nounwind";
    CORO_ALLOCA_FREE "coro.alloca.free" (10..) "void (token) nounwind";
    CORO_ALLOCA_GET "coro.alloca.get" (10..) "ptr (token) nounwind";
    CORO_ASYNC_CONTEXT_ALLOC "coro.async.context.alloc" (12..) "ptr (ptr, ptr) nounwind";
    CORO_ASYNC_CONTEXT_DEALLOC "coro.async.context.dealloc" (12..) "void (ptr) nounwind";
    CORO_ASYNC_RESUME "coro.async.resume" (12..) "ptr () noduplicate[23..] nomerge[16..] nounwind";
    CORO_ASYNC_SIZE_REPLACE "coro.async.size.replace" (13..) "void (ptr, ptr) nounwind";
    CORO_AWAIT_SUSPEND_BOOL "coro.await.suspend.bool" (19..) "i1 (ptr, ptr, ptr)";
    CORO_AWAIT_SUSPEND_HANDLE "coro.await.suspend.handle" (19..) "void (ptr, ptr, ptr)";
    CORO_AWAIT_SUSPEND_VOID "coro.await.suspend.void" (19..) "void (ptr, ptr, ptr)";
    CORO_BEGIN "coro.begin" (4..) "ptr (token, ptr writeonly) nounwind";
    CORO_BEGIN_CUSTOM_ABI "coro.begin.custom.abi" (20..) "ptr (token, ptr writeonly, i32) nounwind";
    CORO_DEAD "coro.dead" (23..) "void (ptr) nounwind memory(none)";
    CORO_DESTROY "coro.destroy" (4..) "void (ptr)";
    CORO_DONE "coro.done" (4..) "i1 (ptr readonly nocapture) nounwind memory(argmem: readwrite)";
    CORO_END "coro.end"
        (4..=4) "void (ptr, i1) nounwind"
        (5..=17) "i1 (ptr, i1) nounwind"
        (18..=21) "i1 (ptr, i1, token) nounwind"
        (22..) "void (ptr, i1, token) nounwind";
    CORO_END_ASYNC "coro.end.async"
        (12..=21) "i1 (ptr, i1, ...) nounwind"
        (22..) "void (ptr, i1, ...) nounwind";
    CORO_END_RESULTS "coro.end.results" (18..) "token (...) nounwind";
    CORO_FRAME "coro.frame" (4..) "ptr () nounwind memory(none)";
    CORO_FREE "coro.free" (4..) "ptr (token, ptr readonly nocapture) nounwind memory(argmem: read)";
    CORO_ID "coro.id"
        (4..) "token (i32, ptr readnone, ptr readonly nocapture, ptr) default[16..] nounwind memory(argmem: read)";
    CORO_ID_ASYNC "coro.id.async" (12..) "token (i32, i32, i32, ptr) nounwind";
    CORO_ID_RETCON "coro.id.retcon" (10..) "token (i32, i32, ptr, ptr, ptr, ptr) nounwind";
    CORO_ID_RETCON_ONCE "coro.id.retcon.once" (10..) "token (i32, i32, ptr, ptr, ptr, ptr) nounwind";
    CORO_IS_IN_RAMP "coro.is_in_ramp" (22..) "i1 () nounwind memory(none)";
    CORO_NOOP "coro.noop" (7..) "ptr () nounwind memory(none)";
    CORO_PARAM "coro.param" (4..=13) "i1 (ptr readnone, ptr readnone) nounwind memory(none)";
    CORO_PREPARE_ASYNC "coro.prepare.async" (12..) "ptr (ptr) nounwind memory(none)";
    CORO_PREPARE_RETCON "coro.prepare.retcon" (10..) "ptr (ptr) nounwind memory(none)";
    CORO_PROMISE "coro.promise" (4..) "ptr (ptr nocapture, i32, i1) nounwind memory(none)";
    CORO_RESUME "coro.resume" (4..) "void (ptr)";
    CORO_SAVE "coro.save" (4..) "token (ptr) nomerge[15..] nounwind";
    CORO_SIZE "coro.size" (4..) "<A: int> A () nounwind memory(none)";
    CORO_SUBFN_ADDR "coro.subfn.addr"
        (4..) "ptr (ptr readonly nocapture, i8) default[16..] nounwind memory(argmem: read)";
    CORO_SUSPEND "coro.suspend" (4..) "i8 (token, i1) nounwind";
    CORO_SUSPEND_ASYNC "coro.suspend.async"
        (12..=12) "{ptr, ptr, ptr} (ptr, ptr, ...) nounwind"
        (13..) "<A: any> A (i32, ptr, ptr, ...) noduplicate[23..] nomerge[16..] nounwind";
    CORO_SUSPEND_RETCON "coro.suspend.retcon" (10..) "<A: any> A (...) nounwind";
    COS "cos" (..) "<A: float> A (A) pure nocreateundeforpoison";
    COSH "cosh" (19..) "<A: float> A (A) pure";
    CTLZ "ctlz" (..) "<A: int> A (A, i1 immarg) pure";
    CTPOP "ctpop" (..) "<A: int> A (A) pure nocreateundeforpoison";
    CTTZ "cttz" (..) "<A: int> A (A, i1 immarg) pure";
    DBG_ADDR "dbg.addr" (6..=16) "void (metadata, metadata, metadata) pure";
    DBG_ASSIGN "dbg.assign" (16..) "void (metadata, metadata, metadata, metadata, metadata, metadata) pure";
    DBG_DECLARE "dbg.declare"
        (..=3.5) "void (metadata, metadata) nounwind memory(none)"
        (3.6..) "void (metadata, metadata, metadata) pure";
    DBG_LABEL "dbg.label" (7..) "void (metadata) pure";
    DBG_VALUE "dbg.value"
        (..=3.5) "void (metadata, i64, metadata) nounwind memory(none)"
        (3.6..=5) "void (metadata, i64, metadata, metadata) nounwind speculatable memory(none)"
        (6..) "void (metadata, metadata, metadata) pure";
    DEBUGTRAP "debugtrap" (..) "void () nounwind";
    DONOTHING "donothing" (..) "void () default memory(none)";
    EH_ACTIONS "eh.actions" (3.7..=3.7) "ptr (...) nounwind";
    EH_BEGINCATCH "eh.begincatch" (3.7..=3.7) "void (ptr, ptr) nounwind";
    EH_DWARF_CFA "eh.dwarf.cfa" (..) "ptr (i32) nounwind";
    EH_ENDCATCH "eh.endcatch" (3.7..=3.7) "void () nounwind";
    EH_EXCEPTIONCODE "eh.exceptioncode"
        (3.7..=3.7) "i32 () nounwind memory(none)"
        (3.8..) "i32 (token) nounwind memory(none)";
    EH_EXCEPTIONPOINTER "eh.exceptionpointer" (3.8..) "<A: pointer> A (token) nounwind memory(none)";
    EH_RECOVERFP "eh.recoverfp" (8..) "ptr (ptr, ptr) default memory(none)";
    EH_RETURN_I32 "eh.return.i32" (..) "void (i32, ptr) nounwind";
    EH_RETURN_I64 "eh.return.i64" (..) "void (i64, ptr) nounwind";
    EH_SJLJ_CALLSITE "eh.sjlj.callsite" (..) "void (i32 immarg[15..]) nounwind memory(none)";
    EH_SJLJ_FUNCTIONCONTEXT "eh.sjlj.functioncontext" (..) "void (ptr) nounwind";
    EH_SJLJ_LONGJMP "eh.sjlj.longjmp" (..) "void (ptr) noreturn nounwind";
    EH_SJLJ_LSDA "eh.sjlj.lsda" (..) "ptr () nounwind memory(none)";
    EH_SJLJ_SETJMP "eh.sjlj.setjmp" (..) "i32 (ptr) nounwind";
    EH_SJLJ_SETUP_DISPATCH "eh.sjlj.setup.dispatch" (3.8..) "void () nounwind";
    EH_TYPEID_FOR "eh.typeid.for"
        (..=18) "i32 (ptr) nounwind memory(none)"
        (19..) "<A: pointer> i32 (A) nounwind memory(none)";
    EH_UNWIND_INIT "eh.unwind.init" (..) "void () nounwind";
    EXP "exp" (..) "<A: float> A (A) pure nocreateundeforpoison";
    EXP10 "exp10" (18..) "<A: float> A (A) pure nocreateundeforpoison";
    EXP2 "exp2" (..) "<A: float> A (A) pure nocreateundeforpoison";
    EXPECT "expect" (..) "<A: int> A (A, A) default memory(none)";
    EXPECT_WITH_PROBABILITY "expect.with.probability"
        (11..) "<A: int> A (A, A, double immarg[16..]) default memory(none)";
    $($experimental)*
    FABS "fabs" (..) "<A: float> A (A) pure nocreateundeforpoison";
    FAKE_USE "fake.use" (20..) "void (...) default[21..] nounwind memory(inaccessiblemem: readwrite)[21..]";
    FLOOR "floor" (..) "<A: float> A (A) pure nocreateundeforpoison";
    FLT_ROUNDS "flt.rounds" (..=15) "i32 () default memory(inaccessiblemem: readwrite)";
    FMA "fma" (..) "<A: float> A (A, A, A) pure nocreateundeforpoison";
    FMULADD "fmuladd" (..) "<A: float> A (A, A, A) pure nocreateundeforpoison";
    FPTOSI_SAT "fptosi.sat" (12..) "<A: int, B: float> A (B) pure nocreateundeforpoison";
    FPTOUI_SAT "fptoui.sat" (12..) "<A: int, B: float> A (B) pure nocreateundeforpoison";
    FPTRUNC_ROUND "fptrunc.round"
        (15..) "<A: float, B: float> A (B, metadata) default nocreateundeforpoison speculatable[16..] memory(none)";
    FRAMEADDRESS "frameaddress"
        (..=9) "ptr (i32 immarg) nounwind memory(none)"
        (10..) "<A: pointer> A (i32 immarg) default memory(none)";
    FRAMEALLOCATE "frameallocate" (3.6..=3.6) "ptr (i32) nounwind";
    FRAMERECOVER "framerecover" (3.6..=3.6) "ptr (ptr, ptr) nounwind memory(none)";
    FREXP "frexp" (17..) "<A: float, B: int> {A, B} (A) pure nocreateundeforpoison";
    FSHL "fshl" (7..) "<A: int> A (A, A, A) pure nocreateundeforpoison";
    FSHR "fshr" (7..) "<A: int> A (A, A, A) pure nocreateundeforpoison";
    GCREAD "gcread" (..) "ptr (ptr, ptr(ptr)) nounwind memory(argmem: read)";
    GCROOT "gcroot" (..) "void (ptr(ptr), ptr) nounwind";
    GCWRITE "gcwrite" (..) "void (ptr, ptr nocapture, ptr(ptr) nocapture) nounwind memory(argmem: readwrite)";
    GET_ACTIVE_LANE_MASK "get.active.lane.mask"
        (11..=22) "<A: vector, B: int> A (B, B) default speculatable[22..] memory(none)"
        (23..) "<A: int_vector, B: scalar_int> A (B, B) pure";
    GET_DYNAMIC_AREA_OFFSET "get.dynamic.area.offset" (3.8..) "<A: int> A () default";
    GET_FPENV "get.fpenv" (17..) "<A: int> A () default memory(inaccessiblemem: readwrite)";
    GET_FPMODE "get.fpmode" (18..) "<A: int> A () default memory(inaccessiblemem: readwrite)";
    GET_ROUNDING "get.rounding" (16..) "i32 () default memory(inaccessiblemem: readwrite)";
    HWASAN_CHECK_MEMACCESS "hwasan.check.memaccess" (9..) "void (ptr, ptr, i32 immarg) nounwind";
    HWASAN_CHECK_MEMACCESS_FIXEDSHADOW "hwasan.check.memaccess.fixedshadow"
        (19..) "void (ptr, i32 immarg, i64 immarg) nounwind";
    HWASAN_CHECK_MEMACCESS_SHORTGRANULES "hwasan.check.memaccess.shortgranules"
        (10..) "void (ptr, ptr, i32 immarg) nounwind";
    HWASAN_CHECK_MEMACCESS_SHORTGRANULES_FIXEDSHADOW "hwasan.check.memaccess.shortgranules.fixedshadow"
        (19..) "void (ptr, i32 immarg, i64 immarg) nounwind";
    ICALL_BRANCH_FUNNEL "icall.branch.funnel" (7..) "void (...) default";
    INIT_TRAMPOLINE "init.trampoline"
        (..) "void (ptr writeonly nocapture, ptr readnone, ptr readnone) default memory(argmem: readwrite)";
    INSTRPROF_CALLSITE "instrprof.callsite" (19..) "void (ptr, i64, i32, i32, ptr) nounwind";
    INSTRPROF_COVER "instrprof.cover" (14..) "void (ptr, i64, i32, i32) nounwind";
    INSTRPROF_INCREMENT "instrprof.increment" (3.6..) "void (ptr, i64, i32, i32) nounwind";
    INSTRPROF_INCREMENT_STEP "instrprof.increment.step" (4..) "void (ptr, i64, i32, i32, i64) nounwind";
    INSTRPROF_MCDC_CONDBITMAP_UPDATE "instrprof.mcdc.condbitmap.update"
        (18..=18) "void (ptr, i64, i32, ptr, i1) nounwind";
    INSTRPROF_MCDC_PARAMETERS "instrprof.mcdc.parameters" (18..) "void (ptr, i64, i32) nounwind";
    INSTRPROF_MCDC_TVBITMAP_UPDATE "instrprof.mcdc.tvbitmap.update"
        (18..=18) "void (ptr, i64, i32, i32, ptr) nounwind"
        (19..) "void (ptr, i64, i32, ptr) nounwind";
    INSTRPROF_TIMESTAMP "instrprof.timestamp" (17..) "void (ptr, i64, i32, i32) nounwind";
    INSTRPROF_VALUE_PROFILE "instrprof.value.profile" (3.8..) "void (ptr, i64, i64, i32, i32) nounwind";
    INVARIANT_END "invariant.end"
        (..=3.9) "void (ptr({}), i64, ptr nocapture) nounwind memory(argmem: readwrite)"
        (4..) "<A: pointer> void (ptr({}), i64 immarg, A nocapture) default memory(argmem: readwrite)";
    INVARIANT_GROUP_BARRIER "invariant.group.barrier"
        (3.8..=5) "ptr (ptr) nounwind memory(argmem: read)"
        (6..=6) "<A: pointer> A (A) nounwind memory(argmem: read)";
    INVARIANT_START "invariant.start"
        (..=3.9) "ptr({}) (i64, ptr nocapture) nounwind memory(argmem: readwrite)"
        (4..) "<A: pointer> ptr({}) (i64 immarg, A nocapture) default memory(argmem: readwrite)";
    IS_CONSTANT "is.constant" (8..) "<A: any> i1 (A) default convergent memory(none)";
    IS_FPCLASS "is.fpclass"
        (15..) "<A: float> like(A, i1) (A, i32 immarg) default nocreateundeforpoison speculatable[16..] memory(none)";
    LAUNDER_INVARIANT_GROUP "launder.invariant.group"
        (7..) "<A: pointer> A (A) default speculatable memory(inaccessiblemem: readwrite)";
    LDEXP "ldexp" (17..) "<A: float, B: int> A (A, B) pure nocreateundeforpoison";
    LIFETIME_END "lifetime.end"
        (..=4) "void (i64, ptr nocapture) nounwind memory(argmem: readwrite)"
        (5..=21) "<A: pointer> void (i64 immarg, A nocapture) default memory(argmem: readwrite)"
        (22..) "<A: pointer> void (A nocapture) default memory(argmem: readwrite)";
    LIFETIME_START "lifetime.start"
        (..=4) "void (i64, ptr nocapture) nounwind memory(argmem: readwrite)"
        (5..=21) "<A: pointer> void (i64 immarg, A nocapture) default memory(argmem: readwrite)"
        (22..) "<A: pointer> void (A nocapture) default memory(argmem: readwrite)";
    LLRINT "llrint" (9..) "<A: int, B: float> A (B) pure nocreateundeforpoison";
    LLROUND "llround" (9..) "<A: int, B: float> A (B) pure nocreateundeforpoison";
    LOAD_RELATIVE "load.relative" (3.9..) "<A: int> ptr (ptr, A) default memory(argmem: read)";
    LOCALADDRESS "localaddress" (3.7..) "ptr () default memory(none)";
    LOCALESCAPE "localescape" (3.7..) "void (...) default";
    LOCALRECOVER "localrecover" (3.7..) "ptr (ptr, ptr, i32 immarg) default memory(none)";
    LOG "log" (..) "<A: float> A (A) pure nocreateundeforpoison";
    LOG10 "log10" (..) "<A: float> A (A) pure nocreateundeforpoison";
    LOG2 "log2" (..) "<A: float> A (A) pure nocreateundeforpoison";
    LONGJMP "longjmp" (..=9) "void (ptr, i32) noreturn nounwind";
    LOOP_DECREMENT "loop.decrement" (9..) "<A: int> i1 (A) default noduplicate";
    LOOP_DECREMENT_REG "loop.decrement.reg"
        (9..=10) "<A: int, B: int, C: int> A (B, C) noduplicate nounwind"
        (11..) "<A: int> A (A, A) default noduplicate";
    LOOP_DEPENDENCE_RAW_MASK "loop.dependence.raw.mask"
        (22..=22) "<A: vector> A (ptr, ptr, i64 immarg) default memory(none)"
        (23..) "<A: vector, B: int> A (B, B, B immarg) default memory(none)";
    LOOP_DEPENDENCE_WAR_MASK "loop.dependence.war.mask"
        (22..=22) "<A: vector> A (ptr, ptr, i64 immarg) default memory(none)"
        (23..) "<A: vector, B: int> A (B, B, B immarg) default memory(none)";
    LOOPTRAP "looptrap" (23..) "void () cold noreturn nounwind memory(inaccessiblemem: write)";
    LRINT "lrint" (9..) "<A: int, B: float> A (B) pure nocreateundeforpoison";
    LROUND "lround" (9..) "<A: int, B: float> A (B) pure nocreateundeforpoison";
    MASKED_COMPRESSSTORE "masked.compressstore"
        (4..=22) "<A: vector> void (A, ptr(element(A)) nocapture[16..], like(A, i1)) default memory(argmem: write)"
        (23..) "<A: vector, B: pointer> void (A, B nocapture, like(A, i1)) default memory(argmem: write)";
    MASKED_EXPANDLOAD "masked.expandload"
        (4..=22) "<A: vector> A (ptr(element(A)) nocapture[16..], like(A, i1), A) default memory(read)"
        (23..) "<A: vector, B: pointer> A (B nocapture, like(A, i1), A) default memory(read)";
    MASKED_GATHER "masked.gather"
        (3.7..=4) "<A: vector> A (like(A, ptr(element(A))), i32, like(A, i1), A) nounwind memory(read)"
        (5..=21) "<A: vector, B: pointers_for(A)> A (B, i32 immarg, like(A, i1), A) default memory(read)"
        (22..) "<A: vector, B: pointers_for(A)> A (B, like(A, i1), A) default memory(read)";
    MASKED_LOAD "masked.load"
        (3.6..=3.8) "<A: vector> A (ptr(A), i32, like(A, i1), A) nounwind memory(argmem: read)"
        (3.9..=21) "<A: vector, B: pointer> A (B nocapture[16..], i32 immarg, like(A, i1), A) default memory(argmem: \
            read)"
        (22..) "<A: vector, B: pointer> A (B nocapture, like(A, i1), A) default memory(argmem: read)";
    MASKED_SCATTER "masked.scatter"
        (3.7..=4) "<A: vector> void (A, like(A, ptr(element(A))), i32, like(A, i1)) nounwind"
        (5..=21) "<A: vector, B: pointers_for(A)> void (A, B, i32 immarg, like(A, i1)) default memory(write)"
        (22..) "<A: vector, B: pointers_for(A)> void (A, B, like(A, i1)) default memory(write)";
    MASKED_SDIV "masked.sdiv" (23..) "<A: int_vector> A (A, A, like(A, i1)) default memory(none)";
    MASKED_SREM "masked.srem" (23..) "<A: int_vector> A (A, A, like(A, i1)) default memory(none)";
    MASKED_STORE "masked.store"
        (3.6..=3.8) "<A: vector> void (A, ptr(A), i32, like(A, i1)) nounwind memory(argmem: readwrite)"
        (3.9..=21) "<A: vector, B: pointer> void (A, B nocapture[16..], i32 immarg, like(A, i1)) default \
            memory(argmem: write)"
        (22..) "<A: vector, B: pointer> void (A, B nocapture, like(A, i1)) default memory(argmem: write)";
    MASKED_UDIV "masked.udiv" (23..) "<A: int_vector> A (A, A, like(A, i1)) default memory(none)";
    MASKED_UREM "masked.urem" (23..) "<A: int_vector> A (A, A, like(A, i1)) default memory(none)";
    MATRIX_COLUMN_MAJOR_LOAD "matrix.column.major.load"
        (11..=13) "<A: vector> A (ptr(element(A)) nocapture, i64, i1 immarg, i32 immarg, i32 immarg) default \
            memory(argmem: read)"
        (14..) "<A: vector, B: int> A (ptr(element(A)) nocapture, B, i1 immarg, i32 immarg, i32 immarg) default \
            memory(argmem: read)";
    MATRIX_COLUMN_MAJOR_STORE "matrix.column.major.store"
        (11..=13) "<A: vector> void (A, ptr(element(A)) nocapture writeonly, i64, i1 immarg, i32 immarg, i32 immarg) \
            default memory(argmem: write)"
        (14..) "<A: vector, B: int> void (A, ptr(element(A)) writeonly nocapture, B, i1 immarg, i32 immarg, i32 \
            immarg) default memory(argmem: write)";
    MATRIX_COLUMNWISE_LOAD "matrix.columnwise.load"
        (10..=10) "<A: vector, B: pointer> A (B, i32, i32 immarg, i32 immarg) nounwind willreturn memory(read)";
    MATRIX_COLUMNWISE_STORE "matrix.columnwise.store"
        (10..=10) "<A: vector, B: pointer> void (A, B writeonly, i32, i32 immarg, i32 immarg) nounwind willreturn";
    MATRIX_MULTIPLY "matrix.multiply"
        (10..) "<A: vector, B: vector, C: vector> A (B, C, i32 immarg, i32 immarg, i32 immarg) pure";
    MATRIX_TRANSPOSE "matrix.transpose" (10..) "<A: vector> A (A, i32 immarg, i32 immarg) pure";
    MAXIMUM "maximum" (8..) "<A: float> A (A, A) pure nocreateundeforpoison";
    MAXIMUMNUM "maximumnum" (20..) "<A: float> A (A, A) pure nocreateundeforpoison";
    MAXNUM "maxnum" (3.6..) "<A: float> A (A, A) pure nocreateundeforpoison";
    MEMCPY "memcpy"
        (..=6) "<A: pointer, B: pointer, C: int> void (A nocapture writeonly, B nocapture readonly, C, i32, i1) \
            nounwind memory(argmem: readwrite)"
        (7..) "<A: pointer, B: pointer, C: int> void (A noalias writeonly nocapture, B noalias readonly nocapture, C, \
            i1 immarg) nocallback nofree nosync[23..] nounwind willreturn memory(argmem: readwrite)";
    MEMCPY_ELEMENT_ATOMIC "memcpy.element.atomic"
        (4..=4) "<A: pointer, B: pointer> void (A nocapture writeonly, B nocapture readonly, i64, i32) nounwind \
            memory(argmem: readwrite)";
    MEMCPY_ELEMENT_UNORDERED_ATOMIC "memcpy.element.unordered.atomic"
        (5..) "<A: pointer, B: pointer, C: int> void (A writeonly nocapture, B readonly nocapture, C, i32 immarg) \
            nosync nounwind willreturn memory(argmem: readwrite)";
    MEMCPY_INLINE "memcpy.inline"
        (11..) "<A: pointer, B: pointer, C: int> void (A noalias writeonly nocapture, B noalias readonly nocapture, C \
            immarg[..=18], i1 immarg) nocallback nofree nosync[23..] nounwind willreturn memory(argmem: readwrite)";
    MEMMOVE "memmove"
        (..=6) "<A: pointer, B: pointer, C: int> void (A nocapture, B nocapture readonly, C, i32, i1) nounwind \
            memory(argmem: readwrite)"
        (7..) "<A: pointer, B: pointer, C: int> void (A writeonly nocapture, B readonly nocapture, C, i1 immarg) \
            nocallback nofree nosync[23..] nounwind willreturn memory(argmem: readwrite)";
    MEMMOVE_ELEMENT_UNORDERED_ATOMIC "memmove.element.unordered.atomic"
        (5..) "<A: pointer, B: pointer, C: int> void (A writeonly nocapture, B readonly nocapture, C, i32 immarg) \
            nosync nounwind willreturn memory(argmem: readwrite)";
    MEMSET "memset"
        (..=6) "<A: pointer, B: int> void (A nocapture writeonly, i8, B, i32, i1) nounwind memory(argmem: readwrite)"
        (7..) "<A: pointer, B: int> void (A writeonly nocapture, i8, B, i1 immarg) nocallback nofree nosync[23..] \
            nounwind willreturn memory(argmem: write)";
    MEMSET_ELEMENT_UNORDERED_ATOMIC "memset.element.unordered.atomic"
        (5..) "<A: pointer, B: int> void (A writeonly nocapture, i8, B, i32 immarg) nosync nounwind willreturn \
            memory(argmem: write)";
    MEMSET_INLINE "memset.inline"
        (15..) "<A: pointer, B: int> void (A writeonly nocapture, i8, B immarg[..=18], i1 immarg) nocallback nofree \
            nosync[23..] nounwind willreturn memory(argmem: write)";
    MINIMUM "minimum" (8..) "<A: float> A (A, A) pure nocreateundeforpoison";
    MINIMUMNUM "minimumnum" (20..) "<A: float> A (A, A) pure nocreateundeforpoison";
    MINNUM "minnum" (3.6..) "<A: float> A (A, A) pure nocreateundeforpoison";
    MODF "modf" (21..) "<A: float> {A, A} (A) pure";
    NEARBYINT "nearbyint" (3.3..) "<A: float> A (A) pure nocreateundeforpoison";
    OBJC_ARC_ANNOTATION_BOTTOMUP_BBEND "objc.arc.annotation.bottomup.bbend" (8..) "void (ptr(ptr), ptr(ptr)) nounwind";
    OBJC_ARC_ANNOTATION_BOTTOMUP_BBSTART "objc.arc.annotation.bottomup.bbstart"
        (8..) "void (ptr(ptr), ptr(ptr)) nounwind";
    OBJC_ARC_ANNOTATION_TOPDOWN_BBEND "objc.arc.annotation.topdown.bbend" (8..) "void (ptr(ptr), ptr(ptr)) nounwind";
    OBJC_ARC_ANNOTATION_TOPDOWN_BBSTART "objc.arc.annotation.topdown.bbstart"
        (8..) "void (ptr(ptr), ptr(ptr)) nounwind";
    OBJC_AUTORELEASE "objc.autorelease" (8..) "ptr (ptr returned[18..]) nounwind";
    OBJC_AUTORELEASEPOOLPOP "objc.autoreleasePoolPop" (8..) "void (ptr) nounwind";
    OBJC_AUTORELEASEPOOLPUSH "objc.autoreleasePoolPush" (8..) "ptr () nounwind";
    OBJC_AUTORELEASERETURNVALUE "objc.autoreleaseReturnValue" (8..) "ptr (ptr returned[18..]) nounwind";
    OBJC_CLAIMAUTORELEASEDRETURNVALUE "objc.claimAutoreleasedReturnValue" (21..) "ptr (ptr) nounwind";
    OBJC_CLANG_ARC_NOOP_USE "objc.clang.arc.noop.use" (13..) "void (...) default memory(inaccessiblemem: readwrite)";
    OBJC_CLANG_ARC_USE "objc.clang.arc.use" (8..) "void (...) nounwind";
    OBJC_COPYWEAK "objc.copyWeak" (8..) "void (ptr(ptr), ptr(ptr)) nounwind";
    OBJC_DESTROYWEAK "objc.destroyWeak" (8..) "void (ptr(ptr)) nounwind";
    OBJC_INITWEAK "objc.initWeak" (8..) "ptr (ptr(ptr), ptr) nounwind";
    OBJC_LOADWEAK "objc.loadWeak" (8..) "ptr (ptr(ptr)) nounwind";
    OBJC_LOADWEAKRETAINED "objc.loadWeakRetained" (8..) "ptr (ptr(ptr)) nounwind";
    OBJC_MOVEWEAK "objc.moveWeak" (8..) "void (ptr(ptr), ptr(ptr)) nounwind";
    OBJC_RELEASE "objc.release" (8..) "void (ptr) nounwind";
    OBJC_RETAIN "objc.retain" (8..) "ptr (ptr returned[18..]) nounwind";
    OBJC_RETAIN_AUTORELEASE "objc.retain.autorelease" (8..) "ptr (ptr returned[18..]) nounwind";
    OBJC_RETAINAUTORELEASE "objc.retainAutorelease" (8..) "ptr (ptr returned[18..]) nounwind";
    OBJC_RETAINAUTORELEASERETURNVALUE "objc.retainAutoreleaseReturnValue" (8..) "ptr (ptr returned[18..]) nounwind";
    OBJC_RETAINAUTORELEASEDRETURNVALUE "objc.retainAutoreleasedReturnValue" (8..) "ptr (ptr) nounwind";
    OBJC_RETAINBLOCK "objc.retainBlock" (8..) "ptr (ptr) nounwind";
    OBJC_RETAINEDOBJECT "objc.retainedObject" (8..) "ptr (ptr) nounwind";
    OBJC_STORESTRONG "objc.storeStrong" (8..) "void (ptr(ptr), ptr) nounwind";
    OBJC_STOREWEAK "objc.storeWeak" (8..) "ptr (ptr(ptr), ptr) nounwind";
    OBJC_SYNC_ENTER "objc.sync.enter" (8..) "i32 (ptr) nounwind";
    OBJC_SYNC_EXIT "objc.sync.exit" (8..) "i32 (ptr) nounwind";
    OBJC_UNRETAINEDOBJECT "objc.unretainedObject" (8..) "ptr (ptr) nounwind";
    OBJC_UNRETAINEDPOINTER "objc.unretainedPointer" (8..) "ptr (ptr) nounwind";
    OBJC_UNSAFECLAIMAUTORELEASEDRETURNVALUE "objc.unsafeClaimAutoreleasedReturnValue" (8..) "ptr (ptr) nounwind";
    OBJECTSIZE "objectsize"
        (..=4) "<A: int, B: pointer> A (B, i1) nounwind memory(none)"
        (5..=8) "<A: int, B: pointer> A (B, i1, i1) nounwind speculatable memory(none)"
        (9..) "<A: int, B: pointer> A (B, i1 immarg, i1 immarg, i1 immarg) pure";
    PCMARKER "pcmarker" (..) "void (i32) default";
    PDEP "pdep" (23..) "<A: int> A (A, A) pure nocreateundeforpoison";
    PEXT "pext" (23..) "<A: int> A (A, A) pure nocreateundeforpoison";
    POW "pow" (..) "<A: float> A (A, A) pure nocreateundeforpoison";
    POWI "powi"
        (..=12) "<A: float> A (A, i32) pure"
        (13..) "<A: float, B: int> A (A, B) pure nocreateundeforpoison";
    PREFETCH "prefetch"
        (..=9) "void (ptr nocapture readonly, i32 immarg, i32 immarg, i32) nounwind memory(argmem: readwrite, \
            inaccessiblemem: readwrite)"
        (10..) "<A: pointer> void (A readonly nocapture, i32 immarg, i32 immarg, i32 immarg[16..]) default \
            memory(argmem: readwrite, inaccessiblemem: readwrite)";
    PRESERVE_ARRAY_ACCESS_INDEX "preserve.array.access.index"
        (9..) "<A: pointer, B: pointer> A (B, i32 immarg, i32 immarg) default memory(none)";
    PRESERVE_STATIC_OFFSET "preserve.static.offset" (18..) "ptr (ptr readnone) pure";
    PRESERVE_STRUCT_ACCESS_INDEX "preserve.struct.access.index"
        (9..) "<A: pointer, B: pointer> A (B, i32 immarg, i32 immarg) default memory(none)";
    PRESERVE_UNION_ACCESS_INDEX "preserve.union.access.index"
        (9..) "<A: pointer, B: pointer> A (B, i32 immarg) default memory(none)";
    PROTECTED_FIELD_PTR "protected.field.ptr" (22..) "<A: pointer> A (A, i64, i1 immarg) default memory(none)";
    PSEUDOPROBE "pseudoprobe" (12..) "void (i64, i64, i32, i64) default memory(inaccessiblemem: readwrite)";
    PTR_ANNOTATION "ptr.annotation"
        (..=11) "<A: pointer> A (A, ptr, ptr, i32) nounwind willreturn"
        (12..=15) "<A: pointer> A (A, ptr, ptr, i32, ptr) default memory(inaccessiblemem: readwrite)"
        (16..) "<A: pointer, B: pointer> A (A, B, B, i32, B) default memory(inaccessiblemem: readwrite)";
    PTRAUTH_AUTH "ptrauth.auth" (14..) "i64 (i64, i32 immarg, i64) nounwind memory(none)";
    PTRAUTH_AUTH_WITH_PC_AND_RESIGN "ptrauth.auth.with.pc.and.resign"
        (23..) "i64 (i64, i32 immarg, i64, i64, i32 immarg, i64) nounwind memory(none)";
    PTRAUTH_BLEND "ptrauth.blend" (14..) "i64 (i64, i64) default[16..] nounwind memory(none)";
    PTRAUTH_RESIGN "ptrauth.resign" (14..) "i64 (i64, i32 immarg, i64, i32 immarg, i64) nounwind memory(none)";
    PTRAUTH_RESIGN_LOAD_RELATIVE "ptrauth.resign.load.relative"
        (23..) "i64 (i64, i32 immarg, i64, i32 immarg, i64, i64 immarg) nounwind memory(read)";
    PTRAUTH_SIGN "ptrauth.sign" (14..) "i64 (i64, i32 immarg, i64) default[16..] nounwind memory(none)";
    PTRAUTH_SIGN_GENERIC "ptrauth.sign.generic" (14..) "i64 (i64, i64) default[16..] nounwind memory(none)";
    PTRAUTH_STRIP "ptrauth.strip" (14..) "i64 (i64, i32 immarg) default[16..] nounwind memory(none)";
    PTRMASK "ptrmask"
        (10..=10) "<A: pointer, B: pointer, C: int> A (B, C) nounwind speculatable willreturn memory(none)"
        (11..=17) "<A: pointer, B: int> A (A, B) pure"
        (18..) "<A: any, B: int> A (A, B) pure nocreateundeforpoison";
    PUBLIC_TYPE_TEST "public.type.test" (15..) "i1 (ptr, metadata) pure";
    READ_REGISTER "read_register" (3.5..) "<A: int> A (metadata) default[16..] nounwind memory(read)";
    READ_VOLATILE_REGISTER "read_volatile_register" (11..) "<A: int> A (metadata) nounwind";
    READCYCLECOUNTER "readcyclecounter" (..) "i64 () default";
    READSTEADYCOUNTER "readsteadycounter" (19..) "i64 () default";
    RELOC_NONE "reloc.none" (22..) "void (metadata) default";
    RESET_FPENV "reset.fpenv" (17..) "void () default memory(inaccessiblemem: readwrite)";
    RESET_FPMODE "reset.fpmode" (18..) "void () default memory(inaccessiblemem: readwrite)";
    RETURNADDRESS "returnaddress"
        (..=22) "ptr (i32 immarg) default memory(none)"
        (23..) "<A: pointer> A (i32 immarg) default memory(none)";
    RINT "rint" (3.3..) "<A: float> A (A) pure nocreateundeforpoison";
    ROUND "round" (3.4..) "<A: float> A (A) pure nocreateundeforpoison";
    ROUNDEVEN "roundeven" (11..) "<A: float> A (A) pure nocreateundeforpoison";
    SADD_SAT "sadd.sat" (8..) "<A: int> A (A, A) pure nocreateundeforpoison";
    SADD_WITH_OVERFLOW "sadd.with.overflow"
        (..=8) "<A: int> {A, i1} (A, A) nounwind speculatable memory(none)"
        (9..) "<A: int> {A, like(A, i1)} (A, A) pure nocreateundeforpoison";
    SCMP "scmp" (19..) "<A: int, B: int> A (B, B) pure nocreateundeforpoison";
    SDIV_FIX "sdiv.fix" (10..) "<A: int> A (A, A, i32 immarg) default memory(none)";
    SDIV_FIX_SAT "sdiv.fix.sat" (11..) "<A: int> A (A, A, i32 immarg) default memory(none)";
    SEH_SCOPE_BEGIN "seh.scope.begin" (13..) "void () nounwind memory(none)";
    SEH_SCOPE_END "seh.scope.end" (13..) "void () nounwind memory(none)";
    SEH_TRY_BEGIN "seh.try.begin" (13..) "void () nounwind willreturn memory(write)";
    SEH_TRY_END "seh.try.end" (13..) "void () nounwind willreturn memory(write)";
    SET_FPENV "set.fpenv" (17..) "<A: int> void (A) default memory(inaccessiblemem: readwrite)";
    SET_FPMODE "set.fpmode" (18..) "<A: int> void (A) default memory(inaccessiblemem: readwrite)";
    SET_LOOP_ITERATIONS "set.loop.iterations" (9..) "<A: int> void (A) default noduplicate";
    SET_ROUNDING "set.rounding" (13..) "void (i32) default memory(inaccessiblemem: readwrite)";
    SETJMP "setjmp" (..=9) "i32 (ptr) nounwind";
    SIDEEFFECT "sideeffect" (6..) "void () default memory(inaccessiblemem: readwrite)";
    SIGLONGJMP "siglongjmp" (..=9) "void (ptr, i32) noreturn nounwind";
    SIGSETJMP "sigsetjmp" (..=9) "i32 (ptr, i32) nounwind";
    SIN "sin" (..) "<A: float> A (A) pure nocreateundeforpoison";
    SINCOS "sincos" (20..) "<A: float> {A, A} (A) pure";
    SINCOSPI "sincospi" (21..) "<A: float> {A, A} (A) pure";
    SINH "sinh" (19..) "<A: float> A (A) pure";
    SMAX "smax" (12..) "<A: int> A (A, A) pure nocreateundeforpoison";
    SMIN "smin" (12..) "<A: int> A (A, A) pure nocreateundeforpoison";
    SMUL_FIX "smul.fix" (8..) "<A: int> A (A, A, i32 immarg) pure";
    SMUL_FIX_SAT "smul.fix.sat" (9..) "<A: int> A (A, A, i32 immarg) pure";
    SMUL_WITH_OVERFLOW "smul.with.overflow"
        (..=8) "<A: int> {A, i1} (A, A) nounwind speculatable memory(none)"
        (9..) "<A: int> {A, like(A, i1)} (A, A) pure nocreateundeforpoison";
    SPONENTRY "sponentry"
        (8..=9) "ptr () nounwind memory(none)"
        (10..) "<A: pointer> A () default memory(none)";
    SQRT "sqrt" (..) "<A: float> A (A) pure nocreateundeforpoison";
    SSA_COPY "ssa.copy" (5..) "<A: any> A (A returned) default memory(none)";
    SSHL_SAT "sshl.sat" (12..) "<A: int> A (A, A) pure";
    SSUB_SAT "ssub.sat" (8..) "<A: int> A (A, A) pure nocreateundeforpoison";
    SSUB_WITH_OVERFLOW "ssub.with.overflow"
        (..=8) "<A: int> {A, i1} (A, A) nounwind speculatable memory(none)"
        (9..) "<A: int> {A, like(A, i1)} (A, A) pure nocreateundeforpoison";
    STACKADDRESS "stackaddress" (22..) "<A: pointer> A () default";
    STACKGUARD "stackguard" (3.9..) "ptr () default";
    STACKPROTECTOR "stackprotector" (..) "void (ptr, ptr(ptr)) default";
    STACKPROTECTORCHECK "stackprotectorcheck" (3.4..=3.8) "void (ptr(ptr)) nounwind memory(argmem: readwrite)";
    STACKRESTORE "stackrestore"
        (..=17) "void (ptr) default"
        (18..) "<A: pointer> void (A) default";
    STACKSAVE "stacksave"
        (..=17) "ptr () default"
        (18..) "<A: pointer> A () default";
    START_LOOP_ITERATIONS "start.loop.iterations" (12..) "<A: int> A (A) default noduplicate";
    STEPVECTOR "stepvector" (20..) "<A: vector> A () default memory(none)";
    STRIP_INVARIANT_GROUP "strip.invariant.group" (7..) "<A: pointer> A (A) pure";
    STRUCTURED_ALLOCA "structured.alloca" (23..) "<A: pointer> A () default memory(inaccessiblemem: readwrite)";
    STRUCTURED_GEP "structured.gep" (23..) "<A: pointer> A (A, ...) pure";
    SWIFT_ASYNC_CONTEXT_ADDR "swift.async.context.addr" (13..) "ptr(ptr) () nounwind memory(none)[..=14]";
    TAN "tan" (19..) "<A: float> A (A) pure";
    TANH "tanh" (19..) "<A: float> A (A) pure";
    TEST_SET_LOOP_ITERATIONS "test.set.loop.iterations" (9..) "<A: int> i1 (A) default noduplicate";
    TEST_START_LOOP_ITERATIONS "test.start.loop.iterations" (13..) "<A: int> {A, i1} (A) default noduplicate";
    THREAD_POINTER "thread.pointer"
        (3.9..=20) "ptr () default memory(none)"
        (21..) "<A: pointer> A () default memory(none)";
    THREADLOCAL_ADDRESS "threadlocal.address" (16..) "<A: pointer> A nonnull (A nonnull) pure";
    TRAP "trap" (..) "void () cold noreturn nounwind memory(inaccessiblemem: write)[18..]";
    TRUNC "trunc" (3.3..) "<A: float> A (A) pure nocreateundeforpoison";
    TYPE_CHECKED_LOAD "type.checked.load" (3.9..) "{ptr, i1} (ptr, i32, metadata) default memory(none)";
    TYPE_CHECKED_LOAD_RELATIVE "type.checked.load.relative"
        (17..) "{ptr, i1} (ptr, i32, metadata) default memory(none)";
    TYPE_TEST "type.test" (3.9..) "i1 (ptr, metadata) pure";
    UADD_SAT "uadd.sat" (8..) "<A: int> A (A, A) pure nocreateundeforpoison";
    UADD_WITH_OVERFLOW "uadd.with.overflow"
        (..=8) "<A: int> {A, i1} (A, A) nounwind speculatable memory(none)"
        (9..) "<A: int> {A, like(A, i1)} (A, A) pure nocreateundeforpoison";
    UBSANTRAP "ubsantrap" (12..) "void (i8 immarg) cold noreturn nounwind memory(inaccessiblemem: write)[22..]";
    UCMP "ucmp" (19..) "<A: int, B: int> A (B, B) pure nocreateundeforpoison";
    UDIV_FIX "udiv.fix" (10..) "<A: int> A (A, A, i32 immarg) default memory(none)";
    UDIV_FIX_SAT "udiv.fix.sat" (11..) "<A: int> A (A, A, i32 immarg) default memory(none)";
    UMAX "umax" (12..) "<A: int> A (A, A) pure nocreateundeforpoison";
    UMIN "umin" (12..) "<A: int> A (A, A) pure nocreateundeforpoison";
    UMUL_FIX "umul.fix" (9..) "<A: int> A (A, A, i32 immarg) pure";
    UMUL_FIX_SAT "umul.fix.sat" (10..) "<A: int> A (A, A, i32 immarg) pure";
    UMUL_WITH_OVERFLOW "umul.with.overflow"
        (..=8) "<A: int> {A, i1} (A, A) nounwind speculatable memory(none)"
        (9..) "<A: int> {A, like(A, i1)} (A, A) pure nocreateundeforpoison";
    USHL_SAT "ushl.sat" (12..) "<A: int> A (A, A) pure";
    USUB_SAT "usub.sat" (8..) "<A: int> A (A, A) pure nocreateundeforpoison";
    USUB_WITH_OVERFLOW "usub.with.overflow"
        (..=8) "<A: int> {A, i1} (A, A) nounwind speculatable memory(none)"
        (9..) "<A: int> {A, like(A, i1)} (A, A) pure nocreateundeforpoison";
    VA_COPY "va_copy"
        (..=18) "void (ptr, ptr) default"
        (19..) "<A: pointer> void (A, A) default";
    VA_END "va_end"
        (..=18) "void (ptr) default"
        (19..) "<A: pointer> void (A) default";
    VA_START "va_start"
        (..=18) "void (ptr) default"
        (19..) "<A: pointer> void (A) default";
    VAR_ANNOTATION "var.annotation"
        (..=11) "void (ptr, ptr, ptr, i32) nounwind willreturn"
        (12..=15) "void (ptr, ptr, ptr, i32, ptr) default memory(inaccessiblemem: readwrite)"
        (16..) "<A: pointer, B: pointer> void (A, B, B, i32, B) default memory(inaccessiblemem: readwrite)";
    $($vector)*
    VSCALE "vscale" (11..) "<A: int> A () default speculatable[22..] memory(none)";
    WRITE_REGISTER "write_register" (3.5..) "<A: int> void (metadata, A) nocallback[16..] nounwind";
    WRITE_VOLATILE_REGISTER "write_volatile_register" (23..) "<A: int> void (metadata, A) nounwind";
    XRAY_CUSTOMEVENT "xray.customevent"
        (5..=16) "void (ptr nocapture readonly, i32) nounwind memory(write)"
        (17..) "void (ptr readonly nocapture, i64) nounwind memory(write)";
    XRAY_TYPEDEVENT "xray.typedevent"
        (7..=16) "void (i16, ptr nocapture readonly, i32) nounwind memory(write)"
        (17..) "void (i64, ptr readonly nocapture, i64) nounwind memory(write)";
} } }
pub(crate) use add_general_rows;
