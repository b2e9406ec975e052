//! Director stages that a person or an agent answers.

use reelmill_direction::{Author, Brief, Product, Task};
use reelmill_shared::Digest;
use reelmill_shared::manifest::{Action, Pipelines};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{CHUNK, Desk, DeskError, Result, members};
use crate::batch::Row;
use crate::{BatchId, Spec};

pub(crate) const MOST_LISTED: usize = 100;

/// What a video's line keeps of a director stage at which it stopped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Question {
    pub stage: String,
    /// An answer holds for as long as the stage is asked the same.
    pub asked: Digest,
    pub skill: String,
    pub produces: Value,
    pub review_focus: Vec<String>,
    pub given: Map<String, Value>,
    pub draft: Option<Value>,
    pub notes: Vec<String>,
}

/// All that a model would be told.
#[derive(Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Assignment {
    pub video: String,
    pub stage: String,
    pub skill: String,
    pub given: Value,
    pub review_focus: Vec<String>,
    /// Of the answer.
    pub schema: Value,
    /// The one that waits for approval, or was sent back, or did not pass.
    pub draft: Option<Value>,
    pub notes: Vec<String>,
}

impl Question {
    fn open(&self) -> Result<(Product, Task)> {
        let task = Task { given: self.given.clone(), ..Task::default() };
        Ok((Product::of(&self.produces).map_err(DeskError::Invalid)?, task))
    }
}

/// Every creative stage has its skill, and no other has one.
pub(super) fn check_directors(pipelines: &Pipelines, spec: &Spec) -> Result<()> {
    for (manifest, stage) in pipelines.stages() {
        let Action::Director(director) = &stage.action else { continue };
        let checked = Product::of(&director.produces).and_then(|product| match &director.skill {
            None if product.is_creative() && product.by_rule(&Task::default()).is_none() => {
                Err("it is creative, and has no `skill`; write one, and name it".to_owned())
            }
            Some(_) if !product.is_creative() => Err("it is worked out by rule; remove its `skill`".to_owned()),
            Some(skill) if spec.skills.get(skill).is_none_or(|text| text.trim().is_empty()) => {
                Err(format!("the skill `{skill}` is empty or was not submitted; write it in skills/{skill}.md"))
            }
            _ => Ok(()),
        });
        checked.map_err(|message| DeskError::Invalid(format!("{manifest}: stage `{}`: {message}", stage.name)))?;
    }
    Ok(())
}

impl Desk {
    /// The first of those that `videos` have, or that any has. Each comes with its row and its video.
    pub(super) async fn questions(&self, id: &BatchId, videos: &[String]) -> Result<Vec<(String, String, Question)>> {
        let mut rows = if videos.is_empty() { members(&*self.store, &id.rows()).await? } else { Vec::new() };
        for video in videos {
            rows.push(self.row_of(id, video).await?.to_owned());
        }
        let mut found = Vec::new();
        for names in rows.chunks(CHUNK) {
            let stored = self.store.get_all::<Row>(&names.iter().map(|name| id.row(name)).collect::<Vec<_>>()).await?;
            for (name, row) in names.iter().zip(stored) {
                let lines = row.into_iter().flat_map(|row| row.value.lines);
                for line in lines.filter(|line| videos.is_empty() || videos.contains(name) || videos.contains(&line.id))
                {
                    found.extend(line.questions.into_iter().map(|question| (name.clone(), line.id.clone(), question)));
                }
            }
            if found.len() >= MOST_LISTED {
                break;
            }
        }
        found.truncate(MOST_LISTED);
        Ok(found)
    }

    pub async fn assignments(&self, id: &BatchId, videos: &[String]) -> Result<Vec<Assignment>> {
        let spec = self.batch(id).await?.value.spec;
        let assign = |(_, video, question): (String, String, Question)| {
            let ((product, task), Question { stage, skill, review_focus, draft, notes, .. }) =
                (question.open()?, question);
            let brief = Brief::new(&*product, &task, (&skill, &review_focus), &spec.skills, &self.tools);
            let Brief { skill, material: given, schema, .. } = brief.map_err(DeskError::Invalid)?;
            Ok(Assignment { video, stage, skill, given, review_focus, schema, draft, notes })
        };
        self.questions(id, videos).await?.into_iter().map(assign).collect()
    }

    /// The row and the question that `draft` answers. It has passed the checks that a model's would.
    pub(super) async fn answered(
        &self,
        id: &BatchId,
        videos: &[String],
        stage: Option<&str>,
        draft: &Value,
    ) -> Result<(String, Digest)> {
        let mut questions = self.questions(id, videos).await?;
        questions.retain(|(.., question)| {
            stage.is_none_or(|stage| question.stage.split('/').any(|it| it == stage) || question.stage == stage)
        });
        let wrong = |message: &str| Err(DeskError::Invalid(message.to_owned()));
        let Some((row, video, question)) = questions.first() else {
            return wrong("no director stage there waits for an answer; `reelmill status` shows what waits");
        };
        if questions.iter().any(|other| other.1 != *video || other.2.stage != question.stage) {
            return wrong("several stages wait for an answer; say which with --video and --stage");
        }
        let (product, task) = question.open()?;
        match product.accept(draft.clone(), Author::Director, &task, &self.tools) {
            Ok(_) => Ok((row.clone(), question.asked.clone())),
            Err(faults) => wrong(&format!("the answer for `{}` does not pass:\n{}", question.stage, faults.join("\n"))),
        }
    }
}
