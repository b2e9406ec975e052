mod beats;
mod commissions;
mod echo;
mod fetch;
mod film;
mod finish;
mod footage;
mod make;
mod obtain;
mod presenter;
mod preview;
mod publish;
mod recording;
mod sources;
pub(crate) mod speak;

use std::sync::Arc;

use async_trait::async_trait;
use reelmill_render::Error;
use reelmill_shared::job::Failure;
use reelmill_shared::tool::{Class, Descriptor};
use reelmill_shared::{FileRef, Problem, hash};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Call, Tool};

pub(crate) fn all(ffmpeg: &str) -> Vec<Arc<dyn Tool>> {
    let describe = |name: &str, best_for: &str| Descriptor {
        name: name.to_owned(),
        version: format!("{} on {ffmpeg}", reelmill_render::VERSION),
        best_for: best_for.to_owned(),
        class: Class::Render,
        cache: true,
        ..Descriptor::default()
    };
    let short = |name: &str, best_for: &str| Descriptor { timeout_s: Some(600), ..describe(name, best_for) };
    let preflight =
        |name: &str, best_for: &str| Descriptor { preflight: true, fleeting: name != "probe", ..short(name, best_for) };
    let lasting = |name: &str, best_for: &str| Descriptor { fleeting: false, ..preflight(name, best_for) };
    let (all, none): (Files, Files) = (FileRef::all_in, |_| Vec::new());
    let package = Descriptor { delivers: true, ..short("package", "gathering a reviewed video and its details") };
    // Its version is not the renderer's, so a change to the picture speaks nothing again. It may have to download.
    let speak = Descriptor {
        version: reelmill_speech::version(),
        preflight: true,
        ..describe("speak", "saying one sentence, with the time of each word")
    };
    let of = |source: &[&str]| format!("{:.16} on {ffmpeg}", hash::of_bytes(source.concat().as_bytes()).as_str());
    let align = Descriptor {
        version: of(&[obtain::ALIGNING, &speak.version]),
        preflight: true,
        ..describe("align", "trimming a provider's sentence and timing its words")
    };
    let hearing = of(&[recording::LISTENING, &speak.version]);
    let hearing = |name: &str, best_for: &str| Descriptor { version: hearing.clone(), ..describe(name, best_for) };
    let own: Files =
        |input| FileRef::all_in(&json!([input["listened"]["powers"], input["subtitles"], input["transcript"]]));
    // These may have to download their model.
    let ranking = |name: &str, best_for: &str| Descriptor { timeout_s: None, ..preflight(name, best_for) };
    vec![
        Arc::new(echo::Echo),
        local(preflight("film", "listing the files and sentences of a film"), none, film::gather),
        local(preflight("probe", "finding what a file holds, or why it cannot be used"), all, film::probe),
        local(speak, all, speak::speak),
        Arc::new(fetch::Fetch),
        local(
            preflight("rehearse", "checking a film with stand-ins, and listing what to buy"),
            film::fonts,
            obtain::rehearse,
        ),
        local(preflight("repeats", "listing the searches that found what a film already has"), none, obtain::repeats),
        local(preflight("place", "putting what was obtained into a film"), none, obtain::place),
        local(preflight("survey", "finding what one file of a footage folder holds"), all, footage::survey),
        local(preflight("shelve", "describing each shot in a footage folder"), none, footage::shelve),
        local(ranking("shortlist", "choosing which listed hits to download"), none, footage::shortlist),
        local(ranking("match", "giving each sentence the footage that is nearest in meaning"), none, footage::choose),
        local(align, all, obtain::align),
        local(lasting("beats", "finding the tempo, the beats and the accents of music"), all, beats::beats),
        local(
            lasting("takes", "recording each scene's speech, for a presenter"),
            presenter::spoken_files,
            presenter::takes,
        ),
        local(
            preflight("place_takes", "checking a presenter's clips, and putting them into a film"),
            presenter::clip_files,
            presenter::place_takes,
        ),
        local(preflight("commissions", "listing what other runtimes have to draw"), film::fonts, commissions::list),
        local(preflight("timeline", "laying a film out and dividing it into segments"), film::fonts, film::timeline),
        local(describe("segment", "drawing and encoding one segment"), all, make::segment),
        local(describe("mix", "mixing, levelling and encoding a film's sound"), all, make::mix),
        local(short("thumbnail", "drawing one frame as a JPEG"), all, make::thumbnail),
        local(short("cover", "drawing a thumbnail in a platform's size"), all, publish::cover),
        local(describe("join", "joining segments and sound into an MP4"), all, finish::join),
        local(describe("review", "holding a video to its timeline"), all, finish::review),
        local(
            Descriptor { fleeting: false, ..preflight("read_source", "the text of a document or a page") },
            all,
            sources::read,
        ),
        local(preflight("count_sources", "holding the sources of research to their limit"), none, sources::count),
        local(lasting("describe", "the length and the shape of a recording"), all, recording::describe),
        local(hearing("listen", "dividing a recording's speech into passages"), all, recording::listen),
        local(
            hearing("transcribe", "writing down one passage, with the time of each word"),
            all,
            recording::transcribe,
        ),
        local(short("transcript", "making sentences and subtitles of a recording's words"), own, recording::transcript),
        local(describe("pauses", "finding where a recording is quiet"), all, recording::pauses),
        local(describe("loudness", "measuring a recording's loudness and true peak"), all, recording::loudness),
        local(describe("shots", "finding the cuts in a video"), all, recording::shots),
        local(describe("faces", "finding the cuts and the faces in a video"), all, recording::faces),
        local(describe("changes", "finding where and when a screen changes"), all, recording::changes),
        local(describe("frames", "taking frames of a video as JPEGs"), all, recording::frames),
        local(describe("stabilise", "taking the shake out of a video"), all, recording::stabilise),
        local(short("dress", "giving an edit its captions and its camera"), own, recording::dress),
        local(short("pacing", "summing up how a reference video cuts and speaks"), none, recording::pacing),
        local(short("long_lines", "listing the dubbed lines that outlast their slots"), none, recording::long_lines),
        local(
            describe("lay_dub", "laying dubbed lines in their slots"),
            |it| FileRef::all_in(&it["spoken"]),
            recording::lay_dub,
        ),
        local(
            Descriptor { delivers: true, ..short("deliver", "delivering files that are no video") },
            none,
            finish::deliver,
        ),
        local(preflight("refuse", "failing a row with a message"), none, finish::refuse),
        local(package, none, finish::package),
        local(
            Descriptor { delivers: true, ..preflight("contact_sheet", "drawing frames of each scene") },
            all,
            preview::contact_sheet,
        ),
    ]
}

type Outcome = Result<Value, Failure>;
type Files = fn(&Value) -> Vec<FileRef>;

/// A tool that computes on this machine, on a thread of its own.
struct Local<I> {
    descriptor: Descriptor,
    files: Files,
    run: fn(I, &Call) -> Outcome,
}

fn local<I: DeserializeOwned + 'static>(
    descriptor: Descriptor,
    files: Files,
    run: fn(I, &Call) -> Outcome,
) -> Arc<dyn Tool> {
    Arc::new(Local { descriptor, files, run })
}

#[async_trait]
impl<I: DeserializeOwned + 'static> Tool for Local<I> {
    fn descriptor(&self) -> Descriptor {
        self.descriptor.clone()
    }

    fn files(&self, input: &Value) -> Vec<FileRef> {
        (self.files)(input)
    }

    async fn call(&self, input: Value, call: Arc<Call>) -> Outcome {
        call.make_folder()?;
        let (run, name) = (self.run, self.descriptor.name.clone());
        let unfit = move |error| {
            Problem::anywhere(format!("the input does not suit the tool `{name}`: {error}; correct the stage's `with`"))
        };
        let work = move || {
            let outcome = run(serde_json::from_value(input).map_err(unfit)?, &call);
            return_free_memory();
            outcome
        };
        tokio::task::spawn_blocking(work).await.map_err(std::io::Error::from)?
    }
}

/// glibc keeps what a thread has freed for that thread, and each job may get another one.
#[allow(unsafe_code)]
fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;
        // SAFETY: these are the functions' signatures, and each takes the allocator's own locks.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> c_int;
            safe fn mallopt(option: c_int, value: c_int) -> c_int;
        }
        const TRIM_THRESHOLD: c_int = -1;
        const MMAP_THRESHOLD: c_int = -3;
        static LIMITS: std::sync::Once = std::sync::Once::new();
        // Trimming spares the end of each thread's heap, which may otherwise keep 64 MB. Frames stay in the heap, since
        // mapping each anew is slow.
        LIMITS.call_once(|| {
            mallopt(TRIM_THRESHOLD, 4 << 20);
            mallopt(MMAP_THRESHOLD, 32 << 20);
        });
        malloc_trim(0);
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Cancelled => Failure::Released,
        Error::Input(_) | Error::Fault(_) => Problem::anywhere(error.to_string()).into(),
        Error::Ffmpeg(_) | Error::Missing { .. } | Error::Interrupted(_) | Error::Io(_) => {
            Failure::Setback(error.to_string())
        }
    }
}
