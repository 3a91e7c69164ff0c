//! The arithmetic of a transformer, on rten's kernels. A matrix is a slice of rows, one for each token.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::error::Error;
use crate::weights::Weights;

const SHAPES: &str = "the shapes were checked on loading";

fn matrix(data: &[f32], shape: [usize; 2], strides: [usize; 2]) -> Matrix<'_, f32> {
    Matrix::from_slice_with_strides(shape, data, strides).expect(SHAPES)
}

fn multiply(a: Matrix<f32>, b: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>) -> Vec<f32> {
    let a = GemmInputA::Unpacked(a);
    let mut product = vec![0.0; a.rows() * b.cols()];
    GemmExecutor::<f32>::new().gemm(&mut product, a, b, options).expect(SHAPES);
    product
}

pub(crate) fn softmax(row: &mut [f32]) {
    Softmax::new_mut(row).dispatch();
}

pub(crate) struct Linear {
    inputs: usize,
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub(crate) fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self, Error> {
        let weight = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
        let weight = GemmExecutor::<f32>::new().prepack_b(matrix(&weight, [inputs, outputs], [1, inputs]));
        Ok(Self { inputs, weight, bias: weights.tensor(&format!("{name}.bias"), &[outputs])? })
    }

    pub(crate) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let rows = matrix(rows, [rows.len() / self.inputs, self.inputs], [self.inputs, 1]);
        let options = GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        multiply(rows, GemmInputB::Packed(&self.weight), options)
    }
}

pub(crate) struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(crate) fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self, Error> {
        let part = |part| weights.tensor(&format!("{name}.{part}"), &[width]);
        Ok(Self { scale: part("weight")?, bias: part("bias")?, epsilon })
    }

    /// Adds `change` to the rows, then normalises each.
    pub(crate) fn add(&self, rows: &mut [f32], change: &[f32]) {
        rows.iter_mut().zip(change).for_each(|(value, change)| *value += change);
        let width = self.scale.len();
        for row in rows.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Self-attention over the rows of one sequence.
pub(crate) fn attend([query, key, value]: [&[f32]; 3], width: usize, heads: usize, out: &mut [f32]) {
    let (length, size) = (query.len() / width, width / heads);
    for at in (0..width).step_by(size) {
        let scaled = GemmOptions { alpha: (size as f32).sqrt().recip(), ..GemmOptions::default() };
        let keys = GemmInputB::Unpacked(matrix(&key[at..], [size, length], [1, width]));
        let mut scores = multiply(matrix(&query[at..], [length, size], [width, 1]), keys, scaled);
        scores.chunks_mut(length).for_each(softmax);
        let values = GemmInputB::Unpacked(matrix(&value[at..], [length, size], [width, 1]));
        let mixed = multiply(matrix(&scores, [length, length], [length, 1]), values, GemmOptions::default());
        for (row, mixed) in out.chunks_mut(width).zip(mixed.chunks(size)) {
            row[at..at + size].copy_from_slice(mixed);
        }
    }
}
