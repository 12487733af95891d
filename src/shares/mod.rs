//! Two-party computation on additive shares.

mod bfv;
