//! What may be said in public about a saved object or a JSON file: never a secret, a value or a coefficient.

use crate::base::saved::{self, Frame, Kind};
use crate::base::{KeyId, Result, error};
use crate::learn::*;
use crate::link::signed::Signed;
use crate::link::{Claim, Identity, PublicIdentity, Role, Roster, Statement};
use crate::paillier::*;
use crate::protocols::{Consent, Federation, Journal, QueryHeader, UploadId, Withdrawal};

/// Named facts, for people to read. A name may occur more than once, and later releases may add to them.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Each fact's name and value. The first is `kind`.
    pub entries: Vec<(&'static str, String)>,
    /// Whether more could be said with the public key that the object is under.
    pub needs_key: bool,
}

impl Facts {
    /// Of any saved object. With a `key`, the object must belong to it or to none.
    /// Nothing is held against a roster, so an author is only who the object says it is.
    pub fn of_saved(bytes: &[u8], key: Option<&PublicKey>) -> Result<Self> {
        let frame = saved::frame(bytes)?;
        let mut facts = Self::default();
        facts.add("kind", frame.kind.name).add("format", frame.version);
        if frame.key != KeyId::NONE {
            key.map(|key| key.id().expect(frame.key, &format!("this is {} that", frame.kind.name))).transpose()?;
            facts.add("key id", frame.key);
        }
        facts.body(frame, bytes, key)?;
        Ok(facts)
    }

    /// Of a table schema, a model, or a file of python-paillier or javallier.
    pub fn of_json(json: &str) -> Result<Self> {
        let mut facts = Self::default();
        if let Ok(schema) = TableSchema::from_json(json) {
            facts.json("a table schema").table_schema(&schema);
        } else if let Ok(model) = BayesModel::from_json(json) {
            facts.json("a naive Bayes model").table_schema(model.schema());
        } else if let Ok(model) = LogisticModel::from_json(json) {
            facts.json("a logistic model").add("rows", model.rows()).table_schema(model.schema());
        } else if let Ok(key) = PublicKey::from_phe(json.as_bytes()) {
            facts.json("a python-paillier public key").add("key id", key.id()).key(&key);
        } else if let Ok(secret) = SecretKey::from_phe(json.as_bytes()) {
            let key = secret.public_key();
            facts.json("a python-paillier private key").add("key id", key.id()).key(key);
        } else if let Some(count) = count_phe_numbers(json.as_bytes()) {
            facts.json("python-paillier's encrypted numbers").add("values", count);
        } else {
            // The parsers' own errors could quote a secret.
            return Err(error!(
                Format,
                "this is not veilfit data, nor valid JSON of a table schema, a model, or python-paillier's keys or numbers"
            ));
        }
        Ok(facts)
    }

    fn body(&mut self, frame: Frame, bytes: &[u8], key: Option<&PublicKey>) -> Result<&mut Self> {
        Ok(match frame.kind {
            Kind::PUBLIC_KEY => self.key(&PublicKey::from_bytes(bytes)?),
            Kind::SECRET_KEY => self.key(SecretKey::from_bytes(bytes)?.public_key()),
            Kind::KEY_SHARE => {
                let share = KeyShare::from_bytes(bytes)?;
                self.key(share.public_key()).holder(share.split(), share.index())
            }
            Kind::OWNER_PUBLIC_KEY => self.key(OwnerPublicKey::from_bytes(bytes)?.key()),
            Kind::OWNER_SECRET_KEY => self.key(OwnerSecretKey::from_bytes(bytes)?.public_key().key()),
            Kind::CIPHERTEXTS => {
                let (range, len) = Ciphertexts::range_and_len(bytes)?;
                self.values(&range, len)
            }
            Kind::PARTIAL => {
                let (split, index) = Partial::holder(bytes)?;
                self.holder(split, index)
            }
            Kind::PLAINTEXTS => {
                let values = Plaintexts::from_bytes(bytes)?;
                self.values(values.range(), values.len())
            }
            Kind::IDENTITY => self.identity(&Identity::from_bytes(bytes)?.public()),
            Kind::PUBLIC_IDENTITY => self.identity(&PublicIdentity::from_bytes(bytes)?),
            Kind::ROSTER => self.roster(&Roster::from_bytes(bytes)?),
            Kind::FEDERATION => self.federation(&Federation::from_bytes(bytes)?)?,
            Kind::TEXT_SCHEMA => self.text_schema(&TextSchema::from_bytes(bytes)?),
            Kind::TABLE_SCHEMA => self.table_schema(&TableSchema::from_bytes(bytes)?),
            Kind::BASKET_SCHEMA => self.basket_schema(&BasketSchema::from_bytes(bytes)?),
            Kind::TEXT_UPLOAD | Kind::BASKET_UPLOAD | Kind::LOGISTIC_UPLOAD if frame.version > 1 => {
                let Consent { id, rows, rules, .. } = self.statement(frame, bytes)?;
                self.add("id", id).add_each("rows", rows).add("rules", rules.to_json())
            }
            Kind::TEXT_QUERY | Kind::LOGISTIC_QUERY if frame.version > 1 => {
                let header: QueryHeader = self.statement(frame, bytes)?;
                self.add("rows", header.rows)
            }
            Kind::WITHDRAWAL => {
                let Withdrawal { id } = self.statement(frame, bytes)?;
                self.add("id", id)
            }
            Kind::JOURNAL => {
                self.under(key, |facts, key| Ok(facts.add("journal", Journal::from_bytes(key, bytes)?.listing())))?
            }
            Kind::DELIVERY
            | Kind::TEXT_UPLOAD
            | Kind::TEXT_QUERY
            | Kind::BASKET_UPLOAD
            | Kind::LOGISTIC_UPLOAD
            | Kind::LOGISTIC_QUERY => {
                self.add("author, unverified", Signed::split(frame.kind, frame.key, bytes)?.author)
            }
            Kind::TEXT_CORPUS => self.under(key, |facts, key| {
                let corpus = TextCorpus::from_bytes(key, bytes)?;
                Ok(facts.text_schema(corpus.schema()).uploads(corpus.uploads()))
            })?,
            Kind::TEXT_MODEL => {
                self.under(key, |facts, key| Ok(facts.text_schema(TextModel::from_bytes(key, bytes)?.schema())))?
            }
            Kind::BASKET_COLLECTION => self.under(key, |facts, key| {
                let collection = BasketCollection::from_bytes(key, bytes)?;
                Ok(facts
                    .add("baskets", collection.rows())
                    .basket_schema(collection.schema())
                    .uploads(collection.uploads()))
            })?,
            // Which itemsets are frequent is for the store and the recipients alone.
            Kind::FREQUENT_ITEMSETS => self.under(key, |facts, key| {
                let found = FrequentItemsets::from_bytes(key, bytes)?;
                Ok(facts.add("baskets", found.baskets()).basket_schema(found.schema()))
            })?,
            Kind::LOGISTIC_COLLECTION => self.under(key, |facts, key| {
                let collection = LogisticCollection::from_bytes(key, bytes)?;
                Ok(facts.add("rows", collection.rows()).table_schema(collection.schema()).uploads(collection.uploads()))
            })?,
            Kind::LOGISTIC_MODEL => self.under(key, |facts, key| {
                Ok(facts.table_schema(EncryptedLogisticModel::from_bytes(key, bytes)?.schema()))
            })?,
            // Such as a kNN model, whose whole body is encrypted.
            _ => self,
        })
    }

    /// Adds the author and roster of an object that starts with a signed statement, and gives its claim.
    fn statement<C: Claim>(&mut self, frame: Frame, bytes: &[u8]) -> Result<C> {
        let statement = saved::load(frame.kind, bytes, |key, reader| {
            let statement = Statement::read(key, reader)?;
            reader.rest();
            Ok(statement)
        })?;
        self.add("author, unverified", statement.author).add("roster", statement.roster);
        Ok(statement.claim)
    }

    /// For a kind that loads only with its public key.
    fn under(
        &mut self,
        key: Option<&PublicKey>,
        describe: impl for<'f> FnOnce(&'f mut Self, &PublicKey) -> Result<&'f mut Self>,
    ) -> Result<&mut Self> {
        self.needs_key = key.is_none();
        match key {
            Some(key) => describe(self, key),
            None => Ok(self),
        }
    }

    fn add(&mut self, name: &'static str, value: impl ToString) -> &mut Self {
        self.entries.push((name, value.to_string()));
        self
    }

    fn add_each(&mut self, name: &'static str, values: impl IntoIterator<Item = impl ToString>) -> &mut Self {
        values.into_iter().fold(self, |facts, value| facts.add(name, value))
    }

    fn json(&mut self, kind: &str) -> &mut Self {
        self.add("kind", kind).add("format", "JSON")
    }

    fn key(&mut self, key: &PublicKey) -> &mut Self {
        self.add("bits", key.bits())
    }

    fn holder(&mut self, split: Split, index: usize) -> &mut Self {
        self.add("share", index).add("shares", split.holders).add("threshold", split.threshold)
    }

    fn values(&mut self, range: &Range, len: usize) -> &mut Self {
        self.add("values", len).add("range", range)
    }

    /// Both fingerprints under which it can be listed.
    fn identity(&mut self, identity: &PublicIdentity) -> &mut Self {
        self.add("identity", identity.fingerprint());
        self.add("in a federation, or from format 1", identity.without_envelope_key().fingerprint())
    }

    fn party(&mut self, role: &'static str, name: &str, identity: &PublicIdentity) -> &mut Self {
        self.add(role, format!("{name}, identity {}", identity.fingerprint()))
    }

    fn roster(&mut self, roster: &Roster) -> &mut Self {
        self.add("name", roster.name()).add("fingerprint", roster.fingerprint()).add("rules", roster.rules().to_json());
        for (role, title) in
            [(Role::Store, "store"), (Role::Lead, "lead"), (Role::Node, "node"), (Role::Owner, "owner")]
        {
            for member in roster.named(role).filter_map(|name| roster.member(name)) {
                self.party(title, &member.name, &member.identity);
            }
        }
        self
    }

    fn federation(&mut self, federation: &Federation) -> Result<&mut Self> {
        self.add("server", federation.server());
        for name in federation.organisations() {
            self.party("organisation", name, federation.identity_of(name)?);
        }
        Ok(self)
    }

    fn uploads<'u>(&mut self, uploads: impl Iterator<Item = &'u UploadId>) -> &mut Self {
        self.add_each("upload", uploads.map(|upload| format!("{} by {}", upload.id, upload.owner)))
    }

    fn text_schema(&mut self, schema: &TextSchema) -> &mut Self {
        self.add_each("class", schema.classes()).add("buckets", schema.features().buckets());
        self.add("max_uploads", schema.max_uploads()).add("max_count", schema.max_count())
    }

    fn table_schema(&mut self, schema: &TableSchema) -> &mut Self {
        let columns = schema.columns().iter().map(|column| match column.kind() {
            ColumnKind::Numeric(range) => format!("{}, {range}", column.name()),
            ColumnKind::Categorical(categories) => format!("{}, one of {categories:?}", column.name()),
        });
        self.add_each("label", schema.labels()).add_each("column", columns)
    }

    fn basket_schema(&mut self, schema: &BasketSchema) -> &mut Self {
        self.add("items", schema.items().len()).add_each("item", schema.items())
    }
}
