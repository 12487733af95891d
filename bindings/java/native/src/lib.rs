//! The native methods of the Java classes in package `veilfit`, over the crate's public API.
//!
//! `bridge` moves values and errors across JNI. Each other module lists the methods of a few classes.
//! A new system takes one such module, and its name in [`SYSTEMS`].

#[macro_use]
mod bridge;
mod federated_bayes;
mod itemsets;
mod knn;
mod link;
mod logistic;
mod numbers;
mod paillier;
mod protocols;
mod table;
mod task;
mod text_bayes;

/// Each module's native methods, by class name.
const SYSTEMS: &[bridge::Natives] = &[
    bridge::natives,
    numbers::natives,
    paillier::natives,
    link::natives,
    task::natives,
    protocols::natives,
    table::natives,
    text_bayes::natives,
    knn::natives,
    federated_bayes::natives,
    itemsets::natives,
    logistic::natives,
];
