//! The bits of a sum whose two terms are private, one to each side.

use super::{Bits, Party};
use crate::base::Result;

impl Party {
    /// Bits `first..` of the sum of this side's number and the peer's, modulo 2^width.
    ///
    /// The carries come from Sklansky's parallel prefix circuit, of depth log₂ width, less the gates
    /// that only lower bits need.
    pub(super) async fn add_private(&mut self, mine: &[Bits], first: usize) -> Result<Vec<Bits>> {
        // A position generates a carry if both its bits are set, and propagates one if exactly one is.
        let (positions, zero) = (mine.len() - 1, Bits::zero(mine[0].len()));
        let both = |bit| if self.is_store() { (bit, vec![&zero]) } else { (&zero, vec![bit]) };
        let gates: Vec<_> = mine[..positions].iter().map(both).collect();
        let mut generate: Vec<_> = self.and_each(&gates).await?.into_iter().flatten().collect();
        let mut propagate = mine[..positions].to_vec();

        // Each level extends the positions in the upper half of a block back over its lower half.
        for half in (0..).map(|level| 1 << level).take_while(|&half| half < positions) {
            let mut gates = Vec::new();
            let mut targets = Vec::new();
            for middle in (half..positions).step_by(2 * half) {
                let end = positions.min(middle + half);
                let upper: Vec<_> = (middle..end).filter(|&i| i + 1 >= first || i + 1 == end).collect();
                let carriers = || upper.iter().map(|&i| &propagate[i]).collect::<Vec<_>>();
                // A span that reaches position 0 has nothing left to propagate.
                gates.push((&generate[middle - 1], carriers()));
                gates.push((&propagate[middle - 1], if middle > half { carriers() } else { Vec::new() }));
                targets.push(upper);
            }
            let products = self.and_each(&gates).await?;
            for (upper, pair) in targets.iter().zip(products.chunks(2)) {
                upper.iter().zip(&pair[0]).for_each(|(&i, carried)| generate[i] ^= carried);
                upper.iter().zip(&pair[1]).for_each(|(&i, through)| propagate[i] = through.clone());
            }
        }
        let carries = [&zero].into_iter().chain(&generate);
        Ok(mine.iter().zip(carries).skip(first).map(|(bit, carry)| bit ^ carry).collect())
    }
}
