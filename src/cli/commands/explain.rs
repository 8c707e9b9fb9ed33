use serde_json::json;

use crate::{
    BiteStatus, Database, Error, Explanation, Move, Outcome, Position, Source, Stealing, TokenRow,
    cli::picture,
    cli::{
        Common, Done,
        failure::note,
        output::{Format, Output, or_blank},
    },
    front::{is_open_board, picture::PARTIAL},
    position::{Kind, Tokens, joined, printable},
};

/// Show a winning move, and the answer to each reply
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp explain 4x5\n  chomp explain tokens:12,take=3,passes=1/1")]
pub struct Args {
    /// The position to explain
    #[arg(value_name = "POSITION", required = true)]
    position: Vec<String>,
}

const COLUMNS: [&str; 3] = ["move", "reply", "answer"];

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let position = common.position(&self.position)?;
        let database = common.database()?;
        let mut explanation = match database.explain(&position) {
            Err(error) if is_open_board(&position, &error) => {
                return print_open_board(&database, &position, &error, out);
            }
            explanation => explanation?,
        };
        let drawing = picture::text::draw(&position, &explanation.answer.winning_moves, None);
        show_on_axes(&mut explanation, out);
        if let Some(error) = &explanation.obstacle {
            note!("note: the replies cannot be listed: {}", printable(&out.advice.applied_to(error)));
        }
        match out.format {
            Format::Json => out.json(&explanation),
            Format::Csv => {
                out.header(COLUMNS)?;
                let first = or_blank(explanation.r#move.as_ref().map(Move::compact));
                for exchange in explanation.replies.iter().flatten() {
                    out.csv(&[
                        ("move", first.clone()),
                        ("reply", exchange.reply.compact()),
                        ("answer", exchange.answer.compact()),
                    ])?;
                }
                Ok(())
            }
            Format::Text => {
                out.safe_text(format_args!(
                    "{} is a {} for the player to move.",
                    position.brief(),
                    explanation.answer.outcome
                ))?;
                if !explanation.answer.is_complete() {
                    out.text(PARTIAL)?;
                }
                out.styled(&drawing.unwrap_or_default())?;
                if let Some(stealing) = &explanation.strategy_stealing {
                    print_stealing(stealing, explanation.r#move.as_ref(), out)?;
                }
                if !explanation.principle.is_empty() {
                    out.text(format_args!("\n{}", explanation.principle.join("\n")))?;
                }
                if let Kind::Nim(_) = position.kind {
                    out.text("A move is written (heap,stones), so (1,2) takes 2 stones from heap 1.")?;
                }
                print_replies(&explanation, out)?;
                match position.kind {
                    Kind::Tokens(game) => print_table(&explanation.table, game, out),
                    _ => Ok(()),
                }
            }
        }
    }
}

/// Gale's argument holds for every full board, and its bites show how far the search for the move has come.
fn print_open_board(database: &Database, board: &Position, advice: &Error, out: &mut Output) -> Done {
    match out.format {
        Format::Text => {
            out.safe_text(format_args!(
                "{} is a win for the player to move, but no winning move is known.",
                board.brief()
            ))?;
            out.text(
                "Gale's argument proves that one exists: if the far corner loses, the reply to it wins at once.\n",
            )?;
            super::bites::print_text(database, board, out)?;
        }
        Format::Json => {
            let map = database.bite_map(board)?;
            let [refuted, open] = [BiteStatus::Refuted, BiteStatus::Open].map(|status| map.moves(status).count());
            out.json(&json!({
                "position": board, "outcome": Outcome::Win, "winning_moves": [], "grundy": null, "source": Source::Theorem,
                "complete": false, "move": null, "replies": null, "replies_are_complete": false,
                "refuted_bites": refuted, "open_bites": open,
            }))?;
        }
        Format::Csv => out.header(COLUMNS)?,
    }
    out.flush()?;
    note!("note: {}", printable(&out.advice.applied_to(advice)));
    Ok(())
}

fn show_on_axes(explanation: &mut Explanation, out: &Output) {
    out.show_moves_of(&mut explanation.answer);
    let mut moves: Vec<&mut Move> = explanation.r#move.iter_mut().collect();
    for exchange in explanation.replies.iter_mut().flatten() {
        moves.extend([&mut exchange.reply, &mut exchange.answer]);
    }
    if let Some(stealing) = &mut explanation.strategy_stealing {
        moves.push(&mut stealing.corner);
        moves.extend(&mut stealing.refutations);
    }
    for choice in moves {
        *choice = out.as_shown(choice);
    }
}

/// The move that is stolen is the one that the replies follow.
fn print_stealing(Stealing { corner, corner_wins, .. }: &Stealing, chosen: Option<&Move>, out: &mut Output) -> Done {
    let (title, noun) = match corner {
        Move::Divisor(_) => ("the greatest divisor", "it"),
        Move::Subset(_) => ("the whole set", "it"),
        _ => ("the far corner", "the corner"),
    };
    out.text(format_args!("\nGale's strategy-stealing argument: try {title}, {corner}."))?;
    match chosen.filter(|_| !corner_wins) {
        None => out.text("Here it wins, so there is nothing to steal."),
        Some(reply) => out.text(format_args!(
            "Here it loses to the reply {reply}. But {reply} removes {noun} as well, so played first it leaves\n\
             the same position: the first player steals {reply} and wins."
        )),
    }
}

fn print_replies(explanation: &Explanation, out: &mut Output) -> Done {
    let opening = explanation.r#move.as_ref().map(|choice| format!("Play {choice}. "));
    let rest = match (explanation.replies.as_deref(), &opening) {
        (None, _) => "",
        (Some([]), Some(_)) => "The opponent is left with only the fatal move.",
        (Some([]), None) => "Only the fatal move is left.",
        (_, Some(_)) => "Then every reply has an answer:",
        (_, None) => "Every move has an answer:",
    };
    out.text("")?;
    out.safe_text((or_blank(opening) + rest).trim_end())?;
    for exchange in explanation.replies.iter().flatten() {
        out.safe_text(format_args!("  {} -> {}", exchange.reply, exchange.answer))?;
    }
    if explanation.replies.is_some() && !explanation.replies_are_complete {
        out.text("  and more, too many to list; `chomp query` answers any of them")?;
    }
    Ok(())
}

fn print_table(table: &[TokenRow], game: Tokens, out: &mut Output) -> Done {
    let Some(last) = table.last() else { return Ok(()) };
    if game.passes == [0, 0] {
        out.text("\nThe outcome for the player to move, by tokens left:")?;
    } else {
        let passes = table.iter().map(|row| format!("{:>4}", joined(row.passes, "/")));
        out.text("\nThe outcome for the player to move, by tokens left and by passes (mover's/opponent's):")?;
        out.text(format_args!("tokens  {}", joined(passes, " ")))?;
    }
    let most_tokens = last.outcomes.len();
    for index in 0..most_tokens {
        let outcomes = table.iter().map(|row| if row.outcomes[index] == Outcome::Win { " win" } else { "loss" });
        out.text(format_args!("{:>6}  {}", index + 1, joined(outcomes, " ")))?;
    }
    if game.count > most_tokens as u64 {
        out.text(format_args!("The table stops at {most_tokens} tokens."))?;
    }
    if game.passes.iter().any(|&count| count > last.passes[0]) {
        out.text(format_args!("The table stops at {} passes.", last.passes[0]))?;
    }
    Ok(())
}
