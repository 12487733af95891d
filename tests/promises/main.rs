//! The promises of docs/security.md and docs/formats.md, checked on every system through the public API.
//!
//! The fuzz targets, the test of wiping and the crate's test of openings use some of these modules too.

mod fixtures;
mod formats;
mod hostile;
mod leaks;
mod lengths;
mod limits;
mod making;
mod objects;
mod parties;
mod proofs;
mod seals;
mod settings;
mod systems;
