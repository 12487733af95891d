//! The store's record of who has uploaded what, which makes each upload count once.

use std::collections::BTreeMap;

use crate::base::codec::{Reader, Writer, decode};
use crate::base::saved::Kind;
use crate::base::{KeyId, Result, ensure, error, names};
use crate::link::signed::{self, Signed};
use crate::link::{Role, Roster};
use crate::protocols::Owner;

const MAX_ID_BYTES: usize = 255;

/// What names an upload.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UploadId {
    /// The owner's name on the roster.
    pub owner: String,
    /// The id that the owner chose.
    pub id: String,
}

impl UploadId {
    fn new(owner: &str, id: &str) -> Result<Self> {
        names::expect("an upload's id", id, MAX_ID_BYTES)?;
        Ok(Self { owner: owner.to_owned(), id: id.to_owned() })
    }

    /// What `read` makes of the id and the rest of an upload, without a look at its signature.
    pub(crate) fn read_unverified<T>(
        kind: Kind,
        key: KeyId,
        upload: &[u8],
        read: impl FnOnce(Self, &mut Reader) -> Result<T>,
    ) -> Result<T> {
        let Signed { author, body, .. } = Signed::split(kind, key, upload)?;
        decode(body, |reader| read(Self::new(author, reader.text()?)?, reader))
    }

    /// What `read` makes of the id and the rest of an upload that an owner on `roster` signed.
    pub(super) fn read_verified<T>(
        kind: Kind,
        roster: &Roster,
        upload: &[u8],
        read: impl FnOnce(Self, &mut Reader) -> Result<T>,
    ) -> Result<T> {
        signed::open(kind, roster, Role::Owner, upload, |owner, reader| read(Self::new(owner, reader.text()?)?, reader))
    }
}

impl Owner {
    /// An upload whose signature covers its kind, the key id, this owner, `id` and what `write` adds.
    pub(crate) fn sign_upload(&self, kind: Kind, id: &str, write: impl FnOnce(&mut Writer)) -> Result<Vec<u8>> {
        UploadId::new(self.name(), id)?;
        Ok(self.sign(kind, |writer| write(writer.text(id))))
    }
}

/// A `T` for each upload that is in, and nothing for one withdrawn, whose id stays used.
#[derive(Clone, Debug)]
pub(crate) struct Ledger<T> {
    entries: BTreeMap<UploadId, Option<T>>,
}

impl<T> Ledger<T> {
    pub fn new() -> Self {
        Self { entries: BTreeMap::new() }
    }

    /// An upload's id and what `read` makes of it, if an owner on `roster` signed it under an id not used before.
    pub fn admit<R>(
        &self,
        kind: Kind,
        roster: &Roster,
        upload: &[u8],
        read: impl FnOnce(&UploadId, &mut Reader) -> Result<R>,
    ) -> Result<(UploadId, R)> {
        UploadId::read_verified(kind, roster, upload, |id, reader| {
            ensure!(!self.entries.contains_key(&id), Refused, "its id {:?} has been used before", id.id);
            read(&id, reader).map(|content| (id, content))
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

    pub fn withdraw(&mut self, id: &UploadId) -> Result<T> {
        self.get(id)?;
        Ok(self.entries.insert(id.clone(), None).flatten().expect("it was just found"))
    }

    /// The uploads that are in, ordered by owner and id.
    pub fn iter(&self) -> impl Iterator<Item = (&UploadId, &T)> {
        self.entries.iter().filter_map(|(id, entry)| Some((id, entry.as_ref()?)))
    }

    pub fn write(&self, writer: &mut Writer, write: impl Fn(&T, &mut Writer)) {
        writer.size(self.entries.len());
        for (UploadId { owner, id }, entry) in &self.entries {
            writer.text(owner).text(id).flag(entry.is_some());
            entry.iter().for_each(|entry| write(entry, writer));
        }
    }

    pub fn read(reader: &mut Reader, read: impl Fn(&mut Reader) -> Result<T>) -> Result<Self> {
        let count = reader.count(1)?;
        let entry = |_| {
            let id = UploadId::new(reader.text()?, reader.text()?)?;
            Ok((id, reader.flag()?.then(|| read(reader)).transpose()?))
        };
        Ok(Self { entries: (0..count).map(entry).collect::<Result<_>>()? })
    }
}
