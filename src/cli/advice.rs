//! Makes the commands that a message suggests work on the database that the user has named.

use std::{fmt::Display, path::Path, sync::Arc};

use crate::platform::shell_word;

#[derive(Clone, Default)]
pub struct Advice {
    /// What follows each command.
    suffix: Arc<str>,
}

impl Advice {
    pub fn for_database(named: Option<&Path>) -> Advice {
        let suffix = named.map(|path| format!(" --db {}", shell_word(path.to_string_lossy().into_owned())));
        Advice { suffix: suffix.unwrap_or_default().into() }
    }

    /// A command stands between backticks, and begins with the program's name.
    pub fn applied_to(&self, message: impl Display) -> String {
        const START: &str = "`chomp ";
        let message = message.to_string();
        let mut pieces = message.split(START);
        let mut completed = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match end_of_command(piece) {
                Some(end) => completed.extend([START, &piece[..end], &self.suffix, &piece[end..]]),
                None => completed.extend([START, piece]),
            }
        }
        completed
    }
}

/// A graph6 code may have backticks too, but no space or stop follows those.
fn end_of_command(text: &str) -> Option<usize> {
    let is_end = |&at: &usize| text[at + 1..].chars().next().is_none_or(|next| " ;,.)".contains(next));
    text.match_indices('`').map(|(at, _)| at).find(is_end)
}
