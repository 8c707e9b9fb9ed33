//! Counts the diagrams inside a diagram by their cells, as the coefficients of a polynomial in q.
//!
//! The arithmetic wraps, which is exact wherever the counts themselves fit.

use super::Diagram;

/// The coefficients, from q⁰ on.
type Series = Vec<u128>;

impl Diagram {
    /// For each number of cells from 0 up to `most_cells`, how many diagrams inside this one have that many.
    pub fn counts_by_cells(&self, most_cells: u64) -> Vec<u128> {
        if self.rows() > self.columns() {
            return self.mirror().counts_by_cells(most_cells);
        }
        let mut one = vec![0; self.area().min(most_cells) as usize + 1];
        one[0] = 1;
        // For each row: the settings of it and the rows below, none longer than `covered`. Past the list they are `one`.
        let mut settings: Vec<Series> = Vec::new();
        let mut covered = 0;
        let runs: Vec<_> = self.numbered_runs().collect();
        for &(first_row, length, count) in runs.iter().rev() {
            let end = (first_row + count) as usize;
            let run = Run { covered, length: length as usize, end };
            let at = |row: usize| settings.get(row).unwrap_or(&one);
            settings = (0..=first_row as usize).map(|row| run.settings_from(row, at)).collect();
            covered = length as usize;
        }
        settings.swap_remove(0)
    }
}

/// The lengths past `covered` up to `length`, which the rows before `end` may have.
struct Run {
    covered: usize,
    length: usize,
    end: usize,
}

impl Run {
    /// Some rows from `row` on have a length in the run, and those below are `shorter`. The ways to set j such rows are
    /// a Gaussian binomial, which is that for j − 1 times one more factor. So the sum over j follows Horner's rule.
    fn settings_from<'a>(&self, row: usize, shorter: impl Fn(usize) -> &'a Series) -> Series {
        let spare_columns = self.length - self.covered - 1;
        let mut sum = shorter(self.end).clone();
        for long_rows in (1..=self.end - row).rev() {
            shift(&mut sum, self.covered + 1);
            multiply_by_one_less_power(&mut sum, spare_columns + long_rows);
            divide_by_one_less_power(&mut sum, long_rows);
            for (own, more) in sum.iter_mut().zip(shorter(row + long_rows - 1)) {
                *own = own.wrapping_add(*more);
            }
        }
        sum
    }
}

/// Multiplies by qⁿ.
fn shift(series: &mut Series, n: usize) {
    let n = n.min(series.len());
    series.rotate_right(n);
    series[..n].fill(0);
}

/// By 1 − qⁿ.
fn multiply_by_one_less_power(series: &mut Series, n: usize) {
    for at in (n..series.len()).rev() {
        series[at] = series[at].wrapping_sub(series[at - n]);
    }
}

fn divide_by_one_less_power(series: &mut Series, n: usize) {
    for at in n..series.len() {
        series[at] = series[at].wrapping_add(series[at - n]);
    }
}
