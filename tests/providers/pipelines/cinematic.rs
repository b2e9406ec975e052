use serde_json::{Value, json};

use super::{assert_exported_film_is_free, example};
use crate::support::mocks::{ScriptedModel, Vendors, drums};
use crate::support::*;

const RUN: &str = "run cinematic --profile 160x90 --batch b";
const GENERATORS: [&str; 2] = ["runway", "elevenlabs"];

fn directing(plan: Value) -> ScriptedModel {
    ScriptedModel::directing(move |asked| (asked.wants() == "scenes").then(|| plan.clone()))
}

fn shot(pace: &str, verb: &str, words: &str) -> Value {
    json!({ "type": "clip", "pace": pace, "intent": format!("see the {words}"), "file": { verb: words } })
}

/// The frames at which the picture changes at once, after it has come out of black.
fn cuts(frames: &[Frame]) -> Vec<usize> {
    (27..frames.len()).filter(|n| distance(frames[n - 1].at(0.03, 0.5), frames[*n].at(0.03, 0.5)) > 25).collect()
}

#[track_caller]
fn assert_on_drums(cuts: &[usize], video: &Video, count: usize) {
    let drums = video.sound().onsets();
    let miss = |cut: &usize| drums.iter().map(|at| (at - *cut as f64 / 30.0).abs()).fold(f64::MAX, f64::min);
    let worst = cuts.iter().map(miss).fold(0.0, f64::max);
    println!("the worst of {count} cuts is {worst:.4} s from its drum");
    assert!(cuts.len() == count && worst < 1.0 / 30.0, "the frames {cuts:?} miss {drums:?}");
}

#[test]
fn a_plan_is_approved_then_bought_cut_on_the_beats_and_rerolled_by_the_scene() {
    let mut scenes = ["long red sky", "quick green leaf", "quick blue wave", "steady grey stone"]
        .map(|it| it.split_once(' ').map(|(pace, words)| shot(pace, "generate", words)).unwrap())
        .to_vec();
    scenes[0]["text"] = "Daybreak".into();
    scenes.push(json!({ "type": "title", "pace": "quick", "intent": "name the film at last", "text": "Earth" }));
    let (vendors, model) = (Vendors::start(), directing(json!({ "score": "slow drums", "scenes": scenes })));
    let project = vendors.project(&GENERATORS, Some(&model));
    let run = format!("{RUN} --set topic=earth --set seconds=13 --set grade=warm");
    project.run(&run).exits(3);
    project.run("approve b").exits(0);
    project.run(&run).exits(3).says(&["the stage `plan` made needs approval"]);
    assert_eq!(vendors.bought(), [""; 0]);
    assert_mentions(&model.asked()[0].system, &["cinematic film's shots", "Runway", "ElevenLabs"]);

    project.run(&format!("{run} --yes")).exits(0);
    let shots = ["shot blue wave", "shot green leaf", "shot grey stone", "shot red sky"];
    assert_eq!(vendors.bought(), [&["music slow drums"], &shots[..]].concat());
    let id = &project.column("id")[0];
    let video = project.video(&format!("out/{id}.mp4"));
    let frames = video.frames();
    let (cuts, report) = (cuts(&frames), direction(&project, id));
    assert_on_drums(&cuts, &video, 4);
    let [red, _, blue] = frames[cuts[2] + 5].at(0.5, 0.5);
    assert!(red > blue + 10, "the grey shot is not graded warm");
    assert!(frames[60].count(is_light) > 20 && frames[cuts[1] + 9].count(is_light) == 0, "the words are misplaced");
    assert_near(report["edit"]["tempo"].as_f64().unwrap(), 104.0, 0.3, "the tempo");
    assert!(
        report["edit"]["real_motion"].as_f64() > Some(0.7)
            && report["plan"]["slideshow_risk"]["mean"].as_f64() < Some(2.0)
    );

    let asked = model.asked().len();
    for (what, bought) in [("--scene 2", "shot green leaf"), ("--stage score", "music slow drums")] {
        project.run(&format!("reroll b --video {id} {what}")).exits(0);
        project.run(&format!("{run} --yes")).exits(0);
        assert_eq!((vendors.bought(), model.asked().len()), (vec![bought.to_owned()], asked));
    }
    assert_exported_film_is_free(&project, id);
}

#[test]
fn a_plan_of_text_cards_buys_nothing() {
    let card = |text: &str| json!({ "type": "title", "pace": "long", "intent": "words", "text": text });
    let plan = json!({ "score": "drums", "scenes": [card("One"), card("Two"), card("Three")] });
    let (vendors, model) = (Vendors::start(), directing(plan.clone()));
    let project = vendors.project(&GENERATORS, Some(&model));
    project.write("plan.json", plan.to_string());
    for source in ["topic=earth", "plan=@plan.json"] {
        project
            .run(&format!("{RUN} --yes --set {source}"))
            .exits(1)
            .says(&["`motion_led` needs real motion", "the plan has 0%"]);
    }
    assert_eq!((vendors.bought().len(), model.wanted()), (0, vec!["scenes"; 3]));
}

#[test]
fn with_no_model_it_waits_and_with_no_music_it_says_so() {
    let vendors = Vendors::start();
    let run = format!("{RUN} --yes --set topic=earth");
    vendors.project(&GENERATORS, None).run(&run).exits(3).says(&["--set plan=@FILE", "reelmill answer"]);
    vendors.project(&["runway"], None).run(&run).exits(1).says(&["`music`", "`stock_sound`"]);
    assert_eq!(vendors.bought(), [""; 0]);
}

#[test]
fn stock_shots_and_stock_music_are_credited() {
    let vendors = Vendors::start();
    let project = vendors.project(&["pexels", "freesound"], None);
    let scenes = [shot("steady", "search", "red sky"), shot("quick", "search", "blue wave")];
    project.write("plan.json", json!({ "score": "slow drums", "scenes": scenes }).to_string());
    project.run(&format!("{RUN} --set plan=@plan.json")).exits(0);
    let id = &project.column("id")[0];
    let video = project.video(&format!("out/{id}.mp4"));
    assert_on_drums(&cuts(&video.frames()), &video, 1);
    assert_mentions(&project.text(&format!("out/details/{id}/credits")), &["by drummer", "by red sky", "by blue wave"]);
}

#[test]
fn the_example_is_cut_to_the_demos_music() {
    let vendors = Vendors::start();
    let project = vendors.project(&["pexels"], None);
    project.write("plan.yaml", example("cinematic/plan.yaml"));
    project.write("loop.ogg", example("demo/loop.ogg"));
    project.run(&format!("{RUN} --set plan=@plan.yaml --set music=loop.ogg")).exits(0);
    let edit = direction(&project, &project.column("id")[0])["edit"].clone();
    assert_near(edit["tempo"].as_f64().unwrap(), 120.0, 0.3, "the tempo");
    // It lasts 16 s, and each round starts 30 ms before the last has ended.
    for cut in edit["cuts"].as_array().unwrap().iter().map(|cut| cut.as_f64().unwrap() % 15.97) {
        assert_near(cut, (cut * 2.0).round() / 2.0, 0.011, "a cut");
    }
}

#[test]
fn cuts_stay_on_the_beats_of_music_that_loops_and_own_footage_never_repeats() {
    let project = Vendors::start().project(&[], None);
    project.write("song.mp3", drums(7.3));
    project.ffmpeg(&format!("{} {H264} count.mp4", numbered(10, 50.0)));
    project.ffmpeg("-f lavfi -i color=red:s=64x36:r=10:d=50 red.mp4");
    let scene = |n: usize| {
        let (file, pace) = (["count.mp4", "red.mp4"][n % 2], ["long", "steady", "quick"][n % 3]);
        json!({ "type": "clip", "file": file, "pace": pace, "intent": format!("the shot number {n}") })
    };
    project.write("plan.json", json!({ "scenes": (0..18).map(scene).collect::<Value>() }).to_string());
    let run = format!("{RUN} --set plan=@plan.json --set media=count.mp4;red.mp4 --set grade=none --set music=");
    project.run(&format!("{run}song.mp3")).exits(0);
    let video = project.video(&format!("out/{}.mp4", project.column("id")[0]));
    let frames = video.frames();
    let is_red = |n: usize| distance(frames[n].at(0.5, 0.5), [255, 0, 0]) < 60;
    let cuts: Vec<usize> = (1..frames.len()).filter(|n| is_red(n - 1) != is_red(*n)).collect();
    assert_on_drums(&cuts, &video, 17);
    assert_near(video.seconds("v"), 54.0, 0.6, "the length");
    let shown: Vec<usize> = (30..frames.len()).filter(|n| !is_red(*n)).map(|n| frames[n].number()).collect();
    assert!(shown.is_sorted(), "{shown:?}");

    project.tone("hum.wav", 220, 8.0);
    project.run(&format!("{run}hum.wav")).exits(1).says(&["no steady beat", "`tempo`"]);
}
