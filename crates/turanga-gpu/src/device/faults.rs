//! Deciding when an injected fault strikes.

use crate::options::Fault;

#[derive(Default)]
pub struct Faults {
    fault: Option<Fault>,
    dispatches: u64,
    submissions: u64,
    allocations: u64,
}

impl Faults {
    pub fn new(fault: Option<Fault>) -> Self {
        Self { fault, ..Self::default() }
    }

    /// Counts a dispatch.
    pub fn drops_dispatch(&mut self) -> bool {
        let index = count(&mut self.dispatches);
        matches!(self.fault, Some(Fault::DropDispatch(first)) if index >= first)
            || self.fault == Some(Fault::DropOneDispatch(index))
    }

    /// Counts a submission, and gives the fault that strikes it.
    pub fn at_submission(&mut self) -> Option<Fault> {
        let index = count(&mut self.submissions);
        self.fault.filter(|&fault| [Fault::DropSubmission(index), Fault::LoseDevice(index)].contains(&fault))
    }

    pub fn panics_in_poll(&self) -> bool {
        matches!(self.fault, Some(Fault::PanicInPoll(index)) if index < self.submissions)
    }

    /// Counts an allocation.
    pub fn fails_allocation(&mut self, bytes: u64) -> bool {
        let index = count(&mut self.allocations);
        match self.fault {
            Some(Fault::FailAllocation(first)) => index >= first,
            Some(Fault::FailAllocationOver(most)) => bytes > most,
            _ => false,
        }
    }
}

fn count(counter: &mut u64) -> u64 {
    std::mem::replace(counter, *counter + 1)
}
