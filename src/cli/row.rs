//! The row that `query` and `sample` print for one position.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{
    failure::Done,
    output::{Format, Output, moves_cell, or_blank},
    wide::Wide,
};
use crate::{
    Answer, Detail, Error, Move,
    cli::picture,
    front::{
        findings::{Findings, Wanted},
        picture::Stacks,
    },
    position::{FileKind, Kind, NamedPoset, joined},
    sources::Moves,
    units::counted,
};

/// What every row shows.
pub struct RowLayout {
    pub wanted: Wanted,
    pub wide: Option<Wide>,
    /// Text has a drawing, and not just one line.
    pub is_drawn: bool,
    pub has_error_column: bool,
}

pub struct Row<'a> {
    pub layout: &'a RowLayout,
    pub found: Findings,
}

impl RowLayout {
    /// One line for each position, with nothing optional.
    pub fn plain(detail: Detail, moves: Moves) -> RowLayout {
        let wanted = Wanted { detail, moves, has_depth: false, has_best_move: false };
        RowLayout { wanted, wide: None, is_drawn: false, has_error_column: false }
    }

    pub fn columns(&self) -> Vec<&str> {
        let mut columns = match &self.wide {
            Some(wide) => wide.names.iter().map(String::as_str).collect(),
            None => vec!["position"],
        };
        columns.extend(["outcome", "winning_moves", "grundy", "source"]);
        if self.wanted.detail.has_values() {
            columns.push("move_values");
        }
        if self.wanted.has_depth {
            columns.push("depth");
        }
        if self.wanted.moves == Moves::One {
            columns.push("complete");
        }
        if self.has_error_column {
            columns.push("error");
        }
        if self.wanted.has_best_move {
            columns.push("best_move");
        }
        columns
    }

    /// In the place of a row.
    pub fn print_failure(&self, line: u64, error: &Error, out: &mut Output) -> Done {
        #[derive(Serialize)]
        struct BadLine {
            line: u64,
            error: String,
        }
        let error = out.advice.applied_to(error);
        match out.format {
            Format::Json => out.json(&BadLine { line, error }),
            Format::Text => out.safe_text(format_args!("line {line}: error: {error}")),
            Format::Csv => {
                let mut row = Vec::new();
                for name in self.columns() {
                    row.push((name, if name == "error" { format!("line {line}: {error}") } else { String::new() }));
                }
                out.csv(&row)
            }
        }
    }
}

impl Row<'_> {
    pub fn print(mut self, out: &mut Output) -> Done {
        if self.layout.wanted.moves == Moves::None {
            self.found.answer.winning_moves.clear();
            self.found.answer.move_values = None;
        }
        self.found.best_move = self.found.best_move.map(|choice| out.as_shown(&choice));
        if out.format == Format::Text && self.layout.is_drawn && self.layout.wanted.moves != Moves::None {
            return self.print_drawn(out);
        }
        out.show_moves_of(&mut self.found.answer);
        match out.format {
            Format::Json => out.json(&self),
            Format::Csv => self.print_csv(out),
            Format::Text => out.safe_text(self.facts().join("; ")),
        }
    }

    fn print_drawn(mut self, out: &mut Output) -> Done {
        let Answer { position, winning_moves, move_values, .. } = &self.found.answer;
        let drawing = picture::text::draw(position, winning_moves, move_values.as_deref());
        let shows_values = drawing.is_some() && position.sides().len() == 2 && Stacks::of(position).is_some();
        let has_values = move_values.as_ref().is_some_and(|values| !values.is_empty());
        out.show_moves_of(&mut self.found.answer);
        for fact in self.facts() {
            out.safe_text(fact)?;
        }
        if has_values && !shows_values {
            out.safe_text(format_args!("value after each move: {}", self.listed_values(Move::to_string)))?;
        }
        out.styled(&drawing.unwrap_or_default())
    }

    fn print_csv(&self, out: &mut Output) -> Done {
        let answer = &self.found.answer;
        let mut numbers = self.layout.wide.iter().flat_map(|wide| wide.numbers(&answer.position));
        let mut row = Vec::new();
        for name in self.layout.columns() {
            let cell = match name {
                "position" => answer.position.to_string(),
                "outcome" => answer.outcome.to_string(),
                "winning_moves" => moves_cell(&answer.winning_moves),
                "grundy" => or_blank(answer.grundy),
                "source" => answer.source.to_string(),
                "move_values" => self.listed_values(Move::compact),
                "depth" => or_blank(self.found.depth),
                "complete" => answer.is_complete().to_string(),
                "best_move" => moves_cell(self.found.best_move.as_slice()),
                _ => or_blank(numbers.next()),
            };
            row.push((name, cell));
        }
        out.csv(&row)
    }

    fn facts(&self) -> Vec<String> {
        let Answer { position, outcome, winning_moves, grundy, source, .. } = &self.found.answer;
        let position = match &self.layout.wide {
            Some(wide) => joined(wide.numbers(position), " "),
            None if self.layout.is_drawn => position.brief(),
            None => position.to_string(),
        };
        let mut facts = vec![format!("{position}: {outcome} ({source})")];
        if !winning_moves.is_empty() {
            let others = if self.found.answer.is_complete() { "" } else { ", and perhaps others" };
            facts.push(format!("winning moves: {}{others}", joined(winning_moves, " ")));
        }
        if let Some(grundy) = grundy {
            facts.push(format!("Grundy value: {grundy}"));
        }
        if let Kind::Poset(remainder) = &self.found.answer.position.kind {
            facts.push(format!("read: {}", census(remainder.poset())));
        }
        match self.found.depth {
            Some(depth) => facts.push(format!("depth: {depth}")),
            None if self.layout.wanted.has_depth => facts.push("depth: too large a game to know".to_owned()),
            None => {}
        }
        if self.layout.wanted.has_best_move {
            let choice = self.found.best_move.as_ref().map_or("only the fatal one is left".to_owned(), Move::to_string);
            facts.push(format!("best move: {choice}"));
        }
        facts
    }

    fn listed_values(&self, name: fn(&Move) -> String) -> String {
        let values = self.found.answer.move_values.iter().flatten();
        joined(values.map(|(choice, value)| format!("{}={value}", name(choice))), " ")
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(wide) = &self.layout.wide else { return self.found.serialize(serializer) };
        let mut map = serializer.serialize_map(None)?;
        for (name, number) in wide.names.iter().zip(wide.numbers(&self.found.answer.position)) {
            map.serialize_entry(name, &number)?;
        }
        self.found.serialize_fields(&mut map)?;
        map.end()
    }
}

/// What was read, so that a person can see a misreading.
fn census(named: &NamedPoset) -> String {
    let lower = named.poset().lower();
    let minimal = lower.iter().filter(|lower| lower.is_empty()).count();
    let counts = match named.kind {
        FileKind::Graph => [counted(minimal, "vertex", "vertices"), counted(lower.len() - minimal, "edge", "edges")],
        FileKind::Poset => {
            let poisons = usize::from(named.poison().is_some());
            let covers = lower.iter().map(Vec::len).sum::<usize>() + poisons * minimal;
            [
                counted(lower.len() + poisons, "element", "elements"),
                counted(covers, "covering relation", "covering relations"),
            ]
        }
    };
    counts.join(", ")
}
