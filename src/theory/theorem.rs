//! Positions that a formula answers at any size.

use crate::{
    analysis::Analysis,
    answer::Detail,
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
    if diagram.is_hook() {
        return Some(hook_moves_to(rows, columns, target));
    }
    if rows == 2 {
        return Some(two_row_moves_to(columns, diagram.row_length(1).into(), target));
    }
    if columns == 2 {
        let mirrored = moves_to(&diagram.mirror(), target)?;
        return Some(mirrored.iter().map(Move::transposed).collect());
    }
    None
}

fn cell(row: u64, column: u64) -> Move {
    Move::from_cell(&[row as u32, column as u32])
}

fn hook_moves_to(rows: u64, columns: u64, target: u64) -> Vec<Move> {
    let row = (target ^ (columns - 1)).saturating_add(1);
    let column = (target ^ (rows - 1)).saturating_add(1);
    let mut moves = Vec::new();
    if row < rows {
        moves.push(cell(row, 0));
    }
    if column < columns {
        moves.push(cell(0, column));
    }
    moves
}

fn two_row_moves_to(first: u64, second: u64, target: u64) -> Vec<Move> {
    let mut moves = Vec::new();
    // Among the bites of one parity in each of these ranges, the value only rises or only falls.
    for (row, columns) in [(0, 1..second), (0, second..first), (1, 0..second)] {
        for start in [columns.start, columns.start + 1] {
            let count = columns.end.saturating_sub(start).div_ceil(2);
            let found = bisect(count, target, |step| {
                let column = start + 2 * step;
                if row == 0 { two_rows(column, second.min(column)) } else { two_rows(first, column) }
            });
            if let Some(step) = found {
                moves.push(cell(row, start + 2 * step));
            }
        }
    }
    moves
}

/// The step below `count` at which a monotonic `value` equals `target`.
fn bisect(count: u64, target: u64, value: impl Fn(u64) -> u64) -> Option<u64> {
    let mut low = 0;
    let mut high = count.checked_sub(1)?;
    let rises = value(low) <= value(high);
    while low < high {
        let middle = (low + high) / 2;
        let is_short = if rises { value(middle) < target } else { value(middle) > target };
        if is_short {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    (value(low) == target).then_some(low)
}

pub fn diagram(diagram: &Diagram, detail: Detail) -> Option<Analysis> {
    let Some(grundy) = value(diagram) else {
        let is_square = diagram.is_rectangle() && diagram.rows() == diagram.columns() && Detail::Outcome.tells(detail);
        return is_square.then(|| Analysis::of_winning_moves(vec![square::opening()], None));
    };
    if detail.has_values() && diagram.area() <= MAX_LISTED_MOVES {
        let mut move_values = Vec::new();
        for [row, column] in diagram.cells().skip(1) {
            move_values.push((Move::from_cell(&[row, column]), value(&diagram.bite(row, column))?));
        }
        return Some(Analysis::of_values(grundy, move_values));
    }
    Some(Analysis::of_winning_moves(moves_to(diagram, 0)?, Some(grundy)))
}

/// For a full board of one or two rows, or a square. The moves are on its ascending sides.
pub fn opening(board: &Board) -> Option<Analysis> {
    let &Board::Flat { short, long } = board else { return None };
    diagram(&Diagram::rectangle(short, long), Detail::Outcome)
}

/// Bouton's rule: play as in ordinary Nim, but where no heap above 1 would remain, leave an odd number of ones.
pub fn nim(nim: &Nim) -> Analysis {
    let heaps = nim.heaps();
    let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
    let large = heaps.iter().filter(|&&heap| heap > 1).count();
    let mut winning_moves = Vec::new();
    for (heap, &size) in (1..).zip(heaps) {
        let are_others_small = large == usize::from(size > 1);
        let left = sum ^ size ^ u64::from(are_others_small);
        if left < size {
            winning_moves.push(Move::Stones { heap, count: size - left });
        }
    }
    let is_one_heap = heaps.iter().filter(|&&heap| heap > 0).count() == 1;
    Analysis::of_winning_moves(winning_moves, is_one_heap.then(|| sum - 1))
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
