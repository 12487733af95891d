//! `veilfit itemsets --layout`, on tables of baskets as people save them.

use crate::support::Folder;

/// Whether each basket has bread, jam and milk.
const BASKETS: [[bool; 3]; 5] =
    [[true, false, true], [true, true, true], [false, true, false], [true, false, true], [false, false, true]];

/// A row for each basket, after `start` with the basket's number in place of `#`.
fn columns(header: &str, start: &str, [no, yes]: [&str; 2]) -> String {
    let row = |(number, basket): (usize, &[bool; 3])| {
        let cells = basket.map(|has| if has { yes } else { no });
        format!("{}{}\n", start.replace('#', &number.to_string()), cells.join(","))
    };
    format!("{header}\n{}", String::from_iter(BASKETS.iter().enumerate().map(row)))
}

/// A `row` for each basket `#` and item `@`, by item, so that no basket's rows are together.
fn pairs(header: &str, row: &str) -> String {
    let mut text = format!("{header}\n");
    for (place, item) in ["bread", "jam", "milk"].into_iter().enumerate() {
        for number in (0..BASKETS.len()).filter(|&number| BASKETS[number][place]) {
            text += &format!("{}\n", row.replace('#', &number.to_string()).replace('@', item));
        }
    }
    text
}

/// Each file is an owner, so one that is misread shows in the supports. None may pass for one basket a line.
fn expect_the_baskets(layout: &str, files: &[String]) {
    let folder = Folder::new();
    let mut command = format!("itemsets --keys keys --layout {layout} --min-support 0.3 --train");
    for (number, text) in files.iter().enumerate() {
        folder.write(&format!("{number}.csv"), text);
        command += &format!(" {number}.csv");
        for header in ["", "--header"] {
            folder.refused(&format!("itemsets --keys keys --min-support 2 --train {number}.csv {header}"), "--layout");
        }
    }
    let printed = folder.run(&command);
    let expected = [(3, "bread"), (2, "jam"), (4, "milk"), (3, "bread\tmilk")];
    assert_eq!(printed.lines, expected.map(|(support, items)| format!("{}\t{items}", support * files.len())));
    assert!(printed.notes.contains(&format!("of {} baskets", 5 * files.len())), "{}", printed.notes);
}

#[test]
fn a_column_for_each_item() {
    let items = "bread,jam,milk";
    let files = [
        columns(items, "", ["0", "1"]),
        columns(items, "", ["0.0", "1.0"]),
        columns("Bread,JAM,milk", "", ["FALSE", "True"]),
        columns(items, "", ["no", "Yes"]),
        columns(items, "", ["", "x"]),
        columns(items, "", ["NaN", "3"]),
        columns(items, "", ["0_0", "1_5"]).replace(',', ";").replace('_', ","),
        columns(&format!("Sales\n\n{items}"), "", ["0", "1"]),
        columns(&format!(",{items}"), "#,", ["False", "True"]),
        columns(&format!("Unnamed: 0,Order ID,{items}"), "#,900#,", ["0", "2"]),
        columns(&format!("Beleg,{items}"), "A-#,", ["0", "1"]),
        columns(items, "\"#\",", ["0", "1"]),
    ];
    expect_the_baskets("columns", &files);
}

#[test]
fn a_row_for_each_basket_and_item() {
    let files = [
        pairs("order,item", "900#,@"),
        pairs("order,item", "900#,@\n900#.0,@"),
        pairs("Product;Transaction", "@;T#"),
        pairs("Bon\tWare", "B#\t@"),
        pairs(",order,item", "7,#,@"),
        pairs("InvoiceNo,Date,Item Name,Quantity", "#,2024-05-01,@,2"),
    ];
    expect_the_baskets("pairs", &files);
}

#[test]
fn what_a_table_leaves_open_is_refused_and_an_option_settles_it() {
    let folder = Folder::new();
    let command = |options: &str| format!("itemsets --keys keys --min-support 0.8 --train a.csv {options}");
    let grid = columns("bread,jam,milk", "", ["0", "1"]);
    let with_shop = columns("shop,bread,jam,milk", "north,", ["0", "1"]);
    let wide = pairs("Tag,Bon,Ware", "Mo,#,@");
    for (layout, text, cause) in [
        ("columns", &with_shop, r#"line 2, column "shop": it is not a count"#),
        ("columns", &format!("jam,total\n{}", "0,2\n1,3\n".repeat(5)), r#""total" is never 0"#),
        ("columns", &format!("{grid}3,2,4\n"), "line 7: the row is the total"),
        ("columns", &format!("{grid}1,-1,0\n"), r#"line 7, column "jam""#),
        ("columns", &format!("{grid}1,0\n"), "line 7: the row has 2 cells, and the header 3"),
        ("columns", &grid.replacen('\n', "\n-,-,-\n", 1), "line 2: a row of dashes"),
        ("columns", &grid.repeat(2), "line 7: the row repeats the header"),
        ("columns", &grid.replace("bread,jam,milk\n", ""), "needs a header"),
        ("pairs", &wide, "with --basket, and that of items with --item"),
        ("pairs", &pairs("Ware,Bon", "@,#"), "the ids could be in"),
        ("pairs", &pairs("", "#,@"), "needs a header"),
        ("pairs", &"order,item\n1,jam\n,milk\n".into(), r#"line 3, column "order": the basket's id is missing"#),
        ("pairs", &"order,item\n1,jam\n#REF!,milk\n".into(), "the basket's id is missing"),
        ("pairs", &"order,item\naX,jam\nAx,milk\n".into(), "one basket or two"),
        ("pairs", &"order,items\n1,\"jam,milk\"\n2,jam\n".into(), "seems to hold lists"),
    ] {
        folder.write("a.csv", text);
        folder.refused(&command(&format!("--layout {layout}")), cause);
    }
    for (text, options) in
        [(with_shop, "--layout columns --ignore Shop"), (wide, "--layout pairs --basket bon --item ware")]
    {
        folder.write("a.csv", text);
        assert_eq!(folder.run(&command(options)).lines, ["4\tmilk"]);
    }

    folder.write("a.csv", "1,milk\n1,jam\n".repeat(6));
    folder.refused(&command(""), "--layout baskets");
    assert_eq!(folder.run(&command("--layout baskets")).lines, ["12\t1"]);
}

#[test]
fn baskets_of_one_length_are_not_taken_for_a_table() {
    let folder = Folder::new();
    folder.write("attributes.dat", "0 2 4\n1 2 5\n0 3 4\n".repeat(10));
    folder.write("twos.csv", "jam,milk\nbread,milk\n".repeat(10));
    folder.write("padded.csv", format!("item1,item2,item3\n{}", "A1,B2,C3\nA1,,\nB2,C3,\n".repeat(10)));
    let run =
        |file: &str| folder.run(&format!("itemsets --keys keys --min-support 20 --max-size 1 --train {file}")).lines;
    assert_eq!(run("attributes.dat"), ["20\t0", "20\t2", "20\t4"]);
    assert_eq!(run("twos.csv"), ["20\tmilk"]);
    assert_eq!(run("padded.csv --header"), ["20\tA1", "20\tB2", "20\tC3"]);
}
