//! `veilfit knn`.

use crate::support::Folder;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("train.csv", "x,label,y\n-1.5,west,0\n-1,west,0.25\n0,east,0\n2,east,1\n3,east,-1\n");
    folder.write("test.csv", "y,x,label\n0,-0.25,west\n0,1.75,west\n");
    folder
}

#[test]
fn a_file_or_a_typed_query_gets_its_labels() {
    let folder = folder();
    let printed = folder.run("knn --train train.csv --test test.csv --stats stats.json");
    assert_eq!(printed.lines, ["west", "east"]);
    assert!(printed.notes.contains("Derived a public schema") && printed.notes.contains("Accuracy: 1 of 2"));
    assert!(String::from_utf8(folder.read("stats.json")).unwrap().contains("flights"));
    assert_eq!(folder.run("knn --train train.csv --query -0.25,0 -k 1").lines, ["east"]);
    assert_eq!(folder.run("knn --train train.csv --query -0.25,0").lines, ["west"]);
}

#[test]
fn the_trace_shows_each_step_and_the_same_for_any_query() {
    let folder = folder();
    let trace = |query: &str| {
        let notes = folder.run(&format!("knn --train train.csv --query {query} --trace")).notes;
        notes.lines().filter_map(|line| Some(line.split_once(" ms ")?.1.to_owned())).collect::<Vec<_>>()
    };
    let lines = trace("-1,0");
    assert_eq!(lines, trace("3,1"));
    for step in ["training set", "distances", "nearest", "vote", "labels"] {
        for way in ["client -> model owner", "model owner -> client"] {
            assert!(lines.iter().any(|line| line.contains(step) && line.contains(way)), "{step}, {way}");
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let folder = folder();
    folder.refused("knn --train train.csv", "--test");
    folder.refused("knn --train train.csv --test test.csv --query 1,2", "cannot be used with");
    folder.refused("knn --train train.csv --query 1,2 -k 6", "above the number of training rows, 5");
    folder.refused("knn --train train.csv --query 1,2,3", "--query: it has 3 cells");
    folder.refused("knn --train train.csv --query 1,", "--query: row 1, column \"y\": the cell is empty");
    folder.write("gap.csv", "x,y,label\n1,2,a\nNA,2,a\n");
    folder.refused("knn --train gap.csv --test test.csv -k 1", "gap.csv: row 2, column \"x\"");
    folder.refused("knn --train train.csv --test gap.csv", "gap.csv: row 2, column \"x\"");

    let column = |name: &str| format!(r#"{{"name": "{name}", "min": -5, "max": 5, "decimals": 2}}"#);
    folder.write(
        "schema.json",
        format!(r#"{{"labels": ["east", "west"], "columns": [{},{}]}}"#, column("x"), column("y")),
    );
    folder.refused("knn --train train.csv --query 1,6 --schema schema.json", "column \"y\": the number is outside");
}

#[test]
fn floats_too_long_for_exact_distances_are_rounded_unless_that_could_change_answers() {
    let folder = folder();
    folder.write("long.csv", "x,y,label\n0.12345678901234567,1000,a\n0.7,1000,b\n");
    let printed = folder.run("knn --train long.csv --query 0.5,3 -k 1");
    assert!(printed.lines == ["b"] && printed.notes.contains("1 rounded"), "{}", printed.notes);
    folder.write("long.csv", "x,y,label\n0.00000000012345678901234567,100000000,a\n0,0,b\n0,0,b\n");
    folder.refused("knn --train long.csv --query 0,3 -k 1", "column \"x\" would be rounded to 9 decimals");
    assert_eq!(folder.run("knn --train long.csv --query 0,3 -k 1 --digits 9").lines, ["b"]);
}
