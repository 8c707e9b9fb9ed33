//! The plain solver that `chomp bench` compares the engine with: positions in rank order, moves one by one.

use crate::ranking::Ranks;

/// The number of positions inside the board, and how many of them lose.
pub fn solve(rows: usize, columns: usize) -> (u64, u64) {
    let ranks = Ranks::new(columns, rows);
    // Rank 0 is the empty board: the player before has taken the poison, so it counts as a win.
    let mut is_loss = vec![false; ranks.within(columns, rows) as usize];
    let mut lengths = vec![0; rows];
    for rank in 1..is_loss.len() {
        ranks.advance(&mut lengths);
        let reaches_loss = |column: usize| {
            let mut option = rank as u64;
            (0..rows).rev().filter(|&row| lengths[row] > column).any(|row| {
                option -= ranks.below(lengths[row], rows - row) - ranks.below(column, rows - row);
                is_loss[option as usize]
            })
        };
        is_loss[rank] = !(0..lengths[0]).rev().any(reaches_loss);
    }
    (is_loss.len() as u64 - 1, is_loss.iter().filter(|&&is_loss| is_loss).count() as u64)
}
