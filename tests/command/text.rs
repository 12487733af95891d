//! text, against naive Bayes in the clear.

use std::collections::BTreeSet;

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use crate::support::Folder;

const SMALL: &str = "text --keys keys --buckets 64 --train train.csv --test test.csv";

type Row = (&'static str, Vec<String>);

/// The label with the best score, counting only the words that `bucket` gives a place.
fn plain_bayes(training: &[Row], words: &[String], bucket: impl Fn(&String) -> Option<u32>) -> &'static str {
    let seen: BTreeSet<_> = training.iter().flat_map(|(_, words)| words).filter_map(&bucket).collect();
    let score = |class: &str| {
        let rows = training.iter().filter(|(label, _)| *label == class);
        let tokens: Vec<_> = rows.clone().flat_map(|(_, words)| words).filter_map(&bucket).collect();
        let share =
            |b| (tokens.iter().filter(|&&token| token == b).count() + 1) as f64 / (tokens.len() + seen.len()) as f64;
        let known = words.iter().filter_map(&bucket).filter(|b| seen.contains(b));
        (rows.count() as f64).ln() + known.map(|b| share(b).ln()).sum::<f64>()
    };
    ["c", "b", "a"].into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap()
}

fn table(rows: &[Row]) -> String {
    rows.iter().fold("label,text\n".to_owned(), |file, (label, words)| file + label + "," + &words.join(" ") + "\n")
}

#[test]
fn labels_match_plain_naive_bayes() {
    let (folder, mut rng) = (Folder::new(), ChaCha20Rng::seed_from_u64(1));
    let mut row = |class: usize| -> Row {
        (["a", "b", "c"][class], (0..6).map(|_| format!("w{}", 5 * class as u32 + rng.next_u32() % 20)).collect())
    };
    // The first owner has one class only, and the test rows take two batches.
    let training: Vec<_> = (0..45).map(|place| row(usize::from(place >= 12) + usize::from(place >= 31))).collect();
    let test: Vec<_> = (0..140).map(|place| row(place % 3)).collect();
    folder.write("1.csv", table(&training[..9]));
    folder.write("2.csv", table(&training[9..]));
    folder.write("test.csv", table(&test));
    folder.write("words.txt", (8..22).map(|word| format!("W{word}\n")).collect::<String>());

    let hashed = |word: &String| Some((murmur3::murmur3_32_of_slice(word.as_bytes(), 0) as i32).unsigned_abs() % 24);
    let listed = |word: &String| word[1..].parse().ok().filter(|word| (8..22).contains(word));
    for (option, bucket) in [("--buckets 24", hashed as fn(&String) -> _), ("--vocabulary words.txt", listed)] {
        let printed = folder.run(&format!("text --train 1.csv 2.csv --test test.csv --keys keys --stats s {option}"));
        let right: Vec<_> = test.iter().map(|(_, words)| plain_bayes(&training, words, bucket)).collect();
        assert_eq!(printed.lines, right);
        let hits = test.iter().zip(&right).filter(|((label, _), answer)| label == *answer).count();
        assert!(printed.notes.contains(&format!("Accuracy: {hits} of 140")), "{}", printed.notes);
        assert!(printed.notes.contains("3 classes, counts up to 256"), "{}", printed.notes);
        let stats: serde_json::Value = serde_json::from_slice(&folder.read("s")).unwrap();
        assert!(stats["bytes"].as_u64().unwrap() > 140 * 14 * 7);
    }
}

#[test]
fn a_throw_away_key_and_a_test_file_without_labels() {
    let folder = Folder::new();
    folder.write("train.csv", "Body;Topic\nNA;\"north, \"\"far\"\"\"\n喝茶;cafe\u{301}\ntea;café\n");
    folder.write("test.csv", "body\nNA\n绿茶\n\"\"\n\nna, na; na\n");
    let printed =
        folder.run("text --bits 2048 --buckets 512 --label topic --text body --train train.csv --test test.csv");
    assert_eq!(printed.lines, ["north, \"far\"", "café", "café", "north, \"far\""]);
    assert!(!printed.notes.contains("Accuracy"));
}

#[test]
fn labels_are_checked() {
    let folder = Folder::new();
    folder.write("test.csv", "label,text\nEU,x\n?,y\n");
    for (rows, cause) in [
        ("EU,x\nNA,y", "train.csv, line 3, column \"label\": the label is empty, or is one of the --missing words"),
        ("\"E\nU\",x", "line 2, column \"label\": a label cannot hold a line break"),
        ("E\u{2028}U,x", "a label cannot hold a line break"),
        (
            &(0..1025).map(|id| format!("{id},x\n")).collect::<String>(),
            "train.csv: column \"label\" has more than 1024",
        ),
    ] {
        folder.write("train.csv", format!("label,text\n{rows}"));
        folder.refused(SMALL, cause);
    }
    folder.write("train.csv", "label,text\nEU,x\nNA,y y y\n");
    folder.write("more.csv", "label,text\nEu,z\n");
    folder.write("none.csv", "label,text\n");
    let printed = folder.run(&SMALL.replace("train.csv", "train.csv none.csv more.csv --missing ?"));
    assert_eq!(printed.lines, ["EU", "NA"]);
    assert!(printed.notes.contains("Accuracy: 1 of 1") && printed.notes.contains("\"Eu\" as \"EU\""));
}

#[test]
fn a_stated_schema_is_obeyed() {
    let folder = Folder::new();
    folder.write("train.csv", "label,text\nsea,wave wave wave\nsky,cloud\n");
    folder.write("test.csv", "text\ncloud\nwave\n");
    let stated = format!("{SMALL} --schema schema.json");
    folder.write("schema.json", r#"{"classes": ["sky", "land", "sea"], "max_count": 3, "max_uploads": 10}"#);
    let printed = folder.run(&stated);
    assert_eq!((printed.lines.join(" "), printed.notes), ("sky sea".into(), String::new()));
    for (schema, cause) in [
        (r#"{"classes": ["sky", "sea"], "max_count": 2}"#, "train.csv: a count is above the schema's 2"),
        (r#"{"classes": ["sea"], "max_count": 3}"#, "line 3, column \"label\": \"sky\": a label is not one of"),
        (r#"{"classes": ["sea", "sea"], "max_count": 3}"#, "schema.json: the class \"sea\" is named twice"),
        (r#"{"classes": ["sea"], "maxcount": 3}"#, "unknown field `maxcount`"),
    ] {
        folder.write("schema.json", schema);
        folder.refused(&stated, cause);
    }
}

#[test]
fn bad_features_and_documents_are_refused() {
    let folder = Folder::new();
    folder.write("train.csv", "label,text\nsea,wave\n");
    folder.write("test.csv", format!("text\nwave\n{}", "a ".repeat((1 << 20) + 1)));
    folder.write("words.txt", "wave\n\nice cream\n");
    let text = |options: &str| format!("text --keys keys --train train.csv --test test.csv {options}");
    folder.refused(&text("--buckets 0"), "1 to 1048576 buckets");
    folder.refused(&text("--vocabulary words.txt"), "words.txt, line 3: the vocabulary's \"ice cream\" is not");
    folder.refused(&text("--vocabulary words.txt --buckets 8"), "cannot be used with");
    folder.refused(&text("--label topic"), "train.csv: there is no header that names \"topic\" and \"text\"");
    folder.refused(&text(""), "test.csv, line 3, column \"text\": a document has at most 1048576 tokens");
}
