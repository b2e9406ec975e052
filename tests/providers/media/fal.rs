use super::*;

const UNSAFE: Case = Case::Other("unsafe");
const REFUSED_LATE: Case = Case::Other("refused late");

fn error(case: Case) -> Answer {
    let (status, detail) = match case {
        Case::EmptyAccount => (403, "User is locked. Reason: Exhausted balance.".to_owned()),
        _ => usual(case),
    };
    Answer::json(status, json!({ "detail": detail, "error_type": "bad_request" }))
}

/// The only body that each endpoint takes.
fn input(endpoint: &str, scene: &Scene) -> Value {
    let file = |kind: &str| format!("{}/stored/{kind}", scene.elsewhere);
    let (image, audio) = (file("image/png"), file("audio/wav"));
    let (prompt, quiet) = (json!({ "prompt": PROMPT }), json!({ "prompt": PROMPT, "generate_audio": false }));
    let (mut body, more) = match endpoint.trim_start_matches("/fal-ai/") {
        "flux/dev" | "flux/schnell" | "flux-pro/v1.1" | "flux-2-pro" | "recraft/v4/text-to-image" => {
            (prompt, json!({ "image_size": "portrait_16_9" }))
        }
        "kling-video/v3/standard/text-to-video" => (quiet, json!({ "duration": "5", "aspect_ratio": "9:16" })),
        "kling-video/v3/standard/image-to-video" => (quiet, json!({ "duration": "5", "start_image_url": image })),
        "veo3.1" => (quiet, json!({ "duration": "6s", "aspect_ratio": "9:16", "resolution": "1080p" })),
        "veo3.1/fast/image-to-video" => {
            (quiet, json!({ "duration": "6s", "aspect_ratio": "9:16", "resolution": "1080p", "image_url": image }))
        }
        "minimax/hailuo-2.3/standard/text-to-video" => (prompt, json!({ "duration": "6" })),
        "minimax/hailuo-2.3/standard/image-to-video" => (prompt, json!({ "duration": "6", "image_url": image })),
        "bytedance/seedance/v1.5/pro/text-to-video" | "/bytedance/seedance-2.0/text-to-video" => {
            (quiet, json!({ "duration": "5", "aspect_ratio": "9:16", "resolution": "720p" }))
        }
        "wan/v2.7/text-to-video" => (prompt, json!({ "duration": 5, "aspect_ratio": "9:16", "resolution": "1080p" })),
        "kling-video/ai-avatar/v2/standard" => (json!({ "audio_url": audio }), json!({ "image_url": image })),
        "bytedance/omnihuman/v1.5" => {
            (json!({ "audio_url": audio }), json!({ "image_url": image, "resolution": "1080p" }))
        }
        "sync-lipsync/v2" => {
            (json!({ "audio_url": audio }), json!({ "video_url": file("video/mp4"), "sync_mode": "bounce" }))
        }
        "esrgan" | "ben/v2/image" | "codeformer" => (json!({}), json!({ "image_url": image })),
        "topaz/upscale/video" => {
            (json!({ "video_url": file("video/mp4") }), json!({ "upscale_factor": 2, "H264_output": true }))
        }
        "further/model" => (json!({ "text": PROMPT }), json!({ "size": { "width": 1080, "height": 1920 } })),
        other => panic!("there is no endpoint {other}"),
    };
    reelmill_providers::adapter::merge(&mut body, &more);
    body
}

fn answer(request: &Request, scene: &mut Scene) -> Answer {
    let work = format!("{}/fal-ai/app/requests/r1", scene.origin);
    match (request.line().as_str(), scene.case) {
        ("POST /storage/upload/initiate", _) => {
            assert_eq!(request.param("storage_type"), "fal-cdn-v3");
            let kind = request.json_with(&["content_type", "file_name"], &[])["content_type"].take();
            let [upload, file] =
                ["put", "stored"].map(|it| format!("{}/{it}/{}", scene.elsewhere, kind.as_str().unwrap()));
            Answer::ok(json!({ "upload_url": upload, "file_url": file }))
        }
        (line, _) if request.is_elsewhere => {
            let files = [("PUT /put/image/png", PNG), ("PUT /put/audio/wav", WAV), ("PUT /put/video/mp4", MP4)];
            assert!(files.contains(&(line, &request.body[..])));
            Answer::new(200, "")
        }
        ("GET /fal-ai/app/requests/r1/status", _) if is_under_way(scene, "/status") => {
            Answer::json(202, json!({ "status": "IN_QUEUE", "queue_position": 1 }))
        }
        ("GET /fal-ai/app/requests/r1/status", Case::FailureInside) => {
            scene.bill = 0.0;
            Answer::ok(
                json!({ "status": "COMPLETED", "error": "The runner died", "error_type": "runner_disconnected" }),
            )
        }
        ("GET /fal-ai/app/requests/r1/status", _) => Answer::ok(json!({ "status": "COMPLETED" })),
        ("GET /fal-ai/app/requests/r1", Case::FailureInside) => error(Case::ServerError),
        ("GET /fal-ai/app/requests/r1", REFUSED_LATE) => Answer::json(
            422,
            json!({ "detail": [{ "loc": ["prompt"], "msg": "Flagged", "type": "content_policy_violation" }] }),
        ),
        ("GET /fal-ai/app/requests/r1", case) => {
            let file = json!({ "url": result(scene) });
            let is_still = scene
                .requests
                .iter()
                .any(|it| ["flux", "recraft", "further"].iter().any(|name| it.path.contains(name)));
            let is_retouched = scene
                .requests
                .iter()
                .any(|it| ["esrgan", "ben/", "codeformer"].iter().any(|name| it.path.contains(name)));
            Answer::ok(match is_still {
                _ if is_retouched => json!({ "image": file }),
                true => json!({ "images": [file], "has_nsfw_concepts": [case == UNSAFE] }),
                false => json!({ "video": file }),
            })
        }
        ("PUT /fal-ai/app/requests/r1/cancel", _) => Answer::new(202, ""),
        _ => {
            assert_eq!((request.method.as_str(), request.json()), ("POST", input(&request.path, scene)));
            let (status, cancel) = (format!("{work}/status"), format!("{work}/cancel"));
            Answer::ok(json!({ "request_id": "r1", "status_url": status, "response_url": work, "cancel_url": cancel }))
        }
    }
}

/// `endpoint` is the end of the tool's. The input has `files`, and a prompt unless one of them is speech.
pub(super) fn fal(tool: &'static str, endpoint: &'static str, is_still: bool, files: &[&'static str]) -> Generator {
    let mut subject = priced(subject("fal", tool, ("FAL_KEY", Place::Header("authorization", "Key ")), 0.25));
    subject = if is_still { slow(subject) } else { clip(subject) };
    subject.settings["params"] = json!({ "storage_url": "ORIGIN" });
    subject.requests += 1;
    if files.contains(&"audio") {
        subject.input = json!({ "seconds": 4.2 });
    }
    for (key, bytes) in [("image", PNG), ("audio", WAV), ("video", MP4)].into_iter().filter(|it| files.contains(&it.0))
    {
        subject = with_file(subject, key, bytes, 2);
    }
    let expect = |case, usual: Expect| match case {
        UNSAFE => Some(Expect { requests: Some(4), ..usual.ends("failed", &["unsafe"]) }),
        REFUSED_LATE => Some(Expect { requests: Some(4), ..usual.ends("failed", &["Flagged"]) }),
        // Its files are handed over again.
        Case::Throttled => Some(Expect { requests: None, ..usual }),
        _ => Some(usual),
    };
    Generator { expect, ..Generator::new(subject, endpoint, error, answer) }
}

pub(super) fn flux() -> Generator {
    let mut flux = fal("fal_flux_dev", "/flux/dev", true, &[]);
    flux.subject.cases.extend([UNSAFE, REFUSED_LATE]);
    flux
}

crate::suite!(still, flux());
crate::suite!(presenter, fal("fal_omnihuman", "/omnihuman/v1.5", false, &["image", "audio"]));

#[test]
fn each_other_model_is_sent_its_own_fields() {
    let mut minimax = fal("fal_minimax", "/text-to-video", false, &[]);
    minimax.subject.input["aspect"] = "16:9".into();
    let stills = [
        ("fal_flux_schnell", "/schnell"),
        ("fal_flux_pro", "/v1.1"),
        ("fal_flux_2", "-2-pro"),
        ("fal_recraft", "-image"),
    ];
    let from_words = ["fal_kling", "fal_seedance", "fal_seedance_2", "fal_wan"];
    let from_stills = ["fal_kling_from_image", "fal_veo_from_image", "fal_minimax_from_image"];
    let all = [minimax, fal("fal_veo", "/veo3.1", false, &[])]
        .into_iter()
        .chain(stills.map(|(tool, endpoint)| fal(tool, endpoint, true, &[])))
        .chain(from_words.map(|tool| fal(tool, "/text-to-video", false, &[])))
        .chain(from_stills.map(|tool| fal(tool, "/image-to-video", false, &["image"])))
        .chain([fal("fal_kling_avatar", "/standard", false, &["image", "audio"])])
        .chain([fal("fal_lip_sync", "/v2", false, &["video", "audio"])]);
    std::thread::scope(|scope| all.for_each(|generator| drop(scope.spawn(|| succeeds(generator)))));
}

#[test]
fn a_picture_or_a_clip_is_retouched() {
    let stills =
        [("fal_upscale_image", "/esrgan"), ("fal_cut_out_image", "/v2/image"), ("fal_restore_face", "/codeformer")];
    let stills = stills.map(|(tool, endpoint)| fal(tool, endpoint, true, &["image"]));
    for mut generator in stills.into_iter().chain([fal("fal_upscale_video", "/upscale/video", false, &["video"])]) {
        generator.subject.input.as_object_mut().unwrap().retain(|key, _| key != "prompt" && key != "aspect");
        succeeds(generator);
    }
}

#[test]
fn work_that_is_not_wanted_is_cancelled() {
    flux().assert_cancelled_by("PUT /fal-ai/app/requests/r1/cancel");
}
