//! Proves a list of the losses inside a 2D board or shape, and prints its winning moves. A shape that has none proves
//! the opening that leaves it. This uses only Rust's standard library, and shares nothing with the solver.
//!
//! ```sh
//! rustc -O referee.rs
//! chomp export 10x42 | ./referee 10x42
//! chomp export 25x26@3:3 | ./referee 25x26@3:3
//! ```
//!
//! A list is exactly the losses if no listed position is one bite from another, and every other position is one bite
//! from a listed one. So this marks every position from which a bite reaches the list, and then checks that the
//! unmarked positions are those listed. It needs a bit for each position, and about two bytes for each loss.

use std::io;

/// A position is falling row lengths, zeros allowed. Its number is its place in lexicographic order.
struct Board {
    shape: Vec<usize>,
    /// `before[row][length]`: the settings of the rows from `row` on in which that row is shorter than `length`.
    before: Vec<Vec<u64>>,
    marks: Vec<u64>,
}

impl Board {
    fn new(shape: Vec<usize>) -> Result<Board, String> {
        let mut before = vec![vec![0u64]; shape.len()];
        for row in (0..shape.len()).rev() {
            for length in 0..=shape[row] {
                let under = before.get(row + 1).map_or(1, |next| next[length.min(shape[row + 1]) + 1]);
                let count = before[row][length].saturating_add(under);
                before[row].push(count);
            }
        }
        let words = before[0][shape[0] + 1] as usize / 64 + 1;
        let mut marks = Vec::new();
        marks.try_reserve_exact(words).map_err(|_| "it needs more memory than there is; choose a smaller board")?;
        marks.resize(words, 0);
        Ok(Board { shape, before, marks })
    }

    fn number(&self, lengths: &[usize]) -> u64 {
        lengths.iter().zip(&self.before).map(|(&length, before)| before[length]).sum()
    }

    fn lengths(&self, mut number: u64) -> String {
        let mut lengths = Vec::new();
        for before in &self.before {
            let length = before.partition_point(|&count| count <= number) - 1;
            number -= before[length];
            lengths.extend(Some(length.to_string()).filter(|_| length > 0));
        }
        lengths.join(",")
    }

    /// Marks each position from which one bite leaves `loss`. Such a bite is at the end of the first of a run of equal
    /// rows. It has shortened that row, and perhaps the others of the run, and nothing else.
    fn mark_parents(&mut self, loss: &[usize], number: u64) {
        let mut first = 0;
        while first < loss.len() {
            let length = loss[first];
            let end = first + loss[first..].iter().take_while(|&&other| other == length).count();
            let others = number - (first..end).map(|row| self.before[row][length]).sum::<u64>();
            let longest = if first == 0 { self.shape[0] } else { loss[first - 1] };
            mark_settings(&mut self.marks, &self.before[first..end], others, [length + 1, longest], length);
            first = end;
        }
    }
}

/// Marks every setting of the rows whose tables are `before`, with the first in `range` and none under `shortest`.
fn mark_settings(marks: &mut [u64], before: &[Vec<u64>], base: u64, range: [usize; 2], shortest: usize) {
    for length in range[0]..(range[1] + 1).min(before[0].len() - 1) {
        let number = base + before[0][length];
        if before.len() == 1 {
            marks[number as usize / 64] |= 1 << (number % 64);
        } else {
            mark_settings(marks, &before[1..], number, [shortest, length], shortest);
        }
    }
}

/// Reads `5,3,2` into `lengths`, and returns whether it has falling lengths.
fn parse(line: &str, lengths: &mut Vec<usize>) -> bool {
    lengths.clear();
    lengths.extend(line.trim_end().split(',').map(|length| length.parse().unwrap_or(0)));
    lengths.is_sorted_by(|above, below| above >= below) && !lengths.contains(&0)
}

/// The row lengths of `8x10` or `5,3,2`, after any bites such as `@3:3`.
fn shape(text: &str) -> Option<Vec<usize>> {
    let pair =
        |(a, b): (&str, &str)| Some((a.parse::<u16>().ok()?.checked_sub(1)?, b.parse::<u32>().ok()?.checked_sub(1)?));
    let mut parts = text.split('@');
    let start = parts.next()?;
    let mut rows = Vec::new();
    if let Some((last_row, last_column)) = start.split_once('x').and_then(pair) {
        rows.resize(last_row as usize + 1, last_column as usize + 1);
    } else if !parse(start, &mut rows) {
        return None;
    }
    for bite in parts {
        let (row, column) = bite.split_once(':').and_then(pair)?;
        rows.iter_mut().skip(row.into()).for_each(|length| *length = (*length).min(column as usize));
    }
    rows.retain(|&length| length > 0);
    (rows.len().checked_mul(*rows.first()?)? <= 1 << 24).then_some(rows)
}

/// The numbers of the listed positions, each as a variable-length step from the one before.
#[derive(Default)]
struct Numbers {
    bytes: Vec<u8>,
    last: u64,
}

impl Numbers {
    fn push(&mut self, number: u64) {
        let mut step = number.abs_diff(self.last) << 1 | u64::from(number < self.last);
        while step >= 128 {
            self.bytes.push(step as u8 | 128);
            step >>= 7;
        }
        self.bytes.push(step as u8);
        self.last = number;
    }

    fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.bytes.split_inclusive(|&byte| byte < 128).scan(0, |number, bytes| {
            let step = bytes.iter().rfold(0, |step, &byte| step << 7 | u64::from(byte & 127));
            *number = if step & 1 == 1 { *number - step / 2 } else { *number + step / 2 };
            Some(*number)
        })
    }
}

fn prove(name: &str, mut board: Board) -> Result<String, String> {
    let mut listed = Numbers::default();
    let mut openings = Vec::new();
    let mut line = String::new();
    let mut loss = Vec::new();
    let mut count = 0u64;
    while io::stdin().read_line(&mut line).map_err(|cause| format!("cannot read the list: {cause}"))? > 0 {
        count += 1;
        let shape = &board.shape;
        if !parse(&line, &mut loss) || loss.len() > shape.len() || loss.iter().zip(shape).any(|(own, most)| own > most)
        {
            return Err(format!("line {count} is no position inside {name}; write row lengths, like 5,3,2"));
        }
        loss.resize(shape.len(), 0);
        let bitten = (0..shape.len()).find(|&row| loss[row] < shape[row]);
        if let Some(row) = bitten.filter(|&row| (row..shape.len()).all(|r| loss[r] == shape[r].min(loss[row]))) {
            openings.push((row + 1, loss[row] + 1));
        }
        let number = board.number(&loss);
        board.mark_parents(&loss, number);
        listed.push(number);
        line.clear();
    }
    // Number 0 is the empty board, which is no position.
    board.marks[0] |= 1;
    for (index, number) in listed.iter().enumerate() {
        let word = number as usize / 64;
        let bit = 1 << (number % 64);
        if board.marks[word] & bit != 0 {
            let position = format!("line {}, {}", index + 1, board.lengths(number));
            return Err(format!("{position}, is listed twice or is one bite from another listed position"));
        }
        board.marks[word] |= bit;
    }
    let end = board.before[0][board.shape[0] + 1];
    let full_words = board.marks.iter().take_while(|&&word| word == !0).count();
    let unmarked = 64 * full_words as u64 + u64::from(board.marks[full_words].trailing_ones());
    if unmarked < end {
        return Err(format!("{} is not listed, and no bite takes it to a listed position", board.lengths(unmarked)));
    }
    openings.sort_unstable();
    let openings: String = openings.iter().map(|(row, column)| format!(" ({row},{column})")).collect();
    let verdict = if openings.is_empty() { format!("{name} is a loss.\n") } else { String::new() };
    Ok(format!(
        "Proved: these are the {count} losses among {} positions.\n{verdict}winning openings:{openings}",
        end - 1
    ))
}

fn main() {
    let board = std::env::args_os().nth(1).and_then(|board| board.into_string().ok()).unwrap_or_default();
    let Some(shape) = shape(&board) else {
        eprintln!("usage: chomp export P | referee P, where P is like 8x10, 5,3,2 or 25x26@3:3");
        std::process::exit(2);
    };
    match Board::new(shape).and_then(|shape| prove(&board, shape)) {
        Ok(proof) => println!("{proof}"),
        Err(fault) => {
            eprintln!("Rejected: {fault}");
            std::process::exit(1);
        }
    }
}
