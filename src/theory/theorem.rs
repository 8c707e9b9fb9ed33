//! Positions that a formula answers at any size.

use crate::{
    answer::{Analysis, Detail},
    position::{Board, Diagram, MAX_LISTED_MOVES, Move, Nim, Tokens, square},
};

/// The Grundy value of a hook, or of a position of two rows or two columns.
pub fn value(diagram: &Diagram) -> Option<u64> {
    let rows = u64::from(diagram.rows());
    let columns = u64::from(diagram.columns());
    match (rows, columns) {
        // The arms are two Nim heaps.
        _ if diagram.is_hook() => Some((rows - 1) ^ (columns - 1)),
        (2, _) => Some(two_rows(columns, diagram.row_length(1).into())),
        (_, 2) => value(&diagram.mirror()),
        _ => None,
    }
}

/// Huddleston and Shurman's formula.
fn two_rows(first: u64, second: u64) -> u64 {
    match first - second {
        overhang if overhang % 2 == 0 => overhang + (3 * second).div_ceil(2) - 1,
        overhang => (overhang + second / 2).min((3 * overhang - 1) / 2) - 1,
    }
}

/// The moves that lead to the value `target`, for the positions that [`value`] knows.
pub fn moves_to(diagram: &Diagram, target: u64) -> Option<Vec<Move>> {
    let rows = u64::from(diagram.rows());
    let columns = u64::from(diagram.columns());
    let cell = |row: u64, column: u64| Move::from_cell(&[row as u32, column as u32]);
    if diagram.is_hook() {
        let row = (target ^ (columns - 1)).saturating_add(1);
        let column = (target ^ (rows - 1)).saturating_add(1);
        let moves = [(row < rows).then(|| cell(row, 0)), (column < columns).then(|| cell(0, column))];
        return Some(moves.into_iter().flatten().collect());
    }
    if rows != 2 {
        let mirrored = (columns == 2).then(|| moves_to(&diagram.mirror(), target))??;
        return Some(mirrored.iter().map(Move::transposed).collect());
    }
    // Among the bites of one parity in each of these stretches, the value only rises or only falls.
    let second = u64::from(diagram.row_length(1));
    let stretches = [(0, 1..second), (0, second..columns), (1, 0..second)];
    let after =
        |row, column: u64| if row == 0 { two_rows(column, second.min(column)) } else { two_rows(columns, column) };
    let found = stretches.into_iter().flat_map(|(row, bites)| {
        [0, 1].map(|parity| {
            let first = bites.start + parity;
            let count = (bites.end - bites.start).saturating_sub(parity).div_ceil(2);
            bisect(count, target, |step| after(row, first + 2 * step)).map(|step| cell(row, first + 2 * step))
        })
    });
    Some(found.flatten().collect())
}

/// The step below `count` at which a monotonic `value` equals `target`.
fn bisect(count: u64, target: u64, value: impl Fn(u64) -> u64) -> Option<u64> {
    let mut low = 0;
    let mut high = count.checked_sub(1)?;
    let rises = value(low) <= value(high);
    while low < high {
        let middle = (low + high) / 2;
        let is_short = if rises { value(middle) < target } else { value(middle) > target };
        (low, high) = if is_short { (middle + 1, high) } else { (low, middle) };
    }
    (value(low) == target).then_some(low)
}

pub fn diagram(diagram: &Diagram, detail: Detail) -> Option<Analysis> {
    let Some(grundy) = value(diagram) else {
        let is_square = diagram.is_rectangle() && diagram.rows() == diagram.columns() && Detail::Outcome.tells(detail);
        return is_square.then(|| Analysis::of_winning_moves(vec![square::opening()], None));
    };
    if detail.has_values() && diagram.area() <= MAX_LISTED_MOVES {
        let after =
            |[row, column]: [u32; 2]| Some((Move::from_cell(&[row, column]), value(&diagram.bite(row, column))?));
        return Some(Analysis::of_values(grundy, diagram.cells().skip(1).map(after).collect::<Option<_>>()?));
    }
    Some(Analysis::of_winning_moves(moves_to(diagram, 0)?, Some(grundy)))
}

/// For a board of one or two rows, without the value of every move.
pub fn opening(board: &Board) -> Option<Analysis> {
    let &Board::Flat { short, long } = board else { return None };
    let diagram = Diagram::rectangle(short, long);
    Some(Analysis::of_winning_moves(moves_to(&diagram, 0)?, value(&diagram)))
}

/// Bouton's rule: play as in ordinary Nim, but where no heap above 1 would remain, leave an odd number of ones.
pub fn nim(nim: &Nim) -> Analysis {
    let heaps = nim.heaps();
    let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
    let large = heaps.iter().filter(|&&heap| heap > 1).count();
    let winning_move = |(heap, &size): (u32, &u64)| {
        let left = (sum ^ size) ^ u64::from(large == usize::from(size > 1));
        (left < size).then(|| Move::Stones { heap, count: size - left })
    };
    let lone_heap = (heaps.iter().filter(|&&heap| heap > 0).count() == 1).then(|| sum - 1);
    Analysis::of_winning_moves((1..).zip(heaps).filter_map(winning_move).collect(), lone_heap)
}

/// The player with more passes wins; with equal passes the mover loses when the count is 1 modulo `take + 1`.
/// `None` if there are too many winning moves to list.
pub fn tokens(tokens: &Tokens) -> Option<Analysis> {
    let [own, other] = tokens.passes;
    let surplus = tokens.take.checked_add(1).map_or(tokens.count - 1, |period| (tokens.count - 1) % period);
    let takes = match own.cmp(&other) {
        std::cmp::Ordering::Less => 0..0,
        std::cmp::Ordering::Equal => surplus.max(1)..surplus + 1,
        std::cmp::Ordering::Greater if tokens.most_safe() > MAX_LISTED_MOVES => return None,
        std::cmp::Ordering::Greater => 1..tokens.most_safe() + 1,
    };
    let pass_wins = own > other && (own - other > 1 || surplus == 0);
    let winning_moves = takes.map(Move::Take).chain(pass_wins.then_some(Move::Pass)).collect();
    Some(Analysis::of_winning_moves(winning_moves, (tokens.passes == [0, 0]).then_some(surplus)))
}
