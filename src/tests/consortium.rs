//! A store, a lead and three owners, each with a roster of its own, and small inputs for them.

use std::sync::LazyLock;

use crate::link::testing::{self, LEAD, STORE, identity};
use crate::paillier::fixtures;
use crate::*;

pub const OWNERS: [&str; 3] = ["ann", "bob", "cy"];
/// Rules under which a party that holds them objects to nothing.
pub const LOOSE: &str = "loose";
pub const DEFAULT: &str = "{}";

pub static SHARES: LazyLock<Vec<KeyShare>> = LazyLock::new(|| fixtures::secret_key().split(2, 2).unwrap());
pub static OWNER_KEYS: LazyLock<[OwnerSecretKey; 3]> =
    LazyLock::new(|| OWNERS.map(|_| OwnerSecretKey::generate(key()).unwrap()));

pub static TEXT: LazyLock<TextSchema> =
    LazyLock::new(|| TextSchema::new(&["sport", "weather"], &TextFeatures::hashed(16).unwrap(), 4, 9).unwrap());
pub static BASKETS: LazyLock<BasketSchema> = LazyLock::new(|| BasketSchema::new(&["ale", "bun", "cod"]).unwrap());
pub static TABLE: LazyLock<TableSchema> = LazyLock::new(|| {
    let x = Column::numeric("x", &Range::integers(0, 99).unwrap(), false).unwrap();
    TableSchema::new(vec![x], &["no", "yes"]).unwrap()
});

pub fn key() -> &'static PublicKey {
    fixtures::secret_key().public_key()
}

/// Everyone, under [`LOOSE`] rules or these in JSON.
pub fn roster(rules: &str) -> Roster {
    let mut roster = testing::roster(&[STORE, LEAD]);
    for (name, secret) in OWNERS.iter().zip(&*OWNER_KEYS) {
        roster.add_owner(name, &identity(name).public(), secret.public_key()).unwrap();
    }
    let rules = if rules == LOOSE { Rules::unrestricted() } else { Rules::from_json(rules).unwrap() };
    roster.set_rules(&rules).unwrap();
    roster
}

pub fn owner(name: &str, roster: &Roster) -> Owner {
    let place = OWNERS.iter().position(|known| *known == name).unwrap();
    Owner::new(&identity(name), &OWNER_KEYS[place], roster).unwrap()
}

pub struct Servers {
    pub store: Store,
    pub lead: Node,
    pub network: LocalNetwork,
}

impl Servers {
    pub fn on(stores: &Roster, leads: &Roster) -> Self {
        let store = Store::new(&identity(STORE), &SHARES[0], stores).unwrap();
        let lead = Node::new(&identity(LEAD), &SHARES[1], leads).unwrap();
        lead.set_journal(&Journal::new(key())).unwrap();
        let mut network = LocalNetwork::new();
        network.add_server(LEAD, lead.serve().unwrap());
        Self { store, lead, network }
    }

    /// A store whose host objects to nothing, and a lead with these rules.
    pub fn with_lead(rules: &str) -> Self {
        Self::on(&roster(LOOSE), &roster(rules))
    }

    /// A new lead, which has nothing of the old but its saved journal.
    pub fn restart_lead(&mut self, rules: &str) {
        let journal = Journal::from_bytes(key(), &self.lead.journal().to_bytes()).unwrap();
        self.lead = Node::new(&identity(LEAD), &SHARES[1], &roster(rules)).unwrap();
        self.lead.set_journal(&journal).unwrap();
        self.network.add_server(LEAD, self.lead.serve().unwrap());
    }

    pub fn run<T>(&mut self, job: impl FnOnce(&Store) -> Result<Task<T>>) -> Result<T> {
        self.network.run(STORE, job(&self.store)?, |_| ())
    }

    pub fn mine(&mut self, collection: &BasketCollection, support: u64) -> Result<FrequentItemsets> {
        self.run(|store| store.mine_itemsets(collection, &Mining::new(MinSupport::Count(support))))
    }

    pub fn train_text(&mut self, corpus: &TextCorpus) -> Result<TextModel> {
        self.run(|store| store.train_text(corpus))
    }

    /// The labels that the asker gets for a document on sport and one on the weather.
    pub fn ask(&mut self, model: &TextModel, asker: &str) -> Result<Vec<usize>> {
        let asker = owner(asker, &roster(LOOSE));
        let query = text_query(&asker);
        let answer = self.run(|store| store.classify_text(model, &query))?;
        asker.text_labels(&query, &answer)
    }
}

fn documents(texts: &[&str]) -> Documents {
    let mut documents = Documents::new(TEXT.features());
    texts.iter().for_each(|text| documents.push_text(text).unwrap());
    documents
}

pub fn text_upload(owner: &Owner) -> Vec<u8> {
    owner.text_upload(&TEXT, "first", &documents(&["goal goal team", "rain rain wind"]), &["sport", "weather"]).unwrap()
}

pub fn text_query(asker: &Owner) -> Vec<u8> {
    asker.text_query(&TEXT, &documents(&["goal", "rain"])).unwrap()
}

/// All the baskets have ale, and the first has a bun too.
pub fn basket_upload(owner: &Owner, count: usize) -> Result<Vec<u8>> {
    let mut baskets = Baskets::new(&BASKETS);
    (0..count).try_for_each(|place| baskets.push(&["ale", "bun"][..if place == 0 { 2 } else { 1 }]))?;
    owner.basket_upload("first", &baskets)
}

pub fn logistic_upload(owner: &Owner) -> Vec<u8> {
    let mut rows = Rows::new(&TABLE);
    for x in 0..10 {
        rows.push_text(&[&x.to_string()], Some(if x % 3 == 0 { "yes" } else { "no" })).unwrap();
    }
    owner.logistic_upload("first", &rows).unwrap()
}

/// An upload by each of these owners, made under these rules.
pub fn corpus(owners: &[&str], rules: &str) -> TextCorpus {
    let mut corpus = TextCorpus::new(key(), &TEXT);
    for name in owners {
        corpus.add(&roster(LOOSE), &text_upload(&owner(name, &roster(rules)))).unwrap();
    }
    corpus
}

/// Likewise, of `count` baskets each.
pub fn baskets(owners: &[&str], count: usize, rules: &str) -> BasketCollection {
    let mut collection = BasketCollection::new(key(), &BASKETS);
    for name in owners {
        collection.add(&roster(LOOSE), &basket_upload(&owner(name, &roster(rules)), count).unwrap()).unwrap();
    }
    collection
}

pub fn numbers(min: i128, max: i128, values: &[i64]) -> Ciphertexts {
    key().encrypt(&Plaintexts::from_i64(&Range::integers(min, max).unwrap(), values).unwrap()).unwrap()
}
