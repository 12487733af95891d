//! An owner's word on its upload: the header that gives its consent, and the withdrawal that takes it back.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Owner;
use crate::base::codec::{Reader, Writer};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, names};
use crate::link::{Claim, Role, Roster, Rules, Statement, expect_party_name};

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
    pub(crate) fn new(owner: &str, id: &str) -> Result<Self> {
        expect_party_name(owner)?;
        names::expect("an upload's id", id, MAX_ID_BYTES)?;
        Ok(Self { owner: owner.to_owned(), id: id.to_owned() })
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.text(&self.owner).text(&self.id);
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        Self::new(reader.text()?, reader.text()?)
    }
}

impl std::fmt::Display for UploadId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the upload {:?} by {}", self.id, self.owner)
    }
}

/// "These ciphertexts may be used, on this roster, under these rules."
#[derive(Debug)]
pub(crate) struct Consent {
    /// The code of the upload's saved kind.
    pub kind: u8,
    pub id: String,
    /// The schema's digest.
    pub schema: [u8; 32],
    /// Absent where the number is secret, as with text.
    pub rows: Option<usize>,
    pub rules: Rules,
    /// The digest of the vectors.
    pub vectors: [u8; 32],
}

impl Claim for Consent {
    const PURPOSE: &str = "upload header";
    const NAME: &str = "an upload";
    const AUTHOR: Role = Role::Owner;

    fn write(&self, writer: &mut Writer) {
        write_rows(self.rows, writer.u8(self.kind).text(&self.id).raw(&self.schema));
        self.rules.write(writer);
        writer.raw(&self.vectors);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            kind: reader.u8()?,
            id: reader.text()?.to_owned(),
            schema: reader.array()?,
            rows: read_rows(reader)?,
            rules: Rules::read(reader)?,
            vectors: reader.array()?,
        })
    }
}

fn write_rows(rows: Option<usize>, writer: &mut Writer) {
    writer.option(rows, |rows, writer| _ = writer.size(rows));
}

fn read_rows(reader: &mut Reader) -> Result<Option<usize>> {
    reader.option(|reader| reader.size(usize::MAX))
}

/// What a lead is shown of an upload.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub id: UploadId,
    pub rows: Option<usize>,
    /// Absent from an upload of format 1, whose id and rows are then only the store's word.
    pub consent: Option<Arc<Statement<Consent>>>,
}

impl Header {
    pub fn signed(consent: Statement<Consent>) -> Result<Self> {
        let id = UploadId::new(&consent.author, &consent.claim.id)?;
        Ok(Self { id, rows: consent.claim.rows, consent: Some(consent.into()) })
    }

    /// The rules that its owner consented to.
    pub fn rules(&self) -> Option<&Rules> {
        self.consent.as_ref().map(|consent| &consent.claim.rules)
    }

    /// Whether its owner is still on `roster`.
    pub fn is_by_member_of(&self, roster: &Roster) -> bool {
        match &self.consent {
            Some(consent) => consent.is_by_member_of(roster),
            None => roster.owner(&self.id.owner).is_ok(),
        }
    }

    /// Fails unless it was made for `roster`, by one of its owners.
    pub fn expect_on(&self, roster: &Roster) -> Result<()> {
        match &self.consent {
            Some(consent) => consent.expect_on(roster),
            None => roster.owner(&self.id.owner).map(drop),
        }
    }

    pub(super) fn to_json(&self) -> Value {
        json!({"owner": self.id.owner, "id": self.id.id, "rows": self.rows, "proved": self.consent.is_some()})
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.option(self.consent.as_deref(), Statement::write);
        if self.consent.is_none() {
            self.id.write(writer);
            write_rows(self.rows, writer);
        }
    }

    pub(super) fn read(key: KeyId, reader: &mut Reader) -> Result<Self> {
        match reader.option(|reader| Statement::read(key, reader))? {
            Some(consent) => Self::signed(consent),
            None => Ok(Self { id: UploadId::read(reader)?, rows: read_rows(reader)?, consent: None }),
        }
    }
}

/// "Nothing that I uploaded under this id may be used any more, on this roster."
#[derive(Debug)]
pub(crate) struct Withdrawal {
    pub id: String,
}

impl Claim for Withdrawal {
    const PURPOSE: &str = "withdrawal";
    const NAME: &str = Kind::WITHDRAWAL.name;
    const AUTHOR: Role = Role::Owner;

    fn write(&self, writer: &mut Writer) {
        writer.text(&self.id);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let id = reader.text()?;
        names::expect("an upload's id", id, MAX_ID_BYTES).map(|()| Self { id: id.to_owned() })
    }
}

impl Withdrawal {
    /// What [`Owner::withdrawal`] made, if an owner on `roster` signed it.
    pub fn open(roster: &Roster, bytes: &[u8]) -> Result<Statement<Self>> {
        let key = roster.key_id();
        let withdrawal = saved::load_under(Kind::WITHDRAWAL, key, bytes, |reader| Statement::read(key, reader))?;
        withdrawal.expect_on(roster).map(|()| withdrawal)
    }

    pub fn upload(withdrawal: &Statement<Self>) -> UploadId {
        UploadId { owner: withdrawal.author.clone(), id: withdrawal.claim.id.clone() }
    }
}

impl Owner {
    /// A signed message that takes back every upload that this owner has made, or will make, under `id`.
    ///
    /// Give it to each lead, for [`Journal::withdraw`](crate::Journal::withdraw), and not only to the store: a lead
    /// that has it refuses the upload whatever the store does. Results of earlier runs still reflect the upload.
    pub fn withdrawal(&self, id: &str) -> Result<Vec<u8>> {
        let withdrawal = self.state(Withdrawal { id: UploadId::new(self.name(), id)?.id });
        Ok(saved::save(Kind::WITHDRAWAL, self.key().id(), |writer| withdrawal.write(writer)))
    }
}
