//! Uploads, and their encrypted sum at the store.
//!
//! An upload is the whole table of counts, zeros included, so its size shows neither words nor labels.

use super::schema::Table;
use super::{Documents, TextSchema};
use crate::base::codec::Reader;
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure, error};
use crate::learn::uploads::{Ledger, UploadId};
use crate::link::Roster;
use crate::paillier::{Ciphertexts, Plaintexts, PublicKey};
use crate::protocols::Owner;
use crate::shares::Secret;

impl Owner {
    /// Counts, encrypts and signs labelled documents, for [`TextCorpus::add`].
    ///
    /// `id` is 1 to 255 bytes of public text. A corpus takes each owner's id once, so an upload that is sent
    /// or made again under the same id is not counted twice.
    pub fn text_upload(
        &self,
        schema: &TextSchema,
        id: &str,
        documents: &Documents,
        labels: &[impl AsRef<str>],
    ) -> Result<Vec<u8>> {
        schema.expect_features_of(documents)?;
        ensure!(
            labels.len() == documents.len(),
            InvalidArgument,
            "{} documents have {} labels",
            documents.len(),
            labels.len()
        );
        let Table { classes, buckets } = schema.table();
        let mut counts = Secret::new(vec![0; schema.table().len()]);
        for (document, label) in labels.iter().enumerate() {
            let class = schema.class_of(label.as_ref()).map_err(|cause| cause.at(document))?;
            documents.add_to(document, &mut counts[class * buckets..][..buckets]);
            counts[classes * buckets + class] += 1;
        }
        let counts = Plaintexts::from_i64(&schema.counts_of(1)?, bytemuck::cast_slice(&counts)).map_err(|_| {
            error!(
                Range,
                "a count is above the schema's {}; split the documents over several uploads",
                schema.max_count()
            )
        })?;

        let counts = Ciphertexts::encrypt(self.key(), None, &counts, schema.packing(self.key())?)?;
        let counts = counts.to_show()?;
        self.sign_upload(Kind::TEXT_UPLOAD, id, |writer| {
            writer.raw(&schema.digest());
            counts.write(writer);
        })
    }
}

/// The store's encrypted sum of uploads. A change that fails leaves it as it was.
#[derive(Clone, Debug)]
pub struct TextCorpus {
    key: PublicKey,
    schema: TextSchema,
    /// Absent while no upload is in it.
    sum: Option<Ciphertexts>,
    /// The digest of each upload in the sum.
    ledger: Ledger<[u8; 32]>,
    len: u64,
}

impl TextCorpus {
    /// An empty corpus.
    pub fn new(key: &PublicKey, schema: &TextSchema) -> Self {
        Self { key: key.clone(), schema: schema.clone(), sum: None, ledger: Ledger::new(), len: 0 }
    }

    /// Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before.
    pub fn add(&mut self, roster: &Roster, upload: &[u8]) -> Result<UploadId> {
        self.key.id().expect(roster.key_id(), "the roster")?;
        let (id, sum) = self.ledger.admit(Kind::TEXT_UPLOAD, roster, upload, |_, reader| {
            ensure!(
                self.len < self.schema.max_uploads(),
                Range,
                "the corpus already has the schema's {} uploads",
                self.len
            );
            self.schema.expect_digest(reader)?;
            self.sum_with(&self.read_counts(reader, 1)?)
        })?;
        self.ledger.enter(&id, blake3::hash(upload).into());
        (self.sum, self.len) = (Some(sum), self.len + 1);
        Ok(id)
    }

    /// Takes an upload out again, given the very bytes that were added. Its owner may since have been revoked.
    /// Models trained before still reflect it.
    pub fn withdraw(&mut self, upload: &[u8]) -> Result<UploadId> {
        let (id, counts) = UploadId::read_unverified(Kind::TEXT_UPLOAD, self.key.id(), upload, |id, reader| {
            if self.ledger.get(&id) != Ok(blake3::hash(upload).as_bytes()) {
                let UploadId { owner, id } = &id;
                return Err(error!(Refused, "this upload, {id:?} by {owner:?}, is not in the corpus").by(owner));
            }
            self.schema.expect_digest(reader)?;
            Ok((id, self.read_counts(reader, 1)?))
        })?;
        let rest = self.counts()?.take_out(&counts)?;
        self.ledger.withdraw(&id)?;
        (self.sum, self.len) = ((self.len > 1).then_some(rest), self.len - 1);
        Ok(id)
    }

    /// Adds the uploads of a corpus that was summed elsewhere, with its record of used ids. An id that both
    /// have used is refused. Signatures were checked when `other` took its uploads, so it must come by a
    /// trusted route, like any saved corpus.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.key.id().expect(other.key.id(), "the other corpus")?;
        ensure!(self.schema == other.schema, InvalidArgument, "the other corpus has another schema");
        self.ledger.expect_disjoint(&other.ledger)?;
        let (len, most) = (self.len + other.len, self.schema.max_uploads());
        ensure!(len <= most, Range, "the two corpora have {len} uploads, and the schema allows {most}");
        if let Some(counts) = &other.sum {
            (self.sum, self.len) = (Some(self.sum_with(counts)?), len);
        }
        self.ledger.append(other.ledger.clone());
        Ok(())
    }

    /// The uploads in the sum, ordered by owner and id.
    pub fn uploads(&self) -> impl Iterator<Item = &UploadId> {
        self.ledger.iter().map(|(id, _)| id)
    }

    /// The shared key.
    pub fn key(&self) -> &PublicKey {
        &self.key
    }

    /// The schema.
    pub fn schema(&self) -> &TextSchema {
        &self.schema
    }

    /// The saved form, with the record of used ids.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let sum = self.sum.as_ref().map(Ciphertexts::to_show).transpose()?;
        Ok(saved::save(Kind::TEXT_CORPUS, self.key.id(), |writer| {
            self.schema.write(writer);
            self.ledger.write(writer, |digest, writer| _ = writer.raw(digest));
            sum.iter().for_each(|sum| sum.write(writer));
        }))
    }

    /// Loads the saved form of a corpus under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::TEXT_CORPUS, key.id(), bytes, |reader| {
            let mut corpus = Self::new(key, &TextSchema::read(reader)?);
            corpus.ledger = Ledger::read(reader, |reader| reader.array())?;
            corpus.len = corpus.uploads().count() as u64;
            corpus.sum = (corpus.len > 0).then(|| corpus.read_counts(reader, corpus.len)).transpose()?;
            Ok(corpus)
        })
    }

    pub(super) fn counts(&self) -> Result<&Ciphertexts> {
        self.sum.as_ref().ok_or_else(|| error!(InvalidArgument, "the corpus has no uploads"))
    }

    fn sum_with(&self, counts: &Ciphertexts) -> Result<Ciphertexts> {
        self.sum.as_ref().map_or(Ok(counts.clone()), |sum| sum.add(counts))
    }

    /// The table of counts of this many uploads, in exactly the form that the schema lays down.
    fn read_counts(&self, reader: &mut Reader, uploads: u64) -> Result<Ciphertexts> {
        let (counts, schema) = (Ciphertexts::read(&self.key, reader)?, &self.schema);
        let expected = (schema.table().len(), &schema.counts_of(uploads)?, schema.packing(&self.key)?, None);
        ensure!(
            (counts.len(), counts.range(), counts.packing(), counts.owner()) == expected,
            Format,
            "its counts are not laid out as the schema says"
        );
        Ok(counts)
    }
}
