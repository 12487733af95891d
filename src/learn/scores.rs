//! From the scores of one row's labels, in the clear, to a prediction.

/// The place of the greatest score. A tie goes to the first.
pub(super) fn argmax(scores: &[f64]) -> usize {
    (1..scores.len()).fold(0, |best, label| if scores[label] > scores[best] { label } else { best })
}

/// Turns logarithms of weights into probabilities.
pub(super) fn softmax(scores: &mut [f64]) {
    let top = scores[argmax(scores)];
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|weight| *weight /= total);
}
