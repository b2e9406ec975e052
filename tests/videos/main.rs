//! The product from end to end: the real binary runs, and its videos are decoded and measured.

#[path = "../support/mod.rs"]
mod support;

mod batches;
mod budgets;
mod captions;
mod characters;
mod clips;
mod commands;
mod cutting;
mod diagrams;
mod directing;
mod effects;
mod errors;
mod fixtures;
mod formats;
mod gallery;
mod groups;
mod images;
mod interruptions;
mod layers;
mod manifests;
mod montage;
mod narration;
mod obtaining;
mod outside;
mod previews;
mod publishing;
mod recordings;
mod reframing;
mod runtimes;
mod scene_types;
mod scenes;
mod schemas;
mod sound;
mod sources;
mod styles;
mod text;
mod timing;
mod transcribing;
mod voice;
