//! Film to timeline. Scene types are presets over a few primitives, laid out for each profile.

mod captions;
mod characters;
mod commission;
mod diagram;
mod edit;
mod finish;
mod layout;
mod library;
mod media;
mod motion;
mod narration;
mod scene;
mod schedule;
mod soundtrack;
mod stage;

use reelmill_film::captions::Position;
use reelmill_film::subtitles::Cue;
use reelmill_film::{Film, Frames, Problem, Profile, Quality, Role, Seconds, limits};

pub use self::captions::cues_of;
pub use self::commission::Commission;
use self::commission::Showing;
pub use self::library::{Facts, Library, examine};
use self::stage::Stage;
use crate::picture::Size;
use crate::text::{Face, Typesetter};
use crate::timeline::mix::Part;
use crate::timeline::{Cut, Format, Promise, Shot};
use crate::{Result, Studio};

/// A step that can find something for the user to mend.
type Checked<T> = std::result::Result<T, Problem>;

#[derive(Default)]
pub struct Timeline {
    pub cuts: Vec<Cut>,
    /// The captions that fall inside the film.
    pub cues: Vec<Cue>,
    /// What other runtimes have yet to draw. The cuts have grey in its place.
    pub commissions: Vec<(Showing, Commission)>,
    /// With any of these, the cuts are incomplete.
    pub problems: Vec<Problem>,
}

impl Timeline {
    fn note<T>(&mut self, step: Checked<T>) -> Option<T> {
        step.map_err(|problem| self.problems.extend((!self.problems.contains(&problem)).then_some(problem))).ok()
    }
}

/// A scene, staged.
struct Staged {
    shot: Shot,
    sounds: Vec<Part>,
}

pub fn compile(
    film: &Film,
    library: &Library,
    fallbacks: &[Face],
    quality: Quality,
    studio: &Studio,
) -> Result<Timeline> {
    let mut timeline = Timeline::default();
    let is_font = |media: &_| library.find(media, Role::Font, |facts| (*facts == Facts::Font).then_some(()));
    film.style.font_files().for_each(|media| timeline.note(is_font(media)).unwrap_or_default());
    let mut typesetter =
        Typesetter::new((&film.style, film.right_to_left), |it| is_font(it).is_ok(), fallbacks, studio)?;
    let (mut lengths, mut lines, mut total) = (Vec::new(), Vec::new(), Seconds(0.0));
    for scene in &film.scenes {
        let (length, own) = timeline.note(narration::time(scene, film, library)).unzip();
        lines.extend(own.into_iter().flatten().map(|line| line.delayed(total)));
        lengths.push(length);
        total = total + schedule::total(&[length]);
    }
    if total > limits::LENGTH {
        timeline
            .note::<()>(Err(Problem::anywhere("the film is longer than six hours; check each `seconds`, or split it")));
        return Ok(timeline);
    }
    timeline.cues = timeline.note(captions::cues(film, &lines, &lengths, library)).unwrap_or_default();
    for profile in &film.profiles {
        let format = format_of(profile, quality);
        let slots = schedule::slots(&film.scenes, &lengths, format.rate);
        let frames = slots.last().map_or(Frames(0), |slot| slot.start + slot.frames);
        let room = |position| captions::room(film, profile.shape(), position);
        let uncaptioned = (Stage::new(profile, format, film, library, 0.0, &mut typesetter).safe, false);
        let mut stage = Stage::new(profile, format, film, library, room(Position::Bottom), &mut typesetter);
        stage.safe.y0 += room(Position::Top) * stage.unit;
        let pages = timeline.note(captions::pages(&timeline.cues, &slots, &mut stage)).unwrap_or_default();
        let (mut staged, usual) = (Vec::new(), (stage.safe, stage.captioned));
        for (scene, slot) in film.scenes.iter().zip(&slots) {
            studio.proceed()?;
            (stage.safe, stage.captioned) = if scene.is_captioned { usual } else { uncaptioned };
            staged.push(scene::stage(scene, *slot, &mut stage, &mut timeline));
        }
        (stage.safe, stage.captioned) = usual;
        let mut overlays = scene::overlays(frames, &mut stage, &mut timeline);
        let parts = staged.iter_mut().chain([&mut overlays]).flat_map(|scene| scene.sounds.drain(..)).collect();
        let mix = soundtrack::mix((film, library), (&slots, format.rate), &lines, parts, &mut timeline);
        let Some(poster) = schedule::poster(&slots, &staged, format).filter(|_| timeline.problems.is_empty()) else {
            continue;
        };
        let mut pieces =
            schedule::pieces(&film.scenes, &slots, &staged, &overlays.shot.nodes, format, film.right_to_left);
        captions::lay_over(&mut pieces, &pages);
        let promise = Promise {
            profile: profile.name.clone(),
            format,
            frames,
            scenes: pieces.iter().map(|piece| piece.at.clone()).collect(),
            speech: lines.iter().map(|line| line.at.clone()).collect(),
            captions: pages.len(),
            captions_outside: pages.iter().filter(|page| !captions::is_inside(page, stage.platform_safe)).count(),
        };
        timeline.cuts.push(Cut { promise, pieces, mix, poster, starts: slots.iter().map(|slot| slot.start).collect() });
    }
    Ok(timeline)
}

fn format_of(profile: &Profile, quality: Quality) -> Format {
    let share = if quality == Quality::Draft { 0.5 } else { 1.0 };
    Format {
        size: Size::nearest(f64::from(profile.width) * share, f64::from(profile.height) * share),
        rate: profile.rate,
        quality,
    }
}
