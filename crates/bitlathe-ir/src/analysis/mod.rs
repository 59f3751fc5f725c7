//! Facts about the control flow of one function.
