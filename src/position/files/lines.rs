//! Reads text files as editors and spreadsheets save them.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, ErrorKind, Result, refuse};

pub const MAX_LINE_BYTES: usize = 4 << 20;

/// A line, or the reason why it cannot be read.
pub struct Line {
    pub number: u64,
    pub text: Result<String>,
}

/// The lines of UTF-8 or UTF-16 text with any line ending.
pub struct Lines<'a> {
    /// Its buffer tells whether the next line is there already.
    pub reader: BufReader<Box<dyn Read + 'a>>,
    number: u64,
    after_carriage_return: bool,
    in_overlong_line: bool,
}

fn unreadable(cause: io::Error) -> Error {
    let kind = if cause.kind() == io::ErrorKind::IsADirectory { ErrorKind::BadInput } else { ErrorKind::Io };
    Error::new(kind, format!("cannot read it: {cause}")).caused_by(cause)
}

pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + 'a) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(2).read_to_end(&mut start).map_err(unreadable)?;
        // UTF-16 without a byte-order mark shows itself by a zero byte, and gets the mark it lacks.
        let (mark, is_utf16): (&[u8], bool) = match *start {
            [0xff, 0xfe] | [0xfe, 0xff] => (&[], true),
            [1..=0x7f, 0] => (&[0xff, 0xfe], true),
            [0, 1..=0x7f] => (&[0xfe, 0xff], true),
            _ => (&[], false),
        };
        let bytes = Cursor::new([mark, &start].concat()).chain(input);
        let text: Box<dyn Read> =
            if is_utf16 { Box::new(DecodeReaderBytesBuilder::new().build(bytes)) } else { Box::new(bytes) };
        let reader = BufReader::with_capacity(1 << 16, text);
        Ok(Lines { reader, number: 0, after_carriage_return: false, in_overlong_line: false })
    }

    /// The bytes up to the next line ending, or one more than the limit.
    fn read_raw(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.reader.fill_buf() {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                other => other.map_err(unreadable)?,
            };
            if buffer.is_empty() || line.len() > MAX_LINE_BYTES {
                return Ok((!line.is_empty()).then_some(line));
            }
            let skip = usize::from(std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n');
            let end = buffer[skip..].iter().position(is_line_end).map(|end| skip + end);
            line.extend_from_slice(&buffer[skip..end.unwrap_or(buffer.len())]);
            if let Some(end) = end.filter(|_| line.len() <= MAX_LINE_BYTES) {
                self.after_carriage_return = buffer[end] == b'\r';
                self.reader.consume(end + 1);
                return Ok(Some(line));
            }
            let used = end.unwrap_or(buffer.len());
            self.reader.consume(used);
        }
    }

    pub fn next_line(&mut self) -> Result<Option<Line>> {
        while let Some(raw) = self.read_raw()? {
            let overlong = raw.len() > MAX_LINE_BYTES;
            if overlong && raw.contains(&0) {
                refuse!("line {}: this is not a text file; save it as UTF-8 or UTF-16 text", self.number + 1);
            }
            if std::mem::replace(&mut self.in_overlong_line, overlong) {
                continue;
            }
            self.number += 1;
            return Ok(Some(Line { number: self.number, text: decode(raw) }));
        }
        Ok(None)
    }
}

fn decode(raw: Vec<u8>) -> Result<String> {
    if raw.len() > MAX_LINE_BYTES {
        refuse!("the line is longer than the limit of {} MiB; split it", MAX_LINE_BYTES >> 20);
    }
    let mut line =
        String::from_utf8(raw).unwrap_or_else(|other| String::from_utf8_lossy(other.as_bytes()).into_owned());
    // Some editors end a file with Ctrl-Z, and joined files have marks in the middle.
    if line.starts_with('\u{feff}') || line.ends_with('\u{1a}') {
        line = line.trim_matches(['\u{feff}', '\u{1a}']).to_owned();
    }
    Ok(line)
}

/// Only text that is used must be readable, so a comment or a note may be in any encoding.
pub fn ensure_readable(text: &str) -> Result<()> {
    if text.as_bytes().contains(&0) || !text.is_ascii() && text.contains('\u{fffd}') {
        refuse!("the line is neither UTF-8 nor UTF-16 text; save the file in one of those encodings");
    }
    Ok(())
}

/// A line without its comment, the space around it and its trailing empty cells.
pub fn content(line: &str) -> &str {
    let line = line.trim();
    let mut line = line[..comment_start(line)].trim_end_matches(is_padding);
    while let Some(rest) = line.strip_suffix("\"\"").filter(|rest| rest.chars().last().is_none_or(is_padding)) {
        line = rest.trim_end_matches(is_padding);
    }
    line
}

/// Whether the text begins with what a spreadsheet writes for a failed formula, such as `#N/A` or `#REF!`.
pub fn is_spreadsheet_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let code = rest.split(|c| is_padding(c) || c == '"').next().unwrap_or_default();
    let is_code = code.starts_with(char::is_uppercase) && !code.contains(char::is_lowercase);
    is_code && (code.ends_with(['!', '?']) || code.chars().nth(1) == Some('/') || code == "NV")
}

/// The line's length if it has no comment.
fn comment_start(line: &str) -> usize {
    if !line.contains('#') {
        return line.len();
    }
    // A spreadsheet quotes a comment that has a comma in it.
    if line.starts_with("\"#") && !line.contains('<') && !is_spreadsheet_error(&line[1..]) {
        return 0;
    }
    let mut signs =
        outside_quotes(line).filter(|&(at, c)| c == '#' && !is_spreadsheet_error(&line[at..])).map(|(at, _)| at);
    signs.find(|&at| line[..at].chars().last().is_none_or(is_padding)).unwrap_or(line.len())
}

/// White space, or what separates the cells of a spreadsheet.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// The characters that are not inside double quotes. Quotes that do not pair up are ordinary characters.
pub fn outside_quotes(line: &str) -> impl Iterator<Item = (usize, char)> + '_ {
    let paired = line.matches('"').count().is_multiple_of(2);
    let mut quoted = false;
    line.char_indices().filter(move |&(_, c)| {
        quoted ^= paired && c == '"';
        !quoted
    })
}

/// The characters that are outside double quotes and outside brackets. Brackets that do not pair up are ordinary.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> + '_ {
    let paired = outside_quotes(text).map(|(_, c)| depth_step(c)).sum::<i32>() == 0;
    let mut depth = 0;
    outside_quotes(text).filter(move |&(_, c)| {
        depth += if paired { depth_step(c) } else { 0 };
        depth <= 0
    })
}

/// The trimmed pieces between the outermost separators.
pub fn split_outermost(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (end, separator) in outermost(text).filter(|&(_, c)| is_separator(c)) {
        pieces.push(text[start..end].trim());
        start = end + separator.len_utf8();
    }
    pieces.push(text[start..].trim());
    pieces
}

/// The content of a quoted cell, if `text` is exactly one.
pub fn unquote(text: &str) -> Option<String> {
    let inner = text.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\""))
}

pub fn inside_brackets(text: &str) -> Option<&str> {
    let brackets = [('[', ']'), ('(', ')'), ('{', '}')];
    brackets.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// 1 for a bracket that opens, and -1 for one that closes.
fn depth_step(c: char) -> i32 {
    match c {
        '(' | '[' | '{' => 1,
        ')' | ']' | '}' => -1,
        _ => 0,
    }
}
