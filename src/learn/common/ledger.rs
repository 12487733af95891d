//! The store's record of who has uploaded what, which makes each upload count once.

use std::collections::BTreeMap;

use super::{Upload, UploadSchema};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure, error};
use crate::link::Roster;
use crate::paillier::PublicKey;
use crate::protocols::{Header, UploadId, Withdrawal, check_upload};

/// A `T` for each upload that is in, and nothing for one withdrawn, whose id stays used.
#[derive(Clone, Debug)]
pub(crate) struct Ledger<T> {
    entries: BTreeMap<UploadId, Option<T>>,
}

impl<T> Ledger<T> {
    pub fn new() -> Self {
        Self { entries: BTreeMap::new() }
    }

    /// An upload that an owner on `roster` made under an id not used before, if the rules and `has_room` allow it.
    pub fn admit(
        &self,
        schema: &impl UploadSchema,
        key: &PublicKey,
        roster: &Roster,
        upload: &[u8],
        has_room: impl FnOnce(&Header) -> Result<()>,
    ) -> Result<Upload> {
        Upload::admit(schema, key, roster, upload, |header| {
            ensure!(!self.entries.contains_key(&header.id), Refused, "its id {:?} has been used before", header.id.id);
            check_upload(header, roster)?;
            has_room(header)
        })
    }

    /// Records an upload that was admitted.
    pub fn enter(&mut self, id: &UploadId, entry: T) {
        self.entries.insert(id.clone(), Some(entry));
    }

    pub fn expect_disjoint(&self, other: &Self) -> Result<()> {
        let repeated =
            |UploadId { owner, id }: &_| error!(Refused, "both have used the id {id:?} of {owner}").by(owner);
        other.entries.keys().find(|id| self.entries.contains_key(id)).map(repeated).map_or(Ok(()), Err)
    }

    /// Records all of a ledger that is disjoint from this one.
    pub fn append(&mut self, other: Self) {
        self.entries.extend(other.entries);
    }

    pub fn get(&self, id: &UploadId) -> Result<&T> {
        let absent = || error!(Refused, "there is no upload {:?} by {:?}", id.id, id.owner).by(&id.owner);
        self.entries.get(id).and_then(Option::as_ref).ok_or_else(absent)
    }

    /// The upload that a signed withdrawal names, if an owner on `roster` made that for `key`.
    pub fn named_by(key: &PublicKey, roster: &Roster, withdrawal: &[u8]) -> Result<UploadId> {
        key.id().expect(roster.key_id(), "the roster")?;
        Ok(Withdrawal::upload(&Withdrawal::open(roster, withdrawal)?))
    }

    /// Takes an upload out if it is in, and marks its id as used either way.
    pub fn strike(&mut self, id: &UploadId) -> Option<T> {
        self.entries.insert(id.clone(), None).flatten()
    }

    /// The uploads that are in, ordered by owner and id.
    pub fn iter(&self) -> impl Iterator<Item = (&UploadId, &T)> {
        self.entries.iter().filter_map(|(id, entry)| Some((id, entry.as_ref()?)))
    }

    pub fn write(&self, writer: &mut Writer, write: impl Fn(&T, &mut Writer)) {
        writer.size(self.entries.len());
        for (id, entry) in &self.entries {
            id.write(writer);
            writer.option(entry.as_ref(), &write);
        }
    }

    pub fn read(reader: &mut Reader, read: impl Fn(&UploadId, &mut Reader) -> Result<T>) -> Result<Self> {
        let count = reader.count(1)?;
        let entry = |_| {
            let id = UploadId::read(reader)?;
            let entry = reader.option(|reader| read(&id, reader))?;
            Ok((id, entry))
        };
        Ok(Self { entries: (0..count).map(entry).collect::<Result<_>>()? })
    }
}

impl Upload {
    /// The upload that a saved ledger has under `id`.
    pub fn read_entry(schema: &impl UploadSchema, key: &PublicKey, id: &UploadId, reader: &mut Reader) -> Result<Self> {
        let upload = Self::load(schema, key, reader.bytes()?)?;
        ensure!(upload.header.id == *id, Refused, "{} is filed as {id}", upload.header.id);
        Ok(upload)
    }
}
