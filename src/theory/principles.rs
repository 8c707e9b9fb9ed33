//! The theorems on Nim and the token game, in words for a learner and with the figures of one position.

use std::cmp::Ordering;

use crate::position::{Nim, Tokens, joined};

/// A sum of more heaps would fill the screen.
const MOST_TERMS: usize = 20;

pub fn of_nim(nim: &Nim) -> Vec<String> {
    let heaps = nim.heaps();
    let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
    let terms = if (2..=MOST_TERMS).contains(&heaps.len()) { joined(heaps, " xor ") + " = " } else { String::new() };
    let mut sentences = vec![
        format!("The nim-sum adds the heaps in binary without carries. Here it is {terms}{sum}."),
        "While some heap has more than one stone, you win by leaving a nim-sum of 0.".to_owned(),
        "The end of the game differs, since the last stone loses: where your move leaves no heap of more than one stone, \
         leave an odd number of heaps."
            .to_owned(),
    ];
    if heaps.iter().filter(|&&heap| heap > 1).count() <= 1 {
        sentences.push("This position has come to that end.".to_owned());
    }
    sentences
}

pub fn of_tokens(&Tokens { count, take, passes: [own, other] }: &Tokens) -> Vec<String> {
    let period = u128::from(take) + 1;
    let is_on_beat = (u128::from(count) - 1) % period == 0;
    let rule = format!(
        "leave a number of tokens that is 1 modulo {period}, such as 1, {} or {}. Whatever the opponent takes, take the \
         rest of {period}, until only the last token is left.",
        period + 1,
        2 * period + 1
    );
    let count_now = format!("Here {count} is {} modulo {period}.", u128::from(count) % period);
    if own == 0 && other == 0 {
        return vec![format!("The rule is to {rule}"), count_now];
    }
    let on_passing = match own.cmp(&other) {
        Ordering::Less => "The opponent has more passes, and so can answer anything.",
        Ordering::Equal if is_on_beat => "The passes are equal, so a pass would only leave the opponent with more.",
        Ordering::Equal => "Passing at once throws the win away, since the opponent would then have more passes.",
        Ordering::Greater if own - other > 1 => "Passing at once keeps the win, since a spare pass is still left.",
        Ordering::Greater if is_on_beat => "Passing at once wins: it evens the passes, and leaves the right count.",
        Ordering::Greater => {
            "Passing at once throws the win away: it evens the passes, and the opponent can then leave the right count."
        }
    };
    let passes = format!("The player with more passes wins. With equal passes, the rule is to {rule}");
    vec![passes, count_now, on_passing.to_owned()]
}
