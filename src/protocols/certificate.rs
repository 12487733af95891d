//! A lead's word on a run's result, which lets later jobs use it.
//!
//! Without it, the store's host could put any ciphertexts in a saved model and have them read out by queries.

use serde_json::{Value, json};

use super::{AtStore, Description, Side, Source};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::saved::Kind;
use crate::base::{KeyId, Result, ensure};
use crate::link::{Claim, JobKind, PublicIdentity, Role, Roster, Rules, Statement};

/// "The result with this digest came of a run that I admitted, on the data of these owners, under these rules."
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Certificate {
    pub(super) run: JobKind,
    digest: [u8; 32],
    pub(super) owners: Owners,
    /// What all of the run's uploads allow.
    pub(super) consent: Rules,
    /// The run's [`Description::least_count`].
    pub(super) least_count: Option<u64>,
    /// Whether an upload of format 1 went into it. Its owners and their consent are then only the store's word.
    pub(super) has_unproved_inputs: bool,
}

/// Whose data something rests on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Owners {
    pub count: u64,
    /// If there is just one. A name would not do, since another owner may be given it later.
    pub only: Option<PublicIdentity>,
}

impl Owners {
    pub fn of(run: &Description, roster: &Roster) -> Result<Self> {
        let names = run.owners();
        let only = names.first().filter(|_| names.len() == 1).map(|name| roster.owner(name)).transpose()?;
        Ok(Self { count: names.len() as u64, only: only.map(|owner| owner.identity.clone()) })
    }
}

impl Certificate {
    fn of(run: &Description, roster: &Roster, digest: [u8; 32]) -> Result<Self> {
        Ok(Self {
            run: run.kind,
            digest,
            owners: Owners::of(run, roster)?,
            consent: run.consent(),
            least_count: run.least_count,
            has_unproved_inputs: run.uploads().iter().any(|header| header.consent.is_none()),
        })
    }

    pub(super) fn to_json(certificate: &Statement<Self>) -> Value {
        let claim = &certificate.claim;
        json!({
            "proved": !claim.has_unproved_inputs,
            "job": claim.run,
            "lead": certificate.author,
            "owners": claim.owners.count,
            "digest": blake3::Hash::from_bytes(claim.digest).to_string(),
        })
    }
}

impl Claim for Certificate {
    const PURPOSE: &str = "certificate";
    const NAME: &str = "a result's certificate";
    const AUTHOR: Role = Role::Lead;

    fn write(&self, writer: &mut Writer) {
        self.run.write(writer);
        writer.raw(&self.digest).u64(self.owners.count).option(self.owners.only.as_ref(), PublicIdentity::write);
        self.consent.write(writer);
        writer.option(self.least_count, |count, writer| _ = writer.u64(count)).flag(self.has_unproved_inputs);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            run: JobKind::read(reader)?,
            digest: reader.array()?,
            owners: Owners { count: reader.u64()?, only: reader.option(PublicIdentity::read)? },
            consent: Rules::read(reader)?,
            least_count: reader.option(Reader::u64)?,
            has_unproved_inputs: reader.flag()?,
        })
    }
}

/// Where a result comes from. Its digest is always worked out from the result itself.
#[derive(Clone, Debug)]
pub(crate) struct Provenance {
    pub digest: [u8; 32],
    /// Absent from a result of format 1.
    certificate: Option<Statement<Certificate>>,
}

impl Provenance {
    /// The digest of a result of this kind, from all that jobs use of it.
    pub fn digest_of(kind: Kind, content: &[u8]) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new_derive_key("veilfit 2 certified result");
        hasher.update(&[kind.code]).update(content).finalize().into()
    }

    /// What a job on the result works on.
    pub fn source(&self) -> Source {
        Source::Result(self.certificate.clone().map(Into::into))
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.option(self.certificate.as_ref(), Statement::write);
    }

    /// Reads the certificate that follows a saved result with this digest, and fails if it is another's.
    pub fn read(key: KeyId, format: u8, digest: [u8; 32], reader: &mut Reader) -> Result<Self> {
        let certificate = if format > 1 { reader.option(|reader| Statement::read(key, reader))? } else { None };
        let matches = certificate.as_ref().is_none_or(|it: &Statement<Certificate>| it.claim.digest == digest);
        ensure!(matches, Refused, "the result is not the one that its certificate was given for");
        Ok(Self { digest, certificate })
    }
}

impl Side {
    /// Has the lead certify this run's result, which the store names by its digest.
    pub async fn certify(&mut self, digest: AtStore<[u8; 32]>) -> Result<Provenance> {
        let net = &self.party.net;
        if let Some(digest) = digest {
            let answer = self.party.exchange(digest.to_vec()).await?;
            let certificate = decode(&answer, |reader| Statement::read(self.roster.key_id(), reader))?;
            certificate.expect_on(&self.roster)?;
            let expected = Certificate::of(&self.description, &self.roster, digest)?;
            ensure!(expected == certificate.claim, Format, "the lead has certified something else than this run");
            return Ok(Provenance { digest, certificate: Some(certificate) });
        }
        let digest = decode(&self.party.receive().await?, Reader::array)?;
        let claim = Certificate::of(&self.description, &self.roster, digest)?;
        let certificate = Statement::sign(&self.roster, net.name(), net.identity(), claim);
        self.party.send(encode(|writer| certificate.write(writer))).await?;
        Ok(Provenance { digest, certificate: Some(certificate) })
    }
}
