//! Choosing a tool for a capability. Hard needs filter first, and seven scores rank what is left. It is pure.

mod brief;

use std::collections::{BTreeSet, VecDeque};

use reelmill_shared::capability::{Aspect, Capability, Steering};
use reelmill_shared::money::Money;
use reelmill_shared::rules::{Scores, Selection, Share};
use reelmill_shared::tool::Descriptor;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many of a tool's last calls count, and how many calls' worth its descriptor's word is.
const REMEMBERED: usize = 40;
const PRIOR: f64 = 5.0;

/// The optional keys of inputs that not every tool can honour.
const OPTIONAL: [&str; 6] = ["image", "avatar", "voice", "speed", "schema", "candidates"];

/// A tool's last calls across the fleet: the milliseconds that each took, or none if it failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Measured(VecDeque<Option<u32>>);

impl Measured {
    pub fn add(&mut self, call: Option<u32>) {
        self.0.push_front(call);
        self.0.truncate(REMEMBERED);
    }

    pub fn has_worked(&self) -> bool {
        self.0.iter().any(Option::is_some)
    }

    fn reliability(&self, stated: f64) -> f64 {
        (stated * PRIOR + self.0.iter().flatten().count() as f64) / (PRIOR + self.0.len() as f64)
    }

    fn median_seconds(&self) -> Option<f64> {
        let mut times: Vec<u32> = self.0.iter().flatten().copied().collect();
        times.sort_unstable();
        times.get(times.len() / 2).filter(|_| times.len() >= 3).map(|ms| f64::from(*ms) / 1e3)
    }
}

/// A choice, with all that is needed to work it out again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Ranking {
    pub capability: Capability,
    pub weights: Scores,
    /// The best first, and then those that were excluded.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Candidate {
    pub tool: String,
    pub estimate_usd: Money,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum Verdict {
    Scored { scores: Scores, total: f64 },
    Excluded { excluded: String },
}

impl Ranking {
    pub fn winner(&self) -> Option<&Candidate> {
        self.candidates.first().filter(|first| matches!(first.verdict, Verdict::Scored { .. }))
    }
}

pub(crate) struct Question<'a> {
    pub capability: Capability,
    pub input: &'a Value,
    pub steering: &'a Steering,
    pub rules: &'a Selection,
    /// What the budget has left, where it is enforced.
    pub left: Option<Money>,
    /// The providers that this video already uses.
    pub used: &'a BTreeSet<String>,
}

pub(crate) struct Entrant<'a> {
    pub tool: &'a Descriptor,
    pub is_ready: bool,
    pub measured: &'a Measured,
}

pub(crate) const OVER_BUDGET: &str = "it costs more than the budget has left";

impl Question<'_> {
    fn pinned(&self) -> Option<&String> {
        self.steering.provider.as_ref().filter(|name| !name.is_empty()).or(self.rules.pin.get(self.capability.name()))
    }

    /// Why a tool cannot do this, whether or not it is set up. No reason quotes the user's text.
    pub fn objection(&self, tool: &Descriptor) -> Option<String> {
        let (offer, input) = (&tool.offer, self.input);
        let has = |key: &str| !input[key].is_null();
        let aspect = Aspect::deserialize(&input["aspect"]).unwrap_or_default();
        let language = input["language"].as_str().and_then(|tag| tag.split(['-', '_']).next());
        let needs = OPTIONAL.into_iter().filter(|key| has(key)).chain(self.steering.needs.iter().map(String::as_str));
        let needs = needs.chain((self.capability.is_retouch() && has("video")).then_some("video"));
        let lacked = needs.into_iter().find(|need| offer.supports.iter().chain(&offer.takes).all(|own| own != need));
        let characters = input["text"].as_str().or(input["prompt"].as_str()).map_or(0, |text| text.chars().count());
        Some(match () {
            () if self.rules.forbid.iter().any(|name| tool.answers_to(name)) => {
                "it is forbidden by selection.forbid".to_owned()
            }
            () if let Some(name) = self.pinned().filter(|name| !tool.answers_to(name)) => format!("`{name}` is pinned"),
            () if let Some(need) = lacked => format!("it does not support `{need}`"),
            () if let Some(key) = offer.takes.iter().find(|key| !has(key)) => format!("it needs `{key}`"),
            () if !offer.aspects.is_empty() && !offer.aspects.contains(&aspect) => {
                "it does not make that shape".to_owned()
            }
            () if input["seconds"].as_f64().is_some_and(|seconds| offer.length_for(seconds).is_none()) => {
                "it does not make that length".to_owned()
            }
            () if offer.most_characters.is_some_and(|most| characters > most) => {
                "the text is too long for it".to_owned()
            }
            () if language.is_some_and(|it| {
                !offer.languages.is_empty() && offer.languages.iter().all(|own| !own.eq_ignore_ascii_case(it))
            }) =>
            {
                "it does not have that language".to_owned()
            }
            () if tool.estimate(input).is_err() => match &tool.missing[..] {
                [] => format!("its price is not known, so {}", tool.how_to_price()),
                missing => format!("it lacks {} and a price", missing.join(" and ")),
            },
            () => return None,
        })
    }

    pub fn rank(&self, entrants: &[Entrant]) -> Ranking {
        let own = self.input["prompt"]
            .as_str()
            .or(self.input["query"].as_str())
            .filter(|_| self.capability != Capability::Language);
        let brief = format!("{} {}", self.steering.brief, own.unwrap_or_default());
        let exclusion = |entrant: &Entrant, estimate: Money| {
            let Descriptor { missing, install_instructions, .. } = entrant.tool;
            let unready = || match missing.is_empty() {
                true => "no worker has what it needs".to_owned(),
                false if install_instructions.is_empty() => format!("it lacks {}", missing.join(" and ")),
                false => format!("it lacks {} ({install_instructions})", missing.join(" and ")),
            };
            let is_too_dear = self.left.is_some_and(|left| estimate > left);
            let objection = self.objection(entrant.tool).or_else(|| (!entrant.is_ready).then(unready));
            objection.or_else(|| is_too_dear.then(|| OVER_BUDGET.to_owned()))
        };
        let judged = entrants.iter().map(|entrant| {
            let estimate = entrant.tool.estimate(self.input).ok().flatten().unwrap_or_default();
            (entrant, estimate, exclusion(entrant, estimate))
        });
        let judged: Vec<_> = judged.collect();
        // Only those words of the brief count that some tool claims to be good at; the rest is its subject.
        let claimed = judged.iter().filter(|it| it.2.is_none()).flat_map(|it| brief::terms(&it.0.tool.best_for));
        let asked: BTreeSet<String> = brief::terms(&brief).intersection(&claimed.collect()).cloned().collect();
        let wanted = brief::features(&brief);
        let candidate = |(entrant, estimate_usd, exclusion): (&Entrant, Money, Option<String>)| {
            let verdict = match exclusion {
                Some(excluded) => Verdict::Excluded { excluded },
                None => {
                    let scores = self.score(entrant, estimate_usd, &asked, &wanted);
                    Verdict::Scored { total: scores.total(&self.rules.weights), scores }
                }
            };
            Candidate { tool: entrant.tool.name.clone(), estimate_usd, verdict }
        };
        let mut candidates: Vec<Candidate> = judged.into_iter().map(candidate).collect();
        let total = |it: &Candidate| if let Verdict::Scored { total, .. } = it.verdict { total } else { -1.0 };
        candidates.sort_by(|a, b| total(b).total_cmp(&total(a)).then(a.estimate_usd.cmp(&b.estimate_usd)));
        Ranking { capability: self.capability, weights: self.rules.weights, candidates }
    }

    fn score(
        &self,
        Entrant { tool, measured, .. }: &Entrant,
        estimate: Money,
        asked: &BTreeSet<String>,
        wanted: &BTreeSet<&str>,
    ) -> Scores {
        let share = |met: usize, all: usize, with_none: f64| if all == 0 { with_none } else { met as f64 / all as f64 };
        let supported = wanted.iter().filter(|feature| tool.offer.supports.iter().any(|own| own == *feature)).count();
        let by_price = match estimate.dollars() {
            0.0 => 1.0,
            ..0.05 => 0.9,
            ..0.2 => 0.7,
            ..1.0 => 0.5,
            _ => 0.3,
        };
        let by_budget = match self.left {
            Some(left) if estimate.0 * 2 > left.0 => 0.1,
            Some(left) if estimate.0 * 5 > left.0 => 0.5,
            _ => 1.0,
        };
        let latency = match measured.median_seconds().unwrap_or(tool.offer.latency_s) {
            ..=1.0 => 1.0,
            ..=10.0 => 0.8,
            ..=30.0 => 0.6,
            ..=60.0 => 0.4,
            _ => 0.2,
        };
        let continuity = match self.used.contains(tool.provider()) {
            true => 0.9,
            false if self.used.is_empty() => 0.5,
            false => 0.4,
        };
        // Three places are what a person would add up by hand.
        let score = |value: f64| Share((value.clamp(0.0, 1.0) * 1e3).round() / 1e3);
        Scores {
            task_fit: score(share(asked.intersection(&brief::terms(&tool.best_for)).count(), asked.len(), 0.5)),
            output_quality: score(tool.offer.quality),
            control: score(share(supported, wanted.len(), 1.0)),
            reliability: score(measured.reliability(tool.offer.reliability)),
            cost_efficiency: score(f64::min(by_price, by_budget)),
            latency: score(latency),
            continuity: score(continuity),
        }
    }
}
