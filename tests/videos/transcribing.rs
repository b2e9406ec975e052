//! The real Whisper, on speech whose words and times are known.

use reelmill_film::subtitles;

use crate::support::*;

const WORDS: &str = "name: words\ninputs: { source: { type: file } }\nstages:\n\
    - { name: read, pipeline: read-recording, with: { source: '{{ source }}' } }\n\
    - { name: files, tool: deliver, with: { files: '{{ read.files }}' } }";

/// Each without its marks, and with its start.
fn words(project: &Project, name: &str) -> Vec<(String, f64)> {
    let cues = subtitles::parse(&project.bytes(name)).unwrap();
    let timed = cues.iter().flat_map(|cue| {
        [(0, cue.start)].into_iter().chain(cue.marks.clone()).map(|(at, time)| (&cue.text[at..], time.0))
    });
    timed
        .map(|(rest, time)| {
            (rest.split(' ').next().unwrap().to_lowercase().replace(|it: char| !it.is_alphanumeric(), ""), time)
        })
        .collect()
}

#[test]
fn speech_between_music_and_silence_is_written_down_once_with_its_times() {
    let project = Project::new();
    project.render("profile: 64x36\nscenes: [{ type: blank, say: The morning train leaves from the second platform. Please have your tickets ready. }]");
    let said = words(&project, "out/details/film/captions.vtt");
    let music = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/demo/loop.ogg");
    let sound = "[0:a]atrim=0:8,apad=whole_dur=12[m];[m][1:a]concat=v=0:a=1,apad=pad_dur=5[a] -map 2 -map [a]";
    project.ffmpeg(&format!("-i {music} -i out/film.mp4 -f lavfi -i color=s=64x36:r=10:d=23 -filter_complex {sound} {H264} -c:a pcm_s16le in.mov"));
    let run = "run clip-factory --set source=in.mov --profile 64x36 --batch b --set hooks=no";
    project.run(run).exits(0);
    let heard = words(&project, "out/details/clip-factory-1/transcript.vtt");
    assert_eq!(heard.iter().map(|it| &it.0).collect::<Vec<_>>(), said.iter().map(|it| &it.0).collect::<Vec<_>>());
    for ((word, heard), (_, said)) in heard.iter().zip(&said) {
        assert_near(*heard, said + 12.0, 0.2, word);
    }

    // With no model to be had, a new look and a new name can only come from what was kept.
    let mut restyle =
        project.command(&format!("{run} --set look=boxed --set style=minimal --set glossary=platform=Quay"));
    Outcome::from(
        restyle.env("REELMILL_MODELS", project.path("none")).env("HF_ENDPOINT", "http://127.0.0.1:1").output().unwrap(),
    )
    .exits(0);
    assert!(project.text("out/details/clip-factory-1/captions.srt").contains("second Quay"));

    project.run(&format!("run clip-factory --set source={music}")).exits(1).says(&["has no speech"]);
    project.run("run clip-factory --set source=in.mov --set language=xx").exits(1).says(&["knows no language `xx`"]);
    project.run("run clip-factory --set source=in.mov --set model=../up").exits(1).says(&["not the name of a model"]);
}

#[test]
fn a_voice_that_gives_no_times_is_listened_to() {
    let project = Project::new();
    // Spread by their lengths, the slow words would be over far too soon.
    project.render(
        "profile: 64x36\nscenes:\n- { type: blank, say: We can go outside., voice: { speed: 0.6 } }\n\
         - { type: blank, say: The weather is beautiful this afternoon., voice: { speed: 1.4 } }",
    );
    let said = words(&project, "out/details/film/captions.vtt");
    project.ffmpeg("-i out/film.mp4 -vn take.wav");
    let with =
        "{ text: We can go outside the weather is beautiful this afternoon, speech: { file: { $file: take.wav } } }";
    let report = "{ report: { words: '{{ timed.words }}' } }";
    project.write("time.yaml", format!("name: time\nstages:\n- {{ name: timed, tool: align, with: {with} }}\n- {{ name: out, tool: deliver, with: {report} }}"));
    project.run("run time.yaml").exits(0);
    let timed = direction(&project, "time")["words"].as_array().unwrap().clone();
    assert_eq!(timed.len(), said.len());
    for (timed, (word, start)) in timed.iter().zip(&said) {
        assert_near(timed["start"].as_f64().unwrap(), start - said[0].1, 0.25, word);
    }
}

#[test]
fn a_denoised_voice_keeps_its_time_and_loses_its_hiss() {
    let project = Project::new();
    let clean = project.render("profile: 64x36\nscenes: [{ type: blank, seconds: 6, say: The morning train leaves from the second platform. }]").sound();
    project.ffmpeg("-i out/film.mp4 -f lavfi -i anoisesrc=c=pink:a=0.06:seed=1 -filter_complex amix=duration=first -c:v copy -c:a pcm_s16le in.mov");
    let [noisy, denoised] = ["false", "true"].map(|it| {
        project.render(&format!("profile: 64x36\nscenes: [{{ type: clip, file: in.mov, denoise: {it} }}]")).sound()
    });
    assert!(
        denoised.peak(4.6..5.6) < noisy.peak(4.6..5.6) - 12.0,
        "{} {}",
        denoised.peak(4.6..5.6),
        noisy.peak(4.6..5.6)
    );
    assert_near(denoised.lag_behind(&clean, 0.5..1.5), 0.0, 0.002, "the delay");
}

#[test]
#[ignore = "needs REELMILL_FIXTURES"]
fn a_real_reader_is_understood_and_real_music_has_no_words() {
    let (project, files) = (Project::new(), crate::fixtures::files("speech"));
    project.write("words.yaml", WORDS);
    let path = |name: &str| &files.iter().find(|it| it.0 == name).unwrap().1;
    let plain = |text: &str| {
        text.to_lowercase().replace("mr.", "mister").replace('-', " ").replace(['.', ','], "").trim().to_owned()
    };
    for (name, said) in
        std::fs::read_to_string(path("transcripts.tsv")).unwrap().lines().filter_map(|it| it.split_once('\t'))
    {
        project.run(&format!("run words.yaml --set source={}", path(name).display())).exits(0);
        assert_eq!(plain(&project.text("out/details/words/transcript.txt")), said);
    }
    let music = [crate::fixtures::files("devices"), crate::fixtures::files("footage")].concat();
    for (_, path) in music.iter().filter(|it| ["tagged.mp3", "surround_opus.ogg", "bunny.mp4"].contains(&it.0.as_str()))
    {
        project.run(&format!("run words.yaml --set source={}", path.display())).exits(1).says(&["has no speech"]);
    }
}
