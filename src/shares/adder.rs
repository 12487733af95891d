//! The bits of a sum whose two terms are private, one to each side.

use super::digits::{DIGIT_BITS, Signal};
use super::{Bits, Party};
use crate::base::Result;

impl Party {
    /// Bits `first..` of the sum of this side's number and the peer's, modulo 2^width.
    ///
    /// The carries come from Sklansky's parallel prefix circuit, less the gates that only lower bits need.
    /// Its first two levels are one look-up for each digit, so its depth is log₂ width − 1.
    pub(super) async fn add_private(&mut self, mine: &[Bits], first: usize) -> Result<Vec<Bits>> {
        // Entry i describes a span of positions that ends at i: whether it generates a carry, and whether it
        // propagates one. A span is needed for a result, or because it ends a block.
        let (positions, zero) = (mine.len() - 1, Bits::zero(mine[0].len()));
        let needed = |i: usize, block: usize| i + 1 >= first || (i + 1).is_multiple_of(block);
        let (mut generate, mut propagate) = (vec![zero.clone(); positions], vec![zero.clone(); positions]);

        // A span that reaches position 0 has nothing to propagate.
        let ends = (0..positions).filter(|&i| needed(i, DIGIT_BITS));
        let propagating = ends.clone().filter(|&i| i >= DIGIT_BITS).map(|i| (i, Signal::Propagates));
        let wanted: Vec<_> = ends.map(|i| (i, Signal::Generates)).chain(propagating).collect();
        for (&(i, signal), bits) in wanted.iter().zip(self.digit_signals(&mine[..positions], &wanted).await?) {
            match signal {
                Signal::Generates => generate[i] = bits,
                Signal::Propagates => propagate[i] = bits,
            }
        }

        // Each level extends the spans in the upper half of a block back over its lower half.
        for half in (0..).map(|level| DIGIT_BITS << level).take_while(|&half| half < positions) {
            let (mut gates, mut targets) = (Vec::new(), Vec::new());
            for middle in (half..positions).step_by(2 * half) {
                let upper: Vec<_> = (middle..positions.min(middle + half)).filter(|&i| needed(i, half)).collect();
                let lower = [&generate[middle - 1], &propagate[middle - 1]];
                let lower = &lower[..if middle > half { 2 } else { 1 }];
                // A gate is paid for by its common bit, so that comes from the shorter list.
                match upper[..] {
                    [only] => gates.push((&propagate[only], lower.to_vec())),
                    _ => gates.extend(lower.iter().map(|&bit| (bit, upper.iter().map(|&i| &propagate[i]).collect()))),
                }
                targets.push((upper, lower.len() == 2));
            }
            let mut products = self.and_each(&gates).await?.into_iter().flatten();
            for (upper, propagates) in targets {
                upper.iter().zip(&mut products).for_each(|(&i, carried)| generate[i] ^= &carried);
                if propagates {
                    upper.iter().zip(&mut products).for_each(|(&i, through)| propagate[i] = through);
                }
            }
        }
        let carries = [&zero].into_iter().chain(&generate);
        Ok(mine.iter().zip(carries).skip(first).map(|(bit, carry)| bit ^ carry).collect())
    }
}
