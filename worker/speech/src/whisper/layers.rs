//! The parts that the encoder and the decoder are both built from. A matrix is its rows, one after another.

use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::Failed;
use super::checkpoint::Weights;

/// The width of a head, in every checkpoint.
pub(super) const HEAD: usize = 64;

/// `count` rows of `width`, each `stride` after the one before. They may overlap.
pub(super) fn rows(numbers: &[f32], count: usize, width: usize, stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([count, width], numbers, [stride, 1]).expect("the sizes were checked on loading")
}

pub(super) fn packed(matrix: Matrix) -> PackedBMatrix<f32> {
    GemmExecutor::<f32>::new().prepack_b(matrix)
}

pub(super) fn multiply(a: Matrix, b: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>, product: &mut [f32]) {
    let done = GemmExecutor::new().gemm(product, GemmInputA::Unpacked(a), b, options);
    done.expect("the sizes were checked on loading");
}

pub(super) struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
    inputs: usize,
    outputs: usize,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(weights: &[f32], bias: Option<Vec<f32>>, inputs: usize) -> Self {
        let outputs = weights.len() / inputs;
        Self { weights: packed(rows(weights, outputs, inputs, inputs).transposed()), bias, inputs, outputs }
    }

    pub fn load(from: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self, Failed> {
        let bias = (!name.ends_with("k_proj")).then(|| from.all(&format!("{name}.bias"), outputs)).transpose()?;
        Ok(Self::new(&from.all(&format!("{name}.weight"), inputs * outputs)?, bias, inputs))
    }

    pub fn of(&self, x: &[f32]) -> Vec<f32> {
        self.sliding(x, x.len() / self.inputs, self.inputs)
    }

    /// Over `count` inputs that are `stride` apart, which makes it a convolution.
    pub fn sliding(&self, x: &[f32], count: usize, stride: usize) -> Vec<f32> {
        let mut y = vec![0.0; count * self.outputs];
        self.apply(rows(x, count, self.inputs, stride), 0.0, &mut y);
        y
    }

    pub fn add_to(&self, sum: &mut [f32], x: &[f32]) {
        self.apply(rows(x, x.len() / self.inputs, self.inputs, self.inputs), 1.0, sum);
    }

    fn apply(&self, x: Matrix, beta: f32, y: &mut [f32]) {
        let options = GemmOptions { beta, bias: self.bias.as_deref().map(BiasVector::Row), ..GemmOptions::default() };
        multiply(x, GemmInputB::Packed(&self.weights), options, y);
    }
}

pub(super) struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    pub fn load(from: &Weights, name: &str, width: usize) -> Result<Self, Failed> {
        Ok(Self { scale: from.all(&format!("{name}.weight"), width)?, bias: from.all(&format!("{name}.bias"), width)? })
    }

    pub fn of(&self, x: &[f32]) -> Vec<f32> {
        let (mut y, width) = (x.to_vec(), self.scale.len());
        for row in y.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let scale = (SumSquareSub::new(row, mean).dispatch() / width as f32 + 1e-5).sqrt().recip();
            let (element_scale, element_bias) = (Some(&self.scale[..]), Some(&self.bias[..]));
            let options = NormalizeOptions { pre_scale_bias: mean, scale, element_scale, bias: 0.0, element_bias };
            Normalize::new_mut(row, options).dispatch();
        }
        y
    }
}

pub(super) fn gelu(mut x: Vec<f32>) -> Vec<f32> {
    x.par_chunks_mut(1 << 16).for_each(|part| Gelu {}.map_mut(part));
    x
}

pub(super) struct Attention {
    pub norm: Norm,
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub out: Linear,
}

impl Attention {
    pub fn load(from: &Weights, name: &str, width: usize) -> Result<Self, Failed> {
        let [query, key, value, out] =
            ["q", "k", "v", "out"].map(|part| Linear::load(from, &format!("{name}.{part}_proj"), width, width));
        let norm = Norm::load(from, &format!("{name}_layer_norm"), width)?;
        Ok(Self { norm, query: query?, key: key?, value: value?, out: out? })
    }
}

/// One head. `keys` has a column for each place, and `values` a row. `weights` is left with each query's attention.
pub(super) fn attend(
    queries: Matrix,
    (keys, values): (GemmInputB<f32>, GemmInputB<f32>),
    weights: &mut Vec<f32>,
    out: &mut [f32],
) {
    let (count, places) = (queries.size(0), keys.cols());
    weights.resize(count * places, 0.0);
    multiply(queries, keys, GemmOptions { alpha: (HEAD as f32).sqrt().recip(), ..GemmOptions::default() }, weights);
    weights.chunks_mut(places).for_each(|row| _ = Softmax::new_mut(row).dispatch());
    multiply(rows(weights, count, places, places), values, GemmOptions::default(), out);
}

pub(super) struct FeedForward {
    norm: Norm,
    up: Linear,
    down: Linear,
}

impl FeedForward {
    pub fn load(from: &Weights, layer: &str, width: usize, inner: usize) -> Result<Self, Failed> {
        Ok(Self {
            norm: Norm::load(from, &format!("{layer}.final_layer_norm"), width)?,
            up: Linear::load(from, &format!("{layer}.fc1"), width, inner)?,
            down: Linear::load(from, &format!("{layer}.fc2"), inner, width)?,
        })
    }

    pub fn add_to(&self, x: &mut [f32]) {
        let inner = gelu(self.up.of(&self.norm.of(x)));
        self.down.add_to(x, &inner);
    }
}
