//! Packing commands into the dispatches and lists of one submission, and reading its results.

use std::iter::Peekable;

use super::command::{Command, Span};
use super::program::{Dispatch, LANES};
use super::round::Round;
use crate::schedule::Load;
use crate::wire::{DIGIT_BITS, DISPATCH_STRIDE};

/// Lanes that share a span read 32 adjacent bytes together.
const SHARING_LANES: u32 = 8;
const SPAN_WORDS: usize = 4;
/// The count of work comes first in the results.
const WORK_WORDS: usize = 2;
const MAX_DISPATCHES: usize = 2048;

/// What some of the results hold.
enum Reading {
    /// Part of the sum at this place of the outputs.
    Sum(usize),
    /// The values of so many cells.
    Cells(usize),
}

pub struct Submission {
    pub lists: Vec<u32>,
    pub dispatches: Vec<Dispatch>,
    pub result_words: usize,
    /// What the device must count.
    pub work: u64,
    /// For the monitor.
    pub updates: f64,
    /// Each with the word at which it begins.
    readings: Vec<(usize, Reading)>,
}

impl Submission {
    pub fn new(round: &Round<'_>) -> Self {
        let lists = round.moduli.iter().flat_map(|&modulus| [modulus as u32, (modulus >> u32::BITS) as u32]).collect();
        Self { lists, dispatches: Vec::new(), result_words: WORK_WORDS, work: 0, updates: 0.0, readings: Vec::new() }
    }

    pub fn most_dispatches(round: &Round<'_>) -> usize {
        (4 * round.transfer_words / DISPATCH_STRIDE as usize).min(MAX_DISPATCHES)
    }

    pub fn load(&self) -> Load {
        Load { cost: self.work, steps: self.dispatches.len() as u64 }
    }

    /// Adds a dispatch for as many of the spans as fit, and says whether any did. An empty submission takes one at least.
    pub fn add(
        &mut self,
        round: &Round<'_>,
        most: Load,
        command: Command<'_>,
        spans: &mut Peekable<impl Iterator<Item = Span>>,
    ) -> bool {
        let (room, cell_words, [operation, mut first, second]) =
            (round.transfer_words, round.cell_words(), command.code());
        if self.dispatches.len() >= Self::most_dispatches(round).min(most.steps as usize) {
            return false;
        }
        let instructions = if let Command::Gather { instructions, .. } = command { instructions } else { &[] };
        let (mut list_words, mut result_words) = (self.lists.len() + instructions.len(), self.result_words);
        if let Command::Sum { .. } = command {
            // Each digit is half a word, and has an accumulator of two.
            (first, result_words) = (result_words as u32, result_words + 4 * cell_words);
        }
        let most_spans = round.capacity.limits.workgroups.saturating_mul((LANES / SHARING_LANES) as usize);
        let (mut taken, mut cells) = (Vec::new(), 0);
        while let Some(span) = spans.peek().filter(|_| taken.len() < most_spans && self.work <= most.cost) {
            let values = span.length as usize * cell_words;
            list_words += SPAN_WORDS + if matches!(command, Command::Upload) { values } else { 0 };
            result_words += if matches!(command, Command::Fetch) { values } else { 0 };
            if list_words.max(result_words) > room {
                break;
            }
            (self.work, cells) = (self.work + values as u64 * command.cost(), cells + span.length as usize);
            taken.extend(spans.next());
        }
        if taken.is_empty() {
            return false;
        }

        match command {
            Command::Gather { .. } => {
                first = self.lists.len() as u32;
                self.lists.extend(instructions);
            }
            Command::Sum { place, .. } => {
                self.readings.push((self.result_words, Reading::Sum(place)));
                self.result_words += 4 * cell_words;
            }
            Command::Upload => taken.iter_mut().for_each(|span| self.list_state(round, span)),
            Command::Fetch => self.reserve_cells(&mut taken, cells, cell_words),
            _ => {}
        }
        let is_shared = !matches!(command, Command::SumLine) && cells > SHARING_LANES as usize * taken.len();
        self.dispatches.push(Dispatch {
            operation,
            first_span: self.lists.len() as u32,
            spans: taken.len() as u32,
            lanes: if is_shared { SHARING_LANES } else { 1 },
            first,
            second,
            tasks: round.moduli.len() as u32,
            task_cells: round.capacity.task_cells as u32,
            page_words: round.capacity.page_words() as u32,
        });
        self.lists.extend(taken.iter().flat_map(|span| [span.start, span.length, span.first, span.second]));
        true
    }

    /// Points the span at a copy of its values.
    fn list_state(&mut self, round: &Round<'_>, span: &mut Span) {
        let first = std::mem::replace(&mut span.first, self.lists.len() as u32) as usize;
        let values =
            (first..first + span.length as usize).flat_map(|place| round.states.iter().map(move |state| state[place]));
        let words = round.capacity.arithmetic.words() as u32;
        self.lists.extend(values.flat_map(|value| (0..words).map(move |word| (value >> (word * u32::BITS)) as u32)));
    }

    /// Points the spans at room for their values.
    fn reserve_cells(&mut self, spans: &mut [Span], cells: usize, cell_words: usize) {
        self.readings.push((self.result_words, Reading::Cells(cells)));
        for span in spans {
            span.first = self.result_words as u32;
            self.result_words += span.length as usize * cell_words;
        }
    }

    /// Adds the results to the output of each modulus.
    pub fn read(&self, round: &Round<'_>, results: &[u32], outputs: &mut [Vec<u64>]) {
        let (arithmetic, tasks) = (round.capacity.arithmetic, outputs.len());
        let joined = |words: &[u32]| words.iter().rev().fold(0, |high, &word| high << u32::BITS | u64::from(word));
        for (start, reading) in &self.readings {
            match *reading {
                Reading::Sum(place) => {
                    let sums = results[*start..].chunks(2 * arithmetic.digits());
                    for ((digits, output), &modulus) in sums.zip(&mut *outputs).zip(&round.moduli) {
                        // Four accumulators below 2^64, shifted by up to 48 bits, add up to less than 2^113.
                        let sum = digits
                            .chunks(2)
                            .rev()
                            .fold(0, |high, digit| (high << DIGIT_BITS) + u128::from(joined(digit)));
                        output[place] = ((sum + u128::from(output[place])) % u128::from(modulus)) as u64;
                    }
                }
                Reading::Cells(cells) => {
                    let values = results[*start..].chunks(arithmetic.words() as usize).take(cells * tasks);
                    values.zip((0..tasks).cycle()).for_each(|(words, task)| outputs[task].push(joined(words)));
                }
            }
        }
    }
}
