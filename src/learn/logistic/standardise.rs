//! Standardisation on shares.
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

use std::slice::from_ref;

use super::MAX_LOGISTIC_ROWS;
use super::encoding::{Block, Encoding, Says};
use super::newton::Design;
use super::plan::{FEATURE_POINT, Plan, WEIGHT_POINT, kept_bits};
use crate::base::Result;
use crate::shares::{Bits, Fixed, Party, ROOT_POINT, Wide};

/// The bits of k, and of s.
const COUNT_BITS: usize = MAX_LOGISTIC_ROWS.ilog2() as usize + 1;
const SUM_BITS: usize = 64;

/// An intercept at which σ is exactly 0 or 1.
const CERTAIN: u128 = 40;

/// A column that loses low bits needs a standard deviation of 2^SPREAD_BITS in those that it keeps.
const SPREAD_BITS: usize = 8;

/// kρ and sρ for each feature.
pub(super) struct Scales {
    pub slopes: Wide,
    pub offsets: Wide,
}

/// What a first pass over the rows finds.
pub(super) struct Survey {
    pub scales: Scales,
    /// For each of the [`Encoding::cut_fields`], one bit: whether it has lost too much to train on.
    pub blunted: Vec<Bits>,
    /// For each classifier, whether no row has its label, and whether every row has.
    pub never: Bits,
    pub always: Bits,
}

fn numbers(fields: &[Vec<Bits>]) -> Vec<&[Bits]> {
    fields.iter().map(Vec::as_slice).collect()
}

pub(super) async fn survey(party: &mut Party, encoding: &Encoding, plan: &Plan, blocks: &[Block]) -> Result<Survey> {
    // The dropped bits of each cut field are surveyed too, as if they were further features.
    let (features, classifiers, zero) = (encoding.features, encoding.classifiers, Wide::zero(1));
    let cut = encoding.cut_fields(kept_bits(plan.rows));
    let cut = Vec::from_iter(cut.into_iter().map(|place| encoding.fields[place].feature));
    let all = features + cut.len();
    let mut targets = Vec::from_iter(encoding.fields.iter().map(|field| (field.feature, field.says)));
    targets.extend((features..all).map(|feature| (feature, Says::Value)));

    let [mut empties, mut sums, mut squares] = [(); 3].map(|()| vec![zero.clone(); all]);
    let mut positives = vec![zero; classifiers];
    let add = |total: &mut Wide, values: &Wide| *total = &*total + &values.row_sums(values.len());
    for (done, block) in (1..).zip(blocks) {
        let fields = [numbers(&block.fields), numbers(&block.dropped)].concat();
        let values = party.values(&[fields.clone(), block.labels.chunks(1).collect()].concat()).await?;
        let (values, labels) = values.split_at(fields.len());
        // A flag is its own square.
        let long: Vec<_> = fields.iter().copied().zip(values).filter(|(bits, _)| bits.len() > 1).collect();
        let mut long_squares = party.times(&long).await?.into_iter();
        for ((&(feature, says), bits), values) in targets.iter().zip(&fields).zip(values) {
            if says == Says::Empty {
                add(&mut empties[feature], values);
            } else {
                let square = if bits.len() > 1 { long_squares.next() } else { None };
                add(&mut sums[feature], values);
                add(&mut squares[feature], square.as_ref().unwrap_or(values));
            }
        }
        positives.iter_mut().zip(labels).for_each(|(total, flags)| add(total, flags));
        party.net.progress("survey", done, blocks.len()).await;
    }

    let (s, q) = (Wide::concat(&sums), Wide::concat(&squares));
    let empties = Wide::concat(&empties).gather(all, |i| if i < features { i } else { cut[i - features] });
    let k = &party.wide(plan.rows as u128, all) - &empties;
    let (k_bits, s_bits) = (party.number(&k, 0..COUNT_BITS).await?, party.number(&s, 0..SUM_BITS).await?);
    let products = party.times(&[(&k_bits, &q), (&s_bits, &s)]).await?;
    let spread = party.times(&[(&k_bits, &(&products[0] - &products[1]))]).await?.remove(0);
    let rho = party.root_of_ratio(plan.rows as u32, &spread).await?;
    let scaled = party.times(&[(&k_bits, &rho), (&s_bits, &rho)]).await?;
    let blunted = blunted(party, &scaled[0], &cut).await?;
    let both = Wide::concat(&scaled).gather(2 * features, |i| i / features * all + i % features);
    let scales = round_flags(party, encoding, plan, both).await?;

    let positives = Wide::concat(&positives);
    let negatives = &party.wide(plan.rows as u128, classifiers) - &positives;
    let absent = party.is_zero(&Wide::concat([&positives, &negatives]), COUNT_BITS).await?;
    let [never, always] = [0, classifiers].map(|first| absent.gather(classifiers, |i| first + i));
    Ok(Survey { scales, blunted, never, always })
}

/// Whether each `cut` feature varies, but by too few of the steps that it keeps. A slope is one over a standard
/// deviation, or 0, and `slopes` ends with those of the dropped bits.
async fn blunted(party: &mut Party, slopes: &Wide, cut: &[usize]) -> Result<Vec<Bits>> {
    let count = cut.len();
    if count == 0 {
        return Ok(Vec::new());
    }
    let slopes = slopes.gather(2 * count, |i| if i < count { cut[i] } else { slopes.len() + i - 2 * count });
    let slopes = party.number(&slopes, 0..128).await?;
    let (varies, steep) = (party.any(&slopes).await?, party.any(&slopes[ROOT_POINT - SPREAD_BITS..]).await?);
    let [kept_vary, dropped_vary] = [0, count].map(|first| varies.gather(count, |i| first + i));
    let flattened = party.and(&party.not(&kept_vary), &[dropped_vary]).await?.remove(0);
    let blunted = &flattened ^ &steep.gather(count, |i| i);
    Ok((0..count).map(|place| blunted.gather(1, |_| place)).collect())
}

/// The scales, from all slopes and then all offsets, with those of flags rounded so that no row has to be.
///
/// A column's flags sum to 1. If each row were rounded by itself, the errors in that sum would be a feature.
async fn round_flags(party: &mut Party, encoding: &Encoding, plan: &Plan, exact: Wide) -> Result<Scales> {
    let (features, dropped) = (encoding.features, ROOT_POINT - plan.coarse_point);
    let values = encoding.fields.iter().filter(|field| field.says == Says::Value);
    let (is_flag, mut all) = (Vec::from_iter(values.map(|field| field.bits == 1)), exact);
    if is_flag.contains(&true) {
        let rounded = party.number(&(&all + &party.wide(1 << (dropped - 1), all.len())), dropped..128).await?;
        let rounded = party.values(&[&rounded]).await?[0].shifted(dropped);
        all = Wide::concat([&all, &rounded]);
    }
    let [slopes, offsets] =
        [0, features].map(|first| all.gather(features, |i| usize::from(is_flag[i]) * 2 * features + first + i));
    Ok(Scales { slopes, offsets })
}

impl Survey {
    /// For each classifier, whether it has nothing to tell apart.
    pub fn idle(&self) -> Bits {
        &self.never ^ &self.always
    }

    /// The weights from which the iteration starts. All are 0, but for the intercept of a label that no row has,
    /// or every row. Its optimum is infinite, and the iteration would never get there.
    pub async fn start(&self, party: &mut Party) -> Result<Fixed> {
        let (classifiers, features) = (self.never.len(), self.scales.slopes.len());
        let (certain, size) = (party.wide(CERTAIN, classifiers), features + 1);
        let pushes = party.times(&[(from_ref(&self.always), &certain), (from_ref(&self.never), &certain)]).await?;
        let weights = Wide::concat([&Wide::zero(features * classifiers), &(&pushes[0] - &pushes[1])]);
        let weights = weights.gather(classifiers * size, |index| index % size * classifiers + index / size);
        Ok(party.narrow(&weights.shifted(WEIGHT_POINT), size, WEIGHT_POINT, WEIGHT_POINT))
    }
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
        let rounded = |point| party.narrow(&z, rows, ROOT_POINT, point).transposed(1);
        let x = rounded(FEATURE_POINT);
        Ok(Design {
            low: plan.has_low_features.then(|| &rounded(2 * FEATURE_POINT) - &x),
            x,
            coarse: rounded(plan.coarse_point),
            y: party.narrow(&labels, rows, 0, 0),
        })
    }
}
