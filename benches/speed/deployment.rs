//! The keys and parties that the cases share.

use anyhow::Result;
use veilfit::*;

use crate::meter::Meter;
use crate::network::Network;

pub const STORE: &str = "store";
pub const LEAD: &str = "lead";
pub const ASKER: &str = "asker";

/// The saved form of the tests' key of this size.
pub fn saved_key(meter: &Meter) -> Result<Vec<u8>> {
    Ok(std::fs::read(format!("{}/tests/fixtures/secret-{}.key", env!("CARGO_MANIFEST_DIR"), meter.setting.bits))?)
}

pub fn secret_key(meter: &Meter) -> Result<SecretKey> {
    Ok(SecretKey::from_bytes(&saved_key(meter)?)?)
}

/// Numbers from 1 to 2³² − 1, and their vector.
pub fn numbers(meter: &mut Meter, len: usize) -> Result<(Vec<i64>, Plaintexts)> {
    let numbers: Vec<_> = (0..len).map(|_| 1 + meter.below(u32::MAX as usize) as i64).collect();
    let values = Plaintexts::from_i64(&Range::integers(1, u32::MAX.into())?, &numbers)?;
    Ok((numbers, values))
}

/// A store and a lead that share the key two of two, two owners with data, and one who asks.
pub struct Deployment {
    pub key: PublicKey,
    pub roster: Roster,
    pub store: Store,
    pub owners: [Owner; 2],
    pub asker: Owner,
    servers: [(Identity, KeyShare); 2],
}

impl Deployment {
    /// Leaves the link between the two servers open, and ready for transfers.
    pub fn new(secret: &SecretKey, network: &mut Network) -> Result<Self> {
        let (key, shares) = (secret.public_key().clone(), secret.split(2, 2)?);
        let servers = [(Identity::generate()?, shares[0].clone()), (Identity::generate()?, shares[1].clone())];
        let mut rules = Rules::default();
        rules.jobs.insert(JobKind::CompareOpenly);
        let mut roster = Roster::new(&key);
        roster.set_rules(&rules)?;
        roster.add_server(STORE, Role::Store, &servers[0].0.public())?;
        roster.add_server(LEAD, Role::Lead, &servers[1].0.public())?;
        let mut enrol = |name| -> Result<_> {
            let (identity, secret) = (Identity::generate()?, OwnerSecretKey::generate(&key)?);
            roster.add_owner(name, &identity.public(), secret.public_key())?;
            Ok((identity, secret))
        };
        let [first, second, asker] = [enrol("first")?, enrol("second")?, enrol(ASKER)?]
            .map(|(identity, secret)| Owner::new(&identity, &secret, &roster));
        let store = Store::new(&servers[0].0, &servers[0].1, &roster)?;
        let mut this = Self { key, roster, store, owners: [first?, second?], asker: asker?, servers };
        let bit = this.key.encrypt(&Plaintexts::from_i64(&Range::integers(0, 1)?, &[1])?)?;
        this.restart(network)?;
        network.run(STORE, this.store.compare_openly(&bit, &bit)?)?;
        Ok(this)
    }

    /// Starts both servers afresh, with no link between them.
    pub fn restart(&mut self, network: &mut Network) -> Result<()> {
        let [store, lead] = &self.servers;
        self.store = Store::new(&store.0, &store.1, &self.roster)?;
        network.add_server(LEAD, Node::new(&lead.0, &lead.1, &self.roster)?.serve()?);
        Ok(())
    }
}

/// One owner's making of an upload, and the store's checking of it.
pub fn measure_upload(
    meter: &mut Meter,
    system: &str,
    make: impl Fn() -> veilfit::Result<Vec<u8>>,
    check: impl Fn(&[u8]) -> veilfit::Result<UploadId>,
) -> Result<()> {
    let upload = meter.best(&format!("{system}: make one upload"), 1, |network| Ok(network.carry(make()?)))?;
    meter.best(&format!("{system}: check one upload"), 1, |_| Ok(check(&upload)?)).map(drop)
}

/// A table of numbers and the place of each row's label, as [`Rows`].
pub fn rows(schema: &TableSchema, table: &[(Vec<f64>, usize)]) -> Result<Rows> {
    let mut rows = Rows::new(schema);
    table.iter().try_for_each(|(cells, label)| rows.push_f64(cells, Some(&schema.labels()[*label])))?;
    Ok(rows)
}

/// Numeric columns of one range, and the labels "0", "1" and so on, up to ten of them.
pub fn numeric_schema(columns: usize, range: &Range, labels: usize) -> Result<TableSchema> {
    let columns = (0..columns).map(|place| Column::numeric(&format!("x{place}"), range, true));
    let labels: Vec<_> = (0..labels).map(|label| label.to_string()).collect();
    Ok(TableSchema::new(columns.collect::<veilfit::Result<_>>()?, &labels)?)
}
