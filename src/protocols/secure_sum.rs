//! Secure sum: organisations add up their vectors through a server, which may collude with all but two of them.
//!
//! 1. Everyone contributes a nonce to the run's id.
//! 2. Each organisation sends each other a seed, encrypted and signed, through the server (`seeds`).
//! 3. Each pair turns its two seeds into a stream. One adds it to its vector and the other subtracts it (`masks`).
//! 4. The server adds the masked vectors. The streams cancel, and it sends everyone the sum.
//!
//! docs/federated-bayes.md says what each party learns.

mod federation;
mod masks;
mod seeds;
#[cfg(test)]
mod tests;

pub use federation::{Federation, MAX_ORGANISATIONS};

use crate::arith::Nat;
use crate::base::codec::{decode, encode};
use crate::base::{Error, Result, Rng, ensure, error};
use crate::link::{Endpoint, Identity, Net, Task};
use crate::paillier::{Plaintexts, Range, SecretKey, expect_vector_len};
use masks::{Masks, Slots};
use seeds::Run;

/// The seeds that an organisation makes or opens between two events.
const SEEDS_PER_STEP: usize = 64;
const NONCE_BYTES: usize = 32;

/// What a run adds up. Every party states it for itself, and the run starts only if all agree.
pub(crate) struct Terms {
    /// What an error calls these terms.
    subject: &'static str,
    digest: [u8; 32],
    /// Of each organisation's values.
    range: Range,
    len: usize,
}

impl Terms {
    /// `meaning` is whatever else the parties must agree on, such as a schema's digest.
    pub fn new(subject: &'static str, meaning: &[u8], range: &Range, len: usize) -> Result<Self> {
        expect_vector_len(len)?;
        let stated = encode(|writer| range.write(writer.text(subject).bytes(meaning).size(len)));
        Ok(Self {
            subject,
            digest: blake3::derive_key("veilfit 1 secure sum: terms", &stated),
            range: range.clone(),
            len,
        })
    }

    fn plain(range: &Range, len: usize) -> Result<Self> {
        Self::new("range or length", &[], range, len)
    }
}

/// One organisation of a federation, with its secrets. Each run has links of its own, so runs may overlap.
#[derive(Clone, Debug)]
pub struct Organisation {
    place: usize,
    identity: Identity,
    key: SecretKey,
    federation: Federation,
}

/// The server of a federation. It relays seeds that it cannot read and adds vectors that are masked.
#[derive(Clone, Debug)]
pub struct Aggregator {
    identity: Identity,
    federation: Federation,
}

impl Organisation {
    /// The organisation that `federation` lists under `identity` and `key`. This is its consent to that roster:
    /// it takes part in no run under any other.
    pub fn new(identity: &Identity, key: &SecretKey, federation: &Federation) -> Result<Self> {
        federation.expect_enough()?;
        let place = federation.members().iter().position(|member| member.identity == identity.public());
        let place = place.ok_or_else(|| error!(Refused, "this identity is not an organisation of the federation"))?;
        let listed = &federation.members()[place];
        ensure!(listed.key == *key.public_key(), KeyMismatch, "the federation has another key for {}", listed.name);
        Ok(Self { place, identity: identity.clone(), key: key.clone(), federation: federation.clone() })
    }

    /// Its name in the federation.
    pub fn name(&self) -> &str {
        &self.federation.members()[self.place].name
    }

    /// Adds `values` to those of every other organisation, element by element, and gives the exact sum.
    /// All must give the same range and length.
    pub fn sum(&self, values: &Plaintexts) -> Result<Task<Plaintexts>> {
        self.sum_then(Terms::plain(values.range(), values.len())?, values.clone(), Ok)
    }

    /// A sum under these terms, and what `finish` makes of it.
    pub(crate) fn sum_then<T: Send + 'static>(
        &self,
        terms: Terms,
        values: Plaintexts,
        finish: impl FnOnce(Plaintexts) -> Result<T> + Send + 'static,
    ) -> Result<Task<T>> {
        let (this, slots) = (self.clone(), Slots::new(&terms, &self.federation)?);
        self.endpoint().start(|net| async move {
            let run = this.join(&net, &terms).await?;
            let masks = this.exchange_seeds(&net, &run).await?;
            finish(this.contribute(&net, &slots, masks, &values).await?)
        })
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint::spoke(self.federation.digest(), self.name(), &self.identity, self.federation.hub())
    }

    /// Step 1. Its own nonce among the others shows that the run is new.
    async fn join(&self, net: &Net, terms: &Terms) -> Result<Run> {
        let (server, nonce) = (self.federation.server(), Rng::new()?.array::<NONCE_BYTES>());
        net.send(server, [terms.digest, nonce].concat()).await?;
        let nonces = net.receive(server).await?;
        let whole = nonces.len() == (self.federation.members().len() + 1) * NONCE_BYTES;
        if !whole || nonces[self.place * NONCE_BYTES..][..NONCE_BYTES] != nonce {
            return Err(error!(Refused, "{server} offers a run without the nonce of {}", self.name()).by(server));
        }
        Ok(Run::new(&self.federation, terms, &nonces))
    }

    /// Step 2.
    async fn exchange_seeds(&self, net: &Net, run: &Run) -> Result<Masks> {
        let (server, others) = (self.federation.server(), Vec::from_iter(self.federation.others(self.place)));
        let (mut ours, mut sealed, rng) = (Vec::new(), Vec::new(), &mut Rng::new()?);
        for recipients in others.chunks(SEEDS_PER_STEP) {
            ours.extend(run.seal_seeds(self, recipients, &mut sealed, rng));
            net.progress("send seeds", ours.len(), others.len()).await;
        }
        net.send(server, sealed).await?;

        let (sealed, mut theirs) = (net.receive(server).await?, Vec::new());
        for seeds in run.verify_seeds(self.place, &sealed)?.chunks(SEEDS_PER_STEP) {
            theirs.extend(run.open_seeds(self, seeds)?);
            net.progress("open seeds", theirs.len(), others.len()).await;
        }
        let pairs = others.into_iter().zip(ours.iter().zip(&theirs));
        Ok(Masks::new(pairs.map(|(other, (ours, theirs))| run.stream((self.place, ours), (other, theirs)))))
    }

    /// Step 3, a part at a time. Waiting for each part's sum keeps the server's queues short.
    async fn contribute(&self, net: &Net, slots: &Slots, mut masks: Masks, values: &Plaintexts) -> Result<Plaintexts> {
        let (server, mut sums) = (self.federation.server(), Vec::new());
        for part in slots.parts() {
            net.send(server, slots.write(&masks.hide(slots.pack(&values.offsets()[part.clone()])))).await?;
            let sum = slots.read(&net.receive(server).await?, part.len()).map_err(|cause| sent_by(server, &cause))?;
            sums.extend(slots.unpack(&sum, part.len()));
            net.progress("add", part.end, values.len()).await;
        }
        slots.finish(sums)
    }
}

impl Aggregator {
    /// The server that `federation` lists under `identity`.
    pub fn new(identity: &Identity, federation: &Federation) -> Result<Self> {
        federation.expect_enough()?;
        ensure!(*federation.hub().1 == identity.public(), Refused, "this identity is not the federation's server");
        Ok(Self { identity: identity.clone(), federation: federation.clone() })
    }

    /// Serves one [`Organisation::sum`] of `len` values in `range`, and gives the sum too.
    ///
    /// If an organisation drops out, the run ends for everyone with an error that names it.
    pub fn sum(&self, range: &Range, len: usize) -> Result<Task<Plaintexts>> {
        self.sum_then(Terms::plain(range, len)?, Ok)
    }

    /// A sum under these terms, and what `finish` makes of it.
    pub(crate) fn sum_then<T: Send + 'static>(
        &self,
        terms: Terms,
        finish: impl FnOnce(Plaintexts) -> Result<T> + Send + 'static,
    ) -> Result<Task<T>> {
        let (this, slots) = (self.clone(), Slots::new(&terms, &self.federation)?);
        self.endpoint().start(|net| async move {
            let sum = async {
                this.open_run(&net, &terms).await?;
                this.scatter(&net, this.collect_seeds(&net).await?).await?;
                this.add(&net, &slots).await
            };
            finish(sum.await.inspect_err(|error| net.abort_all(error))?)
        })
    }

    fn endpoint(&self) -> Endpoint {
        let spokes = self.federation.members().iter().map(|member| (member.name.as_str(), &member.identity));
        Endpoint::hub(self.federation.digest(), self.federation.server(), &self.identity, spokes)
    }

    /// Step 1.
    async fn open_run(&self, net: &Net, terms: &Terms) -> Result<()> {
        let mut nonces = vec![[0; NONCE_BYTES]; self.federation.members().len()];
        nonces.push(Rng::new()?.array());
        self.gather(net, "join", |place, message| {
            let (digest, nonce) = decode(message, |reader| Ok((reader.array()?, reader.array()?)))?;
            ensure!(terms.digest == digest, InvalidArgument, "its {} is not the server's", terms.subject);
            nonces[place] = nonce;
            Ok(())
        })
        .await?;
        self.scatter(net, std::iter::repeat(nonces.concat())).await
    }

    /// Step 2: for each organisation, the seeds that the others made for it.
    async fn collect_seeds(&self, net: &Net) -> Result<Vec<Vec<u8>>> {
        let mut sorted = seeds::blank_deliveries(&self.federation);
        self.gather(net, "relay seeds", |sender, sealed| seeds::sort(&self.federation, sender, sealed, &mut sorted))
            .await?;
        Ok(sorted)
    }

    /// Step 4.
    async fn add(&self, net: &Net, slots: &Slots) -> Result<Plaintexts> {
        let (mut sums, mut parts) = (Vec::new(), slots.parts().peekable());
        while let Some(part) = parts.next() {
            let mut sum = slots.pack(&vec![Nat::from(0); part.len()]);
            self.gather(net, "add", |_, masked| {
                slots.read(masked, part.len()).map(|masked| sum = sum.wrapping_add(&masked))
            })
            .await?;
            sums.extend(slots.unpack(&sum, part.len()));
            for member in self.federation.members() {
                match net.send(&member.name, slots.write(&sum)).await {
                    // Every input is in, so the others get their sum. A second run would give that input away.
                    Err(error) if parts.peek().is_none() => net.fault(error),
                    sent => sent?,
                }
            }
        }
        slots.finish(sums)
    }

    /// Gives `take` one message from each organisation, with its place, as they arrive.
    async fn gather(
        &self,
        net: &Net,
        step: &'static str,
        mut take: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut waiting: Vec<_> = self.federation.organisations().map(str::to_owned).collect();
        let count = waiting.len();
        while !waiting.is_empty() {
            let (name, message) = net.receive_any(&waiting).await;
            let message = message?;
            take(self.federation.place_of(&name)?, &message).map_err(|cause| sent_by(&name, &cause))?;
            waiting.retain(|other| *other != name);
            net.progress(step, count - waiting.len(), count).await;
        }
        Ok(())
    }

    /// Sends each organisation its message.
    async fn scatter(&self, net: &Net, messages: impl IntoIterator<Item = Vec<u8>>) -> Result<()> {
        for (member, message) in self.federation.members().iter().zip(messages) {
            net.send(&member.name, message).await?;
        }
        Ok(())
    }
}

fn sent_by(name: &str, cause: &Error) -> Error {
    cause.within(&format!("{name} is refused")).by(name)
}
