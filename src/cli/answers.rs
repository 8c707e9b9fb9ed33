//! Asks about one position, and prints the row of `query`.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{
    Done, Failure,
    output::{Format, Output, moves_cell, or_blank},
    wide::Wide,
};
use crate::{
    Answer, Database, Detail, Error, Evaluation, Move, Position, Result, answer::serialize_findings, database::Effort,
    picture, picture::Stacks, position::joined,
};

/// What is asked of every position, and how it is shown.
pub struct Question<'a> {
    pub database: &'a Database,
    pub detail: Detail,
    pub depth: bool,
    pub outcome_only: bool,
    pub wide: Option<Wide>,
    /// Text has a drawing, and not just one line.
    pub is_drawn: bool,
    pub has_error_column: bool,
}

/// Without `answer`, the moves were not asked for.
struct Row<'a> {
    question: &'a Question<'a>,
    position: &'a Position,
    evaluation: Evaluation,
    answer: Option<Answer>,
    depth: Option<u32>,
}

impl Question<'_> {
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let position = self
            .wide
            .iter()
            .flat_map(|wide| &wide.names)
            .map(String::as_str)
            .chain(self.wide.is_none().then_some("position"));
        let optional =
            [("move_values", self.detail.has_values()), ("depth", self.depth), ("error", self.has_error_column)];
        position
            .chain(["outcome", "winning_moves", "grundy", "source"])
            .chain(optional.into_iter().filter_map(|(name, is_wanted)| is_wanted.then_some(name)))
    }

    /// Prints the row, unless it takes more effort than this; returns whether it did.
    pub fn answer(&self, position: &Position, effort: Effort, out: &mut Output) -> Result<bool, Failure> {
        let found = match self.outcome_only {
            true => self.database.evaluate_with(position, self.detail, effort)?.map(|evaluation| (evaluation, None)),
            false => self
                .database
                .query_with(position, self.detail, effort)?
                .map(|answer| (answer.evaluation(), Some(answer))),
        };
        let Some((evaluation, answer)) = found else {
            return if effort == Effort::Solve {
                Err(self.database.not_in_tables(position, self.detail).into())
            } else {
                Ok(false)
            };
        };
        let depth = self.depth.then(|| self.database.depth(position)).flatten();
        Row { question: self, position, evaluation, answer, depth }.print(out).map(|()| true)
    }

    pub fn print_failure(&self, line: u64, error: &Error, out: &mut Output) -> Done {
        #[derive(Serialize)]
        struct BadLine {
            line: u64,
            error: String,
        }
        let cell = |name| (name, if name == "error" { format!("line {line}: {error}") } else { String::new() });
        match out.format {
            Format::Json => out.json(&BadLine { line, error: error.to_string() }),
            Format::Csv => out.csv(&self.columns().map(cell).collect::<Vec<_>>()),
            Format::Text => out.safe_text(format_args!("line {line}: error: {error}")),
        }
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match &self.question.wide {
            Some(wide) => wide
                .names
                .iter()
                .zip(wide.numbers(self.position))
                .try_for_each(|(name, number)| map.serialize_entry(name, &number))?,
            None => map.serialize_entry("position", &self.position.to_string())?,
        }
        serialize_findings(&mut map, self.evaluation, self.answer.as_ref(), self.question.detail)?;
        if self.question.depth {
            map.serialize_entry("depth", &self.depth)?;
        }
        map.end()
    }
}

impl Row<'_> {
    fn winning_moves(&self) -> &[Move] {
        self.answer.as_ref().map_or(&[], |answer| &answer.winning_moves)
    }

    fn move_values(&self) -> Option<&[(Move, u64)]> {
        self.answer.as_ref()?.move_values.as_deref()
    }

    fn listed_values(&self, name: fn(&Move) -> String) -> String {
        joined(self.move_values().into_iter().flatten().map(|(choice, value)| format!("{}={value}", name(choice))), " ")
    }

    fn print(mut self, out: &mut Output) -> Done {
        let is_drawn = out.format == Format::Text && self.question.is_drawn && self.answer.is_some();
        let drawing =
            is_drawn.then(|| picture::text::draw(self.position, self.winning_moves(), self.move_values())).flatten();
        if let Some(answer) = self.answer.as_mut().filter(|_| out.xy) {
            answer.winning_moves = out.all_as_shown(&answer.winning_moves);
            answer.move_values.iter_mut().flatten().for_each(|(choice, _)| *choice = choice.transposed());
            answer.move_values.iter_mut().for_each(|values| values.sort());
        }
        match out.format {
            Format::Json => out.json(&self),
            Format::Csv => self.print_csv(out),
            Format::Text if !is_drawn => out.safe_text(self.facts().join("; ")),
            Format::Text => {
                let mut facts = self.facts();
                let shows_values =
                    drawing.is_some() && self.position.sides().len() == 2 && Stacks::of(self.position).is_some();
                if !shows_values && self.move_values().is_some_and(|values| !values.is_empty()) {
                    facts.push(format!("value after each move: {}", self.listed_values(Move::to_string)));
                }
                facts.into_iter().try_for_each(|fact| out.safe_text(fact))?;
                out.styled(&drawing.unwrap_or_default())
            }
        }
    }

    fn print_csv(&self, out: &mut Output) -> Done {
        let mut numbers = self.question.wide.iter().flat_map(|wide| wide.numbers(self.position));
        let cell = |name| match name {
            "position" => self.position.to_string(),
            "outcome" => self.evaluation.outcome.to_string(),
            "winning_moves" => moves_cell(self.winning_moves()),
            "grundy" => or_blank(self.evaluation.grundy),
            "source" => self.evaluation.source.to_string(),
            "move_values" => self.listed_values(Move::compact),
            "depth" => or_blank(self.depth),
            _ => or_blank(numbers.next()),
        };
        out.csv(&self.question.columns().zip(self.question.columns().map(cell)).collect::<Vec<_>>())
    }

    fn facts(&self) -> Vec<String> {
        let Evaluation { outcome, grundy, source } = self.evaluation;
        let moves = self.winning_moves();
        let position = self
            .question
            .wide
            .as_ref()
            .map_or_else(|| self.position.to_string(), |wide| joined(wide.numbers(self.position), " "));
        let depth =
            || self.depth.map_or("depth: too large a game to know".to_owned(), |depth| format!("depth: {depth}"));
        let facts = [
            Some(format!("{position}: {outcome} ({source})")),
            (!moves.is_empty()).then(|| format!("winning moves: {}", joined(moves, " "))),
            grundy.map(|grundy| format!("Grundy value: {grundy}")),
            self.question.depth.then(depth),
        ];
        facts.into_iter().flatten().collect()
    }
}
