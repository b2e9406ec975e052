//! A real face in a wide frame, cut to a tall one. A green mark over the head shows where the face is.

use std::f64::consts::TAU;

use crate::support::*;

const MARK: Color = [0, 255, 0];

/// `graph` lays `[m]`, a man 300 pixels wide with his face in the middle, over `[0]`, which is 960 by 540.
fn reframed(seconds: f64, graph: &str) -> (Project, Vec<Frame>) {
    let (project, person) =
        (Project::new(), crate::fixtures::files("footage").into_iter().find(|it| it.0 == "person.mkv").unwrap().1);
    let man = "[1:v]crop=200:330:214:0,scale=300:496,drawbox=142:8:16:16:c=0x00ff00:t=fill,setsar=1[m]";
    let sources = format!(
        "-f lavfi -i color=s=960x540:r=30,geq=lum=90+40*sin(X*PI/60):cb=136:cr=124,trim=end_frame=1,loop=-1:1,setpts=N/30/TB -stream_loop -1 -i {} -f lavfi -i sine=300",
        person.display()
    );
    project.ffmpeg(&format!("{sources} -filter_complex {man};{graph}[v] -map [v] -map 2 -t {seconds} -pix_fmt yuv420p {H264} -colorspace smpte170m in.mp4"));
    project.subtitles("in.srt", &[(0.0, seconds, "One sentence.")]);
    project.run("run clip-factory --set source=in.mp4 --set subtitles=in.srt --profile 270x480 --set captions=none --set hooks=no --quality lossless").exits(0);
    let frames = project.video("out/clip-factory-1.mp4").frames();
    (project, frames)
}

fn is_mark(color: Color) -> bool {
    distance(color, MARK) < 70
}

/// In pixels.
fn across(frame: &Frame) -> f64 {
    let points = frame.points(is_mark);
    assert!(points.len() > 100, "the face is not in the frame");
    points.iter().map(|it| it.0 as f64 + 0.5).sum::<f64>() / points.len() as f64
}

/// The face is 90 pixels wide here.
#[track_caller]
fn assert_still_and_inside(frames: &[Frame]) {
    let places: Vec<f64> = frames.iter().map(across).collect();
    assert!(places.iter().all(|it| (it - places[0]).abs() < 0.6 && (60.0..210.0).contains(it)), "{places:.1?}");
}

#[test]
#[ignore = "needs REELMILL_FIXTURES"]
fn a_face_that_crosses_the_frame_is_followed_without_jitter() {
    let (_, frames) = reframed(10.0, "[0][m]overlay=x='30+600*clip((t-2.5)/5,0,1)':y=44");
    let places: Vec<f64> = frames.iter().map(across).collect();
    assert!(places.iter().all(|it| (70.0..200.0).contains(it)), "{places:.0?}");
    assert_still_and_inside(&frames[..40]);
    assert_still_and_inside(&frames[270..]);
    // The wall has a wave of 120 pixels, whose phase says where the camera is.
    let period = 120.0 * 480.0 / 540.0;
    let phase = |frame: &Frame| {
        let along = |wave: fn(f64) -> f64| {
            (0..213).map(|x| (f64::from(frame.pixels[5 * 270 + x][1]) - 85.0) * wave(TAU * x as f64 / period)).sum()
        };
        f64::atan2(along(f64::cos), along(f64::sin)) / TAU
    };
    let speeds: Vec<f64> =
        frames.windows(2).map(|it| ((phase(&it[1]) - phase(&it[0]) + 1.5) % 1.0 - 0.5) * period).collect();
    assert_near(speeds[150], 3.6, 0.8, "the camera's speed");
    let jolt = speeds.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f64::max);
    println!("the camera's speed changes by at most {jolt:.2} pixels a frame");
    assert!(jolt < 0.55 && speeds.iter().all(|it| *it > -0.3), "{speeds:.1?}");
}

#[test]
#[ignore = "needs REELMILL_FIXTURES"]
fn two_faces_are_stacked_and_hold_still() {
    let (_, frames) = reframed(5.0, "[m]split[a][b];[0][a]overlay=60:44[x];[x][b]overlay=600:44");
    for rows in [0..240, 240..480] {
        let half = |it: &Frame| Frame {
            width: 270,
            height: 240,
            pixels: it.pixels[rows.start * 270..rows.end * 270].to_vec(),
        };
        let marks: Vec<_> = frames.iter().map(|it| half(it).bounds(is_mark).centre().0).collect();
        assert!(marks.iter().all(|it| (it - marks[0]).abs() < 1.0 && (it - 135.0).abs() < 45.0), "{marks:.2?}");
    }
}

#[test]
#[ignore = "needs REELMILL_FIXTURES"]
fn the_crop_cuts_with_the_shot_and_shows_all_of_one_that_has_no_face() {
    let graph = "[0][m]overlay=x='if(lt(n,95),40,620)':y=44:enable='lt(t,6.1)',drawbox=0:0:60:540:c=0xc82828:t=fill:enable='gt(t,6.1)'";
    let (project, frames) = reframed(9.0, graph);
    // Not one frame is shown through the crop of another shot.
    let (first, faces) = (project.video("in.mp4").frames().iter().position(|it| across(it) > 480.0).unwrap(), 183);
    assert_still_and_inside(&frames[..first]);
    assert_still_and_inside(&frames[first..faces]);
    frames[faces + 1..].iter().for_each(|frame| assert_color(frame.at(0.03, 0.5), RED, 16, "the picture's left edge"));
}
