//! The next token of several windows at once. Reading the weights is most of a step's cost, so they share it.

use rayon::prelude::*;
use rten_gemm::GemmInputB::Unpacked;

use super::Failed;
use super::checkpoint::{Shape, Weights};
use super::encoder::PLACES;
use super::layers::{Attention, FeedForward, HEAD, Linear, Norm, attend, rows};

pub(super) const MOST_TOKENS: usize = 448;
const EMBEDDING: &str = "decoder.embed_tokens.weight";

pub(super) struct Decoder {
    width: usize,
    vocabulary: usize,
    /// A token's row is read from the file, which saves holding the largest tensor twice.
    weights: Weights,
    places: Vec<f32>,
    /// Attention to the text so far, and then to the sound.
    layers: Vec<([Attention; 2], FeedForward)>,
    norm: Norm,
    logits: Linear,
    aligning: Vec<(usize, usize)>,
}

/// One head's keys and values, a row for each place.
type Memory = [Vec<f32>; 2];

/// What the decoder has of one window.
pub(super) struct Reading {
    /// By layer, then for the text and the sound, then by head.
    memories: Vec<[Vec<Memory>; 2]>,
    position: usize,
    /// The last step's attention to the sound, from each head that follows it.
    pub attention: Vec<Vec<f32>>,
}

/// Adds rows that hold all heads side by side.
fn remember(heads: &mut [Memory], rows: [&[f32]; 2]) {
    let width = heads.len() * HEAD;
    for (head, memory) in heads.iter_mut().enumerate() {
        for (own, all) in memory.iter_mut().zip(rows) {
            own.reserve(all.len() / width * HEAD);
            all.chunks(width).for_each(|row| own.extend_from_slice(&row[head * HEAD..][..HEAD]));
        }
    }
}

impl Decoder {
    pub fn load(weights: Weights, shape: &Shape, aligning: Vec<(usize, usize)>) -> Result<Self, Failed> {
        let (width, from) = (shape.d_model, &weights);
        let layer = |n: usize| {
            let name = format!("decoder.layers.{n}");
            let [text, sound] =
                ["self", "encoder"].map(|it| Attention::load(from, &format!("{name}.{it}_attn"), width));
            Ok(([text?, sound?], FeedForward::load(from, &name, width, shape.decoder_ffn_dim)?))
        };
        if !aligning.iter().any(|(layer, head)| *layer < shape.decoder_layers && *head < width / HEAD) {
            return Err("it has no `alignment_heads`, which the times of words come from".into());
        }
        Ok(Self {
            width,
            vocabulary: shape.vocab_size,
            logits: Linear::new(&from.all(EMBEDDING, shape.vocab_size * width)?, None, width),
            places: from.all("decoder.embed_positions.weight", MOST_TOKENS * width)?,
            layers: (0..shape.decoder_layers).into_par_iter().map(layer).collect::<Result<_, Failed>>()?,
            norm: Norm::load(from, "decoder.layer_norm", width)?,
            aligning,
            weights,
        })
    }

    pub fn open(&self, sound: &[f32]) -> Reading {
        let memories = self.layers.iter().map(|([_, attention], _)| {
            let mut memories = [0, 1].map(|_| vec![Memory::default(); self.width / HEAD]);
            remember(&mut memories[1], [&attention.key.of(sound), &attention.value.of(sound)]);
            memories
        });
        Reading { memories: memories.collect(), position: 0, attention: Vec::new() }
    }

    /// Gives each reading its token, and returns for each the logits of the one that follows.
    pub fn step(&self, readings: &mut [(&mut Reading, usize)]) -> Result<Vec<Vec<f32>>, Failed> {
        let (width, mut x) = (self.width, Vec::new());
        for (reading, token) in readings.iter_mut() {
            let row = self.weights.part(EMBEDDING, self.vocabulary * width, *token * width..(*token + 1) * width)?;
            x.extend(row.iter().zip(&self.places[reading.position * width..]).map(|(token, place)| token + place));
            reading.position += 1;
            reading.attention.clear();
        }
        for (layer, (attentions, feed_forward)) in self.layers.iter().enumerate() {
            for (side, attention) in attentions.iter().enumerate() {
                let normal = attention.norm.of(&x);
                if side == 0 {
                    let [keys, values] = [&attention.key, &attention.value].map(|it| it.of(&normal));
                    for ((reading, _), (key, value)) in
                        readings.iter_mut().zip(keys.chunks(width).zip(values.chunks(width)))
                    {
                        remember(&mut reading.memories[layer][0], [key, value]);
                    }
                }
                let (queries, mut mixed) = (attention.query.of(&normal), vec![0.0; x.len()]);
                let each = readings.par_iter_mut().zip(queries.par_chunks(width).zip(mixed.par_chunks_mut(width)));
                each.for_each(|((reading, _), (query, mixed))| {
                    let mut weights = Vec::with_capacity(PLACES);
                    for (head, (memory, out)) in
                        reading.memories[layer][side].iter().zip(mixed.chunks_mut(HEAD)).enumerate()
                    {
                        let [keys, values] = memory.each_ref().map(|it| rows(it, it.len() / HEAD, HEAD, HEAD));
                        let query = rows(&query[head * HEAD..], 1, HEAD, HEAD);
                        attend(query, (Unpacked(keys.transposed()), Unpacked(values)), &mut weights, out);
                        if side == 1 && self.aligning.contains(&(layer, head)) {
                            reading.attention.push(weights.clone());
                        }
                    }
                });
                attention.out.add_to(&mut x, &mixed);
            }
            feed_forward.add_to(&mut x);
        }
        Ok(self.logits.of(&self.norm.of(&x)).chunks(self.vocabulary).map(<[f32]>::to_vec).collect())
    }
}

impl Reading {
    /// Forgets the text, and keeps the sound.
    pub fn rewind(&mut self) {
        self.position = 0;
        self.memories.iter_mut().for_each(|[text, _]| text.fill(Memory::default()));
    }
}
