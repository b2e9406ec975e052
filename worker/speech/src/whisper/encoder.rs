//! From a window's samples to what the decoder attends to.

use rayon::prelude::*;
use rten_gemm::GemmInputB::Packed;

use super::Failed;
use super::checkpoint::{Shape, Weights};
use super::layers::{Attention, FeedForward, HEAD, Linear, Norm, attend, gelu, packed, rows};
use super::mel::Mel;
use crate::activity::WINDOW;

/// One for every two steps.
pub(super) const PLACES: usize = WINDOW / 2;
/// The attention of this many queries stays in a core's cache. It divides [`PLACES`].
const QUERIES: usize = 60;

pub(super) struct Encoder {
    width: usize,
    mel: Mel,
    convolutions: [Linear; 2],
    places: Vec<f32>,
    layers: Vec<(Attention, FeedForward)>,
    norm: Norm,
}

/// With its weights in the order in which three rows of its input lie in memory.
fn convolution(from: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Linear, Failed> {
    let stored = from.all(&format!("{name}.weight"), outputs * inputs * 3)?;
    let turned = stored.chunks(inputs * 3).flat_map(|own| (0..own.len()).map(|n| own[n % inputs * 3 + n / inputs]));
    Ok(Linear::new(&turned.collect::<Vec<_>>(), Some(from.all(&format!("{name}.bias"), outputs)?), inputs * 3))
}

impl Encoder {
    pub fn load(from: &Weights, shape: &Shape) -> Result<Self, Failed> {
        let width = shape.d_model;
        let layer = |n: usize| {
            let name = format!("encoder.layers.{n}");
            let attention = Attention::load(from, &format!("{name}.self_attn"), width)?;
            Ok((attention, FeedForward::load(from, &name, width, shape.encoder_ffn_dim)?))
        };
        Ok(Self {
            width,
            convolutions: [
                convolution(from, "encoder.conv1", shape.num_mel_bins, width)?,
                convolution(from, "encoder.conv2", width, width)?,
            ],
            mel: Mel::new(shape.num_mel_bins),
            places: from.all("encoder.embed_positions.weight", PLACES * width)?,
            layers: (0..shape.encoder_layers).into_par_iter().map(layer).collect::<Result<_, Failed>>()?,
            norm: Norm::load(from, "encoder.layer_norm", width)?,
        })
    }

    /// A row for each of [`PLACES`].
    pub fn of(&self, samples: &[i16]) -> Vec<f32> {
        let (mut x, width) = (self.mel.of(samples), self.width);
        for (convolution, stride) in self.convolutions.iter().zip([1, 2]) {
            let edge = vec![0.0; x.len() / WINDOW];
            x = gelu(convolution.sliding(&[&edge[..], &x, &edge].concat(), WINDOW / stride, edge.len() * stride));
        }
        x.iter_mut().zip(&self.places).for_each(|(x, place)| *x += place);
        for (attention, feed_forward) in &self.layers {
            let normal = attention.norm.of(&x);
            let [queries, keys, values] = [&attention.query, &attention.key, &attention.value].map(|it| it.of(&normal));
            let head = |head: usize| {
                let [keys, values] = [&keys, &values].map(|all| rows(&all[head * HEAD..], PLACES, HEAD, width));
                let (keys, values) = (packed(keys.transposed()), packed(values));
                let (mut mixed, mut weights) = (vec![0.0; PLACES * HEAD], Vec::new());
                for (block, out) in mixed.chunks_mut(QUERIES * HEAD).enumerate() {
                    let queries = rows(&queries[block * QUERIES * width + head * HEAD..], QUERIES, HEAD, width);
                    attend(queries, (Packed(&keys), Packed(&values)), &mut weights, out);
                }
                mixed
            };
            let heads: Vec<Vec<f32>> = (0..width / HEAD).into_par_iter().map(head).collect();
            let joined = (0..PLACES).flat_map(|place| heads.iter().map(move |head| &head[place * HEAD..][..HEAD]));
            attention.out.add_to(&mut x, &joined.collect::<Vec<_>>().concat());
            feed_forward.add_to(&mut x);
        }
        self.norm.of(&x)
    }
}
