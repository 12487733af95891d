//! Why something hidden may be opened. Whatever a protocol opens passes [`Reason::record`]: a share, a secure
//! sum, or a ciphertext under the shared key.

use crate::arith::Nat;

/// Each is either under a mask, or an output that docs/security.md grants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// To the lead: plaintexts under the store's mask, which makes the two into shares.
    MaskedToShare,
    /// To the lead: shared values under the store's masks, for it to encrypt.
    MaskedToEncrypt,
    /// To the lead: factors under the store's masks, for it to multiply.
    MaskedToMultiply,
    /// To the lead: plaintexts under the store's masks, for it to encrypt for an owner.
    MaskedToDeliver,
    /// To the store, at its request: −1, 0 or 1.
    Comparison,
    /// To the store: whether an itemset is frequent.
    IsFrequent,
    /// To the store and the lead: whether logistic regression has converged, or needs another round of steps.
    HasConverged,
    /// To a kNN client: its label.
    Label,
    /// To a federation's server and each organisation: the sum of all their vectors.
    Sum,
}

impl Reason {
    /// Shows the crate's tests what a party has just learned. Other builds keep no record.
    pub fn record(self, values: impl Iterator<Item = Nat>) {
        #[cfg(test)]
        OPENED.with_borrow_mut(|opened| _ = opened.as_mut().map(|opened| opened.push((self, values.collect()))));
        #[cfg(not(test))]
        drop(values);
    }
}

#[cfg(test)]
type Openings = Vec<(Reason, Vec<Nat>)>;

#[cfg(test)]
thread_local!(static OPENED: std::cell::RefCell<Option<Openings>> = Default::default());

/// All that is opened on this thread while `work` runs.
#[cfg(test)]
pub(crate) fn opened_during(work: impl FnOnce()) -> Openings {
    OPENED.set(Some(Vec::new()));
    work();
    OPENED.take().unwrap()
}
