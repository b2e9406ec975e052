//! When each token is heard, from where the decoder was attending as it wrote it.

/// How many places a median smooths over.
const SMOOTHING: usize = 7;

/// The place at which each token starts. `attention` is by token, head and place, of which `places` hold sound.
pub(super) fn starts(attention: &[Vec<Vec<f32>>], places: usize) -> Vec<usize> {
    let mut fits = vec![vec![0.0; places]; attention.len()];
    for head in 0..attention.first().map_or(0, Vec::len) {
        let share = |heads: &Vec<Vec<f32>>| {
            let whole = heads[head][..places].iter().sum::<f32>().max(1e-20);
            heads[head][..places].iter().map(|weight| weight / whole).collect()
        };
        let mut rows: Vec<Vec<f32>> = attention.iter().map(share).collect();
        // A place that every token attends to says nothing of any.
        for place in 0..places {
            let mean = rows.iter().map(|row| row[place]).sum::<f32>() / rows.len() as f32;
            let spread = (rows.iter().map(|row| (row[place] - mean).powi(2)).sum::<f32>() / rows.len() as f32).sqrt();
            rows.iter_mut().for_each(|row| row[place] = (row[place] - mean) / spread.max(1e-12));
        }
        for (row, fits) in rows.iter().zip(&mut fits) {
            for (place, fit) in fits.iter_mut().enumerate() {
                let mut near: [f32; SMOOTHING] =
                    std::array::from_fn(|n| row[(place + n).abs_diff(SMOOTHING / 2).min(places - 1)]);
                *fit += *near.select_nth_unstable_by(SMOOTHING / 2, f32::total_cmp).1;
            }
        }
    }
    best_path(fits)
}

/// Each place goes to one token, in order, for the greatest sum. A token may share its one place with the next.
fn best_path(mut sums: Vec<Vec<f32>>) -> Vec<usize> {
    let places = sums.first().map_or(0, Vec::len);
    let before = |sums: &[Vec<f32>], token: usize, place: usize| {
        let ways = [(1, 1), (0, 1), (1, 0)].into_iter();
        let ways = ways.filter_map(|(up, back)| Some((token.checked_sub(up)?, place.checked_sub(back)?)));
        ways.max_by(|a, b| sums[a.0][a.1].total_cmp(&sums[b.0][b.1]))
    };
    for (token, place) in (0..sums.len() * places).map(|n| (n / places, n % places)) {
        sums[token][place] += before(&sums, token, place).map_or(0.0, |(token, place)| sums[token][place]);
    }
    let (mut starts, last) = (vec![0; sums.len()], sums.len().checked_sub(1).zip(places.checked_sub(1)));
    std::iter::successors(last, |at| before(&sums, at.0, at.1)).for_each(|(token, place)| starts[token] = place);
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_start_where_the_attention_moves_to_them() {
        let on = |span: std::ops::Range<usize>| vec![(0..60).map(|n| f32::from(span.contains(&n)) + 0.01).collect()];
        assert_eq!(starts(&[on(0..10), on(10..35), on(35..50)], 50), [0, 10, 35]);
    }
}
