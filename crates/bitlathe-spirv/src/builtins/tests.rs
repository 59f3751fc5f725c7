//! Tests of what each family of builtins becomes.
