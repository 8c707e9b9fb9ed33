//! The written forms of positions and moves.

use num_prime::nt_funcs::factorize64;
use smallvec::SmallVec;

use super::{
    Diagram, FileKind, Kind, Labels, MAX_ELEMENTS, Move, Nim, Position, Solid, Tokens,
    build::{diagram_of_runs, empty_board, side, stacked},
    files::{
        lines::{inside_brackets, is_padding},
        position_in_code, position_in_file,
    },
    joined, printable, spoken,
};
use crate::error::{Error, Result, refuse};

pub const KEYWORDS: [&str; 6] = ["divisors", "subsets", "poset", "graph", "nim", "tokens"];
/// A short code can name many lone vertices, and the order of this many takes half a megabyte.
const MOST_UNTRUSTED_ELEMENTS: usize = 2048;
const MAX_PLAYED_MOVES: usize = 10_000;
const EXAMPLES: &str = "write a position like 8x10, 5,3,2, 3,2/2,1, divisors:720, subsets:4, poset:FILE, graph:FILE, graph6:Bw, nim:3,4,5 or tokens:31,take=3";

/// How text is read.
#[derive(Clone, Copy, Default)]
pub struct Syntax {
    /// 2D cells are written (column, row).
    pub is_column_first: bool,
    /// `poset:FILE` and `graph:FILE` are refused.
    pub no_files: bool,
}

impl Syntax {
    /// For text from other people.
    pub const UNTRUSTED: Syntax = Syntax { is_column_first: false, no_files: true };
    pub fn position(self, text: &str) -> Result<Position> {
        if let Some(position) = plain_rows(text) {
            return Ok(position);
        }
        let spoken = spoken::written_form(text);
        let written = spoken.as_deref().unwrap_or(text.trim());
        self.position_after_moves(written).map_err(|error| error.within(format_args!("`{}`", excerpt(text))))
    }

    fn position_after_moves(self, text: &str) -> Result<Position> {
        let (keyword, body) = match text.split_once(':') {
            Some((word, body))
                if word.trim_end().trim_end_matches('6').chars().all(char::is_alphabetic) && !word.starts_with('6') =>
            {
                (word.trim_end(), body.trim())
            }
            _ => ("", text),
        };
        let keyword = keyword.to_lowercase();
        if keyword == "graph6" {
            return position_in_code(body, if self.no_files { MOST_UNTRUSTED_ELEMENTS } else { MAX_ELEMENTS });
        }
        if let Some(kind) = FileKind::named(&keyword) {
            if self.no_files {
                refuse!("{keyword} files cannot be read here; use the command line");
            }
            return position_in_file(kind, body);
        }
        let mut parts = body.split('@');
        let start = parts.next().unwrap_or_default();
        if body.matches('@').count() > MAX_PLAYED_MOVES {
            refuse!("more than {MAX_PLAYED_MOVES} moves follow the position; write the position they lead to");
        }
        let position = match keyword.as_str() {
            "" if text.starts_with(':') => refuse!("the name of the game is missing; {EXAMPLES}"),
            "" => chocolate(start)?,
            "divisors" => divisors(number(start)?)?,
            "subsets" => {
                Kind::Solid(Solid::full(&vec![2; super::build::dimensions(number(start)?)?], Labels::Subsets)).into()
            }
            "nim" => Kind::Nim(Nim::new(numbers(start)?)?).into(),
            "tokens" => tokens(start)?,
            _ => refuse!("there is no game `{}`; {EXAMPLES}", excerpt(&keyword)),
        };
        parts.try_fold(position, |position, text| position.play(&self.choice(&position, text)?))
    }

    /// Reads a move of the kind that `position` takes, without checking that it can be played.
    pub fn choice(self, position: &Position, text: &str) -> Result<Move> {
        let text = text.trim();
        Ok(match &position.kind {
            Kind::Diagram(_) if self.is_column_first => cell(text, 2)?.transposed(),
            Kind::Diagram(_) => cell(text, 2)?,
            Kind::Solid(solid) => match solid.labels() {
                Labels::Coordinates => cell(text, solid.sides().len())?,
                Labels::Divisors(_) => Move::Divisor(number(text)?),
                Labels::Subsets if matches!(text, "{}" | "[]") => Move::Subset(Vec::new()),
                Labels::Subsets => {
                    let mut members: Vec<u32> = parts_of_move(text)?.into_iter().map(saturated).collect();
                    members.sort_unstable();
                    Move::Subset(members)
                }
            },
            Kind::Poset(remainder) => remainder.poset().move_named(text),
            Kind::Nim(_) => match *parts_of_move(&spoken::written_move(text))? {
                [heap, count] => Move::Stones { heap: saturated(heap), count },
                _ => refuse!("a move here is a heap and a number of stones, such as 1:2"),
            },
            Kind::Tokens(_) if text.eq_ignore_ascii_case("pass") => Move::Pass,
            Kind::Tokens(_) => Move::Take(number(&spoken::written_move(text))?),
        })
    }
}

fn parts_of_move(text: &str) -> Result<Vec<u64>> {
    numbers(&text.replace(':', ","))
}

/// A number that is too large stays too large to be played.
fn saturated(number: u64) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

fn cell(text: &str, dimensions: usize) -> Result<Move> {
    let coordinates = parts_of_move(text)?;
    if coordinates.len() != dimensions {
        refuse!("a bite here has {dimensions} coordinates, such as {}", vec!["2"; dimensions].join(":"));
    }
    Ok(Move::Cell(coordinates.into_iter().map(saturated).collect()))
}

/// The start of `text`, safe to print.
pub fn excerpt(text: &str) -> String {
    const MOST: usize = 200;
    let start: String = text.trim().chars().take(MOST).collect();
    printable(&start) + if text.trim().len() > start.len() { "…" } else { "" }
}

fn number(text: &str) -> Result<u64> {
    let text = text.trim();
    if text.is_empty() {
        refuse!("a number is missing; {EXAMPLES}");
    }
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        refuse!("`{}` is not a whole number of 0 or more; {EXAMPLES}", excerpt(text));
    }
    text.parse().map_err(|_| {
        Error::bad_input(format!("{} is past the limit of {}; use a smaller number", excerpt(text), u64::MAX))
    })
}

fn without_brackets(text: &str) -> &str {
    let text = text.trim();
    inside_brackets(text).unwrap_or(text)
}

/// The items of a list. An empty item in the middle is kept, so that it is refused and not passed over.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let list = without_brackets(text).trim_end_matches(is_padding);
    list.split([',', ';', '，']).flat_map(|item| item.split_whitespace().chain(item.trim().is_empty().then_some("")))
}

fn numbers(text: &str) -> Result<Vec<u64>> {
    items(text).map(number).collect()
}

/// Without the space round each `sign`.
fn tightened(text: &str, sign: &str) -> String {
    joined(text.split(sign).map(str::trim), sign)
}

/// Falling lengths, with `^` for repeats; `None` if all are zero. `noun` names one of them in messages.
fn falling(text: &str, noun: &str) -> Result<Option<Diagram>> {
    let text = tightened(text, "^");
    let mut runs = Vec::new();
    for item in items(&text) {
        let (length, count) = item.split_once('^').unwrap_or((item, "1"));
        if length.len() == 3 && length.starts_with('0') {
            refuse!("`{}` looks like a group of thousands; write numbers without separators", excerpt(length));
        }
        runs.push((side(number(length)?)?, side(number(count)?)?));
    }
    diagram_of_runs(runs, noun)
}

/// A shortcut for the commonest form in a batch: a few positive lengths, longest first, with nothing but commas between.
pub fn plain_rows(text: &str) -> Option<Position> {
    const MOST_BYTES: usize = 256;
    const MOST_DIGITS: usize = 9;
    if text.len() > MOST_BYTES {
        return None;
    }
    let mut lengths = SmallVec::<[u32; 32]>::new();
    for digits in text.as_bytes().split(|&byte| byte == b',') {
        if digits.len() > MOST_DIGITS || *digits.first()? == b'0' {
            return None;
        }
        lengths.push(digits.iter().try_fold(0, |length, &digit| Some(10 * length + char::from(digit).to_digit(10)?))?);
    }
    lengths.is_sorted_by(|above, below| above >= below).then(|| Kind::Diagram(Diagram::from_rows(lengths)).into())
}

fn chocolate(text: &str) -> Result<Position> {
    const TIMES: [char; 5] = ['x', 'X', '×', '*', '✕'];

    let text = without_brackets(text);
    if text.contains(TIMES) {
        let sides: Result<Vec<u32>> = text.split(TIMES).map(|text| side(number(text)?)).collect();
        return Position::board(&sides?);
    }
    if !text.contains('/') {
        return Ok(Kind::Diagram(falling(text, "row")?.ok_or_else(empty_board)?).into());
    }
    let rows = text.trim_end().strip_suffix('/').unwrap_or(text).split('/').map(|row| falling(row, "stack"));
    stacked(rows.collect::<Result<_>>()?)
}

fn divisors(number: u64) -> Result<Position> {
    if number == 0 {
        refuse!("0 has infinitely many divisors; give a number of at least 1");
    }
    let factors = factorize64(number);
    let sides: Vec<u32> = factors.values().map(|&power| power as u32 + 1).collect();
    Ok(Kind::Solid(Solid::full(&sides, Labels::Divisors(factors.into_keys().collect()))).into())
}

fn tokens(text: &str) -> Result<Position> {
    const FORM: &str = "write it like tokens:31,take=3 or tokens:5,take=2,passes=1/0";
    let text = tightened(&tightened(text, "="), "/").to_lowercase();
    let mut items = items(&text);
    let count = number(items.next().unwrap_or_default())?;
    let mut take = None;
    let mut passes = None;
    for item in items {
        match item.split_once('=').map(|(name, value)| (name, value, value.split_once('/'))) {
            Some(("take", most, _)) if take.is_none() => take = Some(number(most)?),
            Some(("passes", _, Some((own, other)))) if passes.is_none() => {
                passes = Some([number(own)?, number(other)?])
            }
            _ => refuse!("`{}` is unknown, incomplete or repeated; {FORM}", excerpt(item)),
        }
    }
    match take {
        Some(take) if take > 0 && count > 0 => {
            Ok(Kind::Tokens(Tokens { count, take, passes: passes.unwrap_or_default() }).into())
        }
        _ => refuse!("the game needs at least 1 token and a `take` of at least 1; {FORM}"),
    }
}
