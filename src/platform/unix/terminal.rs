//! Styled text.

/// Whether standard output is to get ANSI styles.
pub fn show_styles() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}
