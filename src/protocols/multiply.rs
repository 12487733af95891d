//! The product of two encrypted values: xy = (x + ρ)(y + σ) − σx − ρy − ρσ, in one round trip.

use serde_json::Value;

use super::convert::BATCH;
use super::masking::{GAP_BITS, Slots, Use};
use super::{AtStore, Description, Encrypted, Job, Side, Source, Store};
use crate::arith::Nat;
use crate::base::codec::{Reader, Writer};
use crate::base::{MASK_MARGIN, Result, ensure};
use crate::link::{JobKind, Task};
use crate::paillier::{Ciphertexts, Packing, PublicKey, Shape};
use crate::shares::{Masked, Reason};

impl Store {
    /// Multiplies two unpacked vectors element by element. Decimals add up.
    pub fn multiply(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<Task<Ciphertexts>> {
        x.expect_partner(y)?;
        let operands = [self.adopt(x)?, self.adopt(y)?];
        Multiply::new(operands.clone().map(Encrypted::from))?;
        self.start(Description::new(JobKind::Multiply, Source::Vectors), |runner| async move {
            let job = |parts: [Ciphertexts; 2]| Multiply::new(parts.map(Encrypted::from));
            Ciphertexts::join(&runner.run_in_parts("multiply", BATCH, operands, job).await?)
        })
    }
}

pub(crate) struct Multiply {
    x: Encrypted,
    y: Encrypted,
    product: Shape,
}

impl Multiply {
    fn new([x, y]: [Encrypted; 2]) -> Result<Self> {
        ensure!(!x.shape.is_packed() && !y.shape.is_packed(), InvalidArgument, "packed vectors cannot be multiplied");
        ensure!(x.shape.len == y.shape.len, InvalidArgument, "the vectors differ in length");
        let product = Shape::single(&x.shape.key, x.shape.range.times(&y.shape.range)?, x.shape.len);
        product.packing.expect_room(&product.key, &product.range)?;
        // The noise that a false claim leaves must fall outside the product's range.
        let bits = product.range.span().bits();
        let room = product.key.mask_bits() - MASK_MARGIN;
        let is_checkable = bits <= room || !(x.shape.is_claimed || y.shape.is_claimed);
        ensure!(
            is_checkable,
            Range,
            "the product's range needs {bits} bits, and that of a loaded vector may have {room}"
        );
        slots(&x)?;
        slots(&y)?;
        Ok(Self { x, y, product })
    }
}

impl Job for Multiply {
    type Output = Ciphertexts;

    fn write(&self, writer: &mut Writer) {
        self.x.write(writer);
        self.y.write(writer);
    }

    fn read(_: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Self::new([Encrypted::read(key, BATCH, reader)?, Encrypted::read(key, BATCH, reader)?])
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"x": self.x.outline(), "y": self.y.outline()})
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<Ciphertexts>> {
        let key = &side.key();
        let ring = key.mod_n2();

        // 1. The store gets ρ and σ, and the lead x + ρ and y + σ.
        let (masked, audit) =
            side.open(Reason::MaskedToMultiply, Use::Digits, [slots(&self.x)?, slots(&self.y)?]).await?;
        side.settle_digits(audit, &masked);
        let [for_x, for_y] = masked.each_ref().map(|masked| factors(masked, side.party.is_store()));

        // 2. Each multiplies its two. Meanwhile the store works out σx + ρy.
        let products = key.reduce(&Vec::from_iter(for_x.iter().zip(&for_y).map(|(a, b)| a.mul(b))));
        let cross = self.x.ciphertexts.as_ref().zip(self.y.ciphertexts.as_ref()).map(|(x, y)| {
            let [rho_bits, sigma_bits] = masked.each_ref().map(|masked| masked.packing.slot_bits + 1);
            ring.product_of_powers(&[(x.residues(), &for_y, sigma_bits), (y.residues(), &for_x, rho_bits)])
        });

        // 3. The lead encrypts its product, and the store takes off ρσ and then σx + ρy.
        let difference = side.encrypt_difference(self.product.clone(), products).await?;
        let product = difference.zip(cross).map(|(difference, cross)| {
            Ciphertexts::computed(
                difference.shape().clone(),
                vec![ring.mul(difference.residues(), &key.negate(&cross))],
            )
        });
        product.transpose()
    }
}

/// Slots for an operand of magnitude below 2ᵇ, which is counted from −2ᵇ so that no mask is negative.
fn slots(x: &Encrypted) -> Result<Slots<'_>> {
    let key = &x.shape.key;
    let range = x.shape.range.biased()?;
    let slot_bits = range.span().bits() + GAP_BITS;
    ensure!(
        slot_bits <= key.mask_bits(),
        Range,
        "an operand of {} bits leaves no room for its mask in a {}-bit key",
        x.shape.range.magnitude_bits(),
        key.bits()
    );
    Ok(Slots { x, range, packing: Packing { slot_bits, slots: key.mask_bits() / slot_bits } })
}

/// ρ at the store, and x + ρ at the lead. The lead's slots hold x + 2ᵇ + M, so ρ is 2ᵇ + M.
fn factors(x: &Masked, is_store: bool) -> Vec<Nat> {
    let digits = x.packing.split(&x.halves, x.len);
    if !is_store {
        return digits;
    }
    let offset = Nat::power_of_two(x.range.span().bits() - 1);
    digits.iter().map(|digit| digit.add(&offset).resized(x.packing.slot_bits + 1)).collect()
}
