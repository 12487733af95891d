//! The public Rust API, checked against plain arithmetic.

mod deployment;
mod faults;
mod federated;
mod itemsets;
mod keys;
mod knn;
mod logistic;
mod numbers;
mod protocols;
mod support;
mod tables;
mod text;
mod uploads;
