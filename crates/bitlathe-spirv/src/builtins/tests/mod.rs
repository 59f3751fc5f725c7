//! Tests of what builtins become. `tools/check-builtins` tries every overload against the validator.

mod calls;
mod handles;
mod listing;
mod names;
