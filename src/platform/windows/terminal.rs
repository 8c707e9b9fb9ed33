//! Styled text.

use std::io::{IsTerminal, stdout};

/// Whether standard output is to get ANSI styles. A console prints them as text until it is told otherwise.
pub fn show_styles() -> bool {
    let is_wanted = anstream::AutoStream::choice(&stdout()) != anstream::ColorChoice::Never;
    is_wanted && (!stdout().is_terminal() || anstyle_query::windows::enable_ansi_colors() == Some(true))
}
