//! What other programs print around a list of terms: a title, a name, R's labels, the fields of an OEIS record.

use turanga_core::{Result, bail};

use super::line::{CLOSING, Line, OPENING, fraction, without_ellipsis};

/// Leaves only the terms and their brackets. If the dress shows a plain list, it gives the index of the first term.
pub fn remove(lines: &mut Vec<Line>) -> Result<Option<i32>> {
    if lines.iter().any(|line| field(line).is_some()) {
        return record(lines).map(Some);
    }
    if let Some(last) = lines.last_mut() {
        last.text = without_ending(last.text);
    }
    let titles = lines.iter().take_while(|line| after_name(line.text).is_none() && is_title(line)).count();
    lines.drain(..titles);
    if let Some(first) = lines.first_mut() {
        first.text = after_name(first.text).unwrap_or(first.text);
    }
    if lines.first().and_then(labelled).is_some_and(|(label, _)| label == 1) {
        return r_vector(lines).map(|()| Some(0));
    }
    Ok(None)
}

/// Words, and no number: `n a(n)`.
fn is_title(line: &Line) -> bool {
    let mut words = line.text.split(|c: char| c.is_whitespace() || ",;[]{}\"'".contains(c));
    let assigns = line.text.split_once('=').is_some_and(|(_, value)| fraction(value.trim_end_matches(',')).is_some());
    !assigns
        && line.text.starts_with(|c: char| !c.is_ascii_digit())
        && words.clone().any(|word| word.starts_with(char::is_alphabetic))
        && words.all(|word| fraction(word).is_none())
}

/// The list in `L := [1, 2`, `x <- c(1, 2`, `Out[1]= {1, 2`, `a(n) = 1, 2, 5` or `A000108 ,1,1,2`.
fn after_name(text: &str) -> Option<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_.%".contains(c);
    if !text.starts_with(|c: char| c.is_alphabetic() || c == '%') {
        return None;
    }
    let mut rest = text.trim_start_matches(is_in_name);
    let is_entry = is_a_number(&text[..text.len() - rest.len()]);
    if text.starts_with("Out[") {
        rest = rest.split_once(']')?.1;
    }
    rest = rest.trim_start_matches("(n)").trim_start();
    let assigned = [":=", "=", "<-", ":"].into_iter().find_map(|mark| rest.strip_prefix(mark));
    let mut list = assigned.unwrap_or(rest).trim_start();
    let arguments = list.trim_start_matches(is_in_name);
    if list.starts_with(char::is_alphabetic) && arguments.starts_with('(') {
        list = arguments;
    }
    // `offset = 1` and `Table (2)` are no lists.
    let words = Line { number: 0, text: list }.words().take(3).collect::<Vec<_>>();
    let are_numbers = words.iter().all(|word| fraction(word).is_some());
    let is_list = match assigned {
        Some(_) => list.starts_with(OPENING) || words.len() == 3,
        None => (list.starts_with(OPENING) || is_entry) && words.len() == 3,
    };
    (is_list && are_numbers).then_some(list)
}

fn is_a_number(word: &str) -> bool {
    word.strip_prefix('A').is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Without the end of a statement or a sentence, and an ellipsis.
fn without_ending(text: &str) -> &str {
    let text = without_ellipsis(text.trim_end_matches([':', ';', '$']));
    text.strip_suffix('.').unwrap_or(text)
}

/// The label and the terms of `[7] 2772 10296`.
fn labelled<'a>(line: &Line<'a>) -> Option<(usize, &'a str)> {
    let (label, terms) = line.text.strip_prefix('[')?.split_once(']')?;
    label
        .parse()
        .ok()
        .zip(Some(terms).filter(|terms| terms.starts_with(char::is_whitespace) && !terms.contains(CLOSING)))
}

fn r_vector(lines: &mut [Line]) -> Result<()> {
    let mut next = 1;
    for line in lines {
        let Some((_, terms)) = labelled(line).filter(|&(label, _)| label == next) else {
            bail!(InvalidInput, "line {} should begin with R's label [{next}]; copy the whole vector", line.number);
        };
        line.text = terms.trim();
        next += line.words().count();
    }
    Ok(())
}

/// A line of the OEIS's internal format, such as `%S A000108 1,1,2,`.
struct Field<'a> {
    tag: char,
    entry: &'a str,
    content: Line<'a>,
}

fn field<'a>(line: &Line<'a>) -> Option<Field<'a>> {
    let (tag, rest) = line.text.strip_prefix('%')?.split_once(char::is_whitespace)?;
    let (entry, text) = rest.trim_start().split_once(char::is_whitespace)?;
    let content = Line { number: line.number, text: text.trim() };
    Some(Field { tag: tag.parse().ok()?, entry, content }).filter(|_| is_a_number(entry))
}

fn record(lines: &mut Vec<Line>) -> Result<i32> {
    let fields = Vec::from_iter(lines.iter().filter_map(field));
    if let Some(Field { entry, content, .. }) = fields.iter().find(|field| field.entry != fields[0].entry) {
        bail!(InvalidInput, "line {}: {entry} is a second entry; keep only one", content.number);
    }
    // Older records keep the terms with their signs apart from the absolute values.
    let tags = if fields.iter().any(|field| field.tag == 'V') { "VWX" } else { "STU" };
    let data = Vec::from_iter(fields.iter().filter(|field| tags.contains(field.tag)));
    if !tags.starts_with(&String::from_iter(data.iter().map(|field| field.tag))) {
        bail!(
            InvalidInput,
            "line {}: a line of terms is missing or repeated; copy the whole record",
            data[0].content.number
        );
    }
    let is_data = |line: &&Line| line.words().all(|word| fraction(word).is_some());
    if let Some(Line { number, .. }) = lines.iter().find(is_data) {
        bail!(InvalidInput, "line {number} has numbers but no tag; join it to the line of the record before it");
    }
    *lines = data.iter().map(|field| field.content).collect();
    let Some(Field { content: offset, .. }) = fields.iter().find(|field| field.tag == 'O') else { return Ok(0) };
    match offset.words().next().map(str::parse) {
        Some(Ok(first)) => Ok(first),
        _ => bail!(InvalidInput, "line {}: `{:.40}` is not an offset; write it like 1,2", offset.number, offset.text),
    }
}
