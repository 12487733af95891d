//! Uploads of rows, such as baskets or a table's, kept apart and each under its owner's own key.
//!
//! Nothing is public about such an upload but its owner, its id and the number of its rows.

use super::{Ledger, Upload, UploadSchema};
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure};
use crate::link::Roster;
use crate::paillier::{Ciphertexts, Packing, Plaintexts, PublicKey, Range, Shape};
use crate::protocols::{Header, Owner, UploadId};

/// What a learner's schema says of its uploads of rows.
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

impl<S: RowSchema> UploadSchema for S {
    const KIND: Kind = S::UPLOAD;
    const HAS_ROWS: bool = true;

    fn name_in_uploads(&self) -> [u8; 32] {
        blake3::derive_key("veilfit row schema", &encode(|writer| self.write(writer)))
    }

    fn shapes(&self, key: &PublicKey, rows: Option<usize>) -> Result<Vec<Shape>> {
        let rows = rows.unwrap_or(0);
        let most = self.max_rows();
        ensure!((1..=most).contains(&rows), Range, "an upload has 1 to {most} {}, not {rows}", S::ROWS);
        let shape = |Layout { range, len }| {
            Ok(Shape { packing: Packing::tightest(key, &range)?, ..Shape::single(key, range, len) })
        };
        self.layout(rows)?.into_iter().map(shape).collect()
    }
}

impl Owner {
    /// Decrypts the vectors of an upload that this owner made.
    pub(crate) fn open_rows(&self, schema: &impl RowSchema, upload: &[u8]) -> Result<Vec<Plaintexts>> {
        let upload = Upload::admit(schema, self.key(), self.roster(), upload, |header| {
            ensure!(header.id.owner == self.name(), Refused, "only its owner can decrypt it");
            Ok(())
        })?;
        upload.vectors(self.key())?.iter().map(|vector| self.secret_key().decrypt(vector)).collect()
    }
}

/// The store's uploads for the schema `S`, each under its owner's key. A change that fails leaves it as it was.
#[derive(Clone, Debug)]
pub struct Collection<S> {
    key: PublicKey,
    schema: S,
    ledger: Ledger<Upload>,
    rows: usize,
}

/// What a run takes of a collection, which may then change.
pub(crate) struct Snapshot {
    pub headers: Vec<Header>,
    /// Those of each upload in turn.
    pub vectors: Vec<Ciphertexts>,
}

fn rows_in(header: &Header) -> usize {
    header.rows.expect("an upload of rows says how many")
}

#[expect(private_bounds, reason = "only this crate's schemas lay out uploads")]
impl<S: RowSchema> Collection<S> {
    /// An empty collection.
    pub fn new(key: &PublicKey, schema: &S) -> Self {
        Self { key: key.clone(), schema: schema.clone(), ledger: Ledger::new(), rows: 0 }
    }

    /// Adds an upload, if an owner on `roster` made it for this key and schema under an id not used before, and the
    /// roster's rules allow it.
    pub fn add(&mut self, roster: &Roster, upload: &[u8]) -> Result<UploadId> {
        let upload = self.ledger.admit(&self.schema, &self.key, roster, upload, |header| {
            let most = self.schema.max_rows();
            ensure!(rows_in(header) <= most - self.rows, Range, "the collection would have over {most} {}", S::ROWS);
            Ok(())
        })?;
        let id = upload.header.id.clone();
        self.rows += rows_in(&upload.header);
        self.ledger.enter(&id, upload);
        Ok(id)
    }

    /// Drops an upload, whose id stays used. Earlier results still reflect it.
    pub fn withdraw(&mut self, id: &UploadId) -> Result<()> {
        self.ledger.get(id)?;
        self.strike(id);
        Ok(())
    }

    /// Drops the upload that an owner on `roster` names in a [withdrawal](Owner::withdrawal). Its id counts as used
    /// even if the upload has not come yet.
    pub fn apply_withdrawal(&mut self, roster: &Roster, withdrawal: &[u8]) -> Result<UploadId> {
        let id = Ledger::<Upload>::named_by(&self.key, roster, withdrawal)?;
        self.strike(&id);
        Ok(id)
    }

    fn strike(&mut self, id: &UploadId) {
        self.rows -= self.ledger.strike(id).map_or(0, |upload| rows_in(&upload.header));
    }

    /// An upload as it was added. Only its owner can decrypt it alone.
    pub fn fetch(&self, id: &UploadId) -> Result<&[u8]> {
        Ok(&self.ledger.get(id)?.bytes)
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
            self.ledger.write(writer, |upload, writer| _ = writer.bytes(&upload.bytes));
        })
    }

    /// Loads the saved form of a collection under `key`, and checks each upload against its header again.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(S::COLLECTION, key.id(), bytes, |reader| {
            let schema = S::read(reader)?;
            let ledger = Ledger::read(reader, |id, reader| Upload::read_entry(&schema, key, id, reader))?;
            let rows = ledger.iter().map(|(_, upload)| rows_in(&upload.header)).sum();
            ensure!(rows <= schema.max_rows(), Format, "the collection has too many {}", S::ROWS);
            Ok(Self { key: key.clone(), schema, ledger, rows })
        })
    }

    /// The uploads whose owners are on `roster`.
    pub(crate) fn snapshot(&self, roster: &Roster) -> Result<Snapshot> {
        roster.key_id().expect(self.key.id(), "the collection")?;
        let mut snapshot = Snapshot { headers: Vec::new(), vectors: Vec::new() };
        for (_, upload) in self.ledger.iter().filter(|(_, upload)| upload.header.is_by_member_of(roster)) {
            snapshot.headers.push(upload.header.clone());
            snapshot.vectors.extend(upload.vectors(&self.key)?);
        }
        ensure!(!snapshot.headers.is_empty(), InvalidArgument, "the collection has no uploads by owners on the roster");
        Ok(snapshot)
    }
}
