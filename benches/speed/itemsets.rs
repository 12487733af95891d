//! Frequent itemsets, at a support of 5%, in baskets of 100 items. The baskets grow with the scale.

use anyhow::{Result, ensure};
use veilfit::*;

use crate::deployment::{ASKER, Deployment, STORE, measure_upload, secret_key};
use crate::meter::Meter;

const BASKETS: usize = 10_000;
const ITEMS: usize = 100;
/// These are in 44% of baskets, so that any three are frequent and no four are. The others are in 2%.
const COMMON: usize = 12;

/// Every frequent itemset that extends `items`, which all of `baskets` hold.
fn plain_search(baskets: &[&Vec<usize>], items: &[usize], least: usize, found: &mut Vec<Itemset>) {
    for item in items.last().map_or(0, |last| last + 1)..ITEMS {
        let holding: Vec<_> = baskets.iter().copied().filter(|basket| basket.contains(&item)).collect();
        if holding.len() >= least {
            let items = [items, &[item]].concat();
            plain_search(&holding, &items, least, found);
            found.push(Itemset { items, support: holding.len() as u64 });
        }
    }
}

pub fn measure(meter: &mut Meter) -> Result<()> {
    let Deployment { key, roster, store, owners, asker, .. } =
        Deployment::new(&secret_key(meter)?, &mut meter.network)?;
    let schema = BasketSchema::new(&Vec::from_iter((0..ITEMS).map(|item| format!("{item:03}"))))?;
    let (count, mut holds) =
        (BASKETS * meter.setting.scale, |item: &usize| meter.below(100) < if *item < COMMON { 44 } else { 2 });
    let table: Vec<Vec<_>> = (0..count).map(|_| (0..ITEMS).filter(&mut holds).collect()).collect();
    let mining = Mining::new(MinSupport::Count(count as u64 / 20));

    let upload = |owner: &Owner, held: &[Vec<usize>]| {
        let mut baskets = Baskets::new(&schema);
        held.iter().try_for_each(|items| baskets.push(&schema.names(items)))?;
        owner.basket_upload("1", &baskets)
    };
    let each = count / owners.len();
    let collection = meter.best("itemsets: upload and collect", 1, |network| {
        let mut collection = BasketCollection::new(&key, &schema);
        for (owner, held) in owners.iter().zip(table.chunks(each)) {
            collection.add(&roster, &network.carry(upload(owner, held)?))?;
        }
        Ok(collection)
    })?;
    let found =
        meter.best("itemsets: mine", 1, |network| network.run(STORE, store.mine_itemsets(&collection, &mining)?))?;
    let supports = meter.best("itemsets: deliver", 1, |network| {
        let delivery = network.run(STORE, store.deliver_supports(&found, ASKER, "run")?)?;
        Ok(asker.open_supports(&schema, &network.carry(delivery), "run")?)
    })?;

    let mut right = Vec::new();
    plain_search(&Vec::from_iter(&table), &[], count / 20, &mut right);
    right.sort_by_key(|itemset| (itemset.items.len(), itemset.items.clone()));
    ensure!(supports.itemsets() == right, "the itemsets are wrong");
    let candidates: usize = found.candidates().iter().sum();
    meter.total(&format!("**itemsets, {count} baskets, {candidates} candidates, in all**"))?;

    let make = || upload(&owners[0], &table[..each]);
    measure_upload(meter, "itemsets", make, |upload| BasketCollection::new(&key, &schema).add(&roster, upload))
}
