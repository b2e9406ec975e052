//! Why a video is not made, in words that the others like it share.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use reelmill_shared::Problem;
use reelmill_shared::errand::{Hold, Need};
use regex::{Captures, Regex};

use crate::batch::SAMPLE;

const MOST_LETTERS: usize = 300;

/// A row's place, a hint in brackets, a name that is worth keeping, a value, or a number.
static PARTICULAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<gone> row \d+| \([^()]*\))|(?<kept>(?:column|stage|tool|provider) `[^`]*`)|`[^`]*`|\b\d[\d.,]*\b")
        .expect("the pattern is valid")
});

fn general(message: &str) -> String {
    let replacement = |found: &Captures| match (found.name("gone"), found.name("kept")) {
        (Some(_), _) => String::new(),
        (_, Some(kept)) => kept.as_str().to_owned(),
        _ => "…".to_owned(),
    };
    // The next step is the same for all, and its examples must stay legible.
    let (fault, next) = message.split_at(message.rfind("; ").unwrap_or(message.len()));
    PARTICULAR.replace_all(fault, replacement).chars().chain(next.chars()).take(MOST_LETTERS).collect()
}

/// It has all that the video waits for, since approving a cause grants all of that.
pub(super) fn of(holds: &[Hold], problems: &[Problem]) -> Option<String> {
    let awaited = Vec::from_iter(holds.iter().map(awaited).collect::<BTreeSet<_>>());
    if awaited.is_empty() { problems.first().map(|it| general(&it.message)) } else { Some(awaited.join(", and ")) }
}

fn awaited(Hold { reason, need }: &Hold) -> String {
    match need {
        Need::Approval { grant, .. } => match grant.split_once(':') {
            Some(("gate", stage)) => format!("what the stage `{stage}` made needs approval"),
            Some(("tool", tool)) => format!("the first use of the paid tool `{tool}` needs approval"),
            Some(("cost", tool)) => format!("a costly call to `{tool}` needs approval"),
            _ if grant == SAMPLE => "held until the sample is approved".to_owned(),
            _ => general(reason),
        },
        Need::Answer => "a director stage needs an answer".to_owned(),
        _ => general(reason),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_fail_alike_have_one_cause_and_another_column_is_another() {
        let cause = |row: u32, column: &str, rest: &str| {
            let message = format!("rows.csv row {row}, column `{column}` (film.yaml: /scenes/{row}/file): {rest}");
            of(&[], &[Problem::anywhere(message)]).unwrap()
        };
        let first = cause(2, "photo", "`a.jpg` does not exist; add the file");
        assert_eq!(first, "rows.csv, column `photo`: … does not exist; add the file");
        assert_eq!(cause(31, "photo", "`b2.jpg` does not exist (the nearest name is `b.jpg`); add the file"), first);
        assert_ne!(cause(2, "logo", "`a.jpg` does not exist; add the file"), first);
    }
}
