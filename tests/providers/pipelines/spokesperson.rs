use serde_json::json;

use super::{assert_exported_film_is_free, example};
use crate::support::mocks::{ScriptedModel, Vendors};
use crate::support::*;

const RUN: &str = "run avatar-spokesperson --profile 320x180 --batch b --yes";
const HIRED: &str = "--set voice_provider=elevenlabs --set voice=ann";

fn mouth(frame: &Frame) -> Option<bool> {
    [BLUE, RED].iter().position(|color| distance(frame.at(0.97, 0.3), *color) < 20).map(|open| open == 1)
}

#[test]
fn the_lips_the_captions_and_the_sound_keep_together_around_a_cutaway() {
    let model = ScriptedModel::directing(|asked| match asked.wants() {
        "sections" => Some(json!({ "sections": [
            { "say": "Tides never stop. They turn twice." }, { "say": "Each takes 12 hours." }, { "say": "So plan ahead." },
            { "say": "Get our table." },
        ]})),
        "scenes" => Some(json!({ "scenes": [
            { "type": "stat", "intent": "how long it takes", "sentence": 3, "stays": 1, "value": "12", "label": "hours" },
        ]})),
        _ => None,
    });
    let vendors = Vendors::start();
    let project = vendors.project(&["heygen", "elevenlabs"], Some(&model));
    project.flat_image("face.png", WHITE);
    project.write("rows.csv", "id,topic,name,call_to_action\nv,Tides take 12 hours,Harbour office,Get the table\n");
    let run = format!("{RUN} {HIRED} --rows rows.csv --set portrait=face.png --set seconds=6");
    project.run(&run).exits(0);
    let bought = vendors.bought();
    assert_eq!((bought.len(), &bought[5..]), (8, &vec!["take portrait".to_owned(); 3][..]));

    let video = project.video("out/v.mp4");
    let (frames, words) = (video.frames(), video.sound().onsets());
    assert_eq!(words.len(), 16);
    let mut worst: f64 = 0.0;
    for (n, word) in words.iter().enumerate() {
        let at = (word * 30.0).round() as usize;
        let opens = (at - 3..at + 4).find(|n| mouth(&frames[*n]) == Some(true));
        assert_eq!(opens.is_none(), (6..10).contains(&n), "the presenter at word {n}");
        worst = worst.max(opens.map_or(0.0, |opens| (opens as f64 / 30.0 - word).abs()));
    }
    println!("the lips are up to {worst:.4} s from the sound");
    assert!(worst < 0.04);
    let cues = reelmill_film::subtitles::parse(&project.bytes("out/details/v/captions.vtt")).unwrap();
    let times = cues.iter().flat_map(|cue| [cue.start].into_iter().chain(cue.marks.iter().map(|mark| mark.1)));
    let misses: Vec<f64> = times.zip(&words).map(|(time, word)| time.0 - word).collect();
    assert!(misses.len() == 16 && misses.iter().all(|miss| miss.abs() < 0.04), "{misses:.3?}");
    let marked = |frame: &Frame, rows: std::ops::Range<usize>| {
        frame.points(is_light).iter().filter(|(x, y)| *x < 200 && rows.contains(y)).count()
    };
    let (first, last) = (&frames[45], &frames[(words[15] * 30.0) as usize]);
    assert!(marked(first, 100..135) > 40 && marked(last, 100..135) == 0, "the strap is on the first take alone");
    assert!(marked(last, 140..170) > 20, "there are no captions");
    let (ending, after) = (&frames[frames.len() - 1], video.seconds("v") - words[15]);
    assert!(mouth(ending).is_none() && after > 3.0, "there is no end card: {:?} for {after} s", ending.at(0.97, 0.3));
    assert!(direction(&project, "v")["plan"]["real_motion"].as_f64() > Some(0.3));

    project.run("reroll b --video v --stage presenter --scene 3").exits(0);
    project.run(&format!("{run} --set accent=purple")).exits(0);
    assert_eq!(vendors.bought(), ["take portrait"]);
    assert_exported_film_is_free(&project, "v");
}

#[test]
fn the_example_is_spoken_by_the_local_voice_and_its_list_is_a_cutaway() {
    let vendors = Vendors::start();
    let project = vendors.project(&["heygen"], None);
    project.write("script.md", example("avatar-spokesperson/script.md"));
    let run = format!("{RUN} --set script=@script.md --set avatar=look_1");
    project.run(&run.replace("run ", "check ").replace(" --yes", "")).exits(0);
    assert_eq!(vendors.bought(), [""; 0]);
    project.run(&run).exits(0);
    assert_eq!(vendors.bought(), ["take look_1"; 2]);
    let video = project.video(&format!("out/{}.mp4", project.column("id")[0]));
    let (frames, sound) = (video.frames(), video.sound());
    let mouths: Vec<_> = frames.iter().map(mouth).collect();
    // The mouth follows the sound best with no shift, in the last take as in the first.
    for take in [10..90, frames.len() - 100..frames.len() - 10] {
        let level = |n: usize| sound.peak(n as f64 / 30.0..n as f64 / 30.0 + 0.02).max(-40.0);
        let likeness = |shift: &usize| -> f64 {
            take.clone().filter(|n| mouths[*n] == Some(true)).map(|n| level(n + shift - 4)).sum()
        };
        assert_eq!((0..9).max_by(|a, b| likeness(a).total_cmp(&likeness(b))), Some(4));
    }
    assert!(mouths[frames.len() / 2].is_none());
}

#[test]
fn a_clip_that_is_too_short_is_an_error_which_a_reroll_mends() {
    let vendors = Vendors::start();
    let project = vendors.project(&["heygen", "elevenlabs"], None);
    project.write("script.txt", "Tides never stop.");
    let run = format!("{RUN} {HIRED} --set script=@script.txt --set avatar=look_1");
    vendors.cut_the_next_take_short(0.5);
    project.run(&run).exits(1).says(&["the presenter's clip lasts", "reroll --stage presenter --scene 1"]);
    assert!(project.list("out").iter().all(|name| !name.ends_with(".mp4")) && vendors.bought().len() == 2);
    project.run("reroll b --stage presenter --scene 1").exits(0);
    project.run(&run).exits(0);
    assert_eq!(vendors.bought(), ["take look_1"]);
}

#[test]
fn with_no_presenter_or_too_little_of_one_nothing_is_bought() {
    let (vendors, model) = (Vendors::start(), ScriptedModel::replying([""; 0]));
    let project = vendors.project(&["heygen", "elevenlabs"], Some(&model));
    project.run(&format!("{RUN} --set topic=tides")).exits(1).says(&["--set portrait=FILE or --set avatar=ID"]);

    project.write("script.txt", "Look. The tides of the sea take twelve hours to come in and go out again.");
    project.write("plan.yaml", "scenes: [{ type: stat, sentence: 2, value: 12, intent: how long it takes }]");
    let run = format!("{RUN} {HIRED} --set script=@script.txt --set avatar=look_1");
    project.run(&format!("{run} --set plan=@plan.yaml")).exits(1).says(&["`avatar_presenter`", "fewer cutaways"]);

    project.write(".env", "");
    let mut keyless = project.command(&run);
    Outcome::from(keyless.env_remove("HEYGEN_API_KEY").output().unwrap())
        .exits(1)
        .says(&["HEYGEN_API_KEY", "no still"]);
    assert_eq!(vendors.bought(), [""; 0]);
}
