//! Files as people and spreadsheets save them give the same numbers, or a message that names the cause.

use crate::support::Folder;

const ENCRYPT: &str = "encrypt --key keys/public.key --max 1e7 --decimals 3 in.csv --out a.enc";
const PLAIN: &str = "name,net weight\n\"Zoë, \"\"Z\"\"\",1234.5\nBo,-2.25\n";

#[track_caller]
fn numbers(folder: &Folder, file: impl AsRef<[u8]>, options: &str) -> String {
    folder.write("in.csv", file);
    folder.run(&format!("{ENCRYPT} {options}"));
    folder.decrypt("a.enc")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn layouts_of_a_table() {
    let folder = Folder::new();
    for file in [
        PLAIN,
        &PLAIN.replace('\n', "\r\n"),
        &PLAIN.replace('\n', "\r"),
        PLAIN.trim_end(),
        "name;net_weight\nZoë, Z;1.234,5\nBo;−2,25\n",
        "name\tnet_weight\n\t1\u{a0}234,5\n\"Bo\" Li\t-2,25\n",
        "name|net_weight\nZoë|1'234.5\nBo|-225e-2\n",
        " name , Net Weight \n \"Zoë, Z\" ,  \"1,234.5\" \n\tBo,\t-2.25\u{a0}\n",
        "NET_WEIGHT,name,age\n1234.5,\"two\nlines\",3\n-2.25,,\n",
        "\nname,net_weight,\n\nZoë,1234.5,\n  \n,,\nBo,-2.25\n\"\",\"\",\"\"\n\n",
        "sep=;\n\"Stock, 2nd floor\nmade by;me\n\nname;net_weight\nZoë;1234.5\nBo;-2.25;;\n",
        "Net weight\n\nname,net_weight\nZoë,1234.5\nBo,-2.25\n",
        "net_weight\n1234,5\n-2,25\n",
    ] {
        assert_eq!(numbers(&folder, file, "--column net_weight"), "1234.500 -2.250", "{file:?}");
    }
}

#[test]
fn what_is_left_out_is_mentioned() {
    let folder = Folder::new();
    folder.write("in.csv", "Stock\n,n\n0,5\n");
    let notes = folder.run(&format!("{ENCRYPT} --column n")).notes;
    assert!(notes.contains("line 2 is the header") && notes.contains("such as column 1"), "{notes}");
}

#[test]
fn encodings() {
    let (folder, marked) = (Folder::new(), format!("\u{feff}{PLAIN}"));
    for (file, options) in [
        (marked.clone().into_bytes(), "--column net_weight --encoding gbk"),
        (utf16(&marked, u16::to_le_bytes), "--column net_weight"),
        (utf16(&marked, u16::to_be_bytes), "--column net_weight"),
        (utf16(PLAIN, u16::to_le_bytes), "--column net_weight --encoding utf-16le"),
        (b"\xd6\xd8\xc1\xbf\n1234.5\n-2.25\n".to_vec(), "--column 重量 --encoding GBK"),
        (b"gr\xf6\xdfe\n1234.5\n-2.25\n".to_vec(), "--column größe --encoding latin1"),
        ("gro\u{308}ße\n1234.5\n-2.25\n".into(), "--column größe"),
        (utf16("\u{feff}1234.5\r\n\r\n -2.25 \r\n", u16::to_le_bytes), ""),
    ] {
        assert_eq!(numbers(&folder, file, options), "1234.500 -2.250", "{options}");
    }
    for (file, options, cause) in [
        (&b"a,n\nb,1\n\xd6\xd8,2\n"[..], "", "in.csv, line 3: the bytes are not valid UTF-8; name"),
        (b"\xef\xbb\xbfa,n\n\xff,2\n", "", "line 2: the bytes are not valid UTF-8"),
        (b"a,n\n\xd6,2\n", "--encoding gbk", "line 2: the bytes are not valid GBK"),
        (b"\xff\xfen\0\n\0\0\xd8", "", "line 2: the bytes are not valid UTF-16LE"),
        (b"n\n1\n", "--encoding klingon", "not an encoding"),
    ] {
        folder.write("in.csv", file);
        folder.refused(&format!("{ENCRYPT} --column n {options}"), cause);
    }
}

#[test]
fn a_number_that_reads_two_ways_needs_grounds() {
    let folder = Folder::new();
    for (file, options, right) in [
        ("1.234\n", "", "1.234"),
        ("1,234\n0,5\n", "", "1.234 0.500"),
        ("1,234,567\n", "", "1234567.000"),
        ("a;n\n2.5;1.234\n", "--column n", "1.234"),
        ("1,234\n", "--decimal-mark point", "1234.000"),
        ("1,234\n1.234\n", "--decimal-mark comma", "1.234 1234.000"),
    ] {
        assert_eq!(numbers(&folder, file, options), right, "{file:?}");
    }
    for (file, options, cause) in [
        ("1,234\n", "", "line 1: the number could be a fraction or thousands; give --decimal-mark"),
        ("0,5\n1.234\n", "", "line 2: the number could be"),
        ("a;n\nb;1.234\n", "--column n", "line 2, column \"n\": the number could be"),
        ("0.5\n0,5\n", "", "line 2: the file's decimal mark is '.'"),
        ("0.5\n", "--decimal-mark comma", "line 1: the file's decimal mark is ','"),
        ("1\n1.234,\n", "", "line 2: it is not a number"),
    ] {
        folder.write("in.csv", file);
        folder.refused(&format!("{ENCRYPT} {options}"), cause);
    }
}

#[test]
fn broken_tables_are_refused() {
    let folder = Folder::new();
    for (file, cause) in [
        ("", "in.csv: the file is empty"),
        ("a,n\n", "no rows of data"),
        ("a,b\n1,2\n", "no header that names \"n\""),
        ("n,a,N\n1,2,3\n", "line 1: two columns are named \"n\""),
        ("a,n\nx,1,5\n", "line 2: the row has 3 cells, and the header 2"),
        ("a,n\n\"two\r\nlines\",1\nx\n", "line 4: the row has only 1 of the header's 2 cells"),
        ("n,a\n1,\"open\n2,y\n", "line 2: a cell opens a quote that is never closed"),
        ("n,a\n1,\"open\n2,\"y\"\n", "line 2: a cell opens a quote that does not close at its end"),
        ("a,n\nx,1\n\u{feff}a,n\ny,2\n", "line 3: the row repeats the header"),
        ("a,n\nx,?\n", "line 2, column \"n\": the number is missing"),
        ("a,n\nx,#DIV/0!\n", "line 2, column \"n\": it is not a number"),
    ] {
        folder.write("in.csv", file);
        folder.refused(&format!("{ENCRYPT} --column n"), cause);
    }
}
