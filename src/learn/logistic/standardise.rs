//! Standardisation on shares, and its undoing in the model.
//!
//! Of n rows, let k have a value x for some feature, with Σx = s and Σx² = q. An empty cell takes the mean s/k,
//! so the variance is (kq − s²)/kn. With ρ = √(n / k(kq − s²)), the standardised feature is
//!
//! ```text
//! z = x·kρ + empty·sρ − sρ
//! ```
//!
//! Only ρ is approximate. So the mean cancels exactly however large it is, and a constant column, where ρ is 0,
//! has no effect on anything.

use super::encoding::{Block, Encoding, Says};
use super::newton::Design;
use super::plan::{FEATURE_POINT, Plan, WEIGHT_POINT};
use super::{MAX_LOGISTIC_ROWS, MODEL_POINT};
use crate::base::Result;
use crate::shares::{Bits, Fixed, Party, ROOT_POINT, Wide, sign_extended};

/// The bits of k, and of s.
const COUNT_BITS: usize = MAX_LOGISTIC_ROWS.ilog2() as usize + 1;
const SUM_BITS: usize = 64;

/// An intercept at which σ is exactly 0 or 1.
const CERTAIN: u128 = 40;

/// kρ and sρ for each feature.
pub(super) struct Scales {
    slopes: Wide,
    offsets: Wide,
}

fn numbers(fields: &[Vec<Bits>]) -> Vec<&[Bits]> {
    fields.iter().map(Vec::as_slice).collect()
}

/// The scales of the features, and the weights from which the iteration starts.
pub(super) async fn survey(
    party: &mut Party,
    encoding: &Encoding,
    plan: &Plan,
    blocks: &[Block],
) -> Result<(Scales, Fixed)> {
    let (features, zero) = (encoding.features, Wide::zero(1));
    let [mut empties, mut sums, mut squares] = [(); 3].map(|()| vec![zero.clone(); features]);
    let mut positives = vec![zero; encoding.classifiers];
    let add = |total: &mut Wide, values: &Wide| *total = &*total + &values.row_sums(values.len());
    for (done, block) in (1..).zip(blocks) {
        let values = party.values(&[numbers(&block.fields), block.labels.chunks(1).collect()].concat()).await?;
        let (values, labels) = values.split_at(block.fields.len());
        // A flag is its own square.
        let long: Vec<_> = numbers(&block.fields).into_iter().zip(values).filter(|(bits, _)| bits.len() > 1).collect();
        let mut long_squares = party.times(&long).await?.into_iter();
        for (field, values) in encoding.fields.iter().zip(values) {
            if field.says == Says::Empty {
                add(&mut empties[field.feature], values);
            } else {
                let square = if field.bits > 1 { long_squares.next() } else { None };
                add(&mut sums[field.feature], values);
                add(&mut squares[field.feature], square.as_ref().unwrap_or(values));
            }
        }
        positives.iter_mut().zip(labels).for_each(|(total, flags)| add(total, flags));
        party.net.progress("survey", done, blocks.len()).await;
    }

    let (s, q) = (Wide::concat(&sums), Wide::concat(&squares));
    let k = &party.wide(plan.rows as u128, features) - &Wide::concat(&empties);
    let (k_bits, s_bits) = (party.number(&k, 0..COUNT_BITS).await?, party.number(&s, 0..SUM_BITS).await?);
    let products = party.times(&[(&k_bits, &q), (&s_bits, &s)]).await?;
    let spread = party.times(&[(&k_bits, &(&products[0] - &products[1]))]).await?.remove(0);
    let rho = party.root_of_ratio(plan.rows as u32, &spread).await?;
    let mut scaled = party.times(&[(&k_bits, &rho), (&s_bits, &rho)]).await?;
    let scales = Scales { offsets: scaled.remove(1), slopes: scaled.remove(0) };
    Ok((scales, start(party, plan, features, &Wide::concat(&positives)).await?))
}

/// All weights are 0, but for the intercept of a label that no row has, or every row. Its optimum is infinite,
/// and the iteration would never get there.
async fn start(party: &mut Party, plan: &Plan, features: usize, positives: &Wide) -> Result<Fixed> {
    let (classifiers, size) = (positives.len(), features + 1);
    let negatives = &party.wide(plan.rows as u128, classifiers) - positives;
    let absent = party.is_zero(&Wide::concat([positives, &negatives]), COUNT_BITS).await?;
    let pushes = party.times(&[(&[absent], &party.wide(CERTAIN, 2 * classifiers))]).await?.remove(0);
    let intercepts = &pushes.gather(classifiers, |i| classifiers + i) - &pushes.gather(classifiers, |i| i);
    let weights = Wide::concat([&Wide::zero(features * classifiers), &intercepts]).shifted(WEIGHT_POINT);
    let weights = weights.gather(classifiers * size, |index| index % size * classifiers + index / size);
    Ok(party.narrow(&weights, size, WEIGHT_POINT, WEIGHT_POINT))
}

impl Scales {
    /// The standardised features of a block, followed by a 1 for the intercept, and its labels.
    pub async fn apply(&self, party: &mut Party, encoding: &Encoding, plan: &Plan, block: &Block) -> Result<Design> {
        let rows = block.rows();
        let of_feature = |scales: &Wide, feature: usize| scales.gather(rows, |_| feature);
        let factors = encoding.fields.iter().map(|field| match field.says {
            Says::Value => of_feature(&self.slopes, field.feature),
            Says::Empty => of_feature(&self.offsets, field.feature),
        });
        let factors: Vec<_> = factors.collect();
        let terms = party.times(&Vec::from_iter(numbers(&block.fields).into_iter().zip(&factors))).await?;

        let minus_offset = |feature| &Wide::zero(rows) - &of_feature(&self.offsets, feature);
        let mut z: Vec<_> = (0..encoding.features).map(minus_offset).collect();
        encoding.fields.iter().zip(&terms).for_each(|(field, term)| z[field.feature] = &z[field.feature] + term);
        z.push(party.wide(1 << ROOT_POINT, rows));
        let z = Wide::concat(&z);
        let labels = Wide::concat(&party.values(&Vec::from_iter(block.labels.chunks(1))).await?);
        Ok(Design {
            x: party.narrow(&z, rows, ROOT_POINT, FEATURE_POINT).transposed(1),
            coarse: party.narrow(&z, rows, ROOT_POINT, plan.coarse_point).transposed(1),
            y: party.narrow(&labels, rows, 0, 0),
        })
    }

    /// The coefficients that give on a row's fields what these weights give on its standardised features.
    pub async fn undo(&self, party: &mut Party, encoding: &Encoding, weights: &[Bits]) -> Result<Wide> {
        let (features, classifiers, fields) = (encoding.features, encoding.classifiers, encoding.fields.len());
        let (len, size) = (classifiers * features, features + 1);
        let pick =
            |len, source: &dyn Fn(usize) -> usize| Vec::from_iter(weights.iter().map(|bit| bit.gather(len, source)));
        let w = pick(len, &|index| index / features * size + index % features);
        let intercepts = pick(classifiers, &|classifier| classifier * size + features);

        // An offset is long and a slope fine, so one loses its last bits before the product and the other after.
        let dropped = ROOT_POINT + WEIGHT_POINT - MODEL_POINT..128;
        let offsets = party.number(&self.offsets, dropped.clone()).await?;
        let values = party.values(&[&offsets, &intercepts]).await?;
        let [slopes, offsets] = [&self.slopes, &values[0]].map(|scales| scales.gather(len, |index| index % features));
        let products = party.times(&[(&w, &slopes), (&w, &offsets)]).await?;
        let slopes = sign_extended(party.number(&products[0], dropped).await?);
        let intercepts = &values[1].shifted(MODEL_POINT - WEIGHT_POINT) - &products[1].row_sums(features);

        let all = Wide::concat([&party.values(&[&slopes]).await?[0], &products[1], &intercepts]);
        Ok(all.gather(encoding.coefficients(), |index| {
            let classifier = index / (fields + 1);
            match encoding.fields.get(index % (fields + 1)) {
                Some(field) => usize::from(field.says == Says::Empty) * len + classifier * features + field.feature,
                None => 2 * len + classifier,
            }
        }))
    }
}
