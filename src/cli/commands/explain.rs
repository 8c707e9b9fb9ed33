use crate::{
    Move, Outcome,
    cli::{
        Common, Done,
        failure::note,
        output::{Format, Output, or_blank},
    },
    database::explain::{Explanation, Stealing, TokenRow},
    picture,
    position::{joined, printable},
};

/// Show a winning move, and the answer to each reply
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp explain 4x5\n  chomp explain tokens:12,take=3,passes=1/1")]
pub struct Args {
    /// The position to explain
    #[arg(value_name = "POSITION", required = true)]
    position: Vec<String>,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let position = common.position(&self.position)?;
        let mut explanation = common.database()?.explain(&position)?;
        let drawing = picture::text::draw(&position, &explanation.answer.winning_moves, None);
        show_on_axes(&mut explanation, out);
        if let Some(error) = &explanation.obstacle {
            note!("note: the replies cannot be listed: {}", printable(&error.to_string()));
        }
        match out.format {
            Format::Json => out.json(&explanation),
            Format::Csv => {
                out.header(["move", "reply", "answer"])?;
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
                    out.text(picture::PARTIAL)?;
                }
                out.styled(&drawing.unwrap_or_default())?;
                if let Some(stealing) = &explanation.strategy_stealing {
                    print_stealing(stealing, explanation.r#move.as_ref(), out)?;
                }
                print_replies(&explanation, out)?;
                print_table(&explanation.table, out)
            }
        }
    }
}

fn show_on_axes(explanation: &mut Explanation, out: &Output) {
    explanation.answer.show_on(out.axes);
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
    out.text(format_args!("\nGale's strategy-stealing argument: try the far corner, {corner}."))?;
    match chosen.filter(|_| !corner_wins) {
        None => out.text("Here it wins, so there is nothing to steal."),
        Some(reply) => out.text(format_args!(
            "Here it loses to the reply {reply}. But {reply} removes the corner as well, so played first it leaves\n\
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

fn print_table(table: &[TokenRow], out: &mut Output) -> Done {
    let Some(first) = table.first() else { return Ok(()) };
    let passes = table.iter().map(|row| format!("{:>4}", joined(row.passes, "/")));
    out.text("\nThe outcome for the player to move, by tokens left and by passes (mover's/opponent's):")?;
    out.text(format_args!("tokens  {}", joined(passes, " ")))?;
    for index in 0..first.outcomes.len() {
        let outcomes = table.iter().map(|row| if row.outcomes[index] == Outcome::Win { " win" } else { "loss" });
        out.text(format_args!("{:>6}  {}", index + 1, joined(outcomes, " ")))?;
    }
    Ok(())
}
