//! The instructions of SPIR-V's core grammar with opcodes 1 to 330, apart from the types, and without their `Op`.

const NAMES: &str = "\
    AccessChain All Any ArrayLength AtomicAnd AtomicCompareExchange AtomicCompareExchangeWeak AtomicExchange \
    AtomicFlagClear AtomicFlagTestAndSet AtomicIAdd AtomicIDecrement AtomicIIncrement AtomicISub AtomicLoad AtomicOr \
    AtomicSMax AtomicSMin AtomicStore AtomicUMax AtomicUMin AtomicXor BitCount BitFieldInsert BitFieldSExtract \
    BitFieldUExtract BitReverse Bitcast BitwiseAnd BitwiseOr BitwiseXor Branch BranchConditional BuildNDRange \
    Capability CaptureEventProfilingInfo CommitReadPipe CommitWritePipe CompositeConstruct CompositeExtract \
    CompositeInsert Constant ConstantComposite ConstantFalse ConstantNull ConstantPipeStorage ConstantSampler \
    ConstantTrue ControlBarrier ConvertFToS ConvertFToU ConvertPtrToU ConvertSToF ConvertUToF ConvertUToPtr \
    CopyMemory CopyMemorySized CopyObject CreatePipeFromPipeStorage CreateUserEvent DPdx DPdxCoarse DPdxFine DPdy \
    DPdyCoarse DPdyFine Decorate DecorationGroup Dot EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive \
    EnqueueKernel EnqueueMarker EntryPoint ExecutionMode ExtInst ExtInstImport Extension FAdd FConvert FDiv FMod \
    FMul FNegate FOrdEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual FOrdNotEqual FRem \
    FSub FUnordEqual FUnordGreaterThan FUnordGreaterThanEqual FUnordLessThan FUnordLessThanEqual FUnordNotEqual \
    Function FunctionCall FunctionEnd FunctionParameter Fwidth FwidthCoarse FwidthFine GenericCastToPtr \
    GenericCastToPtrExplicit GenericPtrMemSemantics GetDefaultQueue GetKernelLocalSizeForSubgroupCount \
    GetKernelMaxNumSubgroups GetKernelNDrangeMaxSubGroupSize GetKernelNDrangeSubGroupCount \
    GetKernelPreferredWorkGroupSizeMultiple GetKernelWorkGroupSize GetMaxPipePackets GetNumPipePackets GroupAll \
    GroupAny GroupAsyncCopy GroupBroadcast GroupCommitReadPipe GroupCommitWritePipe GroupDecorate GroupFAdd \
    GroupFMax GroupFMin GroupIAdd GroupMemberDecorate GroupReserveReadPipePackets GroupReserveWritePipePackets \
    GroupSMax GroupSMin GroupUMax GroupUMin GroupWaitEvents IAdd IAddCarry IEqual IMul INotEqual ISub ISubBorrow \
    Image ImageDrefGather ImageFetch ImageGather ImageQueryFormat ImageQueryLevels ImageQueryLod ImageQueryOrder \
    ImageQuerySamples ImageQuerySize ImageQuerySizeLod ImageRead ImageSampleDrefExplicitLod \
    ImageSampleDrefImplicitLod ImageSampleExplicitLod ImageSampleImplicitLod ImageSampleProjDrefExplicitLod \
    ImageSampleProjDrefImplicitLod ImageSampleProjExplicitLod ImageSampleProjImplicitLod ImageSparseDrefGather \
    ImageSparseFetch ImageSparseGather ImageSparseRead ImageSparseSampleDrefExplicitLod \
    ImageSparseSampleDrefImplicitLod ImageSparseSampleExplicitLod ImageSparseSampleImplicitLod \
    ImageSparseSampleProjDrefExplicitLod ImageSparseSampleProjDrefImplicitLod ImageSparseSampleProjExplicitLod \
    ImageSparseSampleProjImplicitLod ImageSparseTexelsResident ImageTexelPointer ImageWrite InBoundsAccessChain \
    InBoundsPtrAccessChain IsFinite IsInf IsNan IsNormal IsValidEvent IsValidReserveId Kill Label LessOrGreater \
    LifetimeStart LifetimeStop Line Load LogicalAnd LogicalEqual LogicalNot LogicalNotEqual LogicalOr LoopMerge \
    MatrixTimesMatrix MatrixTimesScalar MatrixTimesVector MemberDecorate MemberName MemoryBarrier MemoryModel \
    MemoryNamedBarrier ModuleProcessed Name NamedBarrierInitialize NoLine Not Ordered OuterProduct Phi \
    PtrAccessChain PtrCastToGeneric QuantizeToF16 ReadPipe ReleaseEvent ReserveReadPipePackets \
    ReserveWritePipePackets ReservedReadPipe ReservedWritePipe RetainEvent Return ReturnValue SConvert SDiv \
    SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual SMod SMulExtended SNegate SRem SampledImage \
    SatConvertSToU SatConvertUToS Select SelectionMerge SetUserEventStatus ShiftLeftLogical ShiftRightArithmetic \
    ShiftRightLogical SignBitSet SizeOf Source SourceContinued SourceExtension SpecConstant SpecConstantComposite \
    SpecConstantFalse SpecConstantOp SpecConstantTrue Store String Switch Transpose UConvert UDiv UGreaterThan \
    UGreaterThanEqual ULessThan ULessThanEqual UMod UMulExtended Undef Unordered Unreachable Variable \
    VectorExtractDynamic VectorInsertDynamic VectorShuffle VectorTimesMatrix VectorTimesScalar WritePipe";

/// The instruction with this name.
pub(super) fn find(name: &[u8]) -> Option<&'static str> {
    NAMES.split(' ').find(|known| known.as_bytes() == name)
}
