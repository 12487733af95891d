//! Uploads of rows, such as baskets or a table's, kept apart and each under its owner's own key.
//!
//! An upload is its id, the schema's digest, the number of rows, and the vectors that the schema lays down
//! for that many rows. Nothing else about it is public.

use std::sync::Arc;

use super::{Ledger, UploadId};
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure};
use crate::link::Roster;
use crate::paillier::{Ciphertexts, Packing, Plaintexts, PublicKey, Range};
use crate::protocols::Owner;

/// What a learner's schema says of its uploads.
pub(crate) trait RowSchema: Clone {
    const UPLOAD: Kind;
    const COLLECTION: Kind;
    /// What messages call the rows.
    const ROWS: &str;

    /// The most rows in a collection.
    fn max_rows(&self) -> usize;

    /// The vectors that hold this many rows.
    fn layout(&self, rows: usize) -> Result<Vec<Layout>>;

    fn write(&self, writer: &mut Writer);

    fn read(reader: &mut Reader) -> Result<Self>;
}

/// One vector of an upload. It is packed in the narrowest slots.
pub(crate) struct Layout {
    pub range: Range,
    pub len: usize,
}

/// The content of an upload: `count` rows, in the vectors that the schema lays down.
#[derive(Clone, Debug)]
pub(crate) struct Rows<Vector = Ciphertexts> {
    pub count: usize,
    pub vectors: Vec<Vector>,
}

fn digest(schema: &impl RowSchema) -> [u8; 32] {
    blake3::derive_key("veilfit row schema", &encode(|writer| schema.write(writer)))
}

fn check_count<S: RowSchema>(schema: &S, count: usize) -> Result<()> {
    let most = schema.max_rows();
    ensure!((1..=most).contains(&count), Range, "an upload has 1 to {most} {}, not {count}", S::ROWS);
    Ok(())
}

impl Rows {
    fn read<S: RowSchema>(key: &PublicKey, schema: &S, reader: &mut Reader) -> Result<Self> {
        ensure!(reader.array()? == digest(schema), InvalidArgument, "it was made for another schema");
        let count = reader.u64()? as usize;
        check_count(schema, count)?;
        let vector = |Layout { range, len }| {
            let vector = Ciphertexts::read(key, reader)?;
            let expected = (len, &range, Packing::tightest(key, &range)?);
            ensure!(
                (vector.len(), vector.range(), vector.packing()) == expected,
                Format,
                "its {} are not laid out as the schema says",
                S::ROWS
            );
            Ok(vector)
        };
        Ok(Self { count, vectors: schema.layout(count)?.into_iter().map(vector).collect::<Result<_>>()? })
    }
}

impl Owner {
    /// Encrypts `count` rows under this owner's key and signs them, for [`Collection::add`]. `vector` is asked
    /// for each vector of the layout in turn, so only one need be in the clear at a time.
    pub(crate) fn upload_rows<S: RowSchema>(
        &self,
        schema: &S,
        id: &str,
        count: usize,
        mut vector: impl FnMut(usize, &Layout) -> Result<Plaintexts>,
    ) -> Result<Vec<u8>> {
        check_count(schema, count)?;
        let mut body = Writer::default();
        for (index, layout) in schema.layout(count)?.iter().enumerate() {
            let encrypted = self.secret_key().public_key().encrypt_packed(&vector(index, layout)?, &layout.range)?;
            encrypted.to_show()?.write(&mut body);
        }
        self.sign_upload(S::UPLOAD, id, |writer| _ = writer.raw(&digest(schema)).size(count).raw(body.written()))
    }

    /// Decrypts an upload that this owner signed.
    pub(crate) fn open_rows<S: RowSchema>(&self, schema: &S, upload: &[u8]) -> Result<Rows<Plaintexts>> {
        UploadId::read_verified(S::UPLOAD, self.roster(), upload, |id, reader| {
            ensure!(id.owner == self.name(), Refused, "only its owner can decrypt it");
            let Rows { count, vectors } = Rows::read(self.key(), schema, reader)?;
            let vectors = vectors.iter().map(|vector| self.secret_key().decrypt(vector)).collect::<Result<_>>()?;
            Ok(Rows { count, vectors })
        })
    }
}

/// The store's uploads for the schema `S`, each under its owner's key. A change that fails leaves it as it was.
#[derive(Clone, Debug)]
pub struct Collection<S> {
    key: PublicKey,
    schema: S,
    ledger: Ledger<Entry>,
    rows: usize,
}

#[derive(Clone)]
struct Entry {
    /// As its owner signed it.
    upload: Arc<[u8]>,
    rows: Rows,
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.rows.fmt(f)
    }
}

#[expect(private_bounds, reason = "only this crate's schemas lay out uploads")]
impl<S: RowSchema> Collection<S> {
    /// An empty collection.
    pub fn new(key: &PublicKey, schema: &S) -> Self {
        Self { key: key.clone(), schema: schema.clone(), ledger: Ledger::new(), rows: 0 }
    }

    /// Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before.
    pub fn add(&mut self, roster: &Roster, upload: &[u8]) -> Result<UploadId> {
        self.key.id().expect(roster.key_id(), "the roster")?;
        let (id, rows) = self.ledger.admit(S::UPLOAD, roster, upload, |id, reader| {
            let (rows, most) = (Rows::read(&self.key, &self.schema, reader)?, self.schema.max_rows());
            ensure!(self.rows + rows.count <= most, Range, "the collection would have over {most} {}", S::ROWS);
            let owner = roster.owner_key(&self.key, &id.owner)?;
            let is_owners = |vector: &Ciphertexts| vector.owner() == Some(&owner);
            ensure!(rows.vectors.iter().all(is_owners), KeyMismatch, "it is not under its owner's key on the roster");
            Ok(rows)
        })?;
        self.rows += rows.count;
        self.ledger.enter(&id, Entry { upload: upload.into(), rows });
        Ok(id)
    }

    /// Drops an upload, whose id stays used. Revoking an owner does not do this. Earlier results still reflect it.
    pub fn withdraw(&mut self, id: &UploadId) -> Result<()> {
        self.rows -= self.ledger.withdraw(id)?.rows.count;
        Ok(())
    }

    /// An upload as it was added. Only its owner can decrypt it alone.
    pub fn fetch(&self, id: &UploadId) -> Result<&[u8]> {
        Ok(&self.ledger.get(id)?.upload)
    }

    /// The uploads, ordered by owner and id.
    pub fn uploads(&self) -> impl Iterator<Item = &UploadId> {
        self.ledger.iter().map(|(id, _)| id)
    }

    /// The number of rows, or baskets, in all uploads.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The schema.
    pub fn schema(&self) -> &S {
        &self.schema
    }

    /// The saved form, with the record of used ids.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(S::COLLECTION, self.key.id(), |writer| {
            self.schema.write(writer);
            self.ledger.write(writer, |entry, writer| _ = writer.bytes(&entry.upload));
        })
    }

    /// Loads the saved form of a collection under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(S::COLLECTION, key.id(), bytes, |reader| {
            let schema = S::read(reader)?;
            let ledger = Ledger::read(reader, |reader| {
                let upload = reader.bytes()?;
                UploadId::read_unverified(S::UPLOAD, key.id(), upload, |_, reader| {
                    Ok(Entry { upload: upload.into(), rows: Rows::read(key, &schema, reader)? })
                })
            })?;
            let rows = ledger.iter().map(|(_, entry)| entry.rows.count).sum();
            ensure!(rows <= schema.max_rows(), Format, "the collection has too many {}", S::ROWS);
            Ok(Self { key: key.clone(), schema, ledger, rows })
        })
    }

    /// What a task under `key` keeps of each upload, so that the collection may change while it runs.
    pub(crate) fn snapshot(&self, key: &PublicKey) -> Result<Vec<Rows>> {
        key.id().expect(self.key.id(), "the collection")?;
        ensure!(self.rows > 0, InvalidArgument, "the collection has no uploads");
        Ok(self.ledger.iter().map(|(_, entry)| entry.rows.clone()).collect())
    }
}
