use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Whole micro-dollars. In files and in the API it is written as dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "f64", into = "f64")]
#[schemars(description = "In dollars.", extend("minimum" = 0, "maximum" = MOST_DOLLARS))]
pub struct Money(pub i64);

/// Far above any budget, and low enough that sums stay exact in every store.
const MOST_DOLLARS: f64 = 1e8;

impl Money {
    pub const ZERO: Self = Self(0);

    /// For an estimate, which may never be too low. What is only the noise of a float does not count.
    pub fn at_least(dollars: f64) -> Self {
        Self((dollars.clamp(0.0, MOST_DOLLARS) * 1e6 - 1e-4).ceil() as i64)
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e6
    }

    pub fn is_zero(&self) -> bool {
        self.0 == 0
    }

    /// Two decimals, and more only where they are needed.
    pub fn plain(self) -> String {
        let (whole, fraction) = (self.0.abs() / 1_000_000, format!("{:06}", self.0.abs() % 1_000_000));
        format!("{}{whole}.{:0<2}", if self.0 < 0 { "-" } else { "" }, fraction.trim_end_matches('0'))
    }
}

impl TryFrom<f64> for Money {
    type Error = String;

    fn try_from(dollars: f64) -> Result<Self, String> {
        let is_valid = (0.0..=MOST_DOLLARS).contains(&dollars);
        is_valid
            .then(|| Self((dollars * 1e6).round() as i64))
            .ok_or_else(|| format!("{dollars} is not an amount from 0 to {MOST_DOLLARS} dollars"))
    }
}

impl From<Money> for f64 {
    fn from(money: Money) -> Self {
        money.dollars()
    }
}

impl FromStr for Money {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let dollars: f64 =
            text.trim().trim_start_matches('$').parse().map_err(|_| "write dollars, such as 25 or 2.50")?;
        dollars.try_into()
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("${}", self.plain()))
    }
}

impl Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Zero if `other` is the larger.
impl Sub for Money {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_round_up_and_amounts_survive_being_written() {
        assert_eq!([0.1 * 3.0, 0.000_000_1, 0.0].map(Money::at_least), [Money(300_000), Money(1), Money(0)]);
        for (money, text) in [(Money(300_000), "$0.30"), (Money(12_000_000), "$12.00"), (Money(1_234_567), "$1.234567")]
        {
            assert_eq!((money.to_string().as_str(), text.parse()), (text, Ok(money)));
            assert_eq!(serde_json::from_str::<Money>(&serde_json::to_string(&money).unwrap()).unwrap(), money);
        }
        assert!(["-1", "NaN", "1,5", "inf"].iter().all(|text| text.parse::<Money>().is_err()));
    }
}
