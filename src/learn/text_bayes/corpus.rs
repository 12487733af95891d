//! Uploads of text, and the store's corpus of them.
//!
//! An upload is the whole table of counts, zeros included, so its size shows neither words nor labels.

use super::schema::Table;
use super::{Documents, TextSchema};
use crate::base::codec::Reader;
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure, error};
use crate::learn::common::{Ledger, Upload, UploadSchema};
use crate::link::Roster;
use crate::paillier::{Ciphertexts, Plaintexts, PublicKey, Shape};
use crate::protocols::{Header, Owner, UploadId};
use crate::shares::Secret;

impl UploadSchema for TextSchema {
    const KIND: Kind = Kind::TEXT_UPLOAD;
    const HAS_ROWS: bool = false;

    fn name_in_uploads(&self) -> [u8; 32] {
        self.digest()
    }

    fn shapes(&self, key: &PublicKey, _: Option<usize>) -> Result<Vec<Shape>> {
        Ok(vec![Shape { packing: self.packing(key)?, ..Shape::single(key, self.counts_of(1)?, self.table().len()) }])
    }
}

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
        self.upload(schema, id, None, |_, shape| {
            Plaintexts::from_i64(&shape.range, bytemuck::cast_slice(&counts)).map_err(|_| {
                let most = schema.max_count();
                error!(Range, "a count is above the schema's {most}; split the documents over several uploads")
            })
        })
    }
}

/// The store's uploads of text. A change that fails leaves it as it was.
///
/// It keeps each upload whole, and training sums them anew. A saved sum could be anything that its host liked.
#[derive(Clone, Debug)]
pub struct TextCorpus {
    key: PublicKey,
    schema: TextSchema,
    ledger: Ledger<Entry>,
    len: u64,
    /// The sum of the entries that are [`Entry::Summed`], if there are any.
    summed: Option<Ciphertexts>,
}

#[derive(Clone, Debug)]
enum Entry {
    Whole(Upload),
    /// A corpus of format 1 has only a sum, and this hash of each upload in it.
    Summed([u8; 32]),
}

impl TextCorpus {
    /// An empty corpus.
    pub fn new(key: &PublicKey, schema: &TextSchema) -> Self {
        Self { key: key.clone(), schema: schema.clone(), ledger: Ledger::new(), len: 0, summed: None }
    }

    /// Adds an upload, if an owner on `roster` made it for this key and schema under an id not used before, and the
    /// roster's rules allow it.
    pub fn add(&mut self, roster: &Roster, upload: &[u8]) -> Result<UploadId> {
        let upload = self.ledger.admit(&self.schema, &self.key, roster, upload, |_| {
            let most = self.schema.max_uploads();
            ensure!(self.len < most, Range, "the corpus already has the schema's {most} uploads");
            Ok(())
        })?;
        let id = upload.header.id.clone();
        self.ledger.enter(&id, Entry::Whole(upload));
        self.len += 1;
        Ok(id)
    }

    /// Takes an upload out again, given the very bytes that were added. Its owner may since have been revoked.
    /// Models trained before still reflect it.
    pub fn withdraw(&mut self, upload: &[u8]) -> Result<UploadId> {
        let given = Upload::load(&self.schema, &self.key, upload)?;
        let id = given.header.id.clone();
        match self.ledger.get(&id) {
            Ok(Entry::Whole(kept)) if *kept.bytes == *upload => (),
            Ok(Entry::Summed(hash)) if blake3::hash(upload) == *hash => {
                let rest = self.summed.as_ref().expect("an entry is in it").take_out(&given.vectors(&self.key)?[0])?;
                self.summed = (summed_entries(&self.ledger) > 1).then_some(rest);
            }
            _ => return Err(error!(Refused, "{id} is not in the corpus with these bytes").by(&id.owner)),
        }
        self.strike(&id);
        Ok(id)
    }

    /// As [`Self::withdraw`], by the upload's id.
    pub fn withdraw_id(&mut self, id: &UploadId) -> Result<()> {
        self.ledger.get(id)?;
        self.expect_whole(id)?;
        self.strike(id);
        Ok(())
    }

    /// Drops the upload that an owner on `roster` names in a [withdrawal](Owner::withdrawal). Its id counts as used
    /// even if the upload has not come yet.
    pub fn apply_withdrawal(&mut self, roster: &Roster, withdrawal: &[u8]) -> Result<UploadId> {
        let id = Ledger::<Entry>::named_by(&self.key, roster, withdrawal)?;
        self.expect_whole(&id)?;
        self.strike(&id);
        Ok(id)
    }

    fn expect_whole(&self, id: &UploadId) -> Result<()> {
        let is_summed = matches!(self.ledger.get(id), Ok(Entry::Summed(_)));
        ensure!(!is_summed, InvalidArgument, "{id} was summed in format 1, so only its own bytes can withdraw it");
        Ok(())
    }

    fn strike(&mut self, id: &UploadId) {
        self.len -= u64::from(self.ledger.strike(id).is_some());
    }

    /// Adds the uploads of a corpus that was gathered elsewhere, with its record of used ids. An id that both
    /// have used is refused.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.key.id().expect(other.key.id(), "the other corpus")?;
        ensure!(self.schema == other.schema, InvalidArgument, "the other corpus has another schema");
        self.ledger.expect_disjoint(&other.ledger)?;
        let len = self.len + other.len;
        let most = self.schema.max_uploads();
        ensure!(len <= most, Range, "the two corpora have {len} uploads, and the schema allows {most}");
        if let Some(counts) = &other.summed {
            self.summed = Some(plus(self.summed.as_ref(), counts)?);
        }
        self.len = len;
        self.ledger.append(other.ledger.clone());
        Ok(())
    }

    /// The uploads, ordered by owner and id.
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
        let summed = self.summed.as_ref().map(Ciphertexts::to_show).transpose()?;
        Ok(saved::save(Kind::TEXT_CORPUS, self.key.id(), |writer| {
            self.schema.write(writer);
            self.ledger.write(writer, |entry, writer| match entry {
                Entry::Whole(upload) => _ = writer.flag(true).bytes(&upload.bytes),
                Entry::Summed(hash) => _ = writer.flag(false).raw(hash),
            });
            summed.iter().for_each(|summed| summed.write(writer));
        }))
    }

    /// Loads the saved form of a corpus under `key`, and checks each upload against its header again.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::TEXT_CORPUS, key.id(), bytes, |reader| {
            let schema = TextSchema::read(reader)?;
            let ledger = Ledger::read(reader, |id, reader| match saved::format_of(bytes) > 1 && reader.flag()? {
                true => Upload::read_entry(&schema, key, id, reader).map(Entry::Whole),
                false => reader.array().map(Entry::Summed),
            })?;
            let len = ledger.iter().count() as u64;
            ensure!(len <= schema.max_uploads(), Format, "the corpus has more uploads than its schema allows");
            let terms = summed_entries(&ledger);
            let summed = (terms > 0).then(|| read_sum(key, &schema, terms, reader)).transpose()?;
            Ok(Self { key: key.clone(), schema, ledger, len, summed })
        })
    }

    /// The headers and the sum of the uploads whose owners are on `roster`. A sum of format 1 goes in whole.
    pub(super) fn snapshot(&self, roster: &Roster) -> Result<(Vec<Header>, Ciphertexts)> {
        roster.key_id().expect(self.key.id(), "the corpus")?;
        let mut headers = Vec::new();
        let mut sum = self.summed.clone();
        for (id, entry) in self.ledger.iter() {
            match entry {
                Entry::Whole(upload) if upload.header.is_by_member_of(roster) => {
                    headers.push(upload.header.clone());
                    sum = Some(plus(sum.as_ref(), &upload.vectors(&self.key)?[0])?);
                }
                Entry::Whole(_) => (),
                Entry::Summed(_) => headers.push(Header { id: id.clone(), rows: None, consent: None }),
            }
        }
        Ok((headers, sum.ok_or_else(|| error!(InvalidArgument, "the corpus has no uploads by owners on the roster"))?))
    }
}

fn summed_entries(ledger: &Ledger<Entry>) -> u64 {
    ledger.iter().filter(|(_, entry)| matches!(entry, Entry::Summed(_))).count() as u64
}

fn plus(sum: Option<&Ciphertexts>, counts: &Ciphertexts) -> Result<Ciphertexts> {
    sum.map_or(Ok(counts.clone()), |sum| sum.add(counts))
}

/// The sum of this many uploads, in exactly the form that the schema lays down.
fn read_sum(key: &PublicKey, schema: &TextSchema, uploads: u64, reader: &mut Reader) -> Result<Ciphertexts> {
    let counts = Ciphertexts::read(key, reader)?;
    let expected = (schema.table().len(), &schema.counts_of(uploads)?, schema.packing(key)?, None);
    ensure!(
        (counts.len(), counts.range(), counts.packing(), counts.owner()) == expected,
        Format,
        "its counts are not laid out as the schema says"
    );
    Ok(counts)
}
