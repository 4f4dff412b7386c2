//! A spec as lists of words under keys, before the words mean anything.

use std::collections::BTreeMap;
use std::fmt::Write;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use turanga_core::text::suggestion;
use turanga_core::{Error, Result, bail, error};

/// Each key, and another spelling of it. One of the two is the name of a flag.
const KEYS: [(&str, &str); 16] = [
    ("boards", "board"),
    ("hole", "holes"),
    ("dimensions", "dimension"),
    ("where", "where"),
    ("wraps", "wrap"),
    ("pieces", "piece"),
    ("moves", "moves"),
    ("starts", "start"),
    ("ends", "end"),
    ("each_end", "each-end"),
    ("steps", "steps"),
    ("mod", "mods"),
    ("cumulative", "cumulative"),
    ("probability", "probability"),
    ("legal", "legal"),
    ("verify", "verify"),
];
const MASKS: &str = "masks";
const STEP_SETS: &str = "step_sets";

/// The lines of each file, by the name that follows `@`.
pub type Files = BTreeMap<String, Vec<String>>;

/// The keys of a spec, and the files that are written out in it.
pub struct Document {
    entries: BTreeMap<&'static str, Vec<Word>>,
    pub masks: Files,
    pub step_sets: Files,
}

/// One value, whether TOML had it as a string, a number or a boolean.
pub struct Word {
    pub text: String,
    key: &'static str,
    line: usize,
}

impl Word {
    /// Prefixes an error with this word's line and key.
    pub fn locate_error(&self, cause: Error) -> Error {
        cause.context(format!("line {}, `{}`", self.line, self.key))
    }
}

impl Document {
    pub fn parse(text: &str, is_stored: bool) -> Result<Self> {
        let source = Source::new(text, is_stored);
        let table = DeTable::parse(text).map_err(|fault| source.syntax_error(&fault))?.into_inner();
        let mut items = Vec::from_iter(&table);
        items.sort_by_key(|(name, _)| name.span().start);

        let mut document = Self { entries: BTreeMap::new(), masks: Files::new(), step_sets: Files::new() };
        for (name, value) in items {
            let line = source.line(name.span().start);
            if name.get_ref().eq_ignore_ascii_case(MASKS) {
                document.masks = source.files(MASKS, value)?;
                continue;
            }
            if name.get_ref().eq_ignore_ascii_case(STEP_SETS) {
                document.step_sets = source.files(STEP_SETS, value)?;
                continue;
            }
            let key = key_named(name.get_ref(), line)?;
            if let Some(earlier) = document.entries.insert(key, source.words(key, value)?) {
                bail!(InvalidInput, "line {line}: `{key}` is also given on line {}; make one list", earlier[0].line);
            }
        }
        Ok(document)
    }

    /// The values of a key: none if it is left out.
    pub fn words(&self, key: &str) -> &[Word] {
        self.entries.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn words_mut(&mut self, key: &str) -> &mut [Word] {
        self.entries.get_mut(key).map_or(&mut [], Vec::as_mut_slice)
    }

    /// Takes a key out, once it has had its effect.
    pub fn take(&mut self, key: &str) -> Vec<Word> {
        self.entries.remove(key).unwrap_or_default()
    }

    /// Says where those of `keys` that are given stand.
    pub fn locate(&self, keys: &[&str]) -> String {
        let given = keys.iter().filter_map(|key| self.words(key).first());
        given.map(|word| format!("`{}` on line {}", word.key, word.line)).collect::<Vec<_>>().join(", ")
    }

    /// The document in one fixed layout, in which no value spans lines.
    pub fn to_toml(&self) -> String {
        let mut toml = String::new();
        for (key, _) in KEYS {
            match self.words(key).iter().map(|word| quoted(&word.text)).collect::<Vec<_>>().as_slice() {
                [] => Ok(()),
                [word] => writeln!(toml, "{key} = {word}"),
                words => writeln!(toml, "{key} = [{}]", words.join(", ")),
            }
            .expect("a string takes any text");
        }
        for (table, files) in [(MASKS, &self.masks), (STEP_SETS, &self.step_sets)] {
            if !files.is_empty() {
                toml += &format!("\n[{table}]\n");
            }
            for (name, lines) in files {
                let lines: String = lines.iter().map(|line| format!("    {},\n", quoted(line))).collect();
                toml += &format!("{} = [\n{lines}]\n", quoted(name));
            }
        }
        toml
    }
}

/// JSON's strings are TOML's too, but for one control character.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

fn key_named(name: &str, line: usize) -> Result<&'static str> {
    let known = KEYS.iter().find(|(key, other)| name.eq_ignore_ascii_case(key) || name.eq_ignore_ascii_case(other));
    known.map(|&(key, _)| key).ok_or_else(|| {
        let keys = KEYS.map(|(key, _)| key);
        let hint = suggestion(name, keys.into_iter().chain([MASKS, STEP_SETS]));
        error!(InvalidInput, "line {line}: `{name}` is not a key{hint}; the keys are {}", keys.join(", "))
    })
}

struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    /// A file's name in a stored spec may be that of a key, or have become one since.
    is_stored: bool,
}

impl<'a> Source<'a> {
    fn new(text: &'a str, is_stored: bool) -> Self {
        Self { text, is_stored, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn syntax_error(&self, fault: &toml::de::Error) -> Error {
        const LONGEST_EXCERPT: usize = 80;
        let line = self.line(fault.span().map_or(0, |span| span.start));
        let excerpt: String =
            self.text.lines().nth(line - 1).unwrap_or_default().chars().take(LONGEST_EXCERPT).collect();
        error!(
            InvalidInput,
            "line {line}, `{}`: {}; write each key once, with its values in plain quotes, \
             like boards = [\"5..9\", \"4x8\"]",
            excerpt.replace('\u{a0}', "<no-break space>").trim(),
            fault.message()
        )
    }

    fn words(&self, key: &'static str, value: &Spanned<DeValue<'_>>) -> Result<Vec<Word>> {
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
        if items.is_empty() {
            bail!(InvalidInput, "line {}, `{key}`: the list is empty; give it a value", self.line(value.span().start));
        }
        let word = |item: &Spanned<DeValue<'_>>| {
            let line = self.line(item.span().start);
            let text = match item.get_ref() {
                DeValue::String(text) => text.as_ref(),
                DeValue::Array(_) | DeValue::Table(_) => bail!(
                    InvalidInput,
                    "line {line}, `{key}`: a value cannot have parts; quote it as on the command line, like \"1,2\""
                ),
                // The spelling keeps a number exact, however long it is.
                _ => &self.text[item.span()],
            };
            Ok(Word { text: text.to_owned(), key, line })
        };
        items.iter().map(word).collect()
    }

    fn files(&self, table_name: &'static str, value: &Spanned<DeValue<'_>>) -> Result<Files> {
        let (what, example) = match table_name {
            MASKS => ("a mask", "name a mask's file among the boards, like \"@ring.txt\""),
            _ => ("a list of step sets", "name their file among the moves, like \"@models.txt\""),
        };
        let Some(table) = value.get_ref().as_table() else {
            bail!(InvalidInput, "line {}, `{table_name}`: {example}", self.line(value.span().start));
        };
        let file = |(name, lines): (&Spanned<std::borrow::Cow<'_, str>>, _)| {
            let (name, line) = (name.get_ref().to_string(), self.line(name.span().start));
            if key_named(&name, line).is_ok() && !self.is_stored {
                bail!(InvalidInput, "line {line}: `{name}` would be {what} here; move it above [{table_name}]");
            }
            Ok((name, self.words(table_name, lines)?.into_iter().map(|line| line.text).collect()))
        };
        table.iter().map(file).collect()
    }
}
