//! From weights on standardised features to coefficients on a row's fields.
//!
//! A slope is w·kρ, and what an empty cell adds is w·sρ. If they were exact, a recipient could factor them and
//! divide one by the other, and so find k, s and the size of each category. So w is continued with secret random
//! bits, until it can give any slope, and all other coefficients are rounded.

use super::MODEL_POINT;
use super::encoding::{Encoding, Says};
use super::plan::WEIGHT_POINT;
use super::standardise::Survey;
use crate::base::Result;
use crate::shares::{Bits, Fixed, Party, ROOT_POINT, Wide, sign_extended};

/// The bits that a slope loses. An offset or an intercept loses as many, which leaves 15 after its point.
const DROPPED_BITS: usize = ROOT_POINT + WEIGHT_POINT - MODEL_POINT;
/// The random bits are two digits of this size. The last moves a slope by far less than its last bit.
const DIGIT_BITS: usize = 32;
/// Minus the intercept of a label that no row has. At an optimum |w|² < 1.4·nC, so no other score is as low.
const NEVER: u128 = 10u128.pow(21);

/// The coefficients that give on a row's fields what `weights` give on its standardised features.
///
/// Weights that are not the optimum could tell anything about the rows, so unless they are `usable` all are 0.
pub(super) async fn coefficients(
    party: &mut Party,
    encoding: &Encoding,
    survey: &Survey,
    weights: &Fixed,
    usable: &Bits,
) -> Result<Wide> {
    let (features, classifiers, fields) = (encoding.features, encoding.classifiers, encoding.fields.len());
    let (len, size) = (classifiers * features, features + 1);

    // A classifier with nothing to tell apart keeps its weights of 0.
    let learnt = party.not(&survey.idle()).gather(classifiers * size, |index| index / size);
    let random = Vec::from_iter((0..2 * DIGIT_BITS).map(|_| party.random_bits(learnt.len())));
    let mut bits = party.and(&learnt, &random).await?;
    bits.push(survey.never.gather(learnt.len(), |index| index / size));
    bits.extend(party.bits_of(weights, WEIGHT_POINT).await?);
    let mut bits = party.and(&usable.gather(learnt.len(), |_| 0), &bits).await?;
    let (weights, never) = (sign_extended(bits.split_off(2 * DIGIT_BITS + 1)), bits.split_off(2 * DIGIT_BITS));
    let [w, random] = [&weights, &bits].map(|bits| pick(bits, len, |i| i / features * size + i % features));
    let [intercepts, never] = [&weights, &never].map(|bits| pick(bits, classifiers, |i| i * size + features));

    // An offset is long and a slope fine, so one loses its last bits before the product and the other after.
    // Each random digit takes the scale shifted down to its place.
    let scales = party.number(&Wide::concat([&survey.scales.slopes, &survey.scales.offsets]), 0..128).await?;
    let [slopes, offsets] = [0, features].map(|first| pick(&scales, features, |feature| first + feature));
    let mut numbers = vec![&intercepts[..]];
    for scale in [&slopes[..], &offsets[DROPPED_BITS..]] {
        numbers.extend([scale, &scale[DIGIT_BITS..], &scale[2 * DIGIT_BITS..]]);
    }
    let values = party.values(&numbers).await?;
    let factors = Vec::from_iter(values[1..].iter().map(|scales| scales.gather(len, |index| index % features)));
    let digits = [&w[..], &random[..DIGIT_BITS], &random[DIGIT_BITS..]];
    let mut pairs = Vec::from_iter(digits.into_iter().cycle().zip(&factors));
    let lowest = party.wide(NEVER << MODEL_POINT, classifiers);
    pairs.push((&never[..], &lowest));
    let terms = party.times(&pairs).await?;
    let [slopes, offsets] = [0, 3].map(|first| &(&terms[first] + &terms[first + 1]) + &terms[first + 2]);
    let intercepts = &(&values[0].shifted(MODEL_POINT - WEIGHT_POINT) - &offsets.row_sums(features)) - &terms[6];

    let all = Wide::concat([&slopes, &offsets, &intercepts]);
    let all = party.number(&(&all + &party.wide(1 << (DROPPED_BITS - 1), all.len())), DROPPED_BITS..128).await?;
    let all = party.values(&[&sign_extended(all)]).await?.remove(0);
    let all =
        Wide::concat([&all.gather(len, |i| i), &all.gather(len + classifiers, |i| len + i).shifted(DROPPED_BITS)]);
    Ok(all.gather(encoding.coefficients(), |index| {
        let classifier = index / (fields + 1);
        match encoding.fields.get(index % (fields + 1)) {
            Some(field) => usize::from(field.says == Says::Empty) * len + classifier * features + field.feature,
            None => 2 * len + classifier,
        }
    }))
}

/// `len` numbers, of which number i is that at `source(i)`.
fn pick(number: &[Bits], len: usize, source: impl Fn(usize) -> usize) -> Vec<Bits> {
    number.iter().map(|bit| bit.gather(len, &source)).collect()
}
