//! Encrypted vectors: how they are made, refreshed, saved and loaded.

use std::sync::{Arc, OnceLock};

use super::{MAX_VALUES, OwnerPublicKey, Packing, Plaintexts, PublicKey, Range, expect_vector_len};
use crate::arith::{Nat, Residues, jacobi_public};
use crate::base::codec::{Reader, Writer};
use crate::base::saved::{self, Kind};
use crate::base::threads::spread;
use crate::base::{Result, Rng, ensure};

/// A vector of encrypted numbers. Its length and range are public. Clones are cheap.
///
/// The result of an operation is refreshed once, when it is first saved, exported or partially
/// decrypted, so nobody who sees it can tell how it was computed.
#[derive(Clone)]
pub struct Ciphertexts {
    pub(super) shape: Shape,
    /// The Paillier ciphertexts, then their second halves if there is an owner.
    pub(super) halves: Arc<[Residues]>,
    /// The same plaintexts under randomness that may be shown.
    shown: Arc<OnceLock<Arc<[Residues]>>>,
}

/// What is public about an encrypted vector.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub key: PublicKey,
    pub owner: Option<OwnerPublicKey>,
    pub range: Range,
    pub packing: Packing,
    pub len: usize,
    /// Whether the range is only the word of whoever sent the vector, or one that it was computed from.
    pub is_claimed: bool,
}

impl Shape {
    /// One value in each ciphertext, under the shared key.
    pub fn single(key: &PublicKey, range: Range, len: usize) -> Self {
        Self { key: key.clone(), owner: None, range, packing: Packing::single(key), len, is_claimed: false }
    }

    /// The number of plaintexts.
    pub fn count(&self) -> usize {
        self.packing.plaintexts_for(self.len)
    }

    /// Whether the values sit in slots.
    pub fn is_packed(&self) -> bool {
        self.packing != Packing::single(&self.key)
    }

    /// 1, or 2 under an owner's key.
    pub fn halves(&self) -> usize {
        1 + usize::from(self.owner.is_some())
    }
}

impl PublicKey {
    /// Fresh encryptions of zero: gˣ, or (hˣ, gˣ) for an owner.
    fn zeros(&self, owner: Option<&OwnerPublicKey>, count: usize, rng: &mut Rng) -> Vec<Residues> {
        match self.g() {
            Some(_) => self.powers_of_bases(owner, &self.short_exponents(count, rng)),
            None => vec![self.nth_powers(count, rng)],
        }
    }

    pub(super) fn short_exponents(&self, count: usize, rng: &mut Rng) -> Vec<Nat> {
        (0..count).map(|_| Nat::random(self.exponent_bits(), rng)).collect()
    }

    /// gˣ for each short exponent, or (hˣ, gˣ) for an owner. Needs a key with g.
    pub(super) fn powers_of_bases(&self, owner: Option<&OwnerPublicKey>, exponents: &[Nat]) -> Vec<Residues> {
        owner.map(OwnerPublicKey::h).into_iter().chain(self.g()).map(|base| base.pow(self, exponents)).collect()
    }

    /// The halves of a fresh encryption of each plaintext below N.
    pub(crate) fn encrypt_halves(
        &self,
        owner: Option<&OwnerPublicKey>,
        plaintexts: &[Nat],
        rng: &mut Rng,
    ) -> Vec<Residues> {
        let mut halves = self.zeros(owner, plaintexts.len(), rng);
        halves[0] = self.add_plain(&halves[0], plaintexts);
        halves
    }

    /// Encrypts each value in a ciphertext of its own.
    pub fn encrypt(&self, values: &Plaintexts) -> Result<Ciphertexts> {
        Ciphertexts::encrypt(self, None, values, Packing::single(self))
    }

    /// Encrypts many values in each ciphertext, in slots as wide as `room`: the range that sums and
    /// multiples of the vector may reach. A result that could overflow a slot is refused.
    pub fn encrypt_packed(&self, values: &Plaintexts, room: &Range) -> Result<Ciphertexts> {
        Ciphertexts::encrypt(self, None, values, Packing::tightest(self, room)?)
    }
}

impl OwnerPublicKey {
    /// As [`PublicKey::encrypt`], in a form that this owner can also decrypt alone.
    pub fn encrypt(&self, values: &Plaintexts) -> Result<Ciphertexts> {
        Ciphertexts::encrypt(self.key(), Some(self), values, Packing::single(self.key()))
    }

    /// As [`PublicKey::encrypt_packed`], in a form that this owner can also decrypt alone.
    pub fn encrypt_packed(&self, values: &Plaintexts, room: &Range) -> Result<Ciphertexts> {
        Ciphertexts::encrypt(self.key(), Some(self), values, Packing::tightest(self.key(), room)?)
    }
}

impl Ciphertexts {
    fn encrypt(key: &PublicKey, owner: Option<&OwnerPublicKey>, values: &Plaintexts, packing: Packing) -> Result<Self> {
        packing.expect_room(key, values.range())?;
        let halves = key.encrypt_halves(owner, &packing.encode(key, values), &mut Rng::new()?);
        let shape =
            Shape { owner: owner.cloned(), packing, ..Shape::single(key, values.range().clone(), values.len()) };
        Self::fit_to_show(shape, halves)
    }

    /// The result of an operation, still to be refreshed.
    pub(crate) fn computed(shape: Shape, halves: Vec<Residues>) -> Result<Self> {
        shape.packing.expect_room(&shape.key, &shape.range)?;
        Ok(Self { shape, halves: halves.into(), shown: Arc::default() })
    }

    pub(super) fn fit_to_show(shape: Shape, halves: Vec<Residues>) -> Result<Self> {
        let this = Self::computed(shape, halves)?;
        this.shown.get_or_init(|| this.halves.clone());
        Ok(this)
    }

    /// The halves that may leave the library.
    pub(super) fn shown(&self) -> Result<&[Residues]> {
        if let Some(shown) = self.shown.get() {
            return Ok(shown);
        }
        let refreshed = self.refresh()?;
        Ok(self.shown.get_or_init(|| refreshed.halves))
    }

    /// The same values under fresh randomness.
    pub fn refresh(&self) -> Result<Self> {
        let zeros = self.key().zeros(self.owner(), self.shape.count(), &mut Rng::new()?);
        let halves = self.halves.iter().zip(&zeros).map(|(half, zero)| self.key().mod_n2().mul(half, zero));
        Self::fit_to_show(self.shape.clone(), halves.collect())
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.shape.len
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.shape.len == 0
    }

    /// The range that every value lies in.
    pub fn range(&self) -> &Range {
        &self.shape.range
    }

    /// The shared key.
    pub fn key(&self) -> &PublicKey {
        &self.shape.key
    }

    /// The owner who can decrypt this vector alone, if there is one.
    pub fn owner(&self) -> Option<&OwnerPublicKey> {
        self.shape.owner.as_ref()
    }

    /// Whether the values sit in slots.
    pub fn is_packed(&self) -> bool {
        self.shape.is_packed()
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The same ciphertexts, with `range` as a claim about them.
    pub(crate) fn claimed(self, range: Range) -> Self {
        Self { shape: Shape { range, is_claimed: true, ..self.shape }, ..self }
    }

    pub(crate) fn packing(&self) -> Packing {
        self.shape.packing
    }

    /// The Paillier ciphertexts, not refreshed.
    pub(crate) fn residues(&self) -> &Residues {
        &self.halves[0]
    }

    /// Needs an owner.
    pub(super) fn owner_halves(&self) -> &Residues {
        &self.halves[1]
    }

    /// The values in this vector's decrypted plaintexts.
    pub(super) fn decode(&self, plaintexts: &[Nat]) -> Result<Plaintexts> {
        self.shape.packing.decode(self.key(), plaintexts, self.range(), self.len())
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let shown = self.to_show()?;
        Ok(saved::save(Kind::CIPHERTEXTS, self.key().id(), |writer| shown.write(writer)))
    }

    /// Loads the saved form of a vector under `key`.
    ///
    /// Its range counts as a claim. If that is false, a job on the vector still shows the servers nothing, and
    /// decrypting its result is an error. A packed vector's values are whatever its slots hold, so nothing can tell
    /// if a sum or multiple of false ones has spilled from one slot into the next.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        let vector = saved::load_under(Kind::CIPHERTEXTS, key.id(), bytes, |reader| Self::read(key, reader))?;
        let range = vector.range().clone();
        Ok(vector.claimed(range))
    }

    /// What the saved form tells without its key.
    pub(crate) fn range_and_len(bytes: &[u8]) -> Result<(Range, usize)> {
        saved::load(Kind::CIPHERTEXTS, bytes, |_, reader| {
            let range = Range::read(reader)?;
            let _slot_bits = reader.u64()?;
            let len = reader.size(MAX_VALUES)?;
            reader.rest();
            Ok((range, len))
        })
    }

    /// This vector, refreshed if need be, ready to be written.
    pub(crate) fn to_show(&self) -> Result<Shown<'_>> {
        Ok(Shown { shape: &self.shape, halves: self.shown()? })
    }

    pub(crate) fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let vector = Self::read_with_any_symbols(key, reader)?;
        key.expect_jacobi_one(&key.mod_n2().concat(&Vec::from_iter(vector.halves.iter())))?;
        Ok(vector)
    }

    /// As [`Self::read`], for a caller that tests the Jacobi symbols itself, or has done.
    pub(crate) fn read_with_any_symbols(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let (range, packing, len) = (Range::read(reader)?, Packing::read(key, reader)?, reader.size(MAX_VALUES)?);
        let owner = reader.flag()?.then(|| OwnerPublicKey::read(key, reader)).transpose()?;
        let halves =
            (0..=usize::from(owner.is_some())).map(|_| key.read_ciphertexts(reader, packing.plaintexts_for(len)));
        let halves = halves.collect::<Result<_>>()?;
        Self::fit_to_show(Shape { key: key.clone(), owner, range, packing, len, is_claimed: false }, halves)
    }

    /// The values as ordinary Paillier ciphertexts: big-endian, each twice as long as N.
    pub fn export(&self) -> Result<Vec<u8>> {
        ensure!(!self.is_packed(), InvalidArgument, "a packed vector has no ciphertext for each value");
        let mut writer = Writer::default();
        self.key().write_ciphertexts(&mut writer, &self.shown()?[0]);
        let mut bytes = writer.finish();
        bytes.chunks_mut(2 * self.key().bytes()).for_each(<[u8]>::reverse);
        Ok(bytes)
    }

    /// From the form that [`Self::export`] gives, made by any Paillier library under this modulus.
    /// The range counts as a claim, as in [`Self::from_bytes`].
    pub fn import(key: &PublicKey, range: &Range, bytes: &[u8]) -> Result<Self> {
        let (width, len) = (2 * key.bytes(), bytes.len() / (2 * key.bytes()));
        ensure!(bytes.len() == len * width, InvalidArgument, "each ciphertext under this key takes {width} bytes");
        expect_vector_len(len)?;
        Self::from_integers(key, range, &bytes.chunks(width).map(Nat::from_be_bytes).collect::<Vec<_>>())
    }

    pub(super) fn from_integers(key: &PublicKey, range: &Range, integers: &[Nat]) -> Result<Self> {
        let (ring, residues, len) = (key.mod_n2(), key.checked(integers)?, integers.len());

        // Refreshing keeps a ciphertext's Jacobi symbol, which could then betray the parity of a secret
        // factor. A fixed encryption of zero with symbol −1 makes every symbol 1.
        let is_minus = |value: &Nat| jacobi_public(value, key.n()) == -1;
        let t = (2u128..).find(|&t| is_minus(&t.into())).expect("N is not a square");
        let zero = ring.pow_public(&ring.enter(&[t.into()]), key.n_public());
        let minus = spread(integers.iter(), is_minus);
        let fixed = ring.mul(&residues, &ring.gather_public(&zero, len, |index| usize::from(!minus[index])));
        let shape = Shape { is_claimed: true, ..Shape::single(key, range.clone(), len) };
        Self::fit_to_show(shape, vec![fixed])
    }
}

/// A vector whose randomness tells nothing. Only this can be written out.
pub(crate) struct Shown<'c> {
    shape: &'c Shape,
    halves: &'c [Residues],
}

impl Shown<'_> {
    pub fn write(&self, writer: &mut Writer) {
        let Shape { key, owner, range, packing, len, .. } = self.shape;
        range.write(writer);
        packing.write(writer);
        writer.size(*len).flag(owner.is_some());
        owner.iter().for_each(|owner| owner.write(writer));
        self.halves.iter().for_each(|half| key.write_ciphertexts(writer, half));
    }
}

impl std::fmt::Debug for Ciphertexts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Ciphertexts({} values, {}, key {})", self.len(), self.range(), self.key().id())
    }
}
