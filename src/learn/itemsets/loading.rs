//! From the uploads to a column of shared bits for each item.
//!
//! Small uploads are opened together, so that many owners cost no more flights than one.

use super::schema::{BATCH_VALUES, MAX_ITEMS, Row};
use crate::base::codec::{decode, encode};
use crate::base::{Result, ensure};
use crate::learn::uploads::{end_to_end, padded_len, row_starts};
use crate::paillier::Ciphertexts;
use crate::protocols::{LeadSide, StoreSide};
use crate::shares::{Columns, Masked, Party};

/// The columns so far.
struct Loader {
    row: Row,
    columns: Columns,
    loaded: usize,
}

impl Loader {
    fn new(row: Row, baskets: usize) -> Self {
        Self { row, columns: Columns::zero(row.items, baskets), loaded: 0 }
    }

    /// Takes a batch of vectors with this many baskets each.
    async fn add(&mut self, party: &mut Party, batch: &Masked, counts: &[usize]) -> Result<()> {
        let baskets: usize = counts.iter().sum();
        ensure!(self.loaded + baskets <= self.columns.rows(), Format, "a batch has too many baskets");
        let (starts, end) = row_starts(counts, self.row.values, batch.packing);
        ensure!((end, &self.row.range()?) == (batch.len, &batch.range), Format, "a batch is not made of baskets");
        let planes = party.unmask_bits(batch).await?;
        for item in 0..self.row.items {
            let (value, bit) = self.row.place_of(item);
            self.columns.fill(item, self.loaded, &planes[bit], starts.iter().map(|start| start + value));
        }
        self.loaded += baskets;
        party.net.progress("load", self.loaded, self.columns.rows()).await;
        Ok(())
    }
}

impl StoreSide {
    /// The columns of `baskets` baskets, from the vectors of all uploads.
    pub(super) async fn load_baskets(&mut self, row: Row, baskets: usize, vectors: &[Ciphertexts]) -> Result<Columns> {
        self.party.send(encode(|writer| _ = writer.size(row.items).size(baskets))).await?;
        let (mut loader, mut rest) = (Loader::new(row, baskets), vectors);
        while let [first, others @ ..] = rest {
            let (mut len, mut joined) = (padded_len(first), 1);
            for more in others.iter().map(padded_len) {
                if len + more > BATCH_VALUES {
                    break;
                }
                (len, joined) = (len + more, joined + 1);
            }
            let batch;
            (batch, rest) = rest.split_at(joined);

            let counts: Vec<_> = batch.iter().map(|vector| vector.len() / row.values).collect();
            let message = encode(|writer| _ = counts.iter().fold(writer.size(joined), |writer, &n| writer.size(n)));
            self.party.send(message).await?;
            let masked = self.mask(&end_to_end(batch)?, row.range()?).await?;
            loader.add(&mut self.party, &masked, &counts).await?;
        }
        Ok(loader.columns)
    }
}

impl LeadSide {
    pub(super) async fn load_baskets(&mut self) -> Result<Columns> {
        let (row, baskets) = decode(&self.party.receive().await?, |reader| {
            let row = Row::new(reader.size(MAX_ITEMS)?)?;
            Ok((row, reader.size(row.max_baskets())?))
        })?;
        ensure!(baskets > 0, Format, "the store has no baskets");
        let mut loader = Loader::new(row, baskets);
        while loader.loaded < baskets {
            let counts: Vec<_> = decode(&self.party.receive().await?, |reader| {
                (0..reader.count(8)?).map(|_| reader.size(row.per_vector())).collect()
            })?;
            let masked = self.masked().await?;
            loader.add(&mut self.party, &masked, &counts).await?;
        }
        Ok(loader.columns)
    }
}
