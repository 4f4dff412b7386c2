//! The matrices of two columns, kept for as long as the columns repeat, so that nothing is hashed.

use num_bigint::BigUint;
use turanga_core::{Result, Task};

use super::counts::Counts;
use super::frontier::StripSteps;
use super::state::State;
use super::transfer::Transfer;

/// The colours of the squares, and so the states, repeat after two columns.
pub const PERIOD: usize = 2;
/// The arrivals of a step are estimated from about this many states.
const SAMPLE: usize = 4096;

/// The matrices of one column.
pub struct Column {
    transfers: Vec<Transfer>,
    /// Where they leave the count of the board that ends here.
    pub complete: Option<usize>,
}

/// The columns of the period that begins at `column`, if it leads from the states `first` back to some of those.
pub fn columns<S: State>(task: &Task, steps: &StripSteps, column: usize, first: &[S]) -> Result<Option<Vec<Column>>> {
    let mut states = first.to_vec();
    let mut columns = Vec::new();
    let mut kept = 0;
    for column in column..column + PERIOD {
        let mut transfers = Vec::new();
        for step in steps.column(column) {
            task.poll()?;
            let successors = step.prepare();
            let stride = states.len() / SAMPLE + 1;
            let mut arrivals = 0;
            states.iter().step_by(stride).for_each(|&state| successors.of(state, |_| arrivals += stride));
            let bytes = kept + size_of_val(&states[..]) + arrivals * Transfer::bytes_per_arrival::<S>();
            if bytes as f64 > task.memory() || arrivals.max(states.len()) > i32::MAX as usize {
                return Ok(None);
            }
            let transfer;
            (transfer, states) = Transfer::new(&states, &successors, arrivals);
            kept += transfer.bytes();
            transfers.push(transfer);
        }
        if columns.len() + 1 == PERIOD {
            let Some(reordering) = Transfer::reordering(&states, first) else { return Ok(None) };
            transfers.push(reordering);
            states = first.to_vec();
        }
        // Of a state that `first` has twice, the reordering fills the last place.
        let complete = states.iter().rposition(|&state| state.into() == steps.complete);
        columns.push(Column { transfers, complete });
    }
    Ok(Some(columns))
}

impl Column {
    pub fn bytes(&self) -> usize {
        self.transfers.iter().map(Transfer::bytes).sum()
    }

    /// `reserve` takes the bytes that the counts are about to need.
    pub fn apply(
        &self,
        counts: &mut Counts,
        modulus: Option<&BigUint>,
        reserve: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        for transfer in &self.transfers {
            reserve(counts.bytes_for(transfer.targets()))?;
            while !transfer.apply(counts) {
                reserve(counts.bytes_for(transfer.targets()) / counts.width * (counts.width + 1))?;
                counts.make_room(modulus);
            }
        }
        Ok(())
    }
}
