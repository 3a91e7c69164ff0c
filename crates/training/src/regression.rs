//! Logistic regression over features that are either there or not.

/// The features that a case has, and its label.
pub(crate) type Case = (Vec<u32>, bool);

/// How a regression is fitted.
pub(crate) struct Fit {
    pub(crate) features: usize,
    pub(crate) passes: usize,
    pub(crate) rate: f32,
    /// How strongly each weight is drawn to zero whenever its feature is met.
    pub(crate) decay: f32,
    /// One feature in this many is hidden at each step, so that none is relied on. With 0, none is.
    pub(crate) dropout: u64,
    /// Whether a feature can only speak against the label, whatever a few cases suggest.
    pub(crate) is_against: fn(usize) -> bool,
}

pub(crate) fn chance(weights: &[f32], features: &[u32]) -> f32 {
    1.0 / (1.0 + (-features.iter().map(|&it| weights[it as usize]).sum::<f32>()).exp())
}

impl Fit {
    /// The weights, by AdaGrad. The same cases always give the same ones.
    pub(crate) fn weights(&self, cases: &[&Case]) -> Vec<f32> {
        let (mut weights, mut squares) = (vec![0.0_f32; self.features], vec![0.1_f32; self.features]);
        let mut state = 1_u64;
        let mut roll = |sides: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % sides
        };
        let mut shown = Vec::new();
        for _ in 0..self.passes * cases.len() {
            let (features, label) = cases[roll(cases.len() as u64) as usize];
            shown.clear();
            shown.extend(features.iter().filter(|_| self.dropout == 0 || roll(self.dropout) > 0));
            let error = chance(&weights, &shown) - f32::from(u8::from(*label));
            for at in shown.iter().map(|&it| it as usize) {
                let slope = error + self.decay * weights[at];
                squares[at] += slope * slope;
                weights[at] -= self.rate * slope / squares[at].sqrt();
                if (self.is_against)(at) {
                    weights[at] = weights[at].min(0.0);
                }
            }
        }
        let kept = if self.dropout == 0 { 1.0 } else { 1.0 - 1.0 / self.dropout as f32 };
        weights.into_iter().map(|it| it * kept).collect()
    }

    /// For each case of each form, in order, its chance by a fit that saw no case of that form.
    pub(crate) fn held_out(&self, forms: &[Vec<Case>], folds: usize) -> Vec<(f32, bool)> {
        let others = |fold| {
            forms.iter().enumerate().filter(|it| it.0 % folds != fold).flat_map(|it| it.1).collect::<Vec<_>>()
        };
        let fits: Vec<Vec<f32>> = (0..folds).map(|fold| self.weights(&others(fold))).collect();
        let each =
            forms.iter().enumerate().flat_map(|(at, cases)| cases.iter().map(move |it| (at % folds, it)));
        each.map(|(fold, case)| (chance(&fits[fold], &case.0), case.1)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_features_chance_comes_near_its_share_of_true_cases() {
        let cases: Vec<Case> =
            (0..400).map(|at| (vec![at % 2], if at % 2 == 0 { at % 8 > 0 } else { at % 10 == 1 })).collect();
        let weights =
            Fit { features: 2, passes: 20, rate: 0.1, decay: 0.0, dropout: 0, is_against: |_| false }
                .weights(&cases.iter().collect::<Vec<_>>());
        assert!((chance(&weights, &[0]) - 0.75).abs() < 0.04 && (chance(&weights, &[1]) - 0.2).abs() < 0.04);
    }
}
