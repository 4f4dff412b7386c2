//! The lattice shaders. They depend on the number of a stencil's terms at the most, so a sweep needs few pipelines.

use std::fmt;

use turanga_core::Stencil;
use turanga_shaders::lattice::{COMMON, LOOPED, UNROLLED};

use super::wire::{LANES, Operation, SPAN_CELLS};
use crate::program::{Arithmetic, HEADROOM, MAX_LAZY_SHIFT, SHIFT_TERMS, Sum};
use crate::variant::Kernel;
use crate::wire::PACK_WORDS;

/// With more, the registers would run out: without weights, and with them.
const MAX_UNROLLED_TERMS: [usize; 2] = [32, 8];

/// All that a shader's text depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    pub operation: Operation,
    pub arithmetic: Arithmetic,
    /// Whether a cell holds one value, and not a pack of them.
    pub is_single: bool,
    /// Whether every weight is so small that a product needs no reduction of its own, and there is no shift.
    pub is_light: bool,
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
    fn of(stencil: &Stencil) -> Option<Self> {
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
             fn find_terms(item: u32) {{\n{finds}}}\nfn gather(column: u32) -> Pack {{\n    return {sum};\n}}\n\
             {UNROLLED}"
        )
    }
}

impl Program {
    pub fn of_step(arithmetic: Arithmetic, is_single: bool) -> Self {
        Self { operation: Operation::Step, arithmetic, is_single, is_light: false, page_cells: None, unrolled: None }
    }

    /// The fastest steps for a stencil.
    pub fn tuned_for(self, stencil: &Stencil, unrolls: bool) -> Self {
        // A passage weighs as much as an orbit.
        let weights = stencil.faces().iter().flat_map(|face| &face.terms).map(|term| term.weight as usize);
        let passage = if stencil.faces().len() > 1 { stencil.order() } else { 1 };
        let is_light = self.arithmetic == Arithmetic::Lazy
            && weights.fold(passage, usize::max) < HEADROOM
            && stencil.shifts().is_empty();
        Self { is_light, unrolled: Unrolled::of(stencil).filter(|_| unrolls), ..self }
    }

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
        let conversions = format!(
            "alias Cell = {cell};\nfn widened(cell: Cell) -> Pack {{\n    return {widened};\n}}\n\
             fn narrowed(values: Pack) -> Cell {{\n    return {narrowed};\n}}\n"
        );
        let constants = format!(
            "const LANES = {LANES}u;\nconst SPAN_CELLS = {SPAN_CELLS}u;\nconst PAGE_CELLS = {}u;\n\
             const OPERATION = {}u;\nconst ITEM_LANES = {}u;\nconst READS_OUT = {};\nconst IS_LIGHT = {};\n",
            self.page_cells.unwrap_or(0),
            self.operation as u32,
            self.operation.item_lanes(),
            matches!(self.operation, Operation::Mark | Operation::Sum),
            self.is_light,
        );
        let kernel = self.unrolled.map_or_else(|| LOOPED.into(), Unrolled::source);
        [&constants, &conversions, self.arithmetic.source(), COMMON, &kernel].concat()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {:?}, {:?}, {} to a cell", self.kernel(), self.operation, self.arithmetic, self.group_len())?;
        if let Some(Unrolled { terms, has_weights, has_shifts }) = self.unrolled {
            write!(f, ", {terms} {}terms", if has_weights { "weighted " } else { "" })?;
            f.write_str(if has_shifts { ", Newton" } else { "" })?;
        }
        f.write_str(if self.is_light { ", light" } else { "" })?;
        f.write_str(if self.page_cells.is_some() { ", paged" } else { "" })
    }
}

/// The name and the source of every operation with pages, and of the largest unrolled steps in every arithmetic.
pub fn lattice_shaders() -> Vec<(String, String)> {
    let paged = Program { page_cells: Some(1 << 23), ..Program::of_step(Arithmetic::Wide, true) };
    let mut programs = Vec::from(Operation::ALL.map(|operation| Program { operation, ..paged }));
    for arithmetic in Arithmetic::ALL {
        for (terms, has_weights) in MAX_UNROLLED_TERMS.into_iter().zip([false, true]) {
            let unrolled = Some(Unrolled { terms, has_weights, has_shifts: true });
            programs.push(Program { unrolled, ..Program::of_step(arithmetic, false) });
        }
        programs.push(Program::of_step(arithmetic, true));
    }
    programs.into_iter().map(|program| (program.to_string(), program.source())).collect()
}
