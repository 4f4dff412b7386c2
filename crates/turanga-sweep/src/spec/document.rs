//! A spec as lists of words under keys, before the words mean anything.

use std::collections::BTreeMap;
use std::fmt::Write;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use turanga_core::text::suggestion;
use turanga_core::{Error, Result, bail, error};

/// Each key, and another spelling of it. One of the two is the name of a flag.
const KEYS: [(&str, &str); 12] = [
    ("boards", "board"),
    ("hole", "holes"),
    ("wraps", "wrap"),
    ("pieces", "piece"),
    ("moves", "moves"),
    ("starts", "start"),
    ("ends", "end"),
    ("steps", "steps"),
    ("mod", "mods"),
    ("cumulative", "cumulative"),
    ("probability", "probability"),
    ("verify", "verify"),
];
const MASKS: &str = "masks";

/// The keys of a spec, and the masks that are drawn in it.
pub struct Document {
    entries: BTreeMap<&'static str, Vec<Word>>,
    /// The rows of each mask, by the name that follows `@`.
    pub masks: BTreeMap<String, Vec<String>>,
}

/// One value, whether TOML had it as a string, a number or a boolean.
pub struct Word {
    pub text: String,
    key: &'static str,
    line: usize,
}

impl Word {
    /// The same error, with this word's line and key in front.
    pub fn locate_error(&self, cause: Error) -> Error {
        cause.context(format!("line {}, `{}`", self.line, self.key))
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        let source = Source::new(text);
        let table = DeTable::parse(text).map_err(|fault| source.syntax_error(&fault))?.into_inner();
        let mut items = Vec::from_iter(&table);
        items.sort_by_key(|(name, _)| name.span().start);

        let mut document = Self { entries: BTreeMap::new(), masks: BTreeMap::new() };
        for (name, value) in items {
            let line = source.line(name.span().start);
            if name.get_ref().eq_ignore_ascii_case(MASKS) {
                document.masks = source.masks(value)?;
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
        if !self.masks.is_empty() {
            toml += &format!("\n[{MASKS}]\n");
        }
        for (name, rows) in &self.masks {
            let rows: String = rows.iter().map(|row| format!("    {},\n", quoted(row))).collect();
            toml += &format!("{} = [\n{rows}]\n", quoted(name));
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
        let hint = suggestion(name, keys.into_iter().chain([MASKS]));
        error!(InvalidInput, "line {line}: `{name}` is not a key{hint}; the keys are {}", keys.join(", "))
    })
}

struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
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

    fn masks(&self, value: &Spanned<DeValue<'_>>) -> Result<BTreeMap<String, Vec<String>>> {
        let Some(table) = value.get_ref().as_table() else {
            let line = self.line(value.span().start);
            bail!(InvalidInput, "line {line}, `{MASKS}`: name a mask's file among the boards, like \"@ring.txt\"");
        };
        let mask = |(name, rows): (&Spanned<std::borrow::Cow<'_, str>>, _)| {
            let (name, line) = (name.get_ref().to_string(), self.line(name.span().start));
            if key_named(&name, line).is_ok() {
                bail!(InvalidInput, "line {line}: `{name}` would be a mask here; move it above [{MASKS}]");
            }
            Ok((name, self.words(MASKS, rows)?.into_iter().map(|row| row.text).collect()))
        };
        table.iter().map(mask).collect()
    }
}
