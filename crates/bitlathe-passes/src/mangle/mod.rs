//! Itanium C++ names.
