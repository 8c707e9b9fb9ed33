use std::{
    io,
    io::{BufRead, Read},
};

use crate::{
    Database, Decision, Error, Move, Position, Result,
    cli::picture,
    cli::{Common, Done, Failure, output::Output},
    front::{
        Axes,
        rules::{rule, spoken},
        unless_unknown,
    },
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
/// At the prompt, type a move, or `hint`, `undo`, `help` or `quit`.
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
        out.safe_text(rule(&position, "P"))?;
        if self.opponent == Side::Engine {
            warn_of_limits(&database, &position, self.first, out)?;
        }
        out.text(prompt(&position, out.axes))?;
        Match { common, database, players, history: vec![position] }.play(out)
    }
}

fn warn_of_limits(database: &Database, position: &Position, first: Side, out: &mut Output) -> Done {
    let mut start = position.clone();
    if first == Side::Engine
        && let Some(opening) = unless_unknown(database.best_move(position))?.flatten()
    {
        start = position.play(&opening)?;
    }
    if unless_unknown(database.ensure_playable(&start))?.is_none() {
        return out.text("This game is too large for the engine. Where it cannot decide, it guesses, and says so.");
    }
    if start != *position && !database.query_best_known(position)?.is_complete() {
        out.text("The engine knows a winning opening of this board, though perhaps not every one.")?;
    }
    Ok(())
}

fn prompt(position: &Position, axes: Axes) -> String {
    format!("Type {}; or hint, undo, help or quit.", how_to_move(position, axes))
}

fn how_to_move(position: &Position, axes: Axes) -> String {
    match &position.kind {
        Kind::Diagram(_) if axes == Axes::ColumnRow => "a column and a row, such as 3 2".to_owned(),
        Kind::Diagram(_) => "a row and a column, such as 2 3".to_owned(),
        Kind::Solid(solid) => match solid.labels() {
            Labels::Coordinates => format!("a cell's coordinates, such as {}", joined(solid.sides(), " ")),
            Labels::Divisors(_) => "a divisor".to_owned(),
            Labels::Subsets => "a subset's members, such as 1 3".to_owned(),
        },
        Kind::Poset(_) => {
            "the name of an element, a vertex or an edge a--b, in quotes if it is also a command".to_owned()
        }
        Kind::Nim(_) => "a heap and a number of stones, such as 1 2 or \"2 from heap 1\"".to_owned(),
        Kind::Tokens(tokens) => {
            let passing = if tokens.passes[0] > 0 { ", or pass" } else { "" };
            format!("a number of tokens from 1 to {}{passing}", tokens.take.min(tokens.count))
        }
    }
}

/// With its meaning, where two numbers could be read either way.
fn glossed(choice: &Move, out: &Output) -> String {
    match choice {
        Move::Stones { .. } => format!("{choice}, which takes {}", spoken(choice)),
        _ => out.as_shown(choice).to_string(),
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
                Side::Engine => self.engines_move(&position, out)?,
                Side::Human => self.ask(name, &position, out)?,
            };
            match choice {
                Choice::Quit => break,
                Choice::Undo => self.history.truncate(self.history.len() - self.moves_to_undo()),
                Choice::Move(choice) if position.is_fatal(&choice) => {
                    return out.text(format_args!("{name} took {last}. {victory}"));
                }
                Choice::Move(choice) => self.history.push(position.play(&choice)?),
            }
        }
        Ok(())
    }

    fn engines_move(&self, position: &Position, out: &mut Output) -> Result<Choice, Failure> {
        out.flush()?;
        let Decision { r#move: Some(choice), is_guess } = self.database.choose_move(position)? else {
            return Ok(Choice::Quit);
        };
        let doubt = if is_guess { " That is a guess, since the position was too large to decide." } else { "" };
        out.safe_text(format_args!("The engine plays {}.{doubt}", glossed(&choice, out)))?;
        Ok(Choice::Move(choice))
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
                ("help", _) | ("?" | "rules", Err(_)) => {
                    out.safe_text(rule(&self.history[0], "P"))?;
                    out.text("hint names the winning moves, undo takes your last move back, and quit ends the game.")?;
                    prompt(position, out.axes)
                }
                (_, Ok(choice)) => return Ok(Choice::Move(choice)),
                (_, Err(Some(reason))) => format!("That is not a move here: {reason}."),
                (_, Err(None)) => format!("That is not a move here. {}", prompt(position, out.axes)),
            };
            out.safe_text(remark)?;
        }
    }

    /// The error is the reason why the move cannot be played, or `None` if the line is no move at all.
    fn legal_move(&self, position: &Position, line: &str) -> Result<Move, Option<String>> {
        let text = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line);
        let choice = self.common.syntax().choice(position, text).map_err(|_| None)?;
        if position.is_fatal(&choice) || position.play(&choice).is_ok() {
            return Ok(choice);
        }
        Err(Some(position.obstacle(&choice)))
    }

    fn hint(&self, position: &Position, out: &Output) -> String {
        match self.database.query_best_known(position) {
            Ok(answer) if answer.winning_moves.is_empty() => "Hint: every move loses against best play.".to_owned(),
            Ok(answer) => {
                let others = if answer.is_complete() { "" } else { ", and other moves may too" };
                let gloss = match &answer.winning_moves[0] {
                    first @ Move::Stones { .. } => format!(" {first} takes {}.", spoken(first)),
                    _ => String::new(),
                };
                format!("Hint: {} wins{others}.{gloss}", joined(out.all_as_shown(&answer.winning_moves), " or "))
            }
            Err(error) => format!("No hint: {}", out.advice.applied_to(error)),
        }
    }
}
