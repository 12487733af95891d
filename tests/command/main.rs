//! The command from outside: its files, its output and its refusals.
#![cfg(feature = "cli")]

mod calc;
mod everyday;
mod federated;
mod inspect;
mod itemsets;
mod keys;
mod knn;
mod layouts;
mod logistic;
mod outputs;
mod support;
mod tables;
mod text;
