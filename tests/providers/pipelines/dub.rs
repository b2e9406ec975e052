use serde_json::json;

use super::assert_exported_film_is_free;
use crate::support::mocks::{ScriptedModel, Vendors};
use crate::support::*;

const RUN: &str =
    "run localization-dub --set source=talk.mov --set subtitles=talk.srt --profile 160x90 --batch b --yes";

fn talk(project: &Project) {
    project.talk(&["Acme makes kettles.", "They boil fast.", "They last for years.", "Buy one."]);
}

/// The vendor's voice takes half a second for each word, and each slot lasts three.
#[test]
fn a_long_line_is_reworded_first_and_quickened_second_and_an_overrun_is_reported() {
    let lines = |texts: &[(u32, &str)]| json!({ "lines": texts.iter().map(|(id, text)| json!({ "sentence": id, "text": text })).collect::<Vec<_>>() });
    let model = ScriptedModel::directing(move |asked| {
        let (given, long) = (asked.given(), "eins zwei drei vier fünf sechs sieben acht neun");
        let first = if asked.is_revision() { "Acme baut Kessel" } else { "Gipfel baut Kessel" };
        (asked.wants() == "lines").then(|| match given["long"].as_array() {
            None => lines(&[(1, first), (2, long), (3, &long.replace("neun", "zehn")), (4, "Kauf einen")]),
            Some(_) => lines(&[(2, "eins zwei drei vier fünf sechs sieben")]),
        })
    });
    let vendors = Vendors::start();
    let project = vendors.project(&["elevenlabs"], Some(&model));
    talk(&project);
    project
        .run(&format!(
            "{RUN} --set languages=de --set voice_provider=elevenlabs --set voices=de=ann --set glossary=Acme"
        ))
        .exits(0);
    assert_mentions(&model.asked()[1].turns[0], &["`Acme` is in the glossary"]);
    assert_eq!(vendors.bought().len(), 5, "only the reworded line is spoken again");

    let report = &direction(&project, "localization-dub-1")["dub"];
    assert_eq!((&report["reworded"], &report["overruns"][0]["sentence"]), (&json!([2]), &json!(3)));
    assert_eq!(report["quickened"][1], json!({ "sentence": 3, "tempo": 1.25 }));
    let video = project.video("out/localization-dub-1.mp4");
    let (sound, frames) = (video.sound(), video.frames());
    let words = sound.onsets();
    assert_eq!(words.len(), 3 + 7 + 9 + 2, "no word is cut off");
    [(0, 1.0), (3, 4.0), (10, 7.0)]
        .into_iter()
        .for_each(|(word, slot)| assert_near(words[word], slot, 0.06, "a line's start"));
    assert!(words[19] > words[18] + 0.25 && sound.level(350.0, 4.1..5.4) < -45.0, "two voices speak at once");
    assert_eq!((frames.len(), frames[380].number()), (390, 380));
    assert_near(project.moment_of("localization-dub-1", "Acme baut"), 1.9, 0.3, "the first subtitle");
    assert_exported_film_is_free(&project, "localization-dub-1");
}

#[test]
fn own_translations_need_no_key_and_lips_are_moved_only_on_request() {
    let project = Project::new();
    talk(&project);
    project.subtitles("de.srt", &[(1.0, 2.5, "Wir bauen"), (2.5, 3.0, "gute Kessel.")]);
    project.subtitles("talk.FR.srt", &[(4.0, 6.0, "Elles chauffent vite.")]);
    project.write("rows.csv", "id,translations,voices\nv,de.srt; talk.FR.srt,de=espeak:de; fr=espeak:fr\n");
    let run = format!("{RUN} --rows rows.csv");
    project.run(&run).exits(0);
    assert!(project.text("out/details/v-1/captions.srt").contains("Wir bauen gute Kessel."));
    assert_near(project.video("out/v-2.mp4").sound().onsets()[0], 4.1, 0.15, "the French line");

    project.run(&format!("{run} --set lip_sync=yes")).exits(1).says(&["lip_sync"]);
    project.flat_clip("lips.mp4", GREEN, 13.0, "");
    project.write("tools/lips/tool.yaml", "name: lips\ncapability: lip_sync\ncommand: [python3, lips.py]");
    let script = "import json, shutil, sys\nshutil.copy('../../lips.mp4', json.load(sys.stdin)['work_dir'])\n\
        print(json.dumps({'output': {'file': {'$file': 'lips.mp4'}}}))";
    project.write("tools/lips/lips.py", script);
    project.run(&format!("{run} --set lip_sync=yes")).exits(0);
    assert_color(project.video("out/v-1.mp4").frame(30).at(0.5, 0.3), GREEN, 12, "the provider's picture");
    project.run(&format!("{RUN} --set languages=German")).exits(1).says(&["not the code of a language"]);

    project.talk(&[
        "One thing is said.",
        "Then a second.",
        "Then a third.",
        "Then a fourth.",
        "Then a fifth.",
        "The end.",
    ]);
    project.run(&run).exits(1).says(&["`de.srt` has nothing for what is said from 0:07 to 0:17"]);
}
