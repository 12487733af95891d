//! The parties whose secrets are in tests/fixtures/v1, and the small inputs that they work on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use veilfit::*;

/// They hold shares 1 to 4, of which any 3 decrypt.
pub const SERVERS: [(&str, Role); 4] =
    [("store", Role::Store), ("lead", Role::Lead), ("node", Role::Node), ("spare", Role::Lead)];
/// They are also the federation's organisations, and the store is its server.
pub const OWNERS: [&str; 3] = ["ann", "bob", "cy"];
/// Every job, on the few rows of one owner. The fixtures of format 2 were made under these.
pub const RULES: &str = r#"{
    "jobs": ["multiply", "compare", "compare_openly", "ln", "deliver", "train_text", "classify_text", "mine_itemsets",
        "deliver_supports", "train_logistic", "classify_logistic"],
    "min_owners": 1, "min_rows": 1, "min_count": 1
}"#;

pub fn path(name: &str) -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|root| root.join("tests/fixtures"));
    folders.find(|folder| folder.is_dir()).unwrap().join(name)
}

/// A fixture, such as `v1/all.roster`. It is read once and never freed.
pub fn file(name: &str) -> &'static [u8] {
    static FILES: Mutex<BTreeMap<String, &[u8]>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap().entry(name.into()).or_insert_with(|| std::fs::read(path(name)).expect(name).leak())
}

pub fn identity(name: &str) -> Identity {
    Identity::from_bytes(file(&format!("v1/{name}.identity"))).unwrap()
}

pub static SECRET: LazyLock<SecretKey> = LazyLock::new(|| SecretKey::from_bytes(file("v1/dealer.secret-key")).unwrap());
pub static ROSTER: LazyLock<Roster> = LazyLock::new(|| roster().unwrap());
pub static FEDERATION: LazyLock<Federation> =
    LazyLock::new(|| Federation::from_bytes(file("v1/all.federation")).unwrap());
pub static HOLDERS: LazyLock<[(Identity, KeyShare); 4]> = LazyLock::new(|| {
    SERVERS.map(|(name, _)| (identity(name), KeyShare::from_bytes(file(&format!("v1/{name}.share"))).unwrap()))
});
pub static OWNER_KEYS: LazyLock<[OwnerSecretKey; 3]> = LazyLock::new(|| {
    OWNERS.map(|name| OwnerSecretKey::from_bytes(file(&format!("v1/{name}.owner-secret-key"))).unwrap())
});
pub static ANN: LazyLock<Owner> = LazyLock::new(|| Owner::new(&identity("ann"), &OWNER_KEYS[0], &ROSTER).unwrap());
pub static ORGANISATIONS: LazyLock<[Organisation; 3]> = LazyLock::new(|| {
    OWNERS.map(|name| Organisation::new(&identity(name), &organisation_key(name), &FEDERATION).unwrap())
});

pub fn key() -> &'static PublicKey {
    SECRET.public_key()
}

pub fn organisation_key(name: &str) -> SecretKey {
    SecretKey::from_bytes(file(&format!("v1/{name}.secret-key"))).unwrap()
}

pub fn roster() -> Result<Roster> {
    let mut roster = Roster::new(key());
    roster.set_name("trial")?;
    roster.set_rules(&Rules::from_json(RULES)?)?;
    for (name, role) in SERVERS {
        roster.add_server(name, role, &identity(name).public())?;
    }
    for (name, secret) in OWNERS.into_iter().zip(&*OWNER_KEYS) {
        roster.add_owner(name, &identity(name).public(), secret.public_key())?;
    }
    Ok(roster)
}

pub fn federation() -> Result<Federation> {
    let mut federation = Federation::new("server", &identity("store").public())?;
    for name in OWNERS {
        federation.add(name, &identity(name).public(), organisation_key(name).public_key())?;
    }
    Ok(federation)
}

pub fn store() -> Store {
    Store::new(&HOLDERS[0].0, &HOLDERS[0].1, &ROSTER).unwrap()
}

pub type Observer<'a> = &'a mut dyn FnMut(Observed);

/// The servers on a network. Their links last from one job to the next.
pub struct Servers {
    pub store: Store,
    /// The first lead, which is serving on the network.
    pub lead: Node,
    pub network: LocalNetwork,
    pub knn_client: Option<KnnClient>,
    /// The length of each message that the store has made for an owner.
    pub delivered: Vec<usize>,
}

impl Servers {
    pub fn start() -> Self {
        Self::on(&ROSTER)
    }

    pub fn on(roster: &Roster) -> Self {
        let [(identity, share), others @ ..] = &*HOLDERS;
        let store = Store::new(identity, share, roster).unwrap();
        let nodes = others.each_ref().map(|(identity, share)| Node::new(identity, share, roster).unwrap());
        let mut network = LocalNetwork::new();
        for ((name, _), node) in SERVERS[1..].iter().zip(&nodes) {
            network.add_server(name, node.serve().unwrap());
        }
        Self { store, lead: nodes[0].clone(), network, knn_client: None, delivered: Vec::new() }
    }

    pub fn run<T>(&mut self, observer: Observer, job: impl FnOnce(&Store) -> Result<Task<T>>) -> Result<T> {
        self.network.run("store", job(&self.store)?, observer)
    }

    pub fn deliver(
        &mut self,
        observer: Observer,
        job: impl FnOnce(&Store) -> Result<Task<Vec<u8>>>,
    ) -> Result<Vec<u8>> {
        self.run(observer, job).inspect(|delivery| self.delivered.push(delivery.len()))
    }

    /// Asks a kNN model owner, who joins the network at the first call.
    pub fn nearest(&mut self, observer: Observer, model: &KnnModel, queries: &Rows) -> Result<Vec<usize>> {
        if self.knn_client.is_none() {
            let (owner, client) = (identity("ann"), identity("bob"));
            self.network.add_server(KNN_OWNER, model.serve(&owner, &client.public())?);
            self.knn_client = Some(KnnClient::new(&client, &owner.public(), model.schema())?);
        }
        self.network.run(KNN_CLIENT, self.knn_client.as_ref().unwrap().classify(queries)?, observer)
    }
}

/// One job on servers of its own.
pub fn run<T>(job: impl FnOnce(&Store) -> Result<Task<T>>) -> Result<T> {
    Servers::start().run(&mut |_| (), job)
}

/// The result of the federation's server, then each organisation's.
pub fn run_federation<T>(
    observer: Observer,
    serve: impl FnOnce(Aggregator) -> Result<Task<T>>,
    join: impl Fn(usize, &Organisation) -> Result<Task<T>>,
) -> Vec<Result<T>> {
    let server = ("server", serve(Aggregator::new(&HOLDERS[0].0, &FEDERATION).unwrap()).unwrap());
    let members = ORGANISATIONS.iter().enumerate().map(|(place, own)| (own.name(), join(place, own).unwrap()));
    LocalNetwork::new().run_all([server].into_iter().chain(members), observer).unwrap()
}

pub fn small(values: &[i64]) -> Plaintexts {
    Plaintexts::from_i64(&Range::integers(-9, 9).unwrap(), values).unwrap()
}

pub static TEXT: LazyLock<TextSchema> = LazyLock::new(|| text_schema(&TextFeatures::hashed(16).unwrap()));
pub static BASKETS: LazyLock<BasketSchema> =
    LazyLock::new(|| BasketSchema::new(&["ale", "bun", "cod", "dal"]).unwrap());
pub static TABLE: LazyLock<TableSchema> = LazyLock::new(|| {
    let x = Column::numeric("x", &Range::parse("-9.9", "9.9", 1).unwrap(), true).unwrap();
    TableSchema::new(vec![x, Column::categorical("colour", &["red", "green"]).unwrap()], &["no", "yes"]).unwrap()
});

pub fn text_schema(features: &TextFeatures) -> TextSchema {
    TextSchema::new(&["sport", "weather"], features, 3, 9).unwrap()
}

/// The secrets that a job works on.
pub struct Inputs {
    pub x: [i64; 3],
    pub y: [i64; 3],
    /// A class and a text.
    documents: &'static [(&'static str, &'static str)],
    asked_documents: [&'static str; 2],
    baskets: [&'static [&'static str]; 4],
    /// Two cells and a label.
    rows: [[&'static str; 3]; 4],
    asked_rows: [[&'static str; 2]; 2],
    /// What every classifier says of the documents or rows asked about.
    pub labels: [usize; 2],
    /// The itemsets that two baskets or more hold, each with its support.
    pub frequent: &'static str,
}

/// Two sets with the same public sizes and little else in common. The fixtures are made of the first.
pub static INPUTS: [Inputs; 2] = [
    Inputs {
        x: [-2, 3, 9],
        y: [4, 3, -9],
        documents: &[("sport", "goal goal team"), ("weather", "rain rain wind"), ("sport", "team")],
        asked_documents: ["a goal, a goal", "rain"],
        baskets: [&["ale", "bun"], &["ale", "bun", "cod"], &["ale"], &["dal"]],
        rows: [["-5", "red", "no"], ["4", "green", "yes"], ["-3.5", "red", "no"], ["6", "green", "yes"]],
        asked_rows: [["-4", "red"], ["5", "green"]],
        labels: [0, 1],
        frequent: "ale 3, bun 2, ale bun 2",
    },
    Inputs {
        x: [1, 0, 0],
        y: [0, 0, 0],
        documents: &[("weather", "goal goal goal goal"), ("sport", "rain rain rain rain")],
        asked_documents: ["goal", ""],
        baskets: [&["cod"], &["cod"], &["dal"], &["dal"]],
        rows: [["9.9", "", "no"], ["9", "", "no"], ["8", "", "no"], ["-9.9", "green", "yes"]],
        asked_rows: [["-9.9", "green"], ["9.9", ""]],
        labels: [1, 0],
        frequent: "cod 2, dal 2",
    },
];

fn documents<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<Documents> {
    let mut documents = Documents::new(TEXT.features());
    texts.into_iter().try_for_each(|text| documents.push_text(text)).map(|()| documents)
}

impl Inputs {
    pub fn text_upload(&self, id: &str) -> Result<Vec<u8>> {
        let (labels, texts): (Vec<_>, Vec<_>) = self.documents.iter().copied().unzip();
        ANN.text_upload(&TEXT, id, &documents(texts)?, &labels)
    }

    pub fn text_query(&self) -> Result<Vec<u8>> {
        self.text_query_by(&ANN)
    }

    pub fn text_query_by(&self, asker: &Owner) -> Result<Vec<u8>> {
        asker.text_query(&TEXT, &documents(self.asked_documents)?)
    }

    pub fn basket_upload(&self, id: &str) -> Result<Vec<u8>> {
        let mut baskets = Baskets::new(&BASKETS);
        self.baskets.iter().try_for_each(|basket| baskets.push(basket))?;
        ANN.basket_upload(id, &baskets)
    }

    pub fn rows(&self) -> Rows {
        let mut rows = Rows::new(&TABLE);
        self.rows.iter().for_each(|[cells @ .., label]| rows.push_text(cells, Some(label)).unwrap());
        rows
    }

    pub fn asked_rows(&self) -> Rows {
        let mut rows = Rows::new(&TABLE);
        self.asked_rows.iter().for_each(|cells| rows.push_text(cells, None).unwrap());
        rows
    }

    /// The first organisation has all the rows.
    pub fn train_bayes(&self, observer: Observer) -> Vec<Result<BayesModel>> {
        let join = |place, own: &Organisation| {
            let mut tally = BayesTally::new(&TABLE)?;
            tally.add(&if place == 0 { self.rows() } else { Rows::new(&TABLE) })?;
            own.train_bayes(&tally)
        };
        run_federation(observer, |server| server.train_bayes(&TABLE), join)
    }
}

pub fn text_corpus(upload: &[u8]) -> Result<TextCorpus> {
    let mut corpus = TextCorpus::new(key(), &TEXT);
    corpus.add(&ROSTER, upload).map(|_| corpus)
}

pub fn basket_collection(upload: &[u8]) -> Result<BasketCollection> {
    let mut collection = BasketCollection::new(key(), &BASKETS);
    collection.add(&ROSTER, upload).map(|_| collection)
}

pub fn logistic_collection(upload: &[u8]) -> Result<LogisticCollection> {
    let mut collection = LogisticCollection::new(key(), &TABLE);
    collection.add(&ROSTER, upload).map(|_| collection)
}

/// The name of every run and delivery.
pub const SUBJECT: &str = "example";

pub fn mine(store: &Store, collection: &BasketCollection) -> Result<Task<FrequentItemsets>> {
    store.mine_itemsets(collection, &Mining::new(MinSupport::Count(2)))
}

/// The itemsets in a delivery, written as in [`Inputs::frequent`].
pub fn supports(delivery: &[u8]) -> Result<String> {
    let supports = ANN.open_supports(&BASKETS, delivery, SUBJECT)?;
    let entry = |Itemset { items, support }: &_| format!("{} {support}", BASKETS.names(items).join(" "));
    Ok(supports.itemsets().iter().map(entry).collect::<Vec<_>>().join(", "))
}

pub fn train_logistic(store: &Store, collection: &LogisticCollection) -> Result<Task<EncryptedLogisticModel>> {
    store.train_logistic(collection, SUBJECT, &["ann"], &LogisticOptions::default())
}

pub fn logistic_model(model: &EncryptedLogisticModel) -> Result<LogisticModel> {
    ANN.logistic_model(&TABLE, SUBJECT, model.delivery("ann")?)
}
