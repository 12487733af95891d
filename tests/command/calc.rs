//! calc, under any quorum of a folder's shares.

use std::fs;

use crate::support::Folder;

fn with_operands() -> Folder {
    let folder = Folder::new();
    folder.encrypt("a.enc", "14 -6 -2 2.5", "--max 100 --decimals 1");
    folder.encrypt("b.enc", "-50 -7 0 2.5", "--max 100 --decimals 2");
    folder
}

#[test]
fn sums_products_and_comparisons() {
    let folder = with_operands();
    for (operation, right) in
        [("add", "-36.00 -13.00 -2.00 5.00"), ("multiply", "-700.000 42.000 0.000 6.250"), ("compare", "1 1 -1 0")]
    {
        let printed =
            folder.run(&format!("calc {operation} --keys keys a.enc b.enc --out c.enc --threads 1 --stats s"));
        assert!(printed.lines.is_empty() && printed.notes.is_empty());
        assert_eq!(folder.decrypt("c.enc"), right);
        let stats: serde_json::Value = serde_json::from_slice(&folder.read("s")).unwrap();
        let talked = ["bytes", "flights"].map(|name| stats[name].as_u64().unwrap() > 0);
        assert_eq!((talked, &stats["threads"]), ([operation != "add"; 2], &1.into()));
        assert!(stats["seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn logarithms_of_any_range_come_with_flags() {
    let folder = with_operands();
    let expect = |right: &[f64]| {
        let found: Vec<f64> = folder.decrypt("ln.enc").split(' ').map(|text| text.parse().unwrap()).collect();
        assert_eq!(found.len(), right.len());
        assert!(found.iter().zip(right).all(|(a, b)| (a - b).abs() <= 0.5f64.powi(20)), "{found:?}");
    };
    folder.encrypt("positive.enc", "0.1 1 1000", "--min 0.1 --max 1000 --decimals 1");
    folder.run("calc ln --keys keys positive.enc --out ln.enc");
    expect(&[0.1, 1.0, 1000.0].map(f64::ln));
    folder.refused("calc ln --keys keys positive.enc --out x --was-positive y", "all positive");

    folder.encrypt("from-zero.enc", "1", "--min 0 --max 9 --decimals 1");
    folder.refused("calc ln --keys keys from-zero.enc --out x", "give --was-positive");
    folder.refused("calc ln --keys keys b.enc --out x", "b.enc: its range, -100.00 to 100.00, includes");
    folder.run("calc ln --keys keys b.enc --out ln.enc --was-positive flags.enc");
    expect(&[0.0, 0.0, 0.0, 2.5f64.ln()]);
    assert_eq!(folder.decrypt("flags.enc"), "0 0 0 1");
}

#[test]
fn the_shares_that_are_there_serve() {
    let folder = with_operands();
    folder.split("five", 3, 5);
    let remove = |name: &str| fs::remove_file(folder.path(&format!("five/{name}.key"))).unwrap();
    let compare = "calc compare --keys five a.enc b.enc --out c.enc";
    ["secret", "share-1"].into_iter().for_each(remove);
    folder.spoil("five/share-4.key");
    let notes = folder.run(compare).notes;
    assert!(notes.starts_with("warning:") && notes.contains("node 4"), "{notes}");
    assert_eq!(folder.decrypt("c.enc"), "1 1 -1 0");

    remove("share-4");
    assert_eq!(folder.run(compare).notes, "");
    assert_eq!(folder.decrypt("c.enc"), "1 1 -1 0");

    remove("share-2");
    folder.refused(compare, "five: it takes 3 key shares, and there are only 2");
    folder.write("five/share-4.key", folder.read("five/share-3.key"));
    folder.refused(compare, "share-4.key: it is a second copy of share 3");
    folder.refused("calc compare --keys . a.enc b.enc --out x", "no key share");
}

#[test]
fn operands_must_fit_the_operation() {
    let folder = with_operands();
    folder.encrypt("short.enc", "1", "--max 1e400");
    folder.refused("calc add --keys keys a.enc short.enc --out x --stats y", "4 and 1 values");
    folder.refused("calc multiply --keys keys short.enc short.enc --out x", "range");
    folder.refused("calc add --keys keys a.enc --out x", "two encrypted files, not 1");
    folder.refused("calc ln --keys keys a.enc b.enc --out x", "one encrypted file, not 2");
    folder.refused("calc add --keys keys a.enc b.enc --out x --was-positive y", "ln only");
    folder.refused("calc add --keys keys a.enc numbers.txt --out x", "numbers.txt: expected a vector");
}

#[test]
fn a_damaged_share_is_passed_over_if_the_others_are_enough() {
    let folder = Folder::new();
    folder.encrypt("a.enc", "6", "--max 9");
    let multiply = "calc multiply --keys keys a.enc a.enc --out c.enc";
    folder.write("keys/share-1.key", &folder.read("keys/share-1.key")[..500]);
    let notes = folder.run(multiply).notes;
    assert!(notes.starts_with("warning: keys/share-1.key") && notes.contains("damaged"), "{notes}");
    assert_eq!(folder.decrypt("c.enc"), "36");

    folder.write("keys/share-3.key", "");
    folder.refused(multiply, "share-3.key: expected a key share, but this is not veilfit data; keys: it takes 2");
}
