//! Every crate that goes into a user's build may be shipped under a permissive licence.

use std::process::Command;

const ALLOWED: [&str; 4] = ["MIT", "Apache-2.0", "BSD-3-Clause", "Unicode-3.0"];

/// For SPDX expressions of the form (A OR B) AND C.
fn is_allowed(expression: &str) -> bool {
    let is_listed = |licence: &str| ALLOWED.contains(&licence.trim_matches(['(', ')', ' ']));
    expression.split(" AND ").all(|choice| choice.split(" OR ").flat_map(|each| each.split('/')).any(is_listed))
}

#[test]
fn dependencies_are_permissive() {
    assert!(is_allowed("(MIT OR GPL-3.0) AND Unicode-3.0") && !is_allowed("MIT AND GPL-3.0") && !is_allowed(""));
    let arguments = "tree --locked --workspace --edges normal --prefix none --no-dedupe --format {p}|{l}";
    let tree = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let crates = String::from_utf8(tree.stdout).unwrap();
    assert!(crates.contains("zeroize"));
    let refused = crates.lines().filter_map(|line| line.split_once('|')).filter(|(_, licence)| !is_allowed(licence));
    assert_eq!(refused.collect::<Vec<_>>(), []);
}
