//! Lists every board, inside a given one, that a given bite wins. Any further arguments are boards that it is claimed
//! to win, and a false claim is refused. This uses only Rust's standard library, and shares no code with the solver.
//!
//! ```sh
//! rustc -O thin_referee.rs
//! ./thin_referee 100x100@4:4
//! ./thin_referee 1000x1001@3:3 1000x1001
//! ```
//!
//! **The argument.** The bite (A+1, B+1) wins exactly if the L that it leaves is a loss. Every position inside that L
//! consists of its *top* row, which has the poison, and some *lines*: the *arms*, which are rows 2 to A, and the *legs*,
//! which are the parts of columns 1 to B below row A. Write x for the lengths of the lines, and s(x) for that of row 2.
//!
//! 1. Two positions with the same x are one bite apart, so at most one loses. Call the length of its top f(x).
//! 2. A bite in the line l keeps the top. Let R(l, x) be the set of f(y), over all y that such a bite makes of x. If x'
//!    is x after a bite at the last cell of l, the deeper bites give the same from x' as from x. So R(l, x) is
//!    R(l, x') together with f(x'), and it is empty if l is.
//! 3. A bite in the top either keeps x, or cuts the top and row 2 to one length t < s(x). If it then leaves a loss,
//!    every top wins over x. So where f(y) = s(y), we put every length into R for the line that lengthens row 2, and
//!    rule 2 hands that on to exactly those x that are cut to y.
//! 4. Those are all the bites. So f(x) is the least length, of at least s(x) and at least 1, that is in no R(l, x).
//!
//! We go through the x in lexicographic order, so each comes after all that a bite makes of it. A bite in a line leaves
//! the earlier lines alone. So a line needs only one set for each setting of the later lines, which grows with it.
//!
//! A leg that row A does not reach cannot exist. We let its length run all the same, and ignore it. Then a bite in an
//! arm never changes the numbers of the legs, and some positions are merely solved more than once.

use std::process::ExitCode;

/// Rows and columns, of a board or a bite.
type Pair = (usize, usize);

#[derive(Clone, Default)]
struct Line {
    length: usize,
    /// The sets R of this line, as bits: one set for each setting of the later lines, in lexicographic order.
    sets: Vec<u64>,
    /// Where the set for their present setting begins.
    place: usize,
}

struct Sweep {
    /// The arms, and then the legs.
    lines: Vec<Line>,
    arms: usize,
    longest_row: usize,
    longest_leg: usize,
    /// The words in one set.
    words: usize,
    /// `ways[k][n]` counts the falling lists of k lengths from 0 to n.
    ways: Vec<Vec<usize>>,
    losses: u64,
    won: Vec<Pair>,
}

impl Sweep {
    fn new((rows, columns): Pair, (row, column): Pair) -> Sweep {
        let (arms, legs) = (row - 2, column - 1);
        let mut ways = vec![vec![1usize; rows.max(columns) + 1]; arms.max(legs) + 1];
        for k in 1..ways.len() {
            for n in 1..ways[k].len() {
                ways[k][n] = ways[k][n - 1].saturating_add(ways[k - 1][n]);
            }
        }
        let lines = vec![Line::default(); arms + legs];
        let words = columns / 64 + 1;
        Sweep { lines, arms, longest_row: columns, longest_leg: rows + 1 - row, words, ways, losses: 0, won: vec![] }
    }

    /// The number of settings of the lines from this one on.
    fn settings(&self, line: usize) -> usize {
        let of_arms = self.ways[self.arms.saturating_sub(line)][self.longest_row];
        let of_legs = self.ways[self.lines.len() - line.max(self.arms)][self.longest_leg];
        of_arms.saturating_mul(of_legs)
    }

    fn reserve_memory(&mut self) -> Result<(), String> {
        for line in 0..self.lines.len() {
            let words = self.settings(line + 1).saturating_mul(self.words);
            let reserved = self.lines[line].sets.try_reserve_exact(words);
            reserved.map_err(|_| "it needs more memory than there is; choose a smaller board or a thinner bite")?;
        }
        Ok(())
    }

    /// Goes through every setting of the lines from this one on.
    fn sweep_from(&mut self, line: usize) {
        if line == self.lines.len() {
            return self.solve();
        }
        // Its kin are the later arms of an arm, or the later legs of a leg. A block has the sets for one setting of them.
        let (first, kin, longest, block) = if line < self.arms {
            (0, self.arms - line - 1, self.longest_row, self.settings(self.arms) * self.words)
        } else {
            (self.arms, self.lines.len() - line - 1, self.longest_leg, self.words)
        };
        let longest = if line == first { longest } else { self.lines[line - 1].length };
        self.lines[line].sets.clear();
        self.lines[line].sets.resize(block, 0);
        for length in 0..=longest {
            let own = &mut self.lines[line];
            own.length = length;
            own.place = 0;
            // In a new setting, all but the last few of its kin have this length. Rule 2 makes each of those one
            // shorter, which gives the settings that came last so far.
            let end = own.sets.len();
            for few in (0..kin).rev().filter(|_| length > 0) {
                own.sets.extend_from_within(end - self.ways[few][length - 1] * block..end);
            }
            self.sweep_from(line + 1);
        }
    }

    /// Finds f for the present setting by rule 4, and adds it to the sets by rules 2 and 3.
    fn solve(&mut self) {
        let (second, widening, existing) = if self.arms > 0 {
            (self.lines[0].length, 0, self.lines.len().min(self.arms + self.lines[self.arms - 1].length))
        } else {
            let second = self.lines.iter().filter(|leg| leg.length > 0).count();
            (second, second, self.lines.len())
        };
        if let Some(top) = self.least_unrefuted(second.max(1), &self.lines[..existing]) {
            for line in &mut self.lines[..existing] {
                line.sets[line.place + top / 64] |= 1 << (top % 64);
            }
            if let Some(line) = self.lines.get_mut(widening).filter(|_| top == second) {
                line.sets[line.place..][..self.words].fill(!0);
            }
            self.note_loss(top, existing);
        }
        for line in &mut self.lines {
            line.place += self.words;
        }
    }

    fn least_unrefuted(&self, shortest: usize, lines: &[Line]) -> Option<usize> {
        let mut too_short = (1 << (shortest % 64)) - 1;
        for word in shortest / 64..self.words {
            let refuted = lines.iter().fold(too_short, |union, line| union | line.sets[line.place + word]);
            if refuted != !0 {
                return Some(64 * word + refuted.trailing_ones() as usize).filter(|&top| top <= self.longest_row);
            }
            too_short = 0;
        }
        None
    }

    /// Counts the loss, once, and notes the board if it is what the bite leaves of one.
    fn note_loss(&mut self, top: usize, existing: usize) {
        self.losses += u64::from(self.lines.get(existing).is_none_or(|ignored| ignored.length == 0));
        let (arms, legs) = self.lines.split_at(self.arms);
        let height = legs[0].length;
        let is_level = arms.iter().all(|arm| arm.length == top) && legs[legs.len() - 1].length == height;
        if is_level && top > legs.len() && height > 0 {
            self.won.push((self.arms + 1 + height, top));
        }
    }
}

fn pair(text: &str, separator: char) -> Option<Pair> {
    let (first, second) = text.split_once(separator)?;
    Some((first.parse().ok()?, second.parse().ok()?)).filter(|&(first, second)| first <= 100_000 && second <= 100_000)
}

fn judge(arguments: &[String]) -> Result<bool, String> {
    const USAGE: &str = "usage: thin_referee BOARD@BITE [CLAIMED_BOARD...], such as 100x100@4:4 26x27. \
        The bite lies in the board, in rows and columns 2 to 100, and the sides are at most 100000";
    let (board, bite) = arguments.first().and_then(|shape| shape.split_once('@')).ok_or(USAGE)?;
    let is_inside = |bite: Pair, board: Pair| (2..=board.0).contains(&bite.0) && (2..=board.1).contains(&bite.1);
    let board = pair(board, 'x').ok_or(USAGE)?;
    let bite = pair(bite, ':').filter(|&bite| is_inside(bite, board) && is_inside(bite, (100, 100))).ok_or(USAGE)?;
    let claims: Vec<Pair> = arguments[1..].iter().map(|claim| pair(claim, 'x')).collect::<Option<_>>().ok_or(USAGE)?;
    if let Some((rows, columns)) = claims.iter().find(|claim| claim.0 > board.0 || claim.1 > board.1) {
        return Err(format!("{rows}x{columns} is not inside {}; give a board that holds it", arguments[0]));
    }
    // The mirror image is the same game, and may have fewer settings.
    let [upright, mirror] = [Sweep::new(board, bite), Sweep::new((board.1, board.0), (bite.1, bite.0))];
    let is_mirrored = mirror.settings(0) < upright.settings(0);
    let mut sweep = if is_mirrored { mirror } else { upright };
    sweep.reserve_memory()?;
    sweep.sweep_from(0);
    let mut won: Vec<Pair> = sweep.won.iter().map(|&(m, n)| if is_mirrored { (n, m) } else { (m, n) }).collect();
    won.sort_unstable();
    won.iter().for_each(|(rows, columns)| println!("{rows}x{columns}"));
    eprintln!("{} losses lie inside {}", sweep.losses, arguments[0]);
    let refuted = claims.iter().filter(|claim| !won.contains(claim));
    Ok(refuted.inspect(|(rows, columns)| eprintln!("Rejected: {bite:?} does not win {rows}x{columns}")).count() == 0)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|text| text.to_string_lossy().into()).collect();
    let verdict = judge(&arguments).inspect_err(|fault| eprintln!("{fault}"));
    verdict.map_or(ExitCode::from(2), |holds| if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
