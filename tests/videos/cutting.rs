//! What a clip scene can do to its recording.

use crate::support::*;

const STRIPES: &str = "profile: { width: 160, height: 90, fps: 30 }";

#[test]
fn forty_cuts_keep_picture_sound_and_captions_together() {
    let project = Project::new();
    // A beep 0.3 s into each 0.8 s, over a hum in which a cut would click.
    let wave = "sin(2*PI*900*t)/3*between(mod(t,0.8),0.3,0.36)*pow(sin(PI*(mod(t,0.8)-0.3)/0.06),2)+sin(2*PI*67*t)/20";
    project.ffmpeg(&format!(
        "{} -f lavfi -i aevalsrc='{wave}':s=48000:d=33 {H264} -g 250 -c:a pcm_s16le in.mov",
        numbered(30, 33.0)
    ));
    let words: Vec<_> =
        (0..40).map(|n| (f64::from(n) * 0.8 + 0.3, f64::from(n) * 0.8 + 0.7, format!("w{n}"))).collect();
    project.subtitles("in.srt", &words.iter().map(|it| (it.0, it.1, it.2.as_str())).collect::<Vec<_>>());
    // The last one goes back.
    let order: Vec<u32> = (1..40).chain([0]).collect();
    let keep: Vec<_> = order
        .iter()
        .map(|n| f64::from(*n) * 0.8)
        .map(|at| format!("{{ from: {:.2}, to: {:.2} }}", at + 0.11, at + 0.52))
        .collect();
    let video = project.render(&format!(
        "{STRIPES}\nscenes: [{{ type: clip, file: in.mov, transcript: in.srt, keep: [{}] }}]",
        keep.join(", ")
    ));

    let (frames, sound) = (video.frames(), video.sound());
    let cues = reelmill_film::subtitles::parse(&project.bytes("out/details/film/captions.srt")).unwrap();
    assert_eq!((frames.len(), sound.onsets().len(), cues.len()), (492, 40, 40));
    for ((n, heard), cue) in order.iter().zip(sound.onsets()).zip(cues) {
        assert_near(
            frames[(heard * 30.0).round() as usize].number() as f64,
            f64::from(*n) * 24.0 + 9.3,
            1.0,
            "the frame at a beep",
        );
        assert_near(cue.start.0, heard - 0.01, 0.04, &cue.text);
        assert_eq!(cue.text, format!("w{n}"));
    }
    let beeps = sound.onsets();
    let quiet = |at: f64| beeps.iter().all(|beep| !(beep - 0.04..beep + 0.07).contains(&at));
    let corners = sound.0.windows(3).zip(0..).filter(|(_, n)| quiet(f64::from(*n) / 48_000.0));
    let sharpest = corners.map(|(it, _)| (it[0] - 2.0 * it[1] + it[2]).abs()).fold(0.0, f64::max);
    assert!(sharpest < 0.004, "a cut clicks by {sharpest}");
}

#[test]
fn a_camera_moves_cuts_and_divides_a_tall_frame() {
    let project = Project::new();
    quartered(640, 360).save(project.path("q.png")).unwrap();
    project.ffmpeg(&format!("-loop 1 -r 30 -i q.png -t 9 -pix_fmt yuv420p -colorspace smpte170m {H264} q.mp4"));
    let camera = "[{ at: 0, x: 0.2 }, { at: 1, x: 0.4 }, { at: 6, x: 0.6, ease: linear }, { at: 6.5, fit: blur }, \
        { at: 7, x: 0.8, y: 0.9, zoom: 2 }, { at: 8, x: 0.2, y: 0.2, second: { x: 0.8, y: 0.8 } }]";
    let frames = project
        .render(&format!("profile: 180x320\nscenes: [{{ type: clip, file: q.mp4, camera: {camera} }}]"))
        .frames();
    frames[29].assert_quarters([RED, RED, BLUE, BLUE], 12, "before the cut");
    // The scene's two segments meet in the middle of the move.
    for (n, frame) in frames[..=180].iter().enumerate().skip(30) {
        let edge = 90.0 + (0.1 - 0.2 * (n - 30) as f64 / 150.0) * 320.0 * 16.0 / 9.0;
        let red = frame.pixels[60 * 180..][..180].iter().filter(|it| it[0] > it[1]).count();
        assert_near(red as f64, edge, 1.6, &format!("the edge in frame {n}"));
    }
    assert_color(frames[200].at(0.25, 0.42), RED, 12, "the whole picture");
    assert_color(frames[200].at(0.75, 0.58), WHITE, 12, "the whole picture");
    frames[210].assert_quarters([WHITE; 4], 12, "the zoom");
    assert_color(frames[240].at(0.3, 0.1), RED, 12, "the upper half");
    assert_color(frames[240].at(0.7, 0.9), WHITE, 12, "the lower half");
}

#[test]
fn a_hidden_region_stays_hidden_under_a_zoom_and_a_key_shows_the_backdrop() {
    let project = Project::new();
    let secret = "drawbox=40:20:40:20:c=0xc82828:t=fill";
    project
        .ffmpeg(&format!("-f lavfi -i color=0x00b140:s=320x180:r=30:d=9,{secret} {H264} -colorspace smpte170m in.mp4"));
    project.flat_image("sky.png", BLUE);
    let hide = "hide: [{ left: 0.125, top: 0.111, width: 0.125, height: 0.111, from: 7, to: 8 }]";
    let frames = project
        .render(&format!(
            "scenes:\n- {{ type: clip, file: in.mp4, keep: [{{ from: 6.5, to: 6.8 }}, {{ from: 7, to: 8.5, zoom: 2 }}], camera: [{{ at: 0, x: 0, y: 0 }}], {hide} }}\n\
             - {{ type: clip, file: in.mp4, seconds: 0.2, key: '#00b140', backdrop: sky.png, transition: cut }}"
        ))
        .frames();
    let shows: Vec<usize> = (0..54).filter(|n| frames[*n].count(|it| it[0] > 140) > 0).collect();
    assert_eq!(shows, (0..9).chain(40..54).collect::<Vec<_>>());
    assert_color(frames[56].at(0.7, 0.7), BLUE, 12, "the backdrop");
    assert_color(frames[56].at(0.19, 0.17), RED, 16, "what stands before the screen");
}

#[test]
fn a_voice_is_evened_and_silenced_where_it_is_asked_to_be() {
    let project = Project::new();
    let wave = "sin(2*PI*300*t)*lt(mod(t,1),0.7)*if(lt(t,6),0.3,0.075)";
    project.ffmpeg(&format!(
        "-f lavfi -i color=s=64x36:r=10:d=12 -f lavfi -i aevalsrc='{wave}':s=48000:d=12 {H264} -c:a pcm_s16le in.mov"
    ));
    let sound = project
        .render(
            "profile: 64x36\nscenes: [{ type: clip, file: in.mov, level: true, silence: [{ from: 0.9, to: 1.9 }] }]",
        )
        .sound();
    assert_near(sound.level(300.0, 10.1..10.6), sound.level(300.0, 2.1..2.6), 1.0, "the soft half");
    assert!(sound.is_silent(0.8..1.95) && !sound.is_silent(0.2..0.4));
}

#[test]
fn an_edit_that_cannot_be_followed_is_refused() {
    let project = Project::new();
    project.flat_clip("in.mp4", RED, 2.0, "");
    let refusal = project.refusal(
        "scenes:\n- { type: clip, file: in.mp4, from: 1, keep: [{ from: 0, to: 1 }] }\n\
         - { type: clip, file: in.mp4, mute: true, denoise: true }",
    );
    assert_mentions(&refusal, &["takes the place of `from`", "leaves no sound"]);
    assert_mentions(
        &project.refusal("scenes: [{ type: clip, file: in.mp4, camera: [{ at: 2 }, { at: 1 }] }]"),
        &["in order"],
    );
    assert_mentions(
        &project.refusal("scenes: [{ type: clip, file: in.mp4, keep: [{ from: 1, to: 5 }] }]"),
        &["keep", "past the end of `in.mp4`"],
    );
}
