//! A checkpoint's files, in the form that Hugging Face's Transformers saves them.

use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Failed;

pub(super) const WEIGHTS: &str = "model.safetensors";
/// The weights come last, so a folder that has them is whole.
pub(super) const FILES: [&str; 4] = ["config.json", "generation_config.json", "vocab.json", WEIGHTS];
const HEADER_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
pub(super) struct Shape {
    pub d_model: usize,
    pub encoder_layers: usize,
    pub decoder_layers: usize,
    pub encoder_ffn_dim: usize,
    pub decoder_ffn_dim: usize,
    pub num_mel_bins: usize,
    pub vocab_size: usize,
}

#[derive(Deserialize)]
pub(super) struct Tokens {
    /// The layers and heads whose attention follows the sound.
    pub alignment_heads: Vec<(usize, usize)>,
    pub decoder_start_token_id: usize,
    pub eos_token_id: usize,
    pub no_timestamps_token_id: usize,
    /// An English checkpoint has neither.
    #[serde(default)]
    pub lang_to_id: std::collections::BTreeMap<String, usize>,
    #[serde(default)]
    pub task_to_id: HashMap<String, usize>,
}

pub(super) fn json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T, Failed> {
    let bytes = std::fs::read(folder.join(name)).map_err(|error| format!("{name}: {error}"))?;
    Ok(serde_json::from_slice(&bytes).map_err(|error| format!("{name}: {error}"))?)
}

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    data_offsets: (u64, u64),
}

/// Each tensor is read when it is asked for, so that the file and the packed weights are never both in memory.
pub(super) struct Weights {
    file: File,
    start: u64,
    entries: HashMap<String, Value>,
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self, Failed> {
        let (file, mut length) = (File::open(folder.join(WEIGHTS))?, [0; 8]);
        file.read_exact_at(&mut length, 0)?;
        let mut header = vec![0; u64::from_le_bytes(length).min(HEADER_BYTES) as usize];
        file.read_exact_at(&mut header, 8)?;
        Ok(Self { file, start: 8 + header.len() as u64, entries: serde_json::from_slice(&header)? })
    }

    pub fn all(&self, name: &str, count: usize) -> Result<Vec<f32>, Failed> {
        self.part(name, count, 0..count)
    }

    /// Some of the `count` numbers that the tensor must have.
    pub fn part(&self, name: &str, count: usize, part: Range<usize>) -> Result<Vec<f32>, Failed> {
        let entry = self.entries.get(&format!("model.{name}")).ok_or_else(|| format!("it has no `{name}`"))?;
        let Entry { dtype, data_offsets: (from, to) } = Entry::deserialize(entry)?;
        let size = match dtype.as_str() {
            "F32" => 4,
            "F16" => 2,
            other => return Err(format!("its weights are {other}, and not F32 or F16").into()),
        };
        if to.checked_sub(from) != count.checked_mul(size).map(|bytes| bytes as u64) {
            return Err(format!("its `{name}` is not of the size that config.json gives").into());
        }
        let mut bytes = vec![0; part.len() * size];
        self.file.read_exact_at(&mut bytes, self.start + from + (part.start * size) as u64)?;
        Ok(match size {
            4 => bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect(),
            _ => bytes.as_chunks().0.iter().map(|it| half::f16::from_le_bytes(*it).to_f32()).collect(),
        })
    }
}
