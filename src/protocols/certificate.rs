//! A lead's word on a run's result, which lets later jobs use it.
//!
//! Without it, the store's host could put any ciphertexts in a saved model and have them read out by queries.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{AtStore, Side, Source};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::saved::Kind;
use crate::base::{KeyId, Result, ensure};
use crate::link::{Claim, JobKind, Role, Rules, Statement};

/// "The result with this digest came of a run that I admitted, on the data of these owners, under these rules."
#[derive(Clone, Debug)]
pub(crate) struct Certificate {
    run: JobKind,
    digest: [u8; 32],
    pub(super) owners: Owners,
    /// What all of the run's uploads allow.
    pub(super) consent: Rules,
}

/// Whose data something rests on.
#[derive(Clone, Debug)]
pub(super) struct Owners {
    pub count: u64,
    /// The name, if there is just one.
    pub only: Option<String>,
}

impl Owners {
    pub fn of(names: &BTreeSet<&str>) -> Self {
        let only = names.first().filter(|_| names.len() == 1);
        Self { count: names.len() as u64, only: only.map(|&name| name.to_owned()) }
    }
}

impl Certificate {
    pub(super) fn to_json(certificate: &Statement<Self>) -> Value {
        let Self { run, digest, owners, .. } = &certificate.claim;
        let digest = blake3::Hash::from_bytes(*digest).to_string();
        json!({"proved": true, "job": run, "lead": certificate.author, "owners": owners.count, "digest": digest})
    }
}

impl Claim for Certificate {
    const NAME: &str = "a result's certificate";
    const AUTHOR: Role = Role::Lead;

    fn write(&self, writer: &mut Writer) {
        self.run.write(writer);
        writer.raw(&self.digest).u64(self.owners.count);
        writer.option(self.owners.only.as_ref(), |name, writer| _ = writer.text(name));
        self.consent.write(writer);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            run: JobKind::read(reader)?,
            digest: reader.array()?,
            owners: Owners { count: reader.u64()?, only: reader.option(Reader::text)?.map(str::to_owned) },
            consent: Rules::read(reader)?,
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
        Source::Result(self.certificate.clone())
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
        if let Some(digest) = digest {
            let answer = self.party.exchange(digest.to_vec()).await?;
            return decode(&answer, |reader| Provenance::read(self.key().id(), 2, digest, reader));
        }
        let digest = decode(&self.party.receive().await?, Reader::array)?;
        let run = &self.description;
        let claim = Certificate { run: run.kind, digest, owners: Owners::of(&run.owners()), consent: run.consent() };
        let net = &self.party.net;
        let certificate = Some(Statement::sign(&self.roster, net.name(), net.identity(), claim));
        let provenance = Provenance { digest, certificate };
        self.party.send(encode(|writer| provenance.write(writer))).await?;
        Ok(provenance)
    }
}
