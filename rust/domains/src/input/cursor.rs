//! Reading a format in which each record is a line.

use std::fmt::Display;
use std::iter::Peekable;

use super::{Error, Line, Result};

/// Lines that remember the last one taken, which is the one to blame if the file ends early.
pub struct Cursor<Lines: Iterator> {
    lines: Peekable<Lines>,
    line: usize,
}

impl<'a, Lines: Iterator<Item = Line<'a>>> Cursor<Lines> {
    pub fn new(lines: Lines) -> Self {
        Self { lines: lines.peekable(), line: 1 }
    }

    pub fn peek(&mut self) -> Option<Line<'a>> {
        self.lines.peek().copied()
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(Line<'a>) -> bool) -> Option<Line<'a>> {
        if wanted(self.peek()?) { self.next() } else { None }
    }

    /// The next line, which the format requires.
    pub fn expect(&mut self, what: impl Display) -> Result<Line<'a>> {
        self.next().ok_or_else(|| self.error(format!("the file ends before {what}")))
    }

    /// The number of the last line taken.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.line, message)
    }
}

impl<'a, Lines: Iterator<Item = Line<'a>>> Iterator for Cursor<Lines> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        self.lines.next().inspect(|line| self.line = line.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::lines;

    #[test]
    fn only_lines_that_are_taken_count() {
        let mut cursor = Cursor::new(lines("a\n\nb\n\n"));
        assert_eq!(cursor.expect("a name").unwrap().text, "a");
        assert!(cursor.next_if(|line| line.text == "c").is_none());
        assert_eq!(cursor.line(), 1);
        assert!(cursor.next_if(|line| line.text == "b").is_some());
        let error = cursor.expect("a size").unwrap_err();
        assert_eq!(error.to_string(), "line 3: the file ends before a size");
    }
}
