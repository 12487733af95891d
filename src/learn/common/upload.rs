//! An upload: its owner's signed header, a proof that the owner knows what it has encrypted, and the vectors.
//!
//! The header has the vectors' digest, and the proof is bound to the header. So ciphertexts cannot be moved under
//! another header, whether by the store's host or by another owner.

use std::sync::Arc;

use crate::base::codec::{Reader, Writer, decode};
use crate::base::saved::{self, Kind};
use crate::base::{Error, Result, ensure};
use crate::link::signed::{self, Signed};
use crate::link::{Role, Roster, Statement};
use crate::paillier::{Ciphertexts, Plaintexts, Proof, Prover, PublicKey, Shape};
use crate::protocols::{Consent, Header, Owner, UploadId, check_upload};

/// What a learner's schema says of its uploads.
pub(crate) trait UploadSchema {
    const KIND: Kind;
    /// Whether an upload is rows, whose number is public and which are under their owner's own key.
    const HAS_ROWS: bool;

    /// What an upload calls the schema.
    fn name_in_uploads(&self) -> [u8; 32];

    /// The vectors of an upload, but for their owner.
    fn shapes(&self, key: &PublicKey, rows: Option<usize>) -> Result<Vec<Shape>>;
}

impl Owner {
    /// Encrypts, proves and signs an upload. `vector` is asked for each of the schema's vectors in turn.
    pub(crate) fn upload<S: UploadSchema>(
        &self,
        schema: &S,
        id: &str,
        rows: Option<usize>,
        mut vector: impl FnMut(usize, &Shape) -> Result<Plaintexts>,
    ) -> Result<Vec<u8>> {
        let key = self.key();
        let id = UploadId::new(self.name(), id)?.id;
        let mut prover = Prover::new(key, S::HAS_ROWS.then(|| self.secret_key()))?;
        let mut vectors = Writer::default();
        for (index, shape) in schema.shapes(key, rows)?.iter().enumerate() {
            prover.encrypt(&vector(index, shape)?, shape.packing)?.to_show()?.write(&mut vectors);
        }
        let consent = self.state(Consent {
            kind: S::KIND.code,
            id,
            schema: schema.name_in_uploads(),
            rows,
            rules: self.roster().rules().clone(),
            vectors: blake3::hash(vectors.written()).into(),
        });
        let proof = prover.prove(consent.signed());
        let upload = saved::save(S::KIND, key.id(), |writer| {
            consent.write(writer);
            proof.write(key, writer);
            writer.raw(vectors.written());
        });
        check_upload(&Header::signed(consent)?, self.roster()).map(|()| upload)
    }
}

/// An upload whose vectors are those that its header vouches for. Clones are cheap.
#[derive(Clone)]
pub(crate) struct Upload {
    pub header: Header,
    /// As its owner made it.
    pub bytes: Arc<[u8]>,
    /// Where in those its vectors are.
    vectors: std::ops::Range<usize>,
}

impl Upload {
    /// An upload that an owner on `roster` made, if `is_welcome` passes its header before the costly checks.
    pub fn admit<S: UploadSchema>(
        schema: &S,
        key: &PublicKey,
        roster: &Roster,
        bytes: &[u8],
        is_welcome: impl FnOnce(&Header) -> Result<()>,
    ) -> Result<Self> {
        key.id().expect(roster.key_id(), "the roster")?;
        if saved::format_of(bytes) == 1 {
            signed::open(S::KIND, roster, Role::Owner, bytes, |_, reader| Ok(_ = reader.rest()))?;
        }
        let parts = Parts::split::<S>(key, bytes)?;
        parts.header.expect_on(roster)?;
        let check = || {
            is_welcome(&parts.header)?;
            let owner = S::HAS_ROWS.then(|| roster.owner_key(key, &parts.header.id.owner)).transpose()?;
            let is_owners = parts.check(schema, key)?.iter().all(|vector| vector.owner() == owner.as_ref());
            ensure!(is_owners, KeyMismatch, "it is not under its owner's key on the roster");
            Ok(())
        };
        check().map_err(|cause| blame::<S>(&parts.header.id.owner, &cause))?;
        Ok(parts.keep(bytes))
    }

    /// An upload from a saved collection. Whether its owner is on the roster is a matter for each run.
    pub fn load<S: UploadSchema>(schema: &S, key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        let parts = Parts::split::<S>(key, bytes)?;
        parts.check(schema, key).map_err(|cause| blame::<S>(&parts.header.id.owner, &cause))?;
        Ok(parts.keep(bytes))
    }

    pub fn vectors(&self, key: &PublicKey) -> Result<Vec<Ciphertexts>> {
        decode(&self.bytes[self.vectors.clone()], |reader| {
            std::iter::from_fn(|| (!reader.is_empty()).then(|| Ciphertexts::read_with_any_symbols(key, reader)))
                .collect()
        })
    }
}

impl std::fmt::Debug for Upload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.header.id.fmt(f)
    }
}

fn blame<S: UploadSchema>(owner: &str, cause: &Error) -> Error {
    cause.within(&format!("{} by {owner}", S::KIND.name)).by(owner)
}

/// An upload taken apart, with nothing checked but the signature of its header.
struct Parts<'u> {
    header: Header,
    schema: [u8; 32],
    /// Absent, like the header's consent, from an upload of format 1.
    proof: Option<Proof>,
    vectors: &'u [u8],
}

impl<'u> Parts<'u> {
    fn split<S: UploadSchema>(key: &PublicKey, bytes: &'u [u8]) -> Result<Self> {
        if saved::format_of(bytes) == 1 {
            let Signed { author, body, .. } = Signed::split(S::KIND, key.id(), bytes)?;
            return decode(body, |reader| Self::read_format_1::<S>(author, reader));
        }
        saved::load_under(S::KIND, key.id(), bytes, |reader| {
            let consent = Statement::<Consent>::read(key.id(), reader)?;
            let is_of_kind = consent.claim.kind == S::KIND.code && consent.claim.rows.is_some() == S::HAS_ROWS;
            ensure!(is_of_kind, Refused, "its header was signed for another kind of upload");
            let schema = consent.claim.schema;
            let proof = Some(Proof::read(key, reader)?);
            Ok(Self { header: Header::signed(consent)?, schema, proof, vectors: reader.rest() })
        })
    }

    fn read_format_1<S: UploadSchema>(owner: &str, reader: &mut Reader<'u>) -> Result<Self> {
        let id = UploadId::new(owner, reader.text()?)?;
        let schema = reader.array()?;
        let rows = S::HAS_ROWS.then(|| reader.size(usize::MAX)).transpose()?;
        Ok(Self { header: Header { id, rows, consent: None }, schema, proof: None, vectors: reader.rest() })
    }

    /// The vectors, if they suit the schema, the header and the proof.
    fn check(&self, schema: &impl UploadSchema, key: &PublicKey) -> Result<Vec<Ciphertexts>> {
        ensure!(self.schema == schema.name_in_uploads(), InvalidArgument, "it was made for another schema");
        let consent = self.header.consent.as_deref();
        let is_signed = consent.is_none_or(|consent| blake3::hash(self.vectors) == consent.claim.vectors);
        ensure!(is_signed, Refused, "its ciphertexts are not those that its owner signed");

        let vectors: Vec<_> = decode(self.vectors, |reader| {
            let read = |shape: Shape| {
                let vector = Ciphertexts::read_with_any_symbols(key, reader)?;
                let suits =
                    vector.len() == shape.len && *vector.range() == shape.range && vector.packing() == shape.packing;
                ensure!(suits, Format, "it is not laid out as the schema says");
                Ok(vector)
            };
            schema.shapes(key, self.header.rows)?.into_iter().map(read).collect()
        })?;
        // No server uses the second halves, so only the first are checked.
        let ciphertexts = key.mod_n2().concat(&Vec::from_iter(vectors.iter().map(Ciphertexts::residues)));
        key.expect_jacobi_one(&ciphertexts)?;
        if let Some((consent, proof)) = consent.zip(self.proof.as_ref()) {
            proof.check(key, consent.signed(), &ciphertexts)?;
        }
        Ok(vectors)
    }

    fn keep(self, bytes: &'u [u8]) -> Upload {
        let vectors = bytes.subslice_range(self.vectors).expect("they were cut from these bytes");
        Upload { header: self.header, bytes: bytes.into(), vectors: vectors.into() }
    }
}
