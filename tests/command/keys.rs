//! keygen, encrypt, partial, combine and decrypt.

use crate::support::Folder;

#[test]
fn a_new_key_works_and_is_never_overwritten() {
    let folder = Folder::new();
    let keygen = "keygen --out new/key --threshold 2 --shares 3 --bits 2048";
    assert!(folder.run(keygen).lines.is_empty());
    assert_eq!(folder.names("new/key"), ["public.key", "share-1.key", "share-2.key", "share-3.key"]);
    assert_eq!(["1", "2", "3"].map(|index| folder.mode(&format!("new/key/share-{index}.key"))), [0o600; 3]);

    folder.write("in.txt", "42\n-7\n");
    folder.run("encrypt --key new/key/public.key --max 100 in.txt --out a.enc");
    folder.run("partial --share new/key/share-3.key a.enc --out a.3");
    folder.run("partial --share new/key/share-1.key a.enc --out a.1");
    assert_eq!(folder.run("combine --key new/key/public.key a.enc a.3 a.1").lines, ["42", "-7"]);
    folder.refused("decrypt --key keys/secret.key a.enc", "a.enc: this is a vector of ciphertexts that belongs to key");

    folder.refused(keygen, "already holds public.key");
    std::fs::create_dir(folder.path("stray")).unwrap();
    folder.write("stray/share-9.key", "");
    folder.refused("keygen --out stray --threshold 2 --shares 2", "already holds share-9.key");
}

#[test]
fn the_whole_secret_is_kept_on_request() {
    let folder = Folder::new();
    std::fs::remove_dir_all(folder.path("keys")).unwrap();
    folder.run("keygen --out keys --threshold 2 --shares 2 --bits 2048 --keep-secret");
    assert_eq!(folder.mode("keys/secret.key"), 0o600);
    folder.encrypt("a.enc", "5", "--max 5");
    assert_eq!(folder.decrypt("a.enc"), "5");
}

#[test]
fn bad_ceremonies_are_refused() {
    let folder = Folder::new();
    folder.refused("keygen --out new --threshold 1 --shares 3", "not 1 of 3");
    folder.refused("keygen --out new --threshold 4 --shares 3", "not 4 of 3");
    folder.refused("keygen --out new --threshold 2 --shares 65", "not 2 of 65");
    folder.refused("keygen --out new --threshold 2 --shares 3 --bits 1024", "2048, 3072, 4096");
    folder.refused("keygen --out new --threshold 2", "--shares");
}

#[test]
fn numbers_come_back_exactly() {
    let folder = Folder::new();
    folder.encrypt("a.enc", "-2.5 +.25 1e2 -0 1.230", "--min -2.5 --max 100 --decimals 2");
    assert_eq!(folder.decrypt("a.enc"), "-2.50 0.25 100.00 0.00 1.23");
    let long = format!("-{}", "123456789".repeat(30));
    folder.encrypt("a.enc", &long, "--max 1e300");
    assert_eq!(folder.decrypt("a.enc"), long);
}

#[test]
fn a_bad_number_is_refused_with_its_line() {
    let folder = Folder::new();
    let encrypt = |range: &str| format!("encrypt --key keys/public.key {range} in.txt --out a.enc");
    for (numbers, cause) in [
        ("1\n\n101\n", "in.txt, line 3: the number is outside the range -100 to 100"),
        ("1\n-101\n", "line 2: the number is outside"),
        ("1\r\n2.5\r\n", "line 2: the number has more than 0 decimals"),
        ("1\rinf\r", "line 2: it is not a number"),
        ("1\n2 3\n", "line 2: it is not a number"),
        ("1\nNA\n", "line 2: the number is missing"),
        ("1\n\"\"\n", "line 2: the number is missing"),
        ("amount\n1\n", "line 1: it is not a number; if the file has a header, give --column"),
        ("\n", "no rows"),
    ] {
        folder.write("in.txt", numbers);
        folder.refused(&encrypt("--max 100"), cause);
    }
    folder.write("in.txt", "1");
    folder.refused(&encrypt("--max many"), "the range's maximum");
    folder.refused(&encrypt("--max -1"), "needs a --min");
    folder.refused(&encrypt("--min 2 --max 1"), "minimum is above its maximum");
    folder.refused("encrypt --key keys/share-1.key --max 1 in.txt --out a.enc", "but this is a key share");
    folder.refused("encrypt --key keys/public.key --max 1 absent.txt --out a.enc", "absent.txt: No such file");
}

#[test]
fn a_quorum_decrypts_and_a_spare_names_the_faulty() {
    let folder = Folder::new();
    folder.split("five", 3, 5);
    ["a.enc", "b.enc"].iter().for_each(|name| folder.encrypt(name, "42 -7", "--max 100"));
    (1..=5).for_each(|i| _ = folder.run(&format!("partial --share five/share-{i}.key a.enc --out a.{i}")));
    folder.run("partial --share five/share-3.key b.enc --out b.3");
    let combine = |partials: &str| format!("combine --key five/public.key a.enc {partials}");
    let clean = folder.run(&combine("a.5 a.1 a.4"));
    assert_eq!((clean.lines.join(" "), clean.notes), ("42 -7".into(), String::new()));
    assert_eq!(folder.mode("a.1"), 0o600);

    folder.refused(&combine("a.1 a.2"), "there are 2, and it takes 3");
    folder.refused(&combine("a.1 a.2 a.1"), "a.1: the partial decryption by holder 1 is given twice");
    folder.spoil("a.2");
    folder.write("cut.3", &folder.read("a.3")[..200]);
    for (bad, alone, named) in [
        ("a.2", "one of holders", "a.2: the partial decryption by holder 2 is wrong"),
        ("b.3", "of another vector", "b.3: the partial decryption by holder 3 is of another vector"),
        ("cut.3", "truncated", "cut.3: expected a partial decryption"),
    ] {
        folder.refused(&combine(&format!("a.1 {bad} a.4")), alone);
        let spared = folder.run(&combine(&format!("a.1 {bad} a.4 a.5")));
        assert_eq!(spared.lines, ["42", "-7"]);
        assert!(spared.notes.contains(named) && spared.notes.lines().count() == 1, "{}", spared.notes);
    }
}
