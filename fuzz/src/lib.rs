//! What the fuzz targets check, and how they change their inputs.

pub mod checks;
pub mod mutate;
