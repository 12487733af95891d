//! Opens a saved object of any kind, and finds out what it means by using it with the other fixtures.

use std::fmt::Debug;
use std::sync::LazyLock;

use veilfit::*;

use super::parties::*;
use super::settings::{Setting, with_a_budget};

/// Puts an object to use, and says what came of it.
pub type Meaning = Box<dyn FnOnce() -> Result<String>>;

fn then<T: 'static, Found: Debug>(
    object: Result<T>,
    meaning: impl FnOnce(T) -> Result<Found> + 'static,
) -> Result<Meaning> {
    let object = object?;
    Ok(Box::new(|| Ok(format!("{:?}", meaning(object)?).replace('"', ""))))
}

static SINGLE: LazyLock<Ciphertexts> =
    LazyLock::new(|| Ciphertexts::from_bytes(key(), file("v1/single.ciphertexts")).unwrap());
static KNN_OWNER_IDENTITY: LazyLock<Identity> = LazyLock::new(|| identity("ann"));

/// Loads `bytes` as an object of this kind.
pub fn open(setting: &'static Setting, kind: u8, bytes: &[u8]) -> Result<Meaning> {
    match kind {
        1 => then(PublicKey::from_bytes(bytes), encrypts_for_the_dealer),
        2 => then(SecretKey::from_bytes(bytes), decrypts_its_own),
        3 => then(KeyShare::from_bytes(bytes), |share| {
            Ok((share.index(), share.threshold(), share.holders(), with_two_more(share.partial(&SINGLE)?)?))
        }),
        4 => then(OwnerPublicKey::from_bytes(bytes), |found| {
            let seven = found.encrypt(&small(&[7]))?;
            let mut roster = ROSTER.clone();
            roster.revoke_owner("ann")?;
            roster.add_owner("ann", &identity("ann").public(), &found)?;
            let is_proved = Store::new(&HOLDERS[0].0, &HOLDERS[0].1, &roster)?.deliver(&seven, "ann", SUBJECT).is_ok();
            Ok((OWNER_KEYS[0].decrypt(&seven)?.to_i64()?, if is_proved { "proved" } else { "unproved" }))
        }),
        5 => then(OwnerSecretKey::from_bytes(bytes), |secret| {
            Ok(OWNERS.into_iter().find(|name| Owner::new(&identity(name), &secret, &ROSTER).is_ok()))
        }),
        6 => then(Ciphertexts::from_bytes(key(), bytes), |vector| {
            let by_owner = OWNER_KEYS[0].decrypt(&vector).ok().map(|values| values.to_strings());
            Ok((described(&SECRET.decrypt(&vector)?), vector.is_packed(), by_owner))
        }),
        7 => then(Partial::from_bytes(key(), bytes), with_two_more),
        8 => then(Plaintexts::from_bytes(bytes), |values| Ok(described(&values))),
        9 => then(Identity::from_bytes(bytes), |identity| Ok(name_on_the_roster(&identity.public()))),
        10 => then(PublicIdentity::from_bytes(bytes), |identity| Ok(name_on_the_roster(&identity))),
        11 => then(Roster::from_bytes(bytes), |found| {
            Owner::new(&identity("ann"), &OWNER_KEYS[0], &found)?;
            Store::new(&HOLDERS[0].0, &HOLDERS[0].1, &found)?;
            let mut expected = ROSTER.clone();
            expected.set_name(found.name())?;
            expected.set_rules(found.rules())?;
            let rules = [("default rules", Rules::default()), ("loose rules", Rules::from_json(RULES)?)];
            let rules = rules.into_iter().find(|(_, rules)| rules == found.rules()).map(|(name, _)| name);
            Ok((found == expected, found.name().to_owned(), rules))
        }),
        12 => then(delivered(bytes), Ok),
        13 => then(TextSchema::from_bytes(bytes), |schema| {
            let features =
                [TextFeatures::hashed(16), TextFeatures::counted(5), TextFeatures::vocabulary(&["rain", "goal", "雨"])];
            let which = features.iter().position(|features| features.as_ref() == Ok(schema.features()));
            Ok((schema.classes().to_vec(), schema.max_uploads(), schema.max_count(), which))
        }),
        14 => {
            let mut corpus = TextCorpus::new(key(), &TEXT);
            then(corpus.add(&setting.roster, bytes), move |_| {
                Ok((ids(corpus.uploads()), train_text(setting, &corpus)?))
            })
        }
        15 => then(TextCorpus::from_bytes(key(), bytes), |mut corpus| {
            let is_used = is_used(corpus.add(&ROSTER, &INPUTS[0].text_upload("withdrawn")?));
            Ok((ids(corpus.uploads()), is_used, train_text(setting, &corpus)?))
        }),
        16 => then(TextModel::from_bytes(key(), bytes), |model| classify_text(setting, &model)),
        17 => {
            let query = bytes.to_vec();
            then(setting.store().classify_text(&setting.text_model, bytes), move |task| {
                ANN.text_labels(&query, &setting.run(|_| Ok(task))?)
            })
        }
        18 => then(TableSchema::from_bytes(bytes), |schema| Ok(TableSchema::from_json(&schema.to_json())? == *TABLE)),
        19 => then(Journal::new(key()).withdraw(&setting.roster, bytes), |id| Ok(ids([&id].into_iter()))),
        20 => then(Journal::from_bytes(key(), bytes), |journal| {
            let listing: String = journal.to_json().split([' ', '\n', '"']).collect();
            Ok((listing, refusals(setting, &journal)?))
        }),
        30 => then(Federation::from_bytes(bytes), |found| Ok(found == federation()?)),
        40 => then(KnnModel::from_bytes(&KNN_OWNER_IDENTITY, bytes), |model| {
            Ok((model.rows(), model.k(), Servers::start().nearest(&mut |_| (), &model, &INPUTS[0].asked_rows())?))
        }),
        50 => then(BasketSchema::from_bytes(bytes), |schema| Ok(schema.items().to_vec())),
        51 => {
            let mut collection = BasketCollection::new(key(), &BASKETS);
            then(collection.add(&setting.roster, bytes), move |id| {
                let own = setting.ann.open_baskets(&BASKETS, collection.fetch(&id)?)?;
                let baskets = Vec::from_iter((0..own.len()).flat_map(|basket| own.get(basket)));
                Ok((baskets, mine_and_deliver(setting, &collection)?))
            })
        }
        52 => then(BasketCollection::from_bytes(key(), bytes), |mut collection| {
            let is_used = is_used(collection.add(&ROSTER, &INPUTS[0].basket_upload("withdrawn")?));
            Ok((ids(collection.uploads()), is_used, mine_and_deliver(setting, &collection)?))
        }),
        53 => then(FrequentItemsets::from_bytes(key(), bytes), |found| {
            Ok((found.baskets(), deliver_supports(setting, &found)?))
        }),
        60 => {
            let mut collection = LogisticCollection::new(key(), &TABLE);
            then(collection.add(&setting.roster, bytes), move |_| fit(setting, &collection))
        }
        61 => then(LogisticCollection::from_bytes(key(), bytes), |collection| fit(setting, &collection)),
        62 => then(EncryptedLogisticModel::from_bytes(key(), bytes), |model| {
            let query = setting.ann.logistic_query(&INPUTS[0].asked_rows())?;
            let answer = setting.run(|store| store.classify_logistic(&model, &query))?;
            Ok((chances(&logistic_model(&model)?)?, ANN.logistic_labels(&query, &answer)?))
        }),
        63 => {
            let query = bytes.to_vec();
            then(setting.store().classify_logistic(&setting.logistic_model, bytes), move |task| {
                ANN.logistic_labels(&query, &setting.run(|_| Ok(task))?)
            })
        }
        _ => then(PublicKey::from_bytes(bytes), |_| Ok("an unknown kind")),
    }
}

/// An object of a kind that has changed since format 1, as this release saves it after loading it.
pub fn saved_again(kind: u8, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    Ok(Some(match kind {
        4 => OwnerPublicKey::from_bytes(bytes)?.to_bytes(),
        10 => PublicIdentity::from_bytes(bytes)?.to_bytes(),
        11 => Roster::from_bytes(bytes)?.to_bytes(),
        15 => TextCorpus::from_bytes(key(), bytes)?.to_bytes()?,
        16 => TextModel::from_bytes(key(), bytes)?.to_bytes()?,
        52 => BasketCollection::from_bytes(key(), bytes)?.to_bytes(),
        53 => FrequentItemsets::from_bytes(key(), bytes)?.to_bytes()?,
        61 => LogisticCollection::from_bytes(key(), bytes)?.to_bytes(),
        62 => EncryptedLogisticModel::from_bytes(key(), bytes)?.to_bytes()?,
        _ => return Ok(None),
    }))
}

/// Loads `json` as whichever form it is.
pub fn open_json(json: &str) -> Result<Meaning> {
    then(TableSchema::from_json(json), |schema| Ok(TableSchema::from_bytes(&schema.to_bytes())? == *TABLE))
        .or_else(|_| then(BayesModel::from_json(json), |model| model.predict(&INPUTS[0].asked_rows())))
        .or_else(|_| then(LogisticModel::from_json(json), |model| chances(&model)))
        .or_else(|_| then(PublicKey::from_phe(json.as_bytes()), encrypts_for_the_dealer))
        .or_else(|_| then(SecretKey::from_phe(json.as_bytes()), decrypts_its_own))
        .or_else(|_| {
            let vector = Ciphertexts::from_phe(key(), small(&[]).range(), json.as_bytes());
            then(vector, |vector| SECRET.decrypt(&vector)?.to_i64())
        })
}

fn described(values: &Plaintexts) -> String {
    format!("{} in {}", values.to_strings().join(" and "), values.range())
}

fn encrypts_for_the_dealer(found: PublicKey) -> Result<(bool, Vec<i64>)> {
    let seven = small(&[7]);
    let imported = Ciphertexts::import(key(), seven.range(), &found.encrypt(&seven)?.export()?)?;
    Ok((found == *key(), SECRET.decrypt(&imported)?.to_i64()?))
}

fn decrypts_its_own(secret: SecretKey) -> Result<Vec<i64>> {
    secret.decrypt(&secret.public_key().encrypt(&small(&[7]))?)?.to_i64()
}

fn with_two_more(partial: Partial) -> Result<Vec<String>> {
    let others: Vec<_> =
        HOLDERS.iter().map(|(_, share)| share).filter(|share| share.index() != partial.index()).collect();
    let partials = [&partial, &others[0].partial(&SINGLE)?, &others[1].partial(&SINGLE)?];
    Ok(key().combine(&SINGLE, &partials)?.plaintexts.to_strings())
}

/// A roster refuses an identity that it has already, and says whose it is.
fn name_on_the_roster(identity: &PublicIdentity) -> Option<String> {
    let refusal = ROSTER.clone().add_server("new", Role::Node, identity).err()?;
    refusal.to_string().split_once("belongs to ").map(|(_, name)| name.to_owned())
}

fn delivered(bytes: &[u8]) -> Result<String> {
    let labels = |labels| format!("{labels:?}");
    (ANN.open(bytes, SUBJECT).map(|values| described(&values)))
        .or_else(|_| ANN.text_labels(file("v1/ann.text-query"), bytes).map(labels))
        .or_else(|_| ANN.logistic_labels(file("v1/ann.logistic-query"), bytes).map(labels))
        .or_else(|_| supports(bytes))
        .or_else(|_| ANN.logistic_model(&TABLE, SUBJECT, bytes).map(|model| model.to_json()))
}

fn ids<'a>(uploads: impl Iterator<Item = &'a UploadId>) -> Vec<String> {
    uploads.map(|UploadId { owner, id }| format!("{id} by {owner}")).collect()
}

fn is_used(added: Result<UploadId>) -> bool {
    added.is_err_and(|refusal| refusal.to_string().contains("has been used before"))
}

/// What a lead with this journal says to a withdrawn upload, to a query that it has counted, and to a new one.
fn refusals(setting: &Setting, journal: &Journal) -> Result<[Option<&'static str>; 3]> {
    let mut servers = with_a_budget(journal)?;
    let corpus = text_corpus(&INPUTS[0].text_upload("withdrawn")?)?;
    let run = servers.run(&mut |_| (), |store| store.train_text(&corpus)).err();
    let mut ask =
        |query: &[u8]| servers.run(&mut |_| (), |store| store.classify_logistic(&setting.logistic_model, query));
    let counted = ask(file("v2/ann.logistic-query")).err();
    let new = ask(&ANN.logistic_query(&INPUTS[0].asked_rows())?).err();
    let cause = |refusal: Error| {
        ["withdrawn by its owner", "to 4 rows"]
            .into_iter()
            .find(|cause| refusal.to_string().contains(cause))
            .unwrap_or("other")
    };
    Ok([run, counted, new].map(|refusal| refusal.map(cause)))
}

fn train_text(setting: &Setting, corpus: &TextCorpus) -> Result<Vec<usize>> {
    classify_text(setting, &setting.run(|store| store.train_text(corpus))?)
}

fn classify_text(setting: &Setting, model: &TextModel) -> Result<Vec<usize>> {
    let query = INPUTS[0].text_query_by(&setting.ann)?;
    ANN.text_labels(&query, &setting.run(|store| store.classify_text(model, &query))?)
}

fn mine_and_deliver(setting: &Setting, collection: &BasketCollection) -> Result<String> {
    deliver_supports(setting, &setting.run(|store| mine(store, collection))?)
}

fn deliver_supports(setting: &Setting, found: &FrequentItemsets) -> Result<String> {
    supports(&setting.run(|store| store.deliver_supports(found, "ann", SUBJECT))?)
}

fn fit(setting: &Setting, collection: &LogisticCollection) -> Result<Vec<String>> {
    chances(&logistic_model(&setting.run(|store| train_logistic(store, collection))?)?)
}

/// The probability of the second label, for each row asked about.
fn chances(model: &LogisticModel) -> Result<Vec<String>> {
    let both = model.probabilities(&INPUTS[0].asked_rows())?;
    Ok(both.chunks(2).map(|labels| format!("{:.2}", labels[1])).collect())
}
