//! The LLVM bitstream container: blocks, records and abbreviations.
