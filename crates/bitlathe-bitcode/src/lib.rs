//! Reads and writes LLVM bitcode of releases 3.2 to 22, whole or lazily.
