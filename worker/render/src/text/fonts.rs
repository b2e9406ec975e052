use std::sync::{Arc, LazyLock};

use parley::FontData;
use parley::fontique::Blob;
use reelmill_film::FileRef;
use reelmill_film::style::Family;
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::error::fault;
use crate::{Error, Result, Studio};

/// It has the most scripts, so it stands behind every other typeface.
pub static INTER: &[u8] = include_bytes!("../../fonts/InterVariable.ttf");

static BUILT_IN: [(Family, &[u8]); 12] = [
    (Family::Inter, INTER),
    (Family::PlusJakartaSans, include_bytes!("../../fonts/PlusJakartaSans-500.ttf")),
    (Family::PlusJakartaSans, include_bytes!("../../fonts/PlusJakartaSans-700.ttf")),
    (Family::SpaceGrotesk, include_bytes!("../../fonts/SpaceGrotesk-400.ttf")),
    (Family::SpaceGrotesk, include_bytes!("../../fonts/SpaceGrotesk-500.ttf")),
    (Family::SpaceGrotesk, include_bytes!("../../fonts/SpaceGrotesk-700.ttf")),
    (Family::Fraunces, include_bytes!("../../fonts/Fraunces-400.ttf")),
    (Family::Fraunces, include_bytes!("../../fonts/Fraunces-600.ttf")),
    (Family::Oswald, include_bytes!("../../fonts/Oswald-400.ttf")),
    (Family::Oswald, include_bytes!("../../fonts/Oswald-600.ttf")),
    (Family::JetBrainsMono, include_bytes!("../../fonts/JetBrainsMono-500.ttf")),
    (Family::JetBrainsMono, include_bytes!("../../fonts/JetBrainsMono-700.ttf")),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Typeface {
    BuiltIn(usize),
    File(Face),
}

/// Each weight of a built-in family.
pub(super) fn weights(family: Family) -> impl Iterator<Item = Typeface> {
    (0..BUILT_IN.len()).filter(move |n| BUILT_IN[*n].0 == family).map(Typeface::BuiltIn)
}

/// One face of a font file. Fonts are inputs like any other file, so every worker draws a film the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Face {
    pub file: FileRef,
    pub index: u32,
}

static FILES: Cache<FileRef, Blob<u8>> = Cache::new(128 << 20, Blob::len);

pub(crate) fn load(face: &Typeface, studio: &Studio) -> Result<FontData> {
    static OURS: LazyLock<[Blob<u8>; 12]> = LazyLock::new(|| BUILT_IN.map(|(_, bytes)| Blob::new(Arc::new(bytes))));
    let face = match face {
        Typeface::BuiltIn(n) => {
            return Ok(FontData::new(OURS.get(*n).ok_or_else(|| fault("no such font"))?.clone(), 0));
        }
        Typeface::File(face) => face,
    };
    let blob = FILES.get(face.file.clone(), || Ok(Blob::from(std::fs::read(studio.path(&face.file)?)?)))?;
    Ok(FontData::new(Blob::clone(&blob), face.index))
}

pub fn check_font(file: &FileRef, studio: &Studio) -> Result<()> {
    let font = load(&Typeface::File(Face { file: file.clone(), index: 0 }), studio)?;
    let readable = skrifa::FontRef::from_index(font.data.data(), 0).map(drop);
    readable.map_err(|_| Error::Input("is not a TrueType or OpenType font; use a .ttf or .otf file".into()))
}
