//! A place in a formula that is being read, and errors that point at it.

use crate::{Error, Result, bail, error};

/// How deep brackets may be.
const MAX_NESTING: usize = 16;
/// An error shows this many characters on each side of the fault.
const SHOWN: usize = 100;

/// It passes over white space, and sees ASCII letters in lower case and every minus sign as `-`.
pub struct Cursor {
    subject: &'static str,
    written: Vec<char>,
    at: usize,
    depth: usize,
}

impl Cursor {
    /// Errors call the text by `subject`. It may have at most `limit` characters.
    pub fn new(subject: &'static str, text: &str, limit: usize) -> Result<Self> {
        let length = text.chars().count();
        if length > limit {
            bail!(TooLarge, "{subject} has {length} characters, and the limit is {limit}");
        }
        Ok(Self { subject, written: text.chars().collect(), at: 0, depth: 0 })
    }

    fn rest(&self) -> impl Iterator<Item = char> {
        // Typeset text has a minus sign or an en dash.
        let plain = |c: &char| if matches!(c, '\u{2212}' | '\u{2013}') { '-' } else { c.to_ascii_lowercase() };
        self.written[self.at..].iter().map(plain)
    }

    /// The characters from here on that pass a test, with no white space passed over first.
    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> String {
        let taken = String::from_iter(self.rest().take_while(|&c| test(c)));
        self.at += taken.chars().count();
        taken
    }

    /// Where the next thing begins.
    pub fn place(&mut self) -> usize {
        self.take_while(char::is_whitespace);
        self.at
    }

    /// The white space before the next thing.
    pub fn space_behind(&mut self) -> String {
        let at = self.place();
        self.written[..at].iter().rev().take_while(|c| c.is_whitespace()).collect()
    }

    pub fn peek(&mut self) -> Option<char> {
        self.place();
        self.rest().next()
    }

    pub fn sees(&mut self, word: &str) -> bool {
        self.place();
        self.rest().take(word.chars().count()).eq(word.chars())
    }

    pub fn take(&mut self, word: &str) -> bool {
        let is_next = self.sees(word);
        if is_next {
            self.at += word.chars().count();
        }
        is_next
    }

    /// Takes an opening bracket, if it is next.
    pub fn open(&mut self, bracket: &str) -> Result<bool> {
        if self.depth == MAX_NESTING && self.sees(bracket) {
            return Err(self.fault(&format!("brackets can be {MAX_NESTING} deep at the most")));
        }
        let is_next = self.take(bracket);
        self.depth += usize::from(is_next);
        Ok(is_next)
    }

    pub fn close(&mut self, bracket: &str) -> Result<()> {
        self.depth -= 1;
        if self.take(bracket) { Ok(()) } else { Err(self.fault(&format!("expected `{bracket}`"))) }
    }

    pub fn fault(&self, cause: &str) -> Error {
        self.fault_at(self.at, cause)
    }

    pub fn fault_at(&self, at: usize, cause: &str) -> Error {
        let before = at.min(SHOWN);
        let around = self.written[at - before..].iter().take(before + SHOWN);
        let shown = String::from_iter(around.map(|&c| if c.is_control() { ' ' } else { c }));
        error!(InvalidInput, "{} fails at character {}: {cause}\n  {shown}\n  {:before$}^", self.subject, at + 1, "")
    }
}
