//! Proves a list of the losses of a 2D board, and prints the board's winning openings. It uses only Rust's standard
//! library, and shares nothing with the solver.
//!
//! ```sh
//! rustc -O referee.rs
//! chomp export 10x42 | ./referee 10x42
//! ```
//!
//! A list is exactly the losses if no listed position is one bite from another, and every other position is one bite
//! from a listed one. So this marks every position from which a bite reaches the list, and then checks that the
//! unmarked positions are those listed. It needs a bit for each position, and about two bytes for each loss.

use std::io::{self, BufRead};

/// A position is `rows` falling lengths, zeros allowed. Its number is its place in lexicographic order.
struct Board {
    rows: usize,
    columns: usize,
    /// `before[row][length]`: the settings of the rows from `row` on in which that row is shorter than `length`.
    before: Vec<Vec<u64>>,
    marks: Vec<u64>,
}

impl Board {
    fn new(rows: usize, columns: usize) -> Result<Board, String> {
        let too_large = || format!("{rows}x{columns} needs more memory than there is; choose a smaller board");
        if rows.saturating_mul(columns) > 1 << 24 {
            return Err(too_large());
        }
        let mut before = vec![vec![1u64; columns + 2]; rows + 1];
        for row in (0..rows).rev() {
            before[row][0] = 0;
            for length in 1..columns + 2 {
                before[row][length] = before[row][length - 1].saturating_add(before[row + 1][length]);
            }
        }
        let words = before[0][columns + 1] as usize / 64 + 1;
        let mut marks = Vec::new();
        marks.try_reserve_exact(words).map_err(|_| too_large())?;
        marks.resize(words, 0);
        Ok(Board { rows, columns, before, marks })
    }

    fn number(&self, lengths: &[usize]) -> u64 {
        lengths.iter().zip(&self.before).map(|(&length, before)| before[length]).sum()
    }

    fn lengths(&self, mut number: u64) -> String {
        let mut lengths = Vec::new();
        for before in &self.before[..self.rows] {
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
        while first < self.rows {
            let length = loss[first];
            let end = first + loss[first..].iter().take_while(|&&other| other == length).count();
            let others = number - (first..end).map(|row| self.before[row][length]).sum::<u64>();
            let longest = if first == 0 { self.columns } else { loss[first - 1] };
            mark_settings(&mut self.marks, &self.before[first..end], others, [length + 1, longest], length);
            first = end;
        }
    }
}

/// Marks every setting of the rows whose tables are `before`, with the first in `range` and none under `shortest`.
fn mark_settings(marks: &mut [u64], before: &[Vec<u64>], base: u64, range: [usize; 2], shortest: usize) {
    for length in range[0]..range[1] + 1 {
        let number = base + before[0][length];
        if before.len() == 1 {
            marks[number as usize / 64] |= 1 << (number % 64);
        } else {
            mark_settings(marks, &before[1..], number, [shortest, length], shortest);
        }
    }
}

/// Reads `5,3,2` into `lengths`, and returns whether it is a position of the board.
fn parse(line: &[u8], board: &Board, lengths: &mut Vec<usize>) -> bool {
    lengths.clear();
    for digits in line.trim_ascii_end().split(|&byte| byte == b',') {
        if digits.len() > 9 || !digits.iter().all(u8::is_ascii_digit) {
            return false;
        }
        let length = digits.iter().fold(0, |length, digit| 10 * length + usize::from(digit - b'0'));
        if length == 0 || length > *lengths.last().unwrap_or(&board.columns) || lengths.len() == board.rows {
            return false;
        }
        lengths.push(length);
    }
    lengths.resize(board.rows, 0);
    true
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

fn prove(rows: usize, columns: usize) -> Result<String, String> {
    let mut board = Board::new(rows, columns)?;
    let mut listed = Numbers::default();
    let mut openings = Vec::new();
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    let mut loss = Vec::new();
    let mut count = 0u64;
    while input.read_until(b'\n', &mut line).map_err(|cause| format!("cannot read the list: {cause}"))? > 0 {
        count += 1;
        if !parse(&line, &board, &mut loss) {
            return Err(format!("line {count} is no position inside {rows}x{columns}; write row lengths, like 5,3,2"));
        }
        let number = board.number(&loss);
        let full_rows = loss.iter().take_while(|&&length| length == columns).count();
        board.mark_parents(&loss, number);
        listed.push(number);
        if full_rows < rows && loss[full_rows] == loss[rows - 1] {
            openings.push((full_rows + 1, loss[full_rows] + 1));
        }
        line.clear();
    }
    // Number 0 is the empty board, which is no position.
    board.marks[0] |= 1;
    for (index, number) in listed.iter().enumerate() {
        let word = number as usize / 64;
        let bit = 1 << (number % 64);
        if board.marks[word] & bit != 0 {
            let line = index + 1;
            let position = board.lengths(number);
            return Err(format!(
                "line {line}, {position}, is listed twice or is one bite from another listed position"
            ));
        }
        board.marks[word] |= bit;
    }
    let end = board.before[0][columns + 1];
    let full_words = board.marks.iter().take_while(|&&word| word == !0).count();
    let unmarked = 64 * full_words as u64 + u64::from(board.marks[full_words].trailing_ones());
    if unmarked < end {
        return Err(format!("{} is not listed, and no bite takes it to a listed position", board.lengths(unmarked)));
    }
    openings.sort_unstable();
    let openings: String = openings.iter().map(|(row, column)| format!(" ({row},{column})")).collect();
    let positions = end - 1;
    Ok(format!("Proved: these are the {count} losses among {positions} positions.\nwinning openings:{openings}"))
}

fn main() {
    let board = std::env::args_os().nth(1).and_then(|board| board.into_string().ok()).unwrap_or_default();
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let Some((rows, columns)) = board.split_once('x').and_then(|(rows, columns)| side(rows).zip(side(columns))) else {
        eprintln!("usage: chomp export MxN | referee MxN");
        std::process::exit(2);
    };
    match prove(rows, columns) {
        Ok(proof) => println!("{proof}"),
        Err(fault) => {
            eprintln!("Rejected: {fault}");
            std::process::exit(1);
        }
    }
}
