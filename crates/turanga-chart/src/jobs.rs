//! Which jobs make each line.

use turanga_core::{Job, Request, Result, StepsRule, bail};

use crate::Family;
use crate::label::Label;
use crate::selection::spread;

/// Beyond these a chart gets no clearer, so it shows an even selection.
pub const MAX_LINES: usize = 40;

/// Some variants of a request, each on every one of its boards. A table has one variant.
#[derive(Clone, Copy)]
pub struct Jobs<'a> {
    /// Any variant's, for the boards, the steps and the listing.
    pub request: &'a Request,
    /// How many there are.
    pub variants: usize,
    /// Takes the place of a board, and a variant.
    pub job: &'a dyn Fn(usize, usize) -> Result<Job>,
}

/// One variant on some boards of one family.
#[derive(Clone, Debug)]
pub struct Line {
    pub label: Label,
    pub variant: usize,
    /// The place of each board, and its n.
    pub members: Vec<(usize, Option<u64>)>,
}

impl Line {
    /// It goes through an even selection of at most `most_boards`.
    pub fn new(label: Label, variant: usize, family: &Family, most_boards: usize) -> Self {
        let members = spread(family.members.len(), most_boards).map(|index| family.members[index]).collect();
        Self { label, variant, members }
    }
}

impl Jobs<'_> {
    pub(crate) fn check_steps(&self) -> Result<()> {
        if self.request.steps == StepsRule::Any {
            bail!(InvalidInput(Steps), "a total over all lengths has no steps to chart; write it as a table");
        }
        Ok(())
    }

    /// A residue says nothing about the size of its count.
    pub(crate) fn exact_variants(&self) -> Result<Vec<usize>> {
        let exact = |variant| (self.job)(0, variant).map(|job| job.problem.modulus().is_none().then_some(variant));
        (0..self.variants).filter_map(|variant| exact(variant).transpose()).collect()
    }

    /// An even selection of the lines that each variant makes with each family.
    pub(crate) fn lines(&self, variants: &[usize], families: &[Family], most_boards: usize) -> Result<Vec<Line>> {
        let line = |index: usize| {
            let variant = variants[index / families.len()];
            let family = &families[index % families.len()];
            let label = Label::new(&family.name, &(self.job)(family.members[0].0, variant)?);
            Ok(Line::new(label, variant, family, most_boards))
        };
        spread(variants.len() * families.len(), MAX_LINES).map(line).collect()
    }
}

/// What a subtitle says of a chart that could have had so many lines.
pub fn note_on_selection(lines: usize) -> String {
    if lines > MAX_LINES { format!(" An even selection of {lines} lines.") } else { String::new() }
}
