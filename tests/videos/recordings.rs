//! The pipelines that start from a recording. Its words come from subtitles here, so that every time is known.

use serde_json::{Value, json};

use crate::support::mocks::ScriptedModel;
use crate::support::*;

const FROM_TALK: &str = "--set source=talk.mov --set subtitles=talk.srt --batch b";
const STRIPES: &str = "--profile 160x90";
const EPISODE: [&str; 9] = [
    "Welcome back, and please subscribe.",
    "And that was last week.",
    "Why does bread go stale in a fridge?",
    "Cold bread forms crystals of starch.",
    "And so we went on to other things.",
    "Well, where were we.",
    "Never water a garden every single day.",
    "We save 80% of it.",
    "Thanks for listening, and water the garden.",
];

fn episode() -> Project {
    let project = Project::new();
    project.talk(&EPISODE);
    project
}

/// The sentence that is heard at each onset, from 1, having checked that its own frame is seen then.
#[track_caller]
fn sentences(video: &Video, has_stripes: bool) -> Vec<usize> {
    let (sound, frames) = (video.sound(), if has_stripes { video.frames() } else { Vec::new() });
    let heard = |at: f64| {
        let level = |n: &usize| sound.level(300.0 + 50.0 * *n as f64, at + 1.2..at + 1.48);
        let n = (0..EPISODE.len()).max_by(|a, b| level(a).total_cmp(&level(b))).unwrap();
        assert!(level(&n) > -20.0, "sentence {} is cut short", n + 1);
        if has_stripes {
            assert_near(
                frames[(at * 30.0).round() as usize].number() as f64,
                n as f64 * 90.0 + 30.0,
                1.0,
                "the frame at a sentence",
            );
        }
        n + 1
    };
    sound.onsets().into_iter().map(heard).collect()
}

fn captions(project: &Project, id: &str) -> String {
    project.text(&format!("out/details/{id}/captions.srt"))
}

#[test]
fn clips_are_ranked_with_no_model_and_keep_their_numbers_when_one_is_dropped() {
    let project = episode();
    let run = format!(
        "run clip-factory {FROM_TALK} {STRIPES} --set count=2 --set least_seconds=4 --set most_seconds=7 --set hooks=no"
    );
    project.run(&run).exits(0);
    assert_eq!(sentences(&project.video("out/clip-factory-1.mp4"), true), [7, 8]);
    assert_eq!(sentences(&project.video("out/clip-factory-2.mp4"), true), [3, 4]);
    let report = direction(&project, "clip-factory-1");
    assert_mentions(&report.to_string(), &["local ranking", "opens with a bold claim"]);
    assert_eq!(report["clip"]["hook"], "Never water a garden every single day");
    assert!(project.text("out/details/clip-factory-1/sentences.txt").contains("7 [0:19] Never water"));

    project.run("run out/details/clip-factory-2/film.yaml --out again").exits(0);
    assert!(project.bytes("again/clip-factory-2.mp4") == project.bytes("out/clip-factory-2.mp4"));
    assert!(project.text("out/details/clip-factory-2/film.yaml").contains("\n  - { from: 6.8"));

    project.run(&format!("{run} --set drop=1 --set glossary=starch=Amylose")).exits(0);
    assert_eq!(project.column("id"), ["clip-factory-2"]);
    assert!(captions(&project, "clip-factory-2").contains("of Amylose.") && !project.has("out/clip-factory-1.mp4"));
}

#[test]
fn a_model_picks_sentences_from_the_whole_recording_and_is_held_to_them() {
    let model = ScriptedModel::directing(|asked| {
        let clip = |first, last, hook| json!({ "first": first, "last": last, "hook": hook, "reason": "It surprises." });
        (asked.wants() == "clips").then(|| match asked.is_revision() {
            false => json!({ "clips": [clip(7, 8, "Save 95% of it"), clip(8, 9, "Bye"), clip(1, 6, "All"), clip(9, 12, "More")] }),
            true => json!({ "clips": [clip(7, 8, "Save 80% of it")] }),
        })
    });
    let project = episode();
    project.write("config.yaml", model.config());
    project
        .run(&format!("run clip-factory {FROM_TALK} --profile 90x160 --set least_seconds=4 --set most_seconds=7 --yes"))
        .exits(0);
    let asked = model.asked();
    assert_eq!(asked[0].given()["sentences"][6], "7 (3 s) Never water a garden every single day.");
    assert_mentions(
        &asked[1].turns[0],
        &["95 is not said", "shares sentences with clip 1", "it lasts 17 s", "no sentence 12"],
    );
    // With no face to follow, all of the picture is shown, and the hook is over it.
    let (frames, accent) = (project.video("out/clip-factory-1.mp4").frames(), near([255, 197, 61]));
    assert!(frames[15].bounds(&accent).top < 32.0 && frames[135].points(&accent).iter().all(|(_, y)| *y > 80));
    assert!(project.text("out/details/clip-factory-1/film.yaml").contains("fit: blur"));
}

#[test]
fn an_episode_with_no_picture_gives_audiograms_cards_chapters_and_notes() {
    let project = episode();
    project.ffmpeg("-i talk.mov -vn talk.wav");
    let from =
        "--set source=talk.wav --set subtitles=talk.srt --profile 180x180 --set least_seconds=4 --set most_seconds=7";
    project
        .run(&format!("run podcast-repurpose {from} --set audiograms=1 --set quotes=1 --set show=<b>Table</b>"))
        .exits(0);
    assert_eq!(project.column("files"), ["", "podcast-repurpose-1.mp4", "podcast-repurpose-2.mp4"]);
    let audiogram = project.video("out/podcast-repurpose-1.mp4");
    assert_eq!(sentences(&audiogram, false), [7, 8]);
    assert_near(
        project.moment_of("podcast-repurpose-1", "We save"),
        audiogram.sound().onsets()[1] + 0.9,
        0.3,
        "a caption",
    );
    let quoted = sentences(&project.video("out/podcast-repurpose-2.mp4"), false);
    assert_eq!(direction(&project, "podcast-repurpose-2")["clip"]["quote"], EPISODE[quoted[0] - 1]);
    assert_eq!(quoted.len(), 1);
    assert_mentions(
        &project.text("out/details/podcast-repurpose/show-notes.md"),
        &[r"# \<b\>Table", "## Chapters\n\n- 0:00 ", "## Quotes"],
    );

    project.write(
        "own.yaml",
        "chapters: [{ sentence: 2, title: Bread }, { sentence: 7, title: Gardens }]\nquotes: []\naudiograms: []",
    );
    project.run(&format!("run podcast-repurpose {from} --set episode=@own.yaml")).exits(0);
    assert_eq!(project.text("out/details/podcast-repurpose/chapters.txt"), "0:00 Bread\n0:18 Gardens\n");
    project.run(&format!("run clip-factory {from} --set count=1")).exits(0);
    assert_eq!(sentences(&project.video("out/clip-factory-1.mp4"), false), [7, 8]);
}

#[test]
fn a_talking_head_loses_its_pauses_its_filler_and_its_false_start() {
    let project = Project::new();
    project.talk(&[
        "This is the first thing.",
        "Um,",
        "The second is the",
        "The second is the best.",
        "That is all that we have.",
    ]);
    project.write("talk.yaml", "drop: [{ sentence: 3 }]");
    let run = format!("run talking-head {FROM_TALK} {STRIPES} --set language=en");
    project.write("talk.srt", project.text("talk.srt").replace("00:00:05,500", "00:00:04,400"));
    project.ffmpeg("-i talk.mov -af volume=0:enable='between(t,4.4,6)' -c:v copy -c:a pcm_s16le cut.mov");
    std::fs::rename(project.path("cut.mov"), project.path("talk.mov")).unwrap();
    project.run(&format!("{run} --set punch_ins=no --set talk=@talk.yaml")).exits(0);
    let video = project.video("out/talking-head.mp4");
    assert_eq!(sentences(&video, true), [1, 4, 5]);
    assert_near(video.seconds("v"), 3.0 * 1.76 + 0.2, 0.15, "the length");
    assert!(!captions(&project, "talking-head").contains("Um"));
    assert_eq!(direction(&project, "talking-head")["talk"]["fillers_removed"], 1);

    project.run(&run).exits(0);
    let frames = project.video("out/talking-head.mp4").frames();
    // At 1.14 times the size, the outermost stripe is a third as wide.
    let first_stripe = |frame: &Frame| {
        (0..16).filter(|x| is_light(frame.pixels[9 * 160 + x]) == is_light(frame.pixels[9 * 160])).count()
    };
    let narrowest = |span: std::ops::Range<usize>| frames[span].iter().map(first_stripe).min().unwrap();
    assert!(narrowest(0..50) == 16 && narrowest(115..150) < 9, "{} {}", narrowest(0..50), narrowest(115..150));
}

#[test]
fn a_soft_speaker_is_no_pause_and_speech_after_the_last_frame_is_kept() {
    let project = Project::new();
    project.talk(&["This is loud.", "And this is soft.", "This is loud again."]);
    let (picture, sound) = ("trim=end=5", "volume=-35dB:enable='between(t,3.5,6)'");
    project.ffmpeg(&format!("-i talk.mov -vf {picture} -af {sound} {H264} -c:a pcm_s16le short.mov"));
    std::fs::rename(project.path("short.mov"), project.path("talk.mov")).unwrap();
    project.run(&format!("run talking-head {FROM_TALK} {STRIPES} --set punch_ins=no")).exits(0);
    let video = project.video("out/talking-head.mp4");
    let (sound, frames) = (video.sound(), video.frames());
    let heard = |hertz: f64| {
        (0..frames.len() / 3 - 1)
            .filter(|n| sound.level(hertz, *n as f64 / 10.0..(n + 1) as f64 / 10.0) > -60.0)
            .count()
    };
    assert!(
        [300.0, 350.0, 400.0].map(heard).iter().all(|tenths| *tenths >= 14),
        "{:?}",
        [300.0, 350.0, 400.0].map(heard)
    );
    assert!(video.seconds("v") > 5.2 && video.seconds("v") < 6.6, "{}", video.seconds("v"));
    assert_eq!(frames[frames.len() - 1].number(), 149);
}

#[test]
fn a_silent_screen_is_cut_zoomed_titled_and_masked() {
    let project = Project::new();
    let typing = (0..10)
        .map(|n| format!("drawbox={}:20:4:8:c=black:t=fill:enable='gt(t,{})'", 20 + n * 6, 4.0 + f64::from(n) * 0.2));
    let (typing, page) =
        (typing.collect::<Vec<_>>().join(","), "drawbox=0:90:220:90:c=0x283cc8:t=fill:enable='gt(t,16)'");
    let caret = "drawbox=200:40:2:8:c=black:t=fill:enable='lt(mod(t,1),0.5)',drawbox=240:140:60:20:c=0xc82828:t=fill";
    project.ffmpeg(&format!(
        "-f lavfi -i color=white:s=320x180:r=30:d=26,{typing},{page},{caret} {H264} -colorspace smpte170m screen.mp4"
    ));
    project.write("rows.csv", "id,source,steps,hide\nv,screen.mp4,Type a name; See the page,\"240,140,60,20\"\n");
    project.run("run screen-demo --rows rows.csv --profile 320x180").exits(0);
    let frames = project.video("out/v.mp4").frames();
    assert_near(frames.len() as f64 / 30.0, 7.1, 0.4, "the length");
    assert!(frames.iter().all(|frame| frame.count(near(RED)) == 0));
    let typed =
        |frame: &Frame| frame.points(|it| it[0] < 60).iter().filter(|(x, y)| *x < 190 && *y < 80).count() as f64;
    assert_near(typed(&frames[100]) / typed(&frames[frames.len() - 1]), 4.0, 0.6, "the area of the letters, close up");
    assert_color(frames[frames.len() - 1].at(0.6, 0.6), BLUE, 12, "the new page");
    assert!(frames[60].points(|it| !is_light(it)).iter().filter(|(_, y)| *y > 140).count() > 100, "there is no title");

    project
        .write("rows.csv", "id,hide\na,0.1 0.1 0.2 0.2\nb,240 140 300 160\nc,9 9 9 9 5:00-6:00\nd,9 9 9 9 0:20-0:10\n");
    project.run("run screen-demo --set source=screen.mp4 --rows rows.csv").exits(1);
    for (reason, wanted) in
        project.column("reason").iter().zip(["no region", "runs off", "hide nothing", "hide nothing"])
    {
        assert_mentions(reason, &[wanted]);
    }
    project.run("run screen-demo").exits(1).says(&["nothing to show"]);
}

#[test]
fn a_narrated_screen_gets_its_steps_from_the_words_and_a_scripted_one_needs_no_recording() {
    let project = Project::new();
    project.talk(&[
        "This is our app.",
        "First, open the settings.",
        "It takes a moment.",
        "And then we'll save the file.",
    ]);
    project.run(&format!("run screen-demo {FROM_TALK} {STRIPES} --set zoom=no")).exits(0);
    assert_mentions(
        &project.text("out/details/screen-demo/film.yaml"),
        &["chapter: Open the settings", "chapter: Save the file"],
    );
    assert_eq!(sentences(&project.video("out/screen-demo.mp4"), true), [1, 2, 3, 4]);

    let plan = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/screen-demo/plan.yaml");
    project.run(&format!("run screen-demo --set plan=@{plan} {STRIPES}")).exits(0);
    project.run(&format!("preview screen-demo --set plan=@{plan} {STRIPES}")).exits(0);
    project.run(&format!("run screen-demo --set plan=@{plan} --set hide=9,9,9,9 --out no")).says(&["for a recording"]);
    assert!(
        project.video("out/screen-demo.mp4").seconds("v") > 8.0 && captions(&project, "screen-demo").contains("sheet")
    );
}

#[test]
fn cutaways_come_on_their_words_over_unbroken_sound() {
    let project = episode();
    std::fs::create_dir(project.path("media")).unwrap();
    project.flat_image("media/fridge.png", RED);
    project.run(&format!("run hybrid {FROM_TALK} {STRIPES} --set media=media --set captions=none")).exits(0);
    let (video, source) = (project.video("out/hybrid.mp4"), project.video("talk.mov").sound());
    let (frames, sound) = (video.frames(), video.sound());
    assert_eq!(sound.onsets().len(), 9);
    assert!(sound.onsets().iter().zip(source.onsets()).all(|(ours, own)| (ours - own).abs() < 0.005));
    // "fridge" is the last word of a sentence that lasts from 7 to 8.5 s.
    let red: Vec<usize> = (0..frames.len()).filter(|n| frames[*n].count(near(RED)) > 14_000).collect();
    assert!((243..262).contains(&red[0]) && red.len() < 75 && frames[230].number() == 230, "{red:?}");
    assert_eq!(direction(&project, "hybrid")["plan"]["cutaways"][1]["type"], "stat");
    assert!(frames[720].count(near([255, 197, 61])) > 100 && frames[800].number() == 800);

    let model = ScriptedModel::directing(|asked| {
        let words = if asked.is_revision() { "crystals" } else { "diamonds" };
        (asked.wants() == "scenes").then(|| json!({ "scenes": [{ "type": "photo", "intent": "cold", "sentence": 4, "words": words, "file": "fridge.png" }] }))
    });
    project.write("config.yaml", model.config());
    project.run(&format!("run hybrid {FROM_TALK} {STRIPES} --set media=media --set captions=none --yes")).exits(0);
    assert_mentions(&model.asked()[1].turns[0], &["\"diamonds\" is not in sentence 4"]);
    assert_color(project.video("out/hybrid.mp4").seek(11.6).at(0.5, 0.5), RED, 12, "the cutaway");
}

#[test]
fn a_recording_that_lacks_something_says_what() {
    let project = Project::new();
    project.flat_clip("mute.mp4", RED, 2.0, "");
    project.tone("tone.wav", 440, 1.0);
    project.subtitles("other.srt", &[(50.0, 52.0, "Not this one")]);
    project.ffmpeg("-f lavfi -i anullsrc -t 3 hush.wav");
    project.write("rows.csv", "id,source,subtitles\na,mute.mp4,\nb,hush.wav,\nc,tone.wav,other.srt\nd,rows.csv,\n");
    project.run("run clip-factory --rows rows.csv").exits(1);
    for (reason, wanted) in project.column("reason").iter().zip([
        "`mute.mp4` has no sound",
        "`hush.wav` has no speech",
        "the recording ends at 1 s",
        "`rows.csv` is not",
    ]) {
        assert_mentions(reason, &[wanted]);
    }
    project.run("check talking-head --set source=tone.wav").says(&["`tone.wav` has no picture"]);
}

#[test]
fn the_analysis_tools_find_what_a_recording_holds() {
    let project = Project::new();
    let shake = "crop=256:144:x='32+6*sin(n*2.1)':y='18+5*sin(n*1.3)'";
    project.ffmpeg(&format!(
        "-f lavfi -i testsrc2=s=320x180:r=30,trim=end_frame=1,loop=59:1,setpts=N/30/TB,{shake} {H264} shaky.mp4"
    ));
    let colours = "color=red:s=64x36:r=25:d=1.2[a];color=white:s=64x36:r=25:d=2[b];[a][b]concat";
    project.bursts("voice.wav", 1000, 3.2, &[(0.0, 1.0), (2.0, 3.2)]);
    project.ffmpeg(&format!("-f lavfi -i {colours} -i voice.wav {H264} -c:a pcm_s16le in.mov"));
    let stage = |tool: &str, more: &str| {
        format!("- {{ name: {tool}, tool: {tool}, with: {{ file: {{ $file: in.mov }}{more} }} }}\n")
    };
    let found = "{ report: { shots: '{{ shots }}', pauses: '{{ pauses }}', loudness: '{{ loudness }}' }, files: { a.jpg: '{{ frames[1].file }}', steady.mkv: '{{ steady }}' } }";
    let stages =
        [stage("shots", ""), stage("pauses", ", least: 0.5"), stage("loudness", ""), stage("frames", ", count: 2")]
            .concat();
    let steady = "- { name: steady, tool: stabilise, with: { file: { $file: shaky.mp4 } } }";
    project.write(
        "look.yaml",
        format!("name: look\nstages:\n{stages}{steady}\n- {{ name: out, tool: deliver, with: {found} }}"),
    );
    project.run("run look.yaml").exits(0);
    let found: Value = direction(&project, "look");
    assert_eq!(found["shots"]["cuts"], json!([1.2]));
    assert_near(found["pauses"][0]["from"].as_f64().unwrap(), 1.0, 0.02, "the pause");
    assert_near(found["loudness"]["true_peak_db"].as_f64().unwrap(), -15.0, 0.5, "the peak");
    assert_color(Frame::open(&project.path("out/details/look/a.jpg")).at(0.5, 0.5), WHITE, 8, "the second frame");
    let shaking = |name: &str| project.video(name).frames().windows(2).map(|it| it[0].difference(&it[1])).sum::<f64>();
    assert!(shaking("out/details/look/steady.mkv") < shaking("shaky.mp4") / 3.0);
}

#[test]
fn a_reference_sets_the_pace_of_a_plan() {
    let project = Project::new();
    project.ffmpeg(&format!(
        "-f lavfi -i color=s=64x36:r=10:d=9,geq=lum='60+120*mod(floor(T/1.5),2)':cb=128:cr=128 {H264} quick.mp4"
    ));
    project.flat_clip("own.mp4", RED, 30.0, "");
    project.write("beat.mp3", crate::support::mocks::drums(20.0));
    project.write(
        "plan.yaml",
        format!("title: T\nscenes: [{}]", ["{ type: clip, intent: red, file: own.mp4 }"; 4].join(", ")),
    );
    project.run("run cinematic --set plan=@plan.yaml --set media=own.mp4 --set music=beat.mp3 --set reference=quick.mp4 --profile 64x36").exits(0);
    assert_near(project.video("out/cinematic.mp4").seconds("v"), 6.0, 0.6, "four shots of the reference's length");
    assert_eq!(direction(&project, "cinematic")["reference"]["shots"], 6);

    let model = ScriptedModel::directing(|_| None);
    project.write("config.yaml", model.config());
    project
        .run("run explainer --set topic=Tides --set reference=quick.mp4 --set seconds=5 --profile 64x36 --yes")
        .exits(0);
    assert!(
        model
            .asked()
            .iter()
            .filter(|it| ["sections", "scenes"].contains(&it.wants()))
            .all(|it| it.given()["reference"]["shot_seconds"] == 1.5)
    );
}
