//! The JSON files of python-paillier and javallier. docs/python-paillier.md describes them.

use base64ct::{Base64UrlUnpadded, Encoding};
use num_bigint_dig::{BigInt, BigUint};
use num_traits::pow;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::ciphertexts::Shape;
use super::decimal::MAX_DIGITS;
use super::range::magnitude;
use super::{Ciphertexts, Packing, PublicKey, Range, SecretKey, expect_vector_len};
use crate::arith::Nat;
use crate::base::{Result, ensure, error};

const KEY_TYPE: &str = "DAJ";
const ALGORITHM: &str = "PAI-GN1";
/// Far above any key.
const MAX_KEY_BYTES: usize = 1 << 16;
/// N² at 4096 bits has 2,467 digits.
const MAX_CIPHERTEXT_DIGITS: usize = 2467;
/// A power of 16 has four decimals for each step of a negative exponent.
const MAX_EXPONENT: i32 = MAX_DIGITS as i32 / 4;
/// A decimal fraction goes out with this many right bits.
const PRECISION_BITS: usize = 128;

#[derive(Deserialize, Serialize)]
struct PublicFile<'a> {
    kty: &'a str,
    alg: &'a str,
    #[serde(skip_deserializing)]
    key_ops: [&'a str; 1],
    #[serde(skip_deserializing)]
    kid: String,
    n: &'a str,
}

/// Its numbers are borrowed, so that parsing leaves no copy of them.
#[derive(Deserialize, Serialize)]
struct SecretFile<'a> {
    kty: &'a str,
    #[serde(skip_deserializing)]
    key_ops: [&'a str; 1],
    #[serde(skip_deserializing)]
    kid: String,
    #[serde(rename = "pub", borrow)]
    public: PublicFile<'a>,
    p: Option<&'a str>,
    q: Option<&'a str>,
    lambda: Option<&'a str>,
    mu: Option<&'a str>,
}

/// The number is its plaintext times 16ᵉ.
#[derive(Deserialize, Serialize)]
struct Number {
    v: String,
    e: i32,
}

/// The error does not quote the parser's own, which could show part of a secret.
fn parse_key<'a, T: Deserialize<'a>>(json: &'a [u8], what: &str) -> Result<T> {
    ensure!(json.len() <= MAX_KEY_BYTES, Format, "{} bytes are too many for a key", json.len());
    serde_json::from_slice(json).map_err(|cause| {
        let (line, column) = (cause.line(), cause.column());
        error!(Format, "this is not a python-paillier or javallier {what} (line {line}, column {column})")
    })
}

fn decode(name: &str, text: &str) -> Result<Nat> {
    let bytes = Base64UrlUnpadded::decode_vec(text.trim_end_matches('=')).map(Zeroizing::new);
    Ok(Nat::from_be_bytes(&bytes.map_err(|_| error!(Format, "the key's {name} is not base64url"))?))
}

fn encode(value: &Nat) -> Zeroizing<String> {
    let mut bytes = Zeroizing::new(vec![0; value.bits().div_ceil(8)]);
    value.write_le(&mut bytes);
    bytes.reverse();
    Zeroizing::new(Base64UrlUnpadded::encode_string(&bytes))
}

impl<'a> PublicFile<'a> {
    fn new(key: &PublicKey, n: &'a str) -> Self {
        Self { kty: KEY_TYPE, alg: ALGORITHM, key_ops: ["encrypt"], kid: format!("veilfit key {}", key.id()), n }
    }

    fn key(&self) -> Result<PublicKey> {
        ensure!(
            (self.kty, self.alg) == (KEY_TYPE, ALGORITHM),
            Format,
            "the key's kty and alg are not {KEY_TYPE} and {ALGORITHM}"
        );
        PublicKey::new(decode("n", self.n)?.to_public(), None)
    }
}

impl PublicKey {
    /// From a public key of python-paillier or javallier. It has no g, so it encrypts with rᴺ, about ten times
    /// more slowly, and can have no owner keys. Its id differs from that of a key with the same N and a g.
    pub fn from_phe(json: &[u8]) -> Result<Self> {
        parse_key::<PublicFile>(json, "public key")?.key()
    }

    /// As a public key of python-paillier and javallier. What they encrypt under it can be imported under this key.
    pub fn to_phe(&self) -> Vec<u8> {
        serde_json::to_vec(&PublicFile::new(self, &encode(self.n()))).expect("text is valid JSON")
    }
}

impl SecretKey {
    /// From a private key of python-paillier (`p` and `q`) or javallier (`lambda`). Its public key is as from
    /// [`PublicKey::from_phe`].
    pub fn from_phe(json: &[u8]) -> Result<Self> {
        let file: SecretFile = parse_key(json, "private key")?;
        ensure!(file.kty == KEY_TYPE, Format, "the key's kty is not {KEY_TYPE}");
        let public = file.public.key()?;
        let (p, q) = match (file.p, file.q, file.lambda) {
            (Some(p), Some(q), _) => (decode("p", p)?, decode("q", q)?),
            (_, _, Some(lambda)) => factors(public.n(), &decode("lambda", lambda)?),
            _ => return Err(error!(Format, "the key has neither p and q nor lambda")),
        };
        Self::imported(public, &p, &q)
    }

    /// As a private key that both python-paillier and javallier read. It is not encrypted.
    pub fn to_phe(&self) -> Zeroizing<Vec<u8>> {
        let (key, [p, q]) = (self.public_key(), self.primes());
        let lambda = p.wrapping_sub(&1.into()).mul(&q.wrapping_sub(&1.into()));
        let mu = lambda.invert_secret(key.n()).expect("the primes have one length");
        let [n, p, q, lambda, mu] = [key.n(), p, q, &lambda, &mu].map(encode);
        let public = PublicFile::new(key, &n);
        let [p, q, lambda, mu] = [&p, &q, &lambda, &mu].map(|text| Some(text.as_str()));
        let file =
            SecretFile { kty: KEY_TYPE, key_ops: ["decrypt"], kid: public.kid.clone(), public, p, q, lambda, mu };
        // With room enough that the buffer never moves.
        let mut json = Vec::with_capacity(MAX_KEY_BYTES);
        serde_json::to_writer(&mut json, &file).expect("text is valid JSON");
        Zeroizing::new(json)
    }
}

/// p and q if λ = (p − 1)(q − 1), since then p + q = N + 1 − λ and (p − q)² = (p + q)² − 4N.
fn factors(n: &Nat, lambda: &Nat) -> (Nat, Nat) {
    let sum = n.add(&1.into()).wrapping_sub(lambda);
    let difference = sum.mul(&sum).wrapping_sub(&n.mul(&4.into())).sqrt();
    let half = |twice: Nat| twice.slice(1, twice.capacity());
    (half(sum.add(&difference)), half(sum.wrapping_sub(&difference)))
}

impl Ciphertexts {
    /// From encrypted numbers of python-paillier or javallier, `{"v": "…", "e": …}`, one after another.
    ///
    /// They carry neither key nor range, so the caller vouches for both. The vector has the range's bounds, and
    /// as many more decimals as it takes to hold the numbers exactly: four for each step of a negative `e`.
    pub fn from_phe(key: &PublicKey, range: &Range, json: &[u8]) -> Result<Self> {
        let (mut integers, mut exponents) = (Vec::new(), Vec::new());
        let numbers = || serde_json::Deserializer::from_slice(json);
        expect_vector_len(numbers().into_iter::<IgnoredAny>().map_while(|number| number.ok()).count())?;
        for (index, number) in numbers().into_iter().enumerate() {
            let (integer, exponent) = read_number(key, number).map_err(|cause| cause.at(index))?;
            integers.push(integer);
            exponents.push(exponent);
        }
        let decimals = exponents.iter().map(|&e| 4 * e.min(0).unsigned_abs()).fold(range.decimals(), u32::max);
        let range = range.rescaled(decimals)?.0;
        Packing::single(key).expect_room(key, &range)?;

        // A plaintext times 16ᵉ·10ᵈ is the number in steps.
        let steps = |e: i32| pow(BigUint::from(5u8), decimals as usize) << (decimals as i32 + 4 * e) as usize;
        let bits = exponents.iter().max().map_or(0, |&e| steps(e).bits());
        let factors: Vec<_> = exponents.iter().map(|&e| Nat::from_public(&steps(e))).collect();
        let imported = Self::from_integers(key, &range, &integers)?;
        let scaled = key.mod_n2().pow_each(imported.residues(), &factors, bits);
        Self::computed(Shape::single(key, range, integers.len()), vec![scaled])
    }

    /// As encrypted numbers of python-paillier and javallier, one on each line. Not for packed vectors.
    ///
    /// Whole numbers are exact. Those libraries have no decimal fractions, so each is cut to 128 bits.
    pub fn to_phe(&self) -> Result<Vec<u8>> {
        let (key, unit) = (self.key(), pow(BigInt::from(10), self.range().decimals() as usize));
        let digits = if self.range().decimals() == 0 { 0 } else { (unit.bits() + PRECISION_BITS).div_ceil(4) };
        let factor: BigInt = (BigInt::from(1) << (4 * digits)) / unit;
        let range = self.range().times(&Range::in_steps(factor.clone(), factor.clone(), 0)?)?;
        let mantissas = self.map(range, self.len(), |half| key.mod_n2().pow_public(half, &magnitude(&factor)))?;
        let line = |integer: &[u8]| {
            let number = Number { v: BigUint::from_bytes_be(integer).to_string(), e: -(digits as i32) };
            serde_json::to_string(&number).expect("text is valid JSON") + "\n"
        };
        Ok(mantissas.export()?.chunks(2 * key.bytes()).map(line).collect::<String>().into())
    }
}

/// How many encrypted numbers there are, if that is all that the text holds.
pub(crate) fn count_phe_numbers(json: &[u8]) -> Option<usize> {
    let mut numbers = serde_json::Deserializer::from_slice(json).into_iter::<Number>();
    numbers.try_fold(0, |count, number| number.ok().map(|_| count + 1)).filter(|&count| count > 0)
}

fn read_number(key: &PublicKey, number: serde_json::Result<Number>) -> Result<(Nat, i32)> {
    let Number { v, e } =
        number.map_err(|cause| error!(Format, "this is not a python-paillier or javallier number: {cause}"))?;
    let is_decimal = (1..=MAX_CIPHERTEXT_DIGITS).contains(&v.len()) && v.bytes().all(|byte| byte.is_ascii_digit());
    ensure!(is_decimal, Format, "a number's v is not 1 to {MAX_CIPHERTEXT_DIGITS} decimal digits");
    ensure!((-MAX_EXPONENT..=MAX_EXPONENT).contains(&e), Range, "a number's e is {e}, past ±{MAX_EXPONENT}");
    let integer = Nat::from_digits_vartime(&v).expect("they are digits");
    ensure!(integer.bits() <= 2 * key.bits(), Format, "a ciphertext is not below N²");
    Ok((integer.resized(2 * key.bits()), e))
}
