//! How near two English texts are in meaning.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rten::{Model, RunOptions};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use rten_text::tokenizer::{EncodeOptions, Tokenizer};

use crate::hub::{self, Hub, Wanted};
use crate::piper::THREADS;
use crate::{Error, Result};

pub const EMBEDDING: &str = "Xenova/all-MiniLM-L6-v2";
/// Each by the name that it is kept under. The checksums make every worker rank alike.
const FILES: [(&str, Wanted); 2] = [
    (
        "all-MiniLM-L6-v2.tokenizer.json",
        Wanted {
            repository: EMBEDDING,
            path: "tokenizer.json",
            bytes: 711_661,
            md5: Some("0fc2efc3110112d2ee2ad35815ad80cf"),
        },
    ),
    (
        "all-MiniLM-L6-v2.onnx",
        Wanted {
            repository: EMBEDDING,
            path: "onnx/model.onnx",
            bytes: 90_387_606,
            md5: Some("84f837de2a0f667784facf2ba0f36b22"),
        },
    ),
];
/// It was trained on no more.
const MOST_TOKENS: usize = 128;
/// About 30 MB. The rows of a batch share their footage, and so its descriptions.
const REMEMBERED: usize = 20_000;

type Failed = Box<dyn std::error::Error>;

/// A vector of length one.
#[derive(Clone, Debug)]
pub struct Meaning(Arc<[f32]>);

impl Meaning {
    /// The cosine: about 0 for unrelated texts, and 1 for equal ones.
    pub fn nearness(&self, other: &Self) -> f32 {
        self.0.iter().zip(&*other.0).map(|(a, b)| a * b).sum()
    }
}

struct Loaded {
    model: Model,
    /// A tokenizer cannot be shared among threads, so each call makes its own from this.
    tokenizer: String,
    known: HashMap<String, Meaning>,
}

pub struct Embedder {
    folder: PathBuf,
    loaded: Mutex<Option<Loaded>>,
}

impl Embedder {
    /// Its model is kept with the voices, and downloaded when it is first needed.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: hub::models(folder), loaded: Mutex::default() }
    }

    pub fn meanings(&self, texts: &[&str]) -> Result<Vec<Meaning>> {
        let mut kept = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let loaded = match &mut *kept {
            Some(loaded) => loaded,
            none => none.insert(self.load()?),
        };
        loaded.meanings(texts).map_err(|why| self.unusable(&why))
    }

    fn unusable(&self, why: &Failed) -> Error {
        let files = self.folder.join("all-MiniLM-L6-v2.*");
        Error::Voice(format!(
            "{EMBEDDING} cannot be used: {why}; delete {} to have it downloaded again",
            files.display()
        ))
    }

    fn load(&self) -> Result<Loaded> {
        let [tokenizer, model] = FILES.each_ref().map(|(file, wanted)| self.bytes(file, wanted));
        let (tokenizer, model) = (String::from_utf8_lossy(&tokenizer?).into_owned(), model?);
        let model = Model::load(model).map_err(|why| self.unusable(&why.into()))?;
        Ok(Loaded { model, tokenizer, known: HashMap::new() })
    }

    fn bytes(&self, file: &str, wanted: &Wanted) -> Result<Vec<u8>> {
        let path = self.folder.join(file);
        let failed = |why: String| {
            Error::Machine(format!(
                "{EMBEDDING} could not be downloaded ({why}); check the network and HF_ENDPOINT and run again, or save \
                 its {} as {}",
                wanted.path,
                path.display()
            ))
        };
        if !path.exists() {
            let _lock = hub::lock(file, &self.folder)?;
            if !path.exists() {
                Hub::new().download(wanted, (&self.folder, file), &failed, &mut |_, _| {})?.keep()?;
            }
        }
        // Damaged weights would still load, and rank at random.
        match std::fs::read(&path) {
            Ok(bytes) if wanted.md5 == Some(&hub::checksum(&bytes)) => Ok(bytes),
            Ok(_) => Err(self.unusable(&format!("{file} is damaged").into())),
            Err(why) => Err(self.unusable(&why.into())),
        }
    }
}

impl Loaded {
    fn meanings(&mut self, texts: &[&str]) -> std::result::Result<Vec<Meaning>, Failed> {
        if self.known.len() > REMEMBERED {
            self.known.clear();
        }
        let tokenizer = Tokenizer::from_json(&self.tokenizer)?;
        let meaning = |text: &&str| {
            if let Some(known) = self.known.get(*text) {
                return Ok(known.clone());
            }
            let options = EncodeOptions { max_chunk_len: Some(MOST_TOKENS), overlap: 0 };
            let meaning = run(&self.model, tokenizer.encode(*text, Some(options))?.token_ids())?;
            self.known.insert((*text).to_owned(), meaning.clone());
            Ok(meaning)
        };
        texts.iter().map(meaning).collect()
    }
}

/// One text at a time, so that its vector does not depend on its neighbours.
fn run(model: &Model, tokens: &[u32]) -> std::result::Result<Meaning, Failed> {
    let (shape, ids) = ([1, tokens.len()], tokens.iter().map(|id| *id as i32).collect::<Vec<_>>());
    let inputs = vec![
        (model.node_id("input_ids")?, NdTensor::from_data(shape, ids).into()),
        (model.node_id("attention_mask")?, NdTensor::full(shape, 1i32).into()),
        (model.node_id("token_type_ids")?, NdTensor::full(shape, 0i32).into()),
    ];
    let options = RunOptions::default().with_thread_pool(Some(THREADS.clone()));
    let [states] = model.run_n(inputs, [model.node_id("last_hidden_state")?], Some(options))?;
    let states = NdTensor::<f32, 3>::try_from(states)?;
    let sums: Vec<f32> = (0..states.size(2)).map(|n| (0..tokens.len()).map(|at| states[[0, at, n]]).sum()).collect();
    let length = sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt().max(f32::EPSILON);
    Ok(Meaning(sums.iter().map(|sum| sum / length).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the same files in Python, with `tokenizers` and ONNX Runtime.
    #[test]
    fn vectors_are_those_of_the_reference_implementation() {
        let reference = [
            ("A cat sleeps in the sun.", [0.101_310, 0.068_828, -0.034_682, 0.032_749, 0.056_876]),
            (
                "Café owners' naïve 3D-printed zeppelins,  1999!",
                [-0.096_459, 0.046_156, -0.066_391, -0.001_722, 0.015_007],
            ),
        ];
        let embedder = Embedder::new(None);
        for (text, wanted) in reference {
            let meaning = embedder.meanings(&[text]).unwrap().remove(0);
            let found = [0, 1, 2, 100, 383].map(|n| meaning.0[n]);
            assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-5), "{text}: {found:?}");
        }
        let odd = embedder.meanings(&["", "日本 🎉", &"very long ".repeat(400)]).unwrap();
        assert!(odd.iter().all(|it| (it.nearness(it) - 1.0).abs() < 1e-4));
    }
}
