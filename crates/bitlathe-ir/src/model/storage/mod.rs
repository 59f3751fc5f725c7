//! Ids, and the pools and tables that they index.

pub(crate) mod entity;
pub(crate) mod hashing;
pub(crate) mod keyword;
pub(crate) mod pool;
pub(crate) mod strings;
