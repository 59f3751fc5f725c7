//! IR text, in and out.
