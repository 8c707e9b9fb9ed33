use std::{
    io,
    io::{BufRead, Read},
};

use crate::{
    Database, Error, Move, Position, Result,
    cli::picture,
    cli::{Common, Done, Failure, output::Output},
    front::Axes,
    position::{Kind, Labels, joined},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Side {
    #[value(aliases = ["you", "me", "person"])]
    Human,
    #[value(alias = "computer")]
    Engine,
}

/// Play a position against the engine or a second person
///
/// At the prompt, type a move, or `hint`, `undo` or `quit`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp play 4x5
  chomp play tokens:31,take=3 --first engine
  chomp play 3x3x3 --opponent human")]
pub struct Args {
    /// The position to start from
    #[arg(value_name = "POSITION", required = true)]
    position: Vec<String>,
    /// Who moves first against the engine
    #[arg(long, value_enum, default_value = "human")]
    first: Side,
    /// Who plays the other side
    #[arg(long, value_enum, default_value = "engine")]
    opponent: Side,
}

enum Choice {
    Move(Move),
    Undo,
    Quit,
}

struct Match<'a> {
    common: &'a Common,
    database: Database,
    /// Who makes the first move, and who the second.
    players: [(Side, &'static str); 2],
    /// Every position so far; the last is on the board.
    history: Vec<Position>,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let position = common.position(&self.position)?;
        let database = common.database()?;
        let you = (Side::Human, "You");
        let engine = (Side::Engine, "The engine");
        let players = match (self.opponent, self.first) {
            (Side::Human, _) => [(Side::Human, "Player 1"), (Side::Human, "Player 2")],
            (_, Side::Human) => [you, engine],
            (_, Side::Engine) => [engine, you],
        };
        if self.opponent == Side::Engine {
            // The engine must never miss a win, so it plays only where it can answer all that may follow.
            let mut start = position.clone();
            if self.first == Side::Engine
                && let Some(opening) = database.best_move(&position)?
            {
                start = position.play(&opening)?;
            }
            database.ensure_playable(&start)?;
            if start != position && !database.query_best_known(&position)?.is_complete() {
                out.text("The engine knows a winning opening of this board, though perhaps not every one.")?;
            }
        }
        out.text(format_args!("Type {}; or hint, undo or quit.", how_to_move(&position, out.axes)))?;
        Match { common, database, players, history: vec![position] }.play(out)
    }
}

fn how_to_move(position: &Position, axes: Axes) -> &'static str {
    match &position.kind {
        Kind::Diagram(_) if axes == Axes::ColumnRow => "a column and a row, such as 3 2",
        Kind::Diagram(_) => "a row and a column, such as 2 3",
        Kind::Solid(solid) => match solid.labels() {
            Labels::Coordinates => "a cell's coordinates, such as 2 1 2",
            Labels::Divisors(_) => "a divisor",
            Labels::Subsets => "a subset's members, such as 1 3",
        },
        Kind::Poset(_) => "the name of an element, a vertex or an edge a--b, in quotes if it is also a command",
        Kind::Nim(_) => "a heap and a number of stones, such as 1 2",
        Kind::Tokens(_) => "a number of tokens, or pass",
    }
}

impl Match<'_> {
    fn play(&mut self, out: &mut Output) -> Done {
        while let Some(position) = self.history.last().cloned() {
            let moves_made = self.history.len() - 1;
            let (side, name) = self.players[moves_made % 2];
            let (_, other) = self.players[1 - moves_made % 2];
            let last =
                if matches!(position.kind, Kind::Nim(_) | Kind::Tokens(_)) { "the last one" } else { "the poison" };
            let victory = format!("{other} {}.", if other == "You" { "win" } else { "wins" });
            out.text("")?;
            match picture::text::draw(&position, &[], None) {
                Some(drawing) => out.styled(&drawing)?,
                None => out.safe_text(position.brief())?,
            }
            if position.unsorted_moves().next().is_none() {
                let plight =
                    if position.poison_cells() == 0 { "cannot move".to_owned() } else { format!("must take {last}") };
                return out.text(format_args!("{name} {plight}. {victory}"));
            }
            let choice = match side {
                Side::Engine => self.database.best_move(&position)?.map_or(Choice::Quit, Choice::Move),
                Side::Human => self.ask(name, &position, out)?,
            };
            match choice {
                Choice::Quit => break,
                Choice::Undo => self.history.truncate(self.history.len() - self.moves_to_undo()),
                Choice::Move(choice) if position.is_fatal(&choice) => {
                    return out.text(format_args!("{name} took {last}. {victory}"));
                }
                Choice::Move(choice) => {
                    if side == Side::Engine {
                        out.safe_text(format_args!("{name} plays {}.", out.as_shown(&choice)))?;
                    }
                    self.history.push(position.play(&choice)?);
                }
            }
        }
        Ok(())
    }

    /// Against the engine, its reply is taken back too.
    fn moves_to_undo(&self) -> usize {
        if self.players.iter().all(|&(side, _)| side == Side::Human) { 1 } else { 2 }
    }

    /// Prompts until the answer can be acted on.
    fn ask(&self, name: &str, position: &Position, out: &mut Output) -> Result<Choice, Failure> {
        const LONGEST_LINE: u64 = 1 << 16;
        loop {
            out.styled(&format!("{name}> "))?;
            out.flush()?;
            let mut line = Vec::new();
            let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
            if read.map_err(|cause| Error::io("read", "standard input".as_ref(), cause))? == 0 {
                out.text("")?;
                return Ok(Choice::Quit);
            }
            let line = String::from_utf8_lossy(&line);
            let line = line.trim();
            let remark = match (line.to_lowercase().as_str(), self.legal_move(position, line)) {
                ("quit" | "exit", _) | ("q", Err(_)) => return Ok(Choice::Quit),
                ("undo", _) | ("u", Err(_)) if self.history.len() > self.moves_to_undo() => return Ok(Choice::Undo),
                ("undo", _) | ("u", Err(_)) => "There is no move to take back.".to_owned(),
                ("hint", _) | ("h", Err(_)) => self.hint(position, out),
                (_, Ok(choice)) => return Ok(Choice::Move(choice)),
                _ => {
                    format!("That is not a move here. Type {}; or hint, undo or quit.", how_to_move(position, out.axes))
                }
            };
            out.safe_text(remark)?;
        }
    }

    fn legal_move(&self, position: &Position, line: &str) -> Result<Move> {
        let text = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line);
        let choice = self.common.syntax().choice(position, text)?;
        if !position.is_fatal(&choice) {
            position.play(&choice)?;
        }
        Ok(choice)
    }

    fn hint(&self, position: &Position, out: &Output) -> String {
        match self.database.query_best_known(position) {
            Ok(answer) if answer.winning_moves.is_empty() => "Hint: every move loses against best play.".to_owned(),
            Ok(answer) => {
                let others = if answer.is_complete() { "" } else { ", and other moves may too" };
                format!("Hint: {} wins{others}.", joined(out.all_as_shown(&answer.winning_moves), " or "))
            }
            Err(error) => format!("No hint: {}", out.advice.applied_to(error)),
        }
    }
}
