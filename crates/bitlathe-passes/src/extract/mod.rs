//! Taking a part of a module.
