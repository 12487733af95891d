//! `veilfit itemsets`, on baskets as people save them.

use crate::support::Folder;

const BASKETS: &str = "whole milk,bread\nbread,café,whole milk\ncafé\nbread,whole milk,jam\n";
const FREQUENT: [&str; 4] = ["3\tbread", "2\tcafé", "3\twhole milk", "3\tbread\twhole milk"];

fn folder_with(name: &str, bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder
}

#[test]
fn owners_pool_their_baskets_and_the_recipient_gets_rules() {
    let folder = folder_with("a.dat", "1 2  3 \n1\t2\n");
    folder.write("b.csv", "2,3\n1,2,10\n");
    let run = |options: &str| folder.run(&format!("itemsets --keys keys --train a.dat b.csv {options}"));
    let printed = run("--min-support 2 --min-confidence 0.75");
    let rules =
        ["rule\t3\t1.0000\t1.0000\t1\t=>\t2", "rule\t2\t1.0000\t1.0000\t3\t=>\t2", "rule\t3\t0.7500\t1.0000\t2\t=>\t1"];
    assert_eq!(printed.lines, [&["3\t1", "4\t2", "2\t3", "3\t1\t2", "2\t2\t3"][..], &rules].concat());
    assert!(printed.notes.contains("Derived a public schema") && printed.notes.contains("[4, 3]"), "{}", printed.notes);
    assert_eq!(run("--min-support 51% --max-size 1").lines, ["3\t1", "4\t2"]);
    assert_eq!(run("--min-support 1.0").lines, ["4\t2"]);
    assert!(run("--min-support 5").lines.is_empty());
}

#[test]
fn the_same_baskets_are_read_however_they_were_saved() {
    let utf16: Vec<_> = format!("\u{feff}{BASKETS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [(&str, Vec<u8>); 9] = [
        ("bom.csv", format!("\u{feff}{}", BASKETS.replace('\n', "\r\n")).into()),
        ("utf16.txt", utf16),
        ("semicolons.csv", BASKETS.replace(',', ";").replace("jam", "\"jam, plum\"").into()),
        ("hint.csv", format!("sep=;\n{}", BASKETS.replace(',', ";").replace("jam", "jam 0,5 l")).into()),
        ("tabs.csv", BASKETS.replace(',', "\t").replace(' ', "\u{a0}").into()),
        ("tabs.tsv", BASKETS.replace(',', "\t").replace("jam", "jam, plum").into()),
        ("padded.csv", BASKETS.replace(',', " ,\t").replace('\n', ",NA,,\n,,\n\n").into()),
        ("repeats.csv", BASKETS.replace("jam", "jam,bread,jam").replacen('é', "e\u{301}", 1).into()),
        ("quoted.dat", BASKETS.replace(',', " ").replace("whole milk", "\"whole milk\"").into()),
    ];
    // Each file is an owner, so one that is misread shows in the supports.
    let (folder, names) = (Folder::new(), variants.each_ref().map(|(name, _)| *name).join(" "));
    variants.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let printed = folder.run(&format!("itemsets --keys keys --min-support 10 --train {names}"));
    assert_eq!(printed.lines, ["27\tbread", "18\tcafé", "27\twhole milk", "27\tbread\twhole milk"]);
    assert!(printed.notes.contains("of 36 baskets") && printed.notes.contains("\"NA\" stands for no item"));
}

#[test]
fn doubtful_files_get_a_message_and_an_option_settles_them() {
    let folder =
        folder_with("mixed.csv", format!("first;second\n{}", BASKETS.replace(',', ";").replace("jam", "0,5 l")));
    folder.write("words.txt", "bread\nbread milk\n");
    folder.write("commas.dat", "1,2\n");
    folder.write("grid.csv", "bread,jam,milk\n1,0,1\n0,0,1\n");
    folder.write("broken.csv", "a\n\"b\nc\",d\n");
    folder.write("empty.csv", ",,\n");
    folder.write("long.csv", format!("a\n{}\n", "b".repeat(1025)));
    for (file, cause) in [
        ("mixed.csv", "mixed.csv, line 5: ',' could separate items or be part of one; give --separator"),
        ("words.txt", "line 2: ' ' could separate"),
        ("commas.dat", "line 1: ',' could separate"),
        ("grid.csv", "a column for each item"),
        ("broken.csv", "line 2: an item cannot hold a line break"),
        ("empty.csv", "no rows"),
        ("long.csv", "line 2: an item's name is 1 to 1024 bytes"),
    ] {
        folder.refused(&format!("itemsets --keys keys --min-support 2 --train {file}"), cause);
    }
    let settled = folder.run("itemsets --keys keys --min-support 0.5 --train mixed.csv --separator semicolon --header");
    assert_eq!(settled.lines, FREQUENT);

    folder.write("slips.csv", format!("first,second\n{BASKETS}Bread\n"));
    let notes = folder.run("itemsets --keys keys --min-support 9 --train slips.csv").notes;
    assert!(notes.contains("give --header") && notes.contains(r#""Bread" as "bread""#), "{notes}");
}

#[test]
fn a_stated_schema_and_the_limits_hold() {
    let (folder, command) = (folder_with("a.csv", BASKETS), "itemsets --keys keys --train a.csv");
    folder.write("all.json", r#"{"items": ["whole milk", "tea", "jam", "café", "bread"]}"#);
    folder.write("few.json", r#"{"items": ["whole milk", "café", "bread"]}"#);
    assert_eq!(folder.run(&format!("{command} --min-support 2 --schema all.json")).lines, FREQUENT);
    for (options, cause) in [
        ("--min-support 2 --schema few.json", "a.csv, line 4, \"jam\": an item is not in the schema"),
        ("--min-support 1 --max-candidates 9 --stats stats.json", "raise the minimum support"),
        ("--min-support 0", "1 or more"),
        ("--min-support 2.5", "at most 1"),
        ("--min-support many", "neither a count"),
        ("--min-support 2 --min-confidence 60", "not from 0 to 1"),
    ] {
        folder.refused(&format!("{command} {options}"), cause);
    }
}

#[test]
fn an_item_is_one_in_all_spellings_unless_the_schema_lists_each() {
    let folder = folder_with("a.csv", "1,Rye Bread\n1\n2,Rye Bread\n");
    folder.write("b.csv", "1.0,rye\u{a0}bread\n2.0\n");
    let command = "itemsets --keys keys --train a.csv b.csv --min-support 2";
    assert_eq!(folder.run(command).lines, ["3\t1", "2\t2", "3\tRye Bread", "2\t1\tRye Bread"]);
    folder.write("each.json", r#"{"items": ["1", "1.0", "2", "RYE BREAD"]}"#);
    assert_eq!(folder.run(&format!("{command} --schema each.json")).lines, ["2\t1", "2\t2", "3\tRYE BREAD"]);
    folder.write("b.csv", "1.1,jam\n1.10\n");
    folder.refused(command, r#"b.csv, line 2: "1.10" and "1.1" could be one value or two"#);
}

#[test]
fn files_past_a_limit_get_one_error_line() {
    let folder = folder_with("items.csv", String::from_iter((0..70_000).map(|item| format!("{item}\n"))));
    let command = |file: &str| format!("itemsets --keys keys --min-support 2 --train {file}");
    folder.refused_in_1_gb(&command("items.csv"), "line 65537: the file's items are over the limit of 65536");
    std::fs::File::create(folder.path("zeros.csv")).unwrap().set_len(2_000_000_000).unwrap();
    folder.refused_in_1_gb(&command("zeros.csv"), "zeros.csv");
}
