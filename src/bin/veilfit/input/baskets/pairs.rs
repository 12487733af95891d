//! The layout `pairs`: a row for each basket's id and item, in any order.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use veilfit::value_key;

use super::header::{Header, names_baskets, names_items};
use super::{BasketFile, Row};
use crate::io::Io;

const NEEDED: &str = "name the column of basket ids with --basket, and that of items with --item";

/// The places of the two columns that count.
struct Roles {
    basket: usize,
    item: usize,
    /// Whether only their order tells which is which.
    by_order: bool,
}

impl Roles {
    /// As the options say, or else the columns' names, or else their order.
    fn of(header: &Header, basket: Option<&str>, item: Option<&str>) -> Result<Self> {
        let find = |stated: Option<&str>, is_usual: fn(&str) -> bool| {
            let usual: Vec<_> = header.named().filter(|&place| is_usual(&header.names[place])).collect();
            let stated = stated.map(|name| header.place_of(name)).transpose()?;
            anyhow::Ok(stated.or_else(|| (usual.len() == 1).then(|| usual[0])))
        };
        let basket = find(basket, names_baskets)?;
        let item = find(item, names_items)?;
        let by_order = basket.is_none() && item.is_none();
        let named: Vec<_> = header.named().collect();
        match (basket, item, named.as_slice()) {
            (Some(basket), Some(item), _) if basket != item => Ok(Self { basket, item, by_order }),
            (Some(basket), None, &[one, other]) => {
                Ok(Self { basket, item: if basket == one { other } else { one }, by_order })
            }
            (None, Some(item), &[one, other]) => {
                Ok(Self { basket: if item == one { other } else { one }, item, by_order })
            }
            (None, None, &[basket, item]) => Ok(Self { basket, item, by_order }),
            _ => bail!("{}: the columns are {:?}; {NEEDED}", header.line, header.names),
        }
    }
}

pub fn read(
    io: &mut Io,
    file: &mut BasketFile,
    rows: impl Iterator<Item = Result<Row>>,
    basket_column: Option<&str>,
    item_column: Option<&str>,
) -> Result<()> {
    let name = file.name().to_owned();
    let (header, rows) = Header::split(io, &name, rows)?;
    let roles = Roles::of(&header, basket_column, item_column)?;
    let basket_column = &header.names[roles.basket];
    let item_column = &header.names[roles.item];

    // Each id's spelling and basket, under its key.
    let mut ids: HashMap<String, (String, usize)> = HashMap::new();
    let mut count = 0;
    for row in rows {
        let Row { line, cells } = row?;
        let id = &cells[roles.basket];
        let is_spreadsheet_error = id.starts_with('#') && id.ends_with(['!', '?']);
        let is_id = id.contains(char::is_alphanumeric) && !is_spreadsheet_error;
        ensure!(is_id, "{line}, column {basket_column:?}: the basket's id is missing");
        let key = value_key(id);
        if !ids.contains_key(&key) {
            ids.insert(key.clone(), (id.clone(), file.start_basket()?));
        }
        let (spelling, basket) = &ids[&key];
        // Generated ids do differ in case alone.
        let is_same = spelling == id || id.parse::<f64>().is_ok();
        ensure!(is_same, "{line}, column {basket_column:?}: {spelling:?} and {id:?} could be one basket or two");
        file.put(*basket, &cells[roles.item], &line)?;
        count += 1;
    }

    let items = || file.items().iter().map(|item| item.name.as_str());
    let is_data = ids.contains_key(&value_key(basket_column))
        || basket_column.parse::<f64>().is_ok()
        || items().any(|item| item == item_column);
    ensure!(!is_data, "{}: this layout needs a header, such as order,item", header.line);
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let looks_swapped = roles.by_order && items().all(has_digit) && !ids.keys().all(|id| has_digit(id));
    ensure!(!looks_swapped, "{name}: the ids could be in {basket_column:?} or in {item_column:?}; {NEEDED}");
    let holds_lists = count > 1 && count == ids.len() && items().any(|item| item.contains([',', ';', '|']));
    ensure!(!holds_lists, "{name}: the column {item_column:?} seems to hold lists; this layout has one item a row");
    io.note(format!("{name}: the baskets are by {basket_column:?}, and their items are in {item_column:?}"));
    Ok(())
}
