//! What the command may write, and where it stops reading.

use std::fs::File;
use std::os::unix::fs::symlink;

use crate::support::Folder;

#[test]
fn keys_and_inputs_are_never_overwritten() {
    let folder = Folder::new();
    folder.encrypt("a.enc", "1", "--max 9");
    folder.write("backup", folder.read("keys/share-2.key"));
    folder.write("damaged.key", "VFIT");
    symlink("a.enc", folder.path("link")).unwrap();
    for (out, cause) in [
        ("keys/secret.key", "a key is never overwritten"),
        ("backup", "a key is never overwritten"),
        ("damaged.key", "a key is never overwritten"),
        ("a.enc", "an input is never overwritten"),
        ("keys/../a.enc", "an input is never overwritten"),
        ("link", "an input is never overwritten"),
    ] {
        let before = folder.read(out);
        folder.refused(&format!("partial --share keys/share-1.key a.enc --out {out}"), cause);
        folder.refused(&format!("calc add --keys keys a.enc a.enc --out sum --stats {out}"), cause);
        assert_eq!(folder.read(out), before);
    }
    let add = |outputs: &str| format!("calc add --keys keys a.enc a.enc {outputs}");
    folder.refused(&add("--out x --stats ./x"), "two outputs cannot share a file");
    folder.refused(&add("--out keys"), "regular file");
    folder.refused(&add("--out absent/x"), "absent/x: its folder: No such file");
}

#[test]
fn a_failure_keeps_the_earlier_result() {
    let folder = Folder::new();
    folder.encrypt("a.enc", "7", "--max 9");
    folder.refused("encrypt --key keys/public.key --max 5 numbers.txt --out a.enc", "outside the range");
    assert_eq!(folder.decrypt("a.enc"), "7");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    folder.encrypt("a.enc", "1 2", "--max 9");
    let status = |arguments: &str| {
        let (_, closed) = std::io::pipe().unwrap();
        folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap().code()
    };
    assert_eq!(status("decrypt --key keys/secret.key a.enc"), Some(0));
    assert_eq!(status("--help"), Some(0));
    assert_eq!(status("decrypt --key keys/secret.key absent"), Some(1));
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::new();
    File::create(folder.path("huge")).unwrap().set_len(5 << 30).unwrap();
    let encrypt = |file: &str| format!("encrypt --key keys/public.key --max 1 {file} --out x");
    folder.refused_in_1_gb(&encrypt("huge"), "huge: the file is over the limit of 1024 MiB");
    folder.refused_in_1_gb("decrypt --key huge huge", "limit of 1 MiB");
    folder.refused_in_1_gb("decrypt --key keys/secret.key huge", "limit of 4097 MiB");
    folder.write("long", "1\n".repeat(1 << 26));
    folder.refused_in_1_gb(&encrypt("long"), "over the limit of 4194304");
    folder.write("wide", format!("n\tm\n1{}", "\t".repeat(1 << 20)));
    folder.refused_in_1_gb(&encrypt("wide --column n"), "line 2: a row has at most 1048576 cells");
    folder.write("padded", format!("n{}\n{}", ",".repeat((1 << 16) - 1), "2\n".repeat(1 << 11)));
    folder.refused_in_1_gb(&encrypt("padded --column n"), "line 2, column \"n\": the number is outside");

    folder.write("rows.csv", format!("text,label\na,{}\n", "b".repeat(1025)));
    let text = |options: &str| format!("text --keys keys --train rows.csv --test rows.csv {options}");
    folder.refused_in_1_gb(&text(""), "a label is at most 1024 bytes");
    folder.refused_in_1_gb(&text("--buckets 1048577"), "1 to 1048576 buckets");
    folder.refused_in_1_gb(&text("--schema huge"), "limit of 64 MiB");
    folder.write("names.json", format!(r#"{{"classes": [{}""]}}"#, r#""a","#.repeat(1 << 16)));
    folder.refused_in_1_gb(&text("--schema names.json"), "65537 names are more than any schema may list");
}

#[test]
fn a_file_larger_than_memory_is_one_error_line() {
    let folder = Folder::new();
    folder.encrypt("a.enc", "1", "--max 9");
    let fill = |name: &str, start: &str, len: u64| {
        folder.write(name, start);
        File::options().write(true).open(folder.path(name)).unwrap().set_len(len).unwrap();
    };
    fill("zeros", "", 2_000_000_000);
    for command in [
        "partial --share keys/share-1.key zeros --out x",
        "combine --key keys/public.key zeros a.enc",
        "combine --key keys/public.key a.enc zeros",
        "decrypt --key keys/secret.key zeros",
        "calc add --keys keys a.enc zeros --out x",
        "export --key keys/public.key zeros --out x",
        "inspect zeros",
    ] {
        folder.refused_in_1_gb(command, "not veilfit data");
    }
    folder.refused_in_1_gb("partial --share zeros a.enc --out x", "zeros: the file is over the limit of 1 MiB");
    fill("large.enc", "VFIT", 2_000_000_000);
    folder.refused_in_1_gb("partial --share keys/share-1.key large.enc --out x", "out of memory");
    folder.refused_in_1_gb("import --key keys/public.key --max 1 zeros --out x", "out of memory");
}
