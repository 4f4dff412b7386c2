//! A block's layers as lists of items, in the words that `lattice/looped.wgsl` describes.

use std::ops::Range;

use turanga_core::stencil::{Action, Cells, Layer, Lines};

use super::wire::{EXIT, SPAN_CELLS};

/// Items of equal size. Each begins with a cell and a length.
#[derive(Clone, Copy, Default)]
pub struct List {
    pub first_word: u32,
    pub items: u32,
    /// 0 for the spans of a whole array, which are not written down.
    pub item_words: u32,
    /// The sum of the lengths.
    pub length: u64,
}

impl List {
    pub fn of_array(cells: u32) -> Self {
        Self { items: cells.div_ceil(SPAN_CELLS), length: cells.into(), ..Self::default() }
    }

    /// The length of one item.
    pub fn length_of(&self, item: u32, words: &[u32]) -> u32 {
        match self.item_words {
            0 => SPAN_CELLS.min(self.length as u32 - item * SPAN_CELLS),
            _ => words[(self.first_word + item * self.item_words) as usize + 1],
        }
    }

    /// Some of its items.
    pub fn part(&self, items: Range<u32>, words: &[u32]) -> Self {
        if items == (0..self.items) {
            return *self;
        }
        Self {
            first_word: self.first_word + items.start * self.item_words,
            items: items.end - items.start,
            item_words: self.item_words,
            length: items.map(|item| u64::from(self.length_of(item, words))).sum(),
        }
    }
}

/// What the cells of one face gain from passages at a step.
#[derive(Clone, Copy)]
pub struct Gains {
    pub face: usize,
    pub list: List,
    /// It is higher than that of any face that they come from.
    pub level: u32,
}

/// The lists of a sliding piece.
pub struct Slides {
    pub lines: List,
    /// For each direction, its spans, and how far the line of a cell's neighbour is from its own.
    pub directions: Vec<(List, u32)>,
}

/// The lists of one stencil for one block.
#[derive(Default)]
pub struct Lists {
    pub words: Vec<u32>,
}

/// The offset and the length of each span of some adjacent cells.
fn spans(len: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..len.div_ceil(SPAN_CELLS)).map(move |span| (span * SPAN_CELLS, SPAN_CELLS.min(len - span * SPAN_CELLS)))
}

impl Lists {
    /// Adds some words, and gives the place of the first.
    pub fn table(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        let first = self.words.len() as u32;
        self.words.extend(words);
        first
    }

    pub fn list<const N: usize>(&mut self, items: impl IntoIterator<Item = [u32; N]>) -> List {
        let first_word = self.words.len();
        items.into_iter().for_each(|item| self.words.extend(item));
        self.list_since(first_word, N)
    }

    fn list_since(&self, first_word: usize, item_words: usize) -> List {
        let items = self.words[first_word..].chunks_exact(item_words);
        List {
            first_word: first_word as u32,
            items: items.len() as u32,
            item_words: item_words as u32,
            length: items.map(|item| u64::from(item[1])).sum(),
        }
    }

    /// Brings the values of the same points from some cells to others.
    pub fn moves(&mut self, from: &Cells, to: &Cells) -> List {
        self.list(from.shared_with(&to.0).flat_map(|shared| {
            spans(shared.len as u32)
                .map(move |(offset, len)| [shared.to as u32 + offset, len, shared.from as u32 + offset])
        }))
    }

    pub fn runs(&mut self, layer: &Layer, terms: usize) -> List {
        let first_word = self.words.len();
        self.words.reserve(layer.runs.0.len() * (2 + terms));
        for (index, run) in layer.runs.0.iter().enumerate() {
            let sources = &layer.sources[index * terms..][..terms];
            for (offset, len) in spans(run.len) {
                self.words.extend([run.cell + offset, len]);
                self.words.extend(sources.iter().map(|source| source + offset));
            }
        }
        self.list_since(first_word, 2 + terms)
    }

    /// A passage's cell is only cleared here, once the later face has gained its value.
    pub fn marks(&mut self, layer: &Layer) -> List {
        self.list(layer.marks.iter().map(|mark| match mark.action {
            Action::Copy(image) => [mark.cell, 1, image],
            Action::Exit(weight) => [mark.cell, 1, EXIT | weight],
            Action::Pass(_) => [mark.cell, 1, EXIT],
        }))
    }

    pub fn sums(&mut self, layer: &Layer) -> List {
        self.list(
            layer.sums.iter().flat_map(|sum| spans(sum.len).map(|(offset, len)| [sum.cell + offset, len, sum.weight])),
        )
    }

    /// The passages of every face's layer, by the cells that they lead to, so that one lane adds up each cell's.
    pub fn gains(&mut self, layers: &[&Layer]) -> Vec<Gains> {
        let mut arriving = vec![Vec::new(); layers.len()];
        let mut levels = vec![0; layers.len()];
        for (face, layer) in layers.iter().enumerate().filter(|(_, layer)| !layer.passages.is_empty()) {
            for mark in &layer.marks {
                let Action::Pass(passage) = mark.action else { continue };
                let passage = layer.passages[passage as usize];
                let to = passage.face as usize;
                arriving[to].push((passage.cell, [mark.cell, (face as u32) << 16 | passage.weight]));
                levels[to] = levels[to].max(levels[face] + 1);
            }
        }
        let mut gains = Vec::new();
        for (face, mut passages) in arriving.into_iter().enumerate().filter(|(_, passages)| !passages.is_empty()) {
            passages.sort_by_key(|&(cell, _)| cell);
            let mut next = self.table(passages.iter().flat_map(|&(_, words)| words));
            let list = self.list(passages.chunk_by(|a, b| a.0 == b.0).map(|of_cell| {
                let first = next;
                next += 2 * of_cell.len() as u32;
                [of_cell[0].0, of_cell.len() as u32, first]
            }));
            gains.push(Gains { face, list, level: levels[face] });
        }
        gains
    }

    /// The rows are lines after all the others. They lie at equal distances, so the cells of any line do too.
    pub fn slides(&mut self, lines: &Lines, rows: &Cells) -> Slides {
        let along = lines.along.then(|| Vec::from_iter((lines.count as u32..).take(rows.0.len())));
        let strided = lines.across.iter().map(|firsts| (firsts, 1)).chain(along.iter().map(|firsts| (firsts, 0)));
        let mut items = Vec::from_iter((0..(lines.count + rows.0.len()) as u32).map(|line| [0, 0, 0, line]));
        let mut directions = Vec::new();
        for (first_lines, stride) in strided {
            let rows = rows.0.iter().zip(first_lines);
            for (row, first_line) in rows.clone() {
                for (column, cell) in (0..).zip(row.cell..row.end()) {
                    let [first, len, distance, _] = &mut items[(first_line + stride * column) as usize];
                    match *len {
                        0 => *first = cell,
                        1 => *distance = cell - *first,
                        _ => debug_assert_eq!(cell, *first + *len * *distance),
                    }
                    *len += 1;
                }
            }
            let list = self.list(rows.flat_map(|(row, first_line)| {
                spans(row.len).map(move |(offset, len)| [row.cell + offset, len, first_line + stride * offset])
            }));
            directions.push((list, stride));
        }
        Slides { lines: self.list(items.into_iter().filter(|item| item[1] > 0)), directions }
    }
}
