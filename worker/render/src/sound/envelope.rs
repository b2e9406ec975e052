//! Gain over time. The whole film is known beforehand, so a change can begin before what causes it.

use std::ops::Range;

use reelmill_film::Samples;

/// Five milliseconds.
pub(super) const BLOCK: u64 = 240;

/// The blocks that hold `span`, of the `count` that there are.
pub(super) fn blocks(span: &Range<Samples>, count: usize) -> Range<usize> {
    let end = (span.end.0.div_ceil(BLOCK) as usize).min(count);
    ((span.start.0 / BLOCK) as usize).min(end)..end
}

pub(super) fn gain_of(decibels: f64) -> f32 {
    10f64.powf(decibels / 20.0) as f32
}

/// The gain at the start of each block.
pub(super) struct Envelope(Vec<f32>);

impl Envelope {
    /// Stays under `wanted` for every block. `attack` and `release` are decibels a block.
    fn under(wanted: &[f32], attack: f64, release: f64) -> Self {
        let of = |block: usize| wanted.get(block).copied().unwrap_or(f32::MAX);
        let mut gains: Vec<f32> = (0..=wanted.len()).map(|n| of(n).min(of(n.wrapping_sub(1)))).collect();
        let (attack, release) = (gain_of(attack), gain_of(release));
        (1..gains.len()).for_each(|n| gains[n] = gains[n].min(gains[n - 1] * release));
        (1..gains.len()).rev().for_each(|n| gains[n - 1] = gains[n - 1].min(gains[n] * attack));
        Self(gains)
    }

    /// `gain`, less wherever that would take a peak over `ceiling`.
    pub fn limiting(peaks: &[f32], gain: f32, ceiling: f32) -> Self {
        Self::under(&peaks.iter().map(|peak| gain.min(ceiling / peak)).collect::<Vec<_>>(), 2.0, 0.4)
    }

    /// Down by `depth` decibels in the blocks that are `busy`, and through short pauses between them.
    pub fn ducking(busy: &[bool], depth: f32) -> Self {
        // In blocks: it takes 0.3 s to be down just early, holds through 1.3 s, and is up again 0.9 s after.
        const EARLY: f32 = 12.0;
        const ATTACK: f32 = 60.0;
        const HOLD: usize = 260;
        const LATE: f32 = 30.0;
        const RELEASE: f32 = 150.0;
        let mut coming = (0..busy.len()).filter(|n| busy[*n]).peekable();
        let mut last = None;
        let gains = (0..=busy.len()).map(|n| {
            last = coming.next_if(|next| *next <= n).or(last);
            let share = match (last, coming.peek()) {
                (Some(last), Some(next)) if next - last <= HOLD => 1.0,
                (last, next) => {
                    let rising = last.map_or(0.0, |last| 1.0 - ((n - last) as f32 - LATE) / RELEASE);
                    next.map_or(0.0, |next| 1.0 - ((next - n) as f32 - EARLY) / ATTACK).max(rising).clamp(0.0, 1.0)
                }
            };
            gain_of(f64::from(-depth * share * share * (3.0 - 2.0 * share)))
        });
        Self(gains.collect())
    }

    /// Brings a voice to its own usual level wherever it is louder or softer for a phrase or more. `powers` are those
    /// of the blocks. Through a pause the gain goes from one phrase's to the next's, so the room is never pumped up.
    pub fn evening(powers: &[f32]) -> Self {
        // In blocks: a syllable, and half of a phrase.
        const SYLLABLE: usize = 20;
        const REACH: usize = 12;
        const MOST_DECIBELS: f32 = 14.0;
        let levels: Vec<f32> =
            powers.chunks(SYLLABLE).map(|it| 10.0 * (it.iter().sum::<f32>() + 1e-10).log10()).collect();
        let rank = |mut some: Vec<f32>, share: f32| {
            some.sort_by(f32::total_cmp);
            some.get((some.len() as f32 * share) as usize).copied().unwrap_or_default()
        };
        let (room, loud) = (rank(levels.clone(), 0.05), rank(levels.clone(), 0.97));
        let gate = (room + 10.0).clamp(loud - 36.0, loud - 12.0);
        let voice: Vec<usize> = (0..levels.len()).filter(|n| levels[*n] > gate).collect();
        let phrase = |n: usize| {
            rank(voice[n.saturating_sub(REACH)..voice.len().min(n + REACH)].iter().map(|it| levels[*it]).collect(), 0.6)
        };
        let phrases: Vec<f32> = (0..voice.len()).map(phrase).collect();
        let usual = rank(phrases.clone(), 0.5);
        let gain = |block: usize| {
            let at = block as f32 / SYLLABLE as f32 - 0.5;
            let next = voice.partition_point(|it| *it as f32 <= at).min(voice.len().saturating_sub(1));
            let [Some((from, before)), Some((to, after))] =
                [next.saturating_sub(1), next].map(|n| voice.get(n).zip(phrases.get(n)))
            else {
                return 1.0;
            };
            let level = before + (after - before) * ((at - *from as f32) / (to - from).max(1) as f32).clamp(0.0, 1.0);
            gain_of((usual - level).clamp(-MOST_DECIBELS, MOST_DECIBELS).into())
        };
        Self::under(&(0..powers.len()).map(gain).collect::<Vec<_>>(), 0.2, 0.2)
    }

    pub fn at(&self, sample: u64) -> f32 {
        let gain = |block: u64| self.0[(block as usize).min(self.0.len() - 1)];
        let (from, to) = (gain(sample / BLOCK), gain(sample / BLOCK + 1));
        from + (to - from) * (sample % BLOCK) as f32 / BLOCK as f32
    }
}
