//! What each line is of, in words.

use turanga_core::{End, Job, Square, Wrap};
use turanga_draw::{Sample, Series};

/// The choices that make a line. `None` is one that goes without saying.
#[derive(Clone, Debug, Default)]
pub struct Label {
    board: String,
    piece: Option<String>,
    start: Option<String>,
    end: Option<String>,
    condition: Option<String>,
    wrap: Option<String>,
    is_cumulative: bool,
    /// An unbounded board has no centre, though its origin goes by that name.
    starts_at_origin: bool,
}

/// Reads one choice of a label, and gives the words for its absence.
type Part = (fn(&Label) -> Option<String>, &'static str);

const PARTS: [Part; 7] = [
    (|label| Some(label.board.clone()), ""),
    (|label| label.piece.clone(), ""),
    (|label| label.start.as_ref().map(|start| format!("from {start}")), ""),
    (|label| label.end.as_ref().map(|end| format!("to {end}")), "to any"),
    (|label| label.condition.as_ref().map(|condition| format!("where {condition}")), "anywhere"),
    (|label| label.wrap.clone(), "unwrapped"),
    (|label| label.is_cumulative.then(|| "cumulative".into()), "not cumulative"),
];

impl Label {
    /// Of a line that is known only by its board, or its family of boards.
    pub fn of_board(board: &str) -> Self {
        Self { board: board.into(), ..Self::default() }
    }

    /// `job` is any of the line's.
    pub fn new(board: &str, job: &Job) -> Self {
        let problem = &job.problem;
        Self {
            board: board.into(),
            piece: Some(job.name.clone().unwrap_or_else(|| job.piece())),
            start: Some(problem.start().to_string()),
            end: (*problem.end() != End::Any).then(|| problem.end().to_string()),
            condition: problem.condition().map(ToString::to_string),
            wrap: (problem.wrap() != Wrap::None).then(|| problem.wrap().to_string()),
            is_cumulative: problem.is_cumulative(),
            starts_at_origin: problem.board().sides().is_none() && problem.start() == Square::Centre.into(),
        }
    }

    /// Narrows it to one of its ends, unless the coordinates are empty.
    pub fn ending_at(mut self, end: &[i64]) -> Self {
        if !end.is_empty() {
            self.end = Some(Vec::from_iter(end.iter().map(i64::to_string)).join(","));
        }
        self
    }
}

/// The words that all the lines share, and each line under the name of what varies.
pub fn name_lines(lines: Vec<(Label, Vec<Sample>)>) -> (String, Vec<Series>) {
    let (mut labels, samples): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
    if labels.iter().all(|label| label.starts_at_origin) {
        for label in &mut labels {
            label.start = Some("the origin".into());
        }
    }
    let (shared, varying): (Vec<Part>, Vec<Part>) =
        PARTS.into_iter().partition(|(read, _)| labels.windows(2).all(|pair| read(&pair[0]) == read(&pair[1])));
    let shared = Vec::from_iter(shared.iter().filter_map(|(read, _)| labels.first().and_then(read)));
    let name = |label| {
        let words = varying.iter().map(|&(read, absent)| read(label).unwrap_or_else(|| absent.into()));
        Vec::from_iter(words).join(" ")
    };
    let series = labels.iter().zip(samples).map(|(label, samples)| Series { name: name(label), samples });
    (shared.join(" "), series.collect())
}

/// A heading, followed by the words that all the lines share.
pub fn title(heading: &str, shared: &str) -> String {
    if shared.is_empty() { heading.into() } else { format!("{heading}: {shared}") }
}
