//! Director stages, answered by a model, by a file, by hand and by rule.

use serde_json::{Value, json};

use crate::support::director::sound_draft;
use crate::support::mocks::ScriptedModel;
use crate::support::*;

const LOOK: &str = "--profile 320x180 --batch it";
const SCRIPT: &str =
    "# Tides\n\nThe sea rises twice a day. It takes 12 hours.\n\nTwo things pull:\n\n- The moon\n- The sun\n";

fn explainer(more: &str) -> String {
    format!("run explainer {LOOK} --set topic=Tides --set seconds=5 {more}")
}

fn directed_by(model: &ScriptedModel) -> Project {
    let project = Project::new();
    project.write("config.yaml", model.config());
    project
}

impl Project {
    fn scene_types(&self, id: &str) -> Vec<String> {
        let film = reelmill_shared::document::read(&self.path(&format!("out/details/{id}/film.yaml"))).unwrap();
        film["scenes"].as_array().unwrap().iter().map(|scene| scene["type"].as_str().unwrap().to_owned()).collect()
    }

    /// The words of its captions.
    fn said(&self, id: &str) -> String {
        let captions = self.text(&format!("out/details/{id}/captions.srt"));
        let cues = captions.split("\n\n").flat_map(|cue| cue.lines().skip(2));
        cues.collect::<Vec<_>>().join(" ")
    }

    /// A paid tool that paints each picture it is asked for a little lighter than the last.
    fn painter(&self) {
        let script = r#"read -r call; work=${call##*\"work_dir\":\"}; work=${work%%\"*}; echo x >> ../../bill.txt
            size='width="160" height="90"'; n=$(($(wc -l < ../../bill.txt) * 60))
            echo "<svg xmlns='http://www.w3.org/2000/svg' $size><rect $size fill='rgb($n,0,0)'/></svg>" > "$work/p.svg"
            echo "{\"output\": {\"file\": {\"\$file\": \"$work/p.svg\"}}}""#;
        self.write("tools/paint/run.sh", script);
        let keys = "capability: image\nquality: 0.9\nagent_skills: [paint]\nprice: { per_call_usd: 0.04 }";
        self.write("tools/paint/tool.yaml", format!("name: paint\ncommand: [sh, run.sh]\n{keys}"));
        self.write("skills/providers/paint.md", "Name a colour first.");
    }
}

fn painted() -> Value {
    let photo = |sentence: u8, what: &str| json!({ "type": "photo", "intent": format!("show the {what} itself"), "sentence": sentence, "file": { "generate": what } });
    json!({ "scenes": [photo(1, "tide"), photo(2, "moon")] })
}

#[test]
fn a_model_takes_topics_and_their_sources_to_videos_and_a_new_colour_asks_it_nothing() {
    let model = ScriptedModel::directing(|_| None);
    let project = directed_by(&model);
    project.write("sea.md", "The tide comes in every 12 hours or so.");
    project.write("rows.csv", "id,topic,sources\ntides,Tides,sea.md\nwaves,Waves {{ 6 }},\n");
    let run = format!("run explainer --rows rows.csv {LOOK} --set seconds=5");
    project.run(&run).exits(3).says(&["first use of the paid tool"]);
    assert_eq!(model.asked().len(), 0);
    project.run(&format!("{run} --yes")).exits(0);

    assert_eq!(project.said("waves"), "Waves {{ 6 }} take 12 hours. The moon pulls the sea.");
    assert_eq!(project.scene_types("tides"), ["stat", "flow"]);
    assert!(project.video("out/tides.mp4").loudness().0 > -16.0);
    let report = direction(&project, "tides");
    assert_eq!(report["research"]["claims"][1]["unsourced"], true);
    assert_eq!(report["script"]["sections"][0]["sources"], json!(["sea.md"]));
    assert_eq!(direction(&project, "waves")["script"]["sections"][0]["unsourced"], true);
    assert_mentions(&project.text("out/details/tides/credits"), &["sea.md"]);
    assert_mentions(&project.text("out/details/tides/publish.json"), &["All about Tides"]);
    let script = model.asked().into_iter().find(|asked| asked.wants() == "sections").unwrap();
    assert_mentions(&script.system, &["An explainer's script", "Writing for the ear"]);
    let spent: f64 = project.column("cost_usd").iter().map(|cost| cost.parse::<f64>().unwrap()).sum();
    assert_near(spent, model.bill(), 1e-4, "the cost against the model's bill");

    let (calls, before) = (model.asked().len(), project.bytes("out/tides.mp4"));
    project.run(&format!("{run} --yes --set accent=teal --budget 50")).exits(0);
    assert!(model.asked().len() == calls && project.bytes("out/tides.mp4") != before);
}

#[test]
fn an_animation_shows_only_the_numbers_that_it_was_given() {
    let model = ScriptedModel::directing(|asked| {
        let mut draft = Some(sound_draft(asked)).filter(|_| asked.wants() == "scenes" && !asked.is_revision())?;
        draft["scenes"][0]["value"] = "13".into();
        Some(draft)
    });
    let project = directed_by(&model);
    let run = format!("run animation {LOOK} --set topic=Tides --set seconds=5 --yes");
    project.run(&run).exits(1).says(&["12 is not in what was given", "3 drafts"]);
    project.run(&format!("{run} --set data=hours,12")).exits(0);
    assert_eq!(direction(&project, "animation")["plan"]["revisions"], 1);
    project.run("explain it --video animation").exits(0).says(&["scene 1: 13 is not in the script"]);
    assert!(!project.text("out/details/animation/film.yaml").contains("13"));
}

#[test]
fn a_quote_that_is_not_in_its_source_is_sent_back() {
    let model = ScriptedModel::directing(|_| None);
    let project = directed_by(&model);
    project.write("sea.md", "The tide comes in every 13 hours or so.");
    project.run(&explainer("--set sources=sea.md --yes")).exits(1).says(&["its `quote` is not in `sea.md`"]);
    assert_eq!(model.wanted(), ["claims"; 3]);
}

#[test]
fn a_reviewers_objections_get_a_bounded_number_of_revisions_and_then_go_in_the_report() {
    let mut drafts = 0;
    let model = ScriptedModel::directing(move |asked| match asked.wants() {
        "objections" if asked.given()["topic"].is_string() => {
            Some(json!({ "objections": [{ "point": 1, "change": "Start with a puzzle" }] }))
        }
        "sections" => {
            drafts += 1;
            Some(json!({ "title": format!("Take {drafts}"), "sections": sound_draft(asked)["sections"] }))
        }
        _ => None,
    });
    let project = directed_by(&model);
    project.run(&format!("run explainer {LOOK} --set topic=Tides_and_currents --set seconds=5 --yes")).exits(0);
    assert_eq!(
        model.wanted()[..7],
        ["sections", "objections", "sections", "objections", "sections", "objections", "scenes"]
    );
    assert_mentions(&model.asked()[2].turns[0], &["Take 1", "Start with a puzzle"]);
    assert_mentions(&direction(&project, "explainer")["script"]["objections"].to_string(), &["Start with a puzzle"]);
}

#[test]
fn a_reply_that_names_a_file_it_was_not_given_is_refused() {
    let project = Project::new();
    project.flat_image("given.png", GREEN);
    project.flat_image("private.png", RED);
    project.write("config.yaml", "director: { by: answer }");
    project.write("script.md", "The sea rises.");
    let run = explainer("--set media=given.png --set script=@script.md");
    project.run(&run).exits(3);
    let hash = reelmill_shared::hash::of_file(&project.path("private.png")).unwrap();
    let answer = |scene: Value| {
        let mut whole = json!({ "type": "photo", "intent": "show the sea itself", "sentence": 1, "file": "given.png" });
        scene.as_object().unwrap().iter().for_each(|(key, value)| whole[key] = value.clone());
        project.write("plan.json", json!({ "scenes": [whole] }).to_string());
        project.run("answer it plan.json")
    };
    for file in [json!("private.png"), json!("http://127.0.0.1:9/a.png"), json!({ "$file": hash })] {
        answer(json!({ "file": file })).exits(2).says(&["is not a file that was given"]);
    }
    answer(json!({ "backdrop": "private.png" })).exits(2).says(&["backdrop"]);
    answer(json!({ "type": "remotion", "project": "mine" })).exits(2).says(&["no scenes of type `remotion`"]);
    answer(json!({})).exits(0);
    project.run(&run).exits(3).says(&["`publish` waits for an answer"]);
    project.write("words.yaml", "{ title: The sea, description: It rises. }");
    project.run("answer it words.yaml").exits(0);
    project.run(&run).exits(0);
    assert_color(project.video("out/explainer.mp4").frame(15).at(0.5, 0.3), GREEN, 12, "the given picture");
}

#[test]
fn with_no_model_it_names_the_three_ways_and_an_answer_passes_the_same_checks() {
    let project = Project::new();
    project.run(&explainer("")).exits(3).says(&["no model is set up", "--set script=@FILE", "reelmill answer"]);
    assert!(!project.has("out/explainer.mp4"));
    project.run("answer it").exits(0).says(&[
        "Writing for the ear",
        "\"topic\": \"Tides\"",
        "reason to watch",
        "sections",
    ]);
    project.write("script.json", r#"{ "sections": [{ "say": "The sea rises.", "claims": [4] }] }"#);
    project.run("answer it script.json").exits(2).says(&["there is no claim 4"]);
    project.write("script.md", SCRIPT);
    project.run("answer it script.md").exits(0).says(&["1 row answered"]);
    project.run(&explainer("--set accent=teal")).exits(0);
    assert_eq!(direction(&project, "explainer")["script"]["by"], "`reelmill answer`");
    project.run(&format!("run explainer {LOOK} --set topic=Waves --set seconds=5")).exits(3);
}

#[test]
fn a_script_and_no_model_is_storyboarded_by_rule_from_its_own_words() {
    let project = Project::new();
    project.write("script.md", SCRIPT);
    project.run(&format!("run explainer {LOOK} --set script=@script.md")).exits(0);
    assert_eq!(
        project.said("explainer"),
        "The sea rises twice a day. It takes 12 hours. Two things pull: The moon. The sun."
    );
    assert_eq!(project.scene_types("explainer"), ["title", "stat", "list"]);
    let report = direction(&project, "explainer");
    assert_mentions(report["plan"]["note"].as_str().unwrap(), &["no research", "by rule"]);
    assert!(report["research"].is_null());
    let video = project.video("out/explainer.mp4");
    assert!(video.seek(1.2).difference(&video.seek(video.seconds("v") - 0.3)) > 2.0 && video.loudness().0 > -16.0);
}

#[test]
fn each_row_may_bring_its_own_script() {
    let project = Project::new();
    project.write("in/a.md", "\u{feff}    One is here.\r\n");
    project.write("in/rows.csv", "id,Script,topic\na,a.md,\nb,Two is here.,\nc,,Tides\nd,gone.md,\n");
    project.run(&format!("run explainer --rows in/rows.csv {LOOK}")).exits(1).says(&["gone.md"]);
    assert_eq!(project.column("status"), ["ok", "ok", "waiting", "failed"]);
    assert_eq!([project.said("a"), project.said("b")], ["One is here.", "Two is here."]);
}

#[test]
fn a_model_with_a_bad_key_is_never_replaced_by_the_rule() {
    let project = Project::new();
    project.write("script.md", SCRIPT);
    project.billing_tool("writer", "capability: language\nsupports: [schema]\nrequires: [NO_SUCH_KEY]");
    project.write("config.yaml", "selection: { pin: { language: writer } }");
    project.run(&format!("run explainer {LOOK} --set script=@script.md")).exits(1).says(&["NO_SUCH_KEY"]);
}

#[test]
fn the_proposal_is_ranked_and_priced_and_only_a_rerolled_scene_is_bought_again() {
    let model = ScriptedModel::directing(|asked| (asked.wants() == "scenes").then(painted));
    let project = directed_by(&model);
    project.painter();
    let run = explainer("--yes");
    project.run(&run).exits(0);
    let proposal = direction(&project, "explainer")["proposal"].take();
    let [best, next] = [0, 1].map(|n| &proposal["paths"][n]);
    assert_eq!(
        [&best["name"], &best["estimate_usd"], &next["name"]],
        [&json!("illustrated"), &json!(0.04), &json!("graphics")]
    );
    let weights = [0.25, 0.20, 0.15, 0.10, 0.10, 0.08, 0.07, 0.05];
    let scores = best["scores"].as_object().unwrap().values().zip(weights);
    assert_near(
        scores.map(|(it, weight)| it.as_f64().unwrap() * weight).sum(),
        best["total"].as_f64().unwrap(),
        1e-5,
        "the total",
    );
    assert_eq!(proposal["runtimes_need"].as_object().unwrap().len(), 3);
    assert_mentions(&model.asked().iter().find(|it| it.wants() == "scenes").unwrap().system, &["Name a colour first."]);

    let reds = || {
        let video = project.video("out/explainer.mp4");
        [0.5, video.seconds("v") - 0.3].map(|time| video.seek(time).at(0.5, 0.2)[0])
    };
    let (calls, [first, _]) = (model.asked().len(), reds());
    project.run("reroll it --video explainer --scene 2").exits(0);
    project.run(&run).exits(0);
    assert_eq!((project.bill().len(), model.asked().len(), reds()[0]), (3, calls, first));
    assert_near(reds()[1].into(), 180.0, 8.0, "the new picture");

    let edited = project.text("out/details/explainer/film.yaml").replace("pulls the sea", "pulls hard");
    project.write("out/details/explainer/film.yaml", edited);
    project.run("run out/details/explainer/film.yaml --out again").exits(0);
    assert_mentions(&project.text("again/details/explainer/captions.srt"), &["hard"]);
    assert_eq!((project.bill().len(), model.asked().len()), (3, calls));
}

#[test]
fn gates_are_approved_sent_back_or_replaced_for_one_video_or_all() {
    let model = ScriptedModel::directing(|asked| {
        let mut draft =
            Some(sound_draft(asked)).filter(|_| asked.wants() == "sections" && asked.turns[0].contains("Say why"))?;
        draft["sections"][1]["say"] = "That is gravity at work on the sea.".into();
        Some(draft)
    });
    let project = Project::new();
    let rules = "checkpoint: { policy: auto_noncreative }\nbudget: { require_approval_for_new_paid_tool: false }";
    project.write("config.yaml", format!("{rules}\ndirector: {{ revisions: 0 }}\n{}", model.config()));
    project.write("rows.csv", "id,topic\na,Tides\nb,Waves\nc,Swells\n");
    let run = format!("run explainer --rows rows.csv {LOOK} --set seconds=5");
    project.run(&run).exits(3).says(&["3 waiting", "`script` made needs approval"]);
    let questions = project.run("answer it --json").exits(0).json()["questions"].take();
    assert_eq!(questions[2]["draft"]["title"], "Swells");
    project.write("own.md", "It takes 12 hours. I wrote this.");
    project.run("answer it own.md").exits(2).says(&["--video"]);
    project.run("answer it own.md --video c").exits(0);
    let mut note = project.command("reroll it --video b --stage script");
    Outcome::from(note.args(["--note", "Say why"]).output().unwrap()).exits(0);
    for _gate in ["script", "plan", "publish"] {
        project.run(&run).exits(3);
        project.run("approve it").exits(0);
    }
    project.run(&run).exits(0);
    let endings = ["a", "b", "c"].map(|id| project.said(id).split_once(". ").unwrap().1.to_owned());
    assert_eq!(endings, ["The moon pulls the sea.", "That is gravity at work on the sea.", "I wrote this."]);
}

fn promising(promise: &str) -> Project {
    let project = Project::new();
    project.painter();
    let proposal = json!({ "promise": promise, "seconds": 9, "files": ["any"], "paths": [{ "name": "own", "fit": 1, "files": 1 }] });
    let stages = json!([
        { "name": "proposal", "produces": "proposal", "with": proposal },
        { "name": "plan", "skill": "core/scenes", "produces": "scene_plan", "with": { "proposal": "{{ proposal }}" } },
        { "name": "video", "pipeline": "template", "with": { "film": "{{ plan.film }}" } },
    ]);
    project.write("flow.yaml", json!({ "name": "flow", "stages": stages }).to_string());
    project
}

#[test]
fn text_cards_under_a_promise_of_motion_are_stopped_before_anything_is_bought() {
    let project = promising("motion_led");
    let card = json!({ "type": "text", "text": "Words", "backdrop": { "generate": "a wall" } });
    project.write(
        "plan.json",
        json!({ "scenes": [card, { "type": "text", "text": "More" }, { "type": "text", "text": "More" }] }).to_string(),
    );
    project.run("run flow.yaml --set plan=@plan.json --yes").exits(1).says(&["`motion_led` needs real motion for 70%"]);
    assert_eq!(project.bill().len(), 0);
}

#[test]
fn a_change_of_runtime_takes_an_approval() {
    let project = Project::new();
    project.write("script.md", "The sea rises.");
    let run = format!("run explainer {LOOK} --set script=@script.md");
    project.run(&run).exits(0);
    project.run(&format!("{run} --set runtime=remotion")).exits(1).says(&["give both"]);
    let changed = format!("{run} --set runtime=remotion --set project=mine");
    project.run(&changed).exits(3).says(&["change of runtime from native to remotion"]);
    project.run("approve it").exits(0);
    project.run(&changed).exits(1).says(&["mine"]);
}

#[test]
fn a_creative_stage_needs_a_skill_that_exists() {
    let project = Project::new();
    for (keys, said) in [
        ("produces: script", "is creative, and has no `skill`"),
        ("produces: script, skill: mine/script", "there is no skill `mine/script`"),
        ("produces: scrypt, skill: core/narration", "`script`"),
        ("skill: core/narration", "has `produces`"),
    ] {
        project.write("flow.yaml", format!("name: flow\nstages: [{{ name: script, {keys} }}]"));
        project.run("run flow.yaml").exits(2).says(&[said]);
    }
}

#[test]
fn the_three_steps_of_the_manual_add_a_pipeline() {
    let model = ScriptedModel::replying([
        json!({ "question": "What has keys?", "answer": "A piano" }),
        json!({ "objections": [] }),
    ]);
    let (project, page) = (directed_by(&model), include_str!("../../docs/extending.md"));
    let steps: Vec<&str> =
        page.split("\n## ").find(|part| part.starts_with("Add a pipeline")).unwrap().split("\n**").skip(1).collect();
    assert_eq!(steps.len(), 3);
    let code = |step: &str| step.split("```").nth(1).unwrap().split_once('\n').unwrap().1.to_owned();
    steps[..2].iter().for_each(|step| project.write(step.split('`').nth(1).unwrap(), code(step)));
    project.run(&format!("{} {LOOK}", code(steps[2]).strip_prefix("reelmill ").unwrap())).exits(0);
    assert_eq!(project.said("riddle"), "What has keys? A piano");
    assert_mentions(&model.asked()[0].system, &["one riddle", "Writing for the ear"]);
}

#[test]
fn the_examples_need_no_key() {
    let (project, examples) = (Project::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples"));
    for (pipeline, draft) in
        [("explainer", "script=@{}/explainer/script.md"), ("animation", "plan=@{}/animation/plan.yaml")]
    {
        let mut check =
            project.command(&format!("check {pipeline} --profile youtube_landscape,tiktok,instagram_feed --set"));
        Outcome::from(check.arg(draft.replace("{}", examples)).output().unwrap()).exits(0).says(&["0 problems"]);
    }
}

#[test]
fn a_plan_may_use_your_own_scene_types_and_a_card_of_its_own_words_has_no_captions() {
    let project = Project::new();
    project
        .write("scenes/slab.yaml", "params: { text: text }\nlayers: [{ type: text, text: '{{ text }}', color: red }]");
    let scene = |text: &str| json!({ "type": "slab", "text": text, "say": "Tides turn.", "seconds": 2, "background": "black", "intent": text });
    project.write("plan.json", json!({ "scenes": [scene("The sea rises"), scene("Tides turn")] }).to_string());
    project.run("run animation --profile 320x180 --set style=bold --set plan=@plan.json").exits(0);
    let video = project.video("out/animation.mp4");
    let low_letters = |at: f64| video.seek(at).points(is_light).iter().filter(|it| it.1 > 140).count();
    assert!(low_letters(0.6) > 20 && low_letters(2.8) == 0, "{:?}", [0.6, 2.8].map(low_letters));
    assert_eq!(project.text("out/details/animation/captions.srt").matches("turn").count(), 2);
}

#[test]
fn a_files_name_is_never_taken_for_a_script() {
    let (project, check) = (Project::new(), format!("check explainer {LOOK}"));
    project.run(&format!("{check} --set script=talk.md")).exits(2).says(&["talk.md", "cannot be read"]);
    project.write("talk.md", "The sea rises.");
    project.run(&format!("run explainer {LOOK} --set script=talk.md")).exits(0);
    assert_mentions(&project.text("out/details/explainer/captions.srt"), &["The sea rises."]);
    project.write("rows.csv", "id,script\na,notes.docx\nb,\n");
    project.run(&format!("{check} --rows rows.csv")).exits(2).says(&["save it as plain text", "row 3", "is empty"]);
}
