//! Tells titles and headers from positions, and finds the columns that hold the position.

use super::Written;
use crate::{
    Result,
    error::refuse,
    position::{KEYWORDS, files::lines::content, joined, printable},
};

const ROWS: [&str; 5] = ["rows", "nrows", "numrows", "rowcount", "height"];
const COLUMNS: [&str; 8] = ["columns", "cols", "col", "ncols", "numcols", "columncount", "colcount", "width"];
/// These could be the third side of a box, or something else.
const THIRD_SIDES: [&str; 4] = ["layers", "depth", "length", "thickness"];
/// With 1, 2, 3 and so on behind them, these name row lengths. Only the first may have other columns beside it.
const NUMBERED_ROWS: [&str; 8] = ["row", "r", "length", "len", "l", "lambda", "a", "p"];
/// These name row lengths where they are the whole header.
const LISTED_ROWS: [&str; 4] =
    ["a b c d e f g h i j k l", "p q r s t u", "first second third fourth fifth sixth", "top middle bottom"];

/// Whether the line does not begin like a position: with a number and a separator, a bracket, or a game's name.
pub fn may_be_heading(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"([{".contains(c)).to_lowercase();
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    if word.is_empty() {
        // As in `2026 class list`.
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(' ');
        return after_number.is_some_and(|rest| {
            rest.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2 && !rest.starts_with("by ")
        });
    }
    let is_game = KEYWORDS.iter().any(|keyword| strsim::damerau_levenshtein(word, keyword) <= keyword.len() / 3);
    let has_tight_colon = rest.strip_prefix(':').is_some_and(|body| body.starts_with(|c: char| !c.is_whitespace()));
    let has_body = rest.is_empty() || rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || ":=".contains(c));
    !(has_tight_colon || is_game && has_body)
}

/// A title has two words, or one word and at most one number. A word has three bytes or more of letters.
pub fn is_title(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 3).count();
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
    words >= 2 || words == 1 && numbers <= 1
}

/// Whether there are several cells, each of them empty or one or two words that begin with a letter.
pub fn could_be_column_names(cells: &[String]) -> bool {
    let is_name = |cell: &&String| cell.starts_with(char::is_alphabetic) && cell.split_whitespace().count() <= 2;
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    cells.iter().skip(1).any(|cell| !cell.is_empty()) && filled.all(|cell| is_name(&cell))
}

/// Capitals, spaces and punctuation do not tell names apart.
fn simplified(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

enum Meaning {
    /// The cell is a position. With `has_rival`, other columns could be meant, so a bare number is not believed.
    Position {
        column: usize,
        has_rival: bool,
    },
    Sides([usize; 2]),
    RowLengths(Vec<usize>),
}

pub struct Columns {
    meaning: Meaning,
    /// The cells in the header, and how many of them come up to its last name.
    count: usize,
    named: usize,
    delimiter: u8,
}

impl Columns {
    /// `None` if the header names no columns that are known, or not all that are `wanted`.
    pub fn named(header: &[String], wanted: &[String], delimiter: u8) -> Result<Option<Columns>> {
        let names: Vec<String> = header.iter().map(|name| simplified(name)).collect();
        let named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let meaning =
            if wanted.is_empty() { known_meaning(&names[..named])? } else { wanted_meaning(header, &names, wanted)? };
        // Words with spaces between them are a title, unless they can only be the names of columns.
        let is_title = |meaning: &Meaning| {
            delimiter == b' ' && wanted.is_empty() && matches!(meaning, Meaning::Position { .. }) && named > 1
        };
        Ok(meaning.filter(|meaning| !is_title(meaning)).map(|meaning| Columns {
            meaning,
            count: header.len(),
            named,
            delimiter,
        }))
    }

    pub fn are_sides(&self) -> bool {
        matches!(self.meaning, Meaning::Sides(_))
    }

    /// Under a single name, row lengths need no quotes.
    pub fn is_whole_line(&self) -> bool {
        self.named == 1
    }

    /// `None` for a row that is empty or commented out.
    pub fn position_in(&self, cells: &[String]) -> Result<Option<Written>> {
        let cell = |column: usize| cells.get(column).map_or("", |cell| content(cell));
        let is_commented = |column| column == 0 && cells[0].starts_with('#');
        if cells.iter().all(String::is_empty) {
            return Ok(None);
        }
        let (columns, separator) = match self.meaning {
            Meaning::Position { column, .. } if is_commented(column) => return Ok(None),
            Meaning::Position { column, has_rival } => {
                let is_number = cell(column).parse::<u64>().is_ok();
                let next = cell(column + 1);
                let could_go_on = next.starts_with(|c: char| c.is_ascii_digit())
                    || next.starts_with("take")
                    || next.starts_with("passes");
                let is_surplus =
                    cells.len() > self.count || cells.iter().skip(self.named).any(|cell| !content(cell).is_empty());
                if is_surplus && (is_number && column > 0 || could_go_on)
                    || cells.len() < self.named && is_number && could_go_on
                {
                    let delimiter = printable(&char::from(self.delimiter).to_string());
                    refuse!(
                        "the row has {} cells under {} names; put quotes round a cell that has a `{delimiter}` in it",
                        cells.len(),
                        self.named
                    );
                }
                if has_rival && is_number {
                    refuse!(
                        "`{}` could be a position or a label; name the position's columns with --columns",
                        cell(column)
                    );
                }
                if cell(column).is_empty() {
                    refuse!("column {} is empty, where the header puts the position; fill it in", column + 1);
                }
                return Ok(Some(Written::Cell(cell(column).to_owned())));
            }
            Meaning::Sides(ref columns) => (&columns[..], "x"),
            Meaning::RowLengths(ref columns) => (&columns[..], ","),
        };
        if columns.iter().any(|&column| is_commented(column)) {
            return Ok(None);
        }
        let is_number = |column: &usize| cell(*column).bytes().all(|byte| byte.is_ascii_digit());
        if cells.iter().skip(self.named).any(|cell| !content(cell).is_empty()) || !columns.iter().all(is_number) {
            refuse!(
                "the row does not have a whole number under each name; mend it, or choose other columns with --columns"
            );
        }
        Ok(Some(Written::Cell(joined(columns.iter().map(|&column| cell(column)), separator))))
    }
}

/// The one column that has one of these names.
fn find(names: &[String], any_of: &[&str]) -> Result<Option<usize>> {
    let mut found = (0..names.len()).filter(|&column| any_of.contains(&&*names[column]));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            refuse!(
                "columns {} and {} could both be `{}`; rename one, or choose with --columns",
                first + 1,
                second + 1,
                any_of[0]
            )
        }
        (first, _) => Ok(first),
    }
}

fn sides(names: &[String]) -> Result<Option<[usize; 2]>> {
    Ok(find(names, &ROWS)?.zip(find(names, &COLUMNS)?).map(<[usize; 2]>::from))
}

fn known_meaning(names: &[String]) -> Result<Option<Meaning>> {
    if let Some(column) = find(names, &["position", "positions"]).unwrap_or(find(names, &["position"])?) {
        // In what `solve` and `stats` print, `positions` is a count.
        if names[column] == "position" || find(names, &["board", "cells"]).is_ok_and(|other| other.is_none()) {
            return Ok(Some(Meaning::Position { column, has_rival: false }));
        }
    }
    let numbered = |stem: &str| {
        (1..).map_while(|row| names.iter().position(|name| *name == format!("{stem}{row}"))).collect::<Vec<_>>()
    };
    let is_all = |(place, columns): &(usize, Vec<usize>)| {
        let stem = NUMBERED_ROWS[*place];
        let like_it = names
            .iter()
            .filter(|name| name.strip_prefix(stem).is_some_and(|number| number.parse::<u32>().is_ok()))
            .count();
        !columns.is_empty() && columns.len() == if *place == 0 { like_it } else { names.len() }
    };
    let is_listed = names.len() > 1 && LISTED_ROWS.iter().any(|list| list.split(' ').take(names.len()).eq(names));
    let rows = NUMBERED_ROWS.map(numbered).into_iter().enumerate().find(is_all).map(|(_, columns)| columns);
    let rows = rows.or_else(|| is_listed.then(|| (0..names.len()).collect()));
    Ok(match (find(names, &["board", "boards"])?, rows, sides(names)?) {
        (Some(column), rows, sides) => Some(Meaning::Position { column, has_rival: rows.is_some() || sides.is_some() }),
        (None, Some(_), Some(_)) => refuse!("the header has both row lengths and sides; choose with --columns"),
        (None, Some(rows), None) => Some(Meaning::RowLengths(rows)),
        (None, None, Some(_)) if names.iter().any(|name| THIRD_SIDES.contains(&&**name)) => {
            refuse!(
                "the header could give boards or boxes; choose two sides with --columns, or write boxes like 3x3x3 under `position`"
            )
        }
        (None, None, sides) => sides.map(Meaning::Sides),
    })
}

fn wanted_meaning(header: &[String], names: &[String], wanted: &[String]) -> Result<Option<Meaning>> {
    let column = |name: &String| match find(header, &[name.trim()])? {
        None => find(names, &[&simplified(name)]),
        exact => Ok(exact),
    };
    let Some(columns) = wanted.iter().map(column).collect::<Result<Option<Vec<usize>>>>()? else { return Ok(None) };
    let chosen: Vec<String> = columns.iter().map(|&column| names[column].clone()).collect();
    Ok(Some(match (&columns[..], sides(&chosen)?) {
        (&[column], _) => Meaning::Position { column, has_rival: false },
        ([_, _], Some(sides)) => Meaning::Sides(sides.map(|side| columns[side])),
        _ => Meaning::RowLengths(columns),
    }))
}
