//! Holding the numbers that a director writes to those that it was given.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| crate::draft::pattern(r"[0-9]+(?:[.,][0-9]+)*"));

const SMALL: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// `1,200` is `1200`, and `3,5` is `3.50`.
fn plain(number: &str) -> String {
    let mut groups = number.split([',', '.']);
    let mut plain = groups.next().unwrap_or_default().to_owned();
    for group in groups {
        match (group.len(), group.trim_end_matches('0')) {
            (3, _) if plain != "0" => plain += group,
            (_, "") => {}
            (_, decimals) => plain = format!("{plain}.{decimals}"),
        }
    }
    plain
}

pub(crate) struct Figures(BTreeSet<String>);

impl Figures {
    pub fn of(texts: &[String]) -> Self {
        let spelt = texts.iter().flat_map(|text| crate::draft::words(text));
        let spelt = spelt.filter_map(|word| Some(SMALL.iter().position(|small| *small == word)?.to_string()));
        let written = || texts.iter().flat_map(|text| NUMBER.find_iter(text)).map(|found| found.as_str());
        // The commas of a pasted table part numbers too.
        let cells = written().filter(|number| number.contains(',')).flat_map(|number| number.split(','));
        Self(written().chain(cells).map(plain).chain(spelt).collect())
    }

    /// The numbers of `text` that are not among these.
    pub fn lacks<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        NUMBER.find_iter(text).map(|found| found.as_str()).filter(|number| !self.0.contains(&plain(number)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_known_in_any_spelling_and_no_other_is() {
        let known = Figures::of(&["Three sites sold 1,200 units at $3.50, up 0.125%.".to_owned()]);
        let strange: Vec<_> = known.lacks("3, 1200, 3,5, 0.125, 12, 35, 1.2 and 125").collect();
        assert_eq!(strange, ["12", "35", "1.2", "125"]);
    }
}
