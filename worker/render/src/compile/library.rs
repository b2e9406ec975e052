//! What is known of a film's files.

use std::collections::HashMap;
use std::io::Read;

use reelmill_film::subtitles::{self, Cue};
use reelmill_film::voice::Spoken;
use reelmill_film::{FileRef, Media, Problem, Role, Seconds, limits};
use serde::{Deserialize, Serialize};

use super::characters::Rig;
use super::{Checked, Showing, finish};
use crate::ffmpeg::{self, Footage, Recording};
use crate::{Error, Result, Studio, picture, sound, text};

/// What is known of a file, for the use that a film makes of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facts {
    Image {
        aspect: f64,
    },
    Recording(Recording),
    Cues(Vec<Cue>),
    Font,
    Lut,
    Rig(Rig),
    /// It is checked when it speaks.
    Voice,
    /// Why it cannot serve. This is a fact too, so that one check reports every bad file of a film.
    Unusable(String),
}

pub fn examine(file: &FileRef, role: Role, studio: &Studio) -> Result<Facts> {
    let facts = match role {
        Role::Visual => return examine(file, if is_still(file, studio)? { Role::Image } else { Role::Clip }, studio),
        Role::Voice => Ok(Facts::Voice),
        Role::Lut => finish::check_lut(file, studio).map(|()| Facts::Lut),
        Role::Rig => Rig::open(file, studio).map(Facts::Rig),
        Role::Image => picture::image_aspect(file, studio).map(|aspect| Facts::Image { aspect }),
        Role::Clip | Role::Sound => ffmpeg::probe(file, studio).and_then(|recording| match (role, &recording) {
            (Role::Clip, Recording { footage: None, .. }) => {
                Err(Error::Input("has no picture; use a video file".into()))
            }
            (Role::Sound, Recording { sound: None, .. }) => Err(Error::Input("has no sound; use an audio file".into())),
            // Listening finds a file that is cut short, and the pauses that a transcript is fitted to.
            (Role::Sound, _) => sound::listen(file, recording, studio).map(Facts::Recording),
            _ => Ok(Facts::Recording(recording)),
        }),
        Role::Subtitles if studio.path(file)?.metadata()?.len() > limits::TEXT_FILE_BYTES => {
            Err(Error::Input("is too large for subtitles; use an SRT or VTT file".into()))
        }
        Role::Subtitles => subtitles::parse(&std::fs::read(studio.path(file)?)?).map(Facts::Cues).map_err(Error::Input),
        Role::Font => text::check_font(file, studio).map(|()| Facts::Font),
    };
    match facts {
        Err(Error::Input(reason)) => Ok(Facts::Unusable(reason)),
        other => other,
    }
}

fn is_still(file: &FileRef, studio: &Studio) -> Result<bool> {
    let mut start = Vec::new();
    std::fs::File::open(studio.path(file)?)?.take(1024).read_to_end(&mut start)?;
    let is_drawing = [&b"<svg"[..], b"<?xml"].iter().any(|tag| memchr::memmem::find(&start, tag).is_some());
    Ok(is_drawing || image::guess_format(&start).is_ok_and(|format| format != image::ImageFormat::Gif))
}

#[derive(Default)]
pub struct Library {
    pub facts: HashMap<(FileRef, Role), Facts>,
    /// By the [key](reelmill_film::Scene::key_of) of each sentence.
    pub spoken: HashMap<String, Spoken>,
    /// The clips that other runtimes have drawn.
    pub composed: HashMap<Showing, FileRef>,
}

impl Library {
    pub(super) fn find<'a, T>(
        &'a self,
        media: &Media,
        role: Role,
        pick: impl FnOnce(&'a Facts) -> Option<T>,
    ) -> Checked<T> {
        // A scene type may take a file in one role and hand it to a layer that takes more.
        let roles: &[Role] = match role {
            Role::Image | Role::Clip => &[role, Role::Visual],
            Role::Visual => &[role, Role::Image, Role::Clip],
            _ => &[role],
        };
        let facts = roles.iter().find_map(|role| self.facts.get(&(media.file.clone(), *role)));
        let reason = match facts {
            Some(Facts::Unusable(reason)) => reason,
            _ => "is not the kind of file that belongs here; check the layer's `type`",
        };
        facts.and_then(pick).ok_or_else(|| Problem::new(&media.at, format!("`{}` {reason}", media.name)))
    }

    /// Whether a picture in this role is an image, and not a clip.
    pub(super) fn is_still(&self, media: &Media, role: Role) -> Checked<bool> {
        self.find(media, role, |facts| match (facts, role) {
            (Facts::Image { .. }, Role::Image | Role::Visual) => Some(true),
            (Facts::Recording(_), Role::Clip | Role::Visual) => Some(false),
            _ => None,
        })
    }

    pub(super) fn recording(&self, media: &Media) -> Checked<&Recording> {
        self.find(media, Role::Sound, |facts| if let Facts::Recording(it) = facts { Some(it) } else { None })
    }

    pub(super) fn aspect(&self, media: &Media) -> Checked<f64> {
        self.find(media, Role::Image, |facts| if let Facts::Image { aspect } = facts { Some(*aspect) } else { None })
    }

    /// Of a clip's picture, or of its sound if that goes on after the last frame.
    pub(super) fn whole_length(&self, media: &Media) -> Checked<Seconds> {
        self.find(media, Role::Clip, |facts| match facts {
            Facts::Recording(it) => Some(Seconds(it.footage.as_ref()?.length.0.max(it.length.0))),
            _ => None,
        })
    }

    pub(super) fn clip(&self, media: &Media) -> Checked<(&Footage, Option<u32>)> {
        self.find(media, Role::Clip, |facts| match facts {
            Facts::Recording(recording) => Some((recording.footage.as_ref()?, recording.sound)),
            _ => None,
        })
    }
}
