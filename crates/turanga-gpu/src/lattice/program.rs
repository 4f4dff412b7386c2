//! The lattice shaders. They depend on the number of a stencil's terms at the most, so a sweep needs few pipelines.

use std::fmt;

use turanga_core::Stencil;
use turanga_shaders::lattice::{COMMON, LOOPED, UNROLLED};

use super::wire::{LANES, SPAN_CELLS};
use crate::program::{Arithmetic, MAX_LAZY_SHIFT, SHIFT_TERMS, Sum};
use crate::variant::Kernel;
use crate::wire::PACK_WORDS;

/// With more, the registers would run out: without weights, and with them.
const MAX_UNROLLED_TERMS: [usize; 2] = [32, 12];

/// All that a shader's text depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    pub arithmetic: Arithmetic,
    /// Whether a cell holds one value, and not a pack of them.
    pub is_single: bool,
    /// Those of a binding, if the cells take more than one.
    pub page_cells: Option<u32>,
    /// `None` for the looped kernel.
    pub unrolled: Option<Unrolled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unrolled {
    terms: usize,
    has_weights: bool,
    has_shifts: bool,
}

impl Unrolled {
    /// For a stencil's first face, if its terms can be written out.
    pub fn of(stencil: &Stencil) -> Option<Self> {
        let terms = &stencil.faces()[0].terms;
        let has_weights = terms.iter().any(|term| term.weight != 1);
        let mut factors = terms.iter().map(|term| term.weight).chain(stencil.shifts().iter().copied());
        let fits = (1..=MAX_UNROLLED_TERMS[usize::from(has_weights)]).contains(&terms.len())
            && factors.all(|factor| factor <= MAX_LAZY_SHIFT);
        fits.then_some(Self { terms: terms.len(), has_weights, has_shifts: !stencil.shifts().is_empty() })
    }

    fn source(self) -> String {
        let Self { terms, has_weights, has_shifts } = self;
        let load = |term| format!("load(sources[{term}] + column)");
        let sum = if has_weights {
            let product = |term| Sum::new(format!("negated_multiple({}, weights[{term}])", load(term)), SHIFT_TERMS);
            format!("negated({})", (0..terms).map(product).reduce(Sum::plus).unwrap_or_else(Sum::zero).reduced())
        } else {
            Sum::of((0..terms).map(load)).unwrap_or_else(Sum::zero).reduced().to_string()
        };
        let finds = String::from_iter((0..terms).map(|term| format!("    find_term(item, {term}u);\n")));
        format!(
            "const TERMS = {terms}u;\nconst HAS_SHIFTS = {has_shifts};\n\
             fn find_terms(item: u32) {{\n{finds}}}\nfn gather(column: u32) -> Pack {{\n    return {sum};\n}}\n{UNROLLED}"
        )
    }
}

impl Program {
    pub fn kernel(self) -> Kernel {
        if self.unrolled.is_some() { Kernel::UnrolledLattice } else { Kernel::Lattice }
    }

    /// The moduli in a group.
    pub fn group_len(self) -> usize {
        if self.is_single { 1 } else { self.arithmetic.cells() as usize }
    }

    pub fn cell_words(self) -> usize {
        self.group_len() * self.arithmetic.words() as usize
    }

    pub fn cell_bytes(self) -> u64 {
        4 * self.cell_words() as u64
    }

    pub fn source(self) -> String {
        let (cell, widened, narrowed) = match self.cell_words() as i64 {
            PACK_WORDS => ("vec4u", "cell", "values"),
            2 => ("vec2u", "Pack(cell, 0u, 0u)", "values.xy"),
            _ => ("u32", "Pack(cell, 0u, 0u, 0u)", "values.x"),
        };
        let constants = format!(
            "const LANES = {LANES}u;\nconst SPAN_CELLS = {SPAN_CELLS}u;\nconst PAGE_CELLS = {}u;\nalias Cell = {cell};\n\
             fn widened(cell: Cell) -> Pack {{\n    return {widened};\n}}\n\
             fn narrowed(values: Pack) -> Cell {{\n    return {narrowed};\n}}\n",
            self.page_cells.unwrap_or(0)
        );
        let kernel = self.unrolled.map_or_else(|| LOOPED.into(), Unrolled::source);
        [&constants, self.arithmetic.source(), COMMON, &kernel].concat()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {:?}, {} to a cell", self.kernel(), self.arithmetic, self.group_len())?;
        if let Some(Unrolled { terms, has_weights, has_shifts }) = self.unrolled {
            write!(f, ", {terms} {}terms", if has_weights { "weighted " } else { "" })?;
            f.write_str(if has_shifts { ", Newton" } else { "" })?;
        }
        f.write_str(if self.page_cells.is_some() { ", paged" } else { "" })
    }
}

/// The name and the source of the looped kernel in every form, and of the largest unrolled ones.
pub fn lattice_shaders() -> Vec<(String, String)> {
    let largest = |has_weights: bool| {
        Some(Unrolled { terms: MAX_UNROLLED_TERMS[usize::from(has_weights)], has_weights, has_shifts: true })
    };
    let forms = [(None, None), (Some(1 << 23), None), (None, largest(false)), (None, largest(true))];
    let mut shaders = Vec::new();
    for arithmetic in Arithmetic::ALL {
        for is_single in [false, true] {
            let programs = forms.map(|(page_cells, unrolled)| Program { arithmetic, is_single, page_cells, unrolled });
            shaders.extend(programs.map(|program| (program.to_string(), program.source())));
        }
    }
    shaders
}
