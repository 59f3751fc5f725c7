//! Copying between modules.
