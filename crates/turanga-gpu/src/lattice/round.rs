//! The stencils and moduli that are on the device together, and the room that they take.

use std::collections::BTreeMap;
use std::ops::Range;

use turanga_core::text::format_bytes;
use turanga_core::{Batch, Error, Result, Stencil, bail};

use super::program::Program;
use super::wire::{GROUP_SUMS, PAGES, SPAN_CELLS};
use crate::limits::Limits;
use crate::program::Arithmetic;
use crate::wire::ACCUMULATOR_BYTES;

/// Stencils share a round only while their lists are small, since the host holds those too.
const SHARED_LIST_BYTES: f64 = 64e6;
/// Room is an estimate, so a binding is planned to be no fuller than this.
const FULLNESS: f64 = 0.8;
const MAX_GROUPS: usize = 1024;

/// An estimate of what the largest block of a stencil takes.
#[derive(Clone, Copy)]
pub struct Room {
    /// For one group.
    pub cells: f64,
    pub list_bytes: f64,
}

impl Room {
    pub fn of(stencil: &Stencil) -> Self {
        let room = stencil.room();
        let spans = room.runs + room.cells / f64::from(SPAN_CELLS);
        // A span has its sources, a move and a sum, and a mark may be a passage too.
        let layer_words = spans * (8 + stencil.faces()[0].terms.len()) as f64 + 5.0 * stencil.marks();
        Self { cells: room.cells * stencil.planes() as f64, list_bytes: 4.0 * layer_words * stencil.layers() as f64 }
    }

    /// The block before is kept until its values have moved.
    pub fn group_bytes(self, program: Program) -> f64 {
        2.0 * self.cells * program.cell_bytes() as f64
    }

    /// The looped program for so many moduli. They share cells if a binding and a round have room for that.
    pub fn program(self, arithmetic: Arithmetic, moduli: usize, limits: &Limits) -> Program {
        let packed = Program::of_step(arithmetic, false);
        let bytes = self.group_bytes(packed);
        let fits = bytes / 2.0 <= FULLNESS * limits.binding_bytes as f64
            && bytes + self.list_bytes <= limits.round_bytes as f64;
        Program { is_single: moduli == 1 || !fits, ..packed }
    }

    /// How many groups to run at once.
    pub fn groups(self, program: Program, limits: &Limits) -> usize {
        (((limits.round_bytes as f64 - self.list_bytes) / self.group_bytes(program)) as usize).clamp(1, MAX_GROUPS)
    }

    /// Refuses a stencil of which the device cannot hold one group.
    pub fn check(self, program: Program, limits: &Limits) -> Result<()> {
        // Addresses have 32 bits.
        let pages = (PAGES as u64 * limits.binding_bytes).min(u64::from(u32::MAX) * program.cell_bytes());
        let limited = [
            (self.group_bytes(program) + self.list_bytes, limits.state_bytes),
            (self.group_bytes(program), 2 * pages),
            (self.list_bytes, limits.binding_bytes),
        ];
        if let Some((bytes, most)) = limited.into_iter().find(|&(bytes, most)| bytes > most as f64) {
            let (bytes, most) = (format_bytes(bytes), format_bytes(most as f64));
            bail!(TooLarge, "one modulus takes {bytes} where the GPU can hold {most}; use the cpu backend");
        }
        Ok(())
    }
}

/// One stencil with some of its moduli.
pub struct Member<'a> {
    /// The place of its batch in the run.
    pub index: usize,
    pub batch: Batch<'a>,
    /// Those of its moduli in the batch.
    pub places: Vec<usize>,
    pub room: Room,
}

/// Its cells are in *banks*, each with buffers of its own and some of the groups of every member.
pub struct Round<'a> {
    pub program: Program,
    pub limits: Limits,
    pub members: Vec<Member<'a>>,
    /// The most groups of one member in a bank.
    bank_groups: usize,
    /// Estimates, over all the members.
    cell_bytes: f64,
    pub list_bytes: f64,
}

impl<'a> Round<'a> {
    fn new(program: Program, limits: Limits) -> Self {
        // The read-out of one task takes at most half of a transfer.
        let summed = limits.transfer_bytes / (2 * GROUP_SUMS as u64 * ACCUMULATOR_BYTES);
        let bank_groups = limits.workgroups.min(summed as usize);
        Self { program, limits, members: Vec::new(), bank_groups, cell_bytes: 0.0, list_bytes: 0.0 }
    }

    fn cell_bytes_of(&self, member: &Member) -> f64 {
        member.room.group_bytes(self.program) * self.groups(member) as f64
    }

    fn has_room(&self, member: &Member) -> bool {
        let binding = FULLNESS * self.limits.binding_bytes as f64;
        let cell_bytes = self.cell_bytes + self.cell_bytes_of(member);
        let list_bytes = self.list_bytes + member.room.list_bytes;
        cell_bytes / 2.0 <= binding
            && list_bytes <= SHARED_LIST_BYTES.min(binding / 2.0)
            && cell_bytes + list_bytes <= self.limits.round_bytes as f64
    }

    fn admit(&mut self, member: Member<'a>) {
        let fitting = FULLNESS * self.limits.binding_bytes as f64 / (member.room.group_bytes(self.program) / 2.0);
        self.bank_groups = self.bank_groups.min(fitting as usize).max(1);
        self.cell_bytes += self.cell_bytes_of(&member);
        self.list_bytes += member.room.list_bytes;
        self.members.push(member);
    }

    /// An estimate of its cells and lists.
    pub fn bytes(&self) -> u64 {
        (self.cell_bytes + self.list_bytes) as u64
    }

    pub fn groups(&self, member: &Member) -> usize {
        member.places.len().div_ceil(self.program.group_len())
    }

    pub fn banks(&self) -> usize {
        self.members.iter().map(|member| self.groups(member).div_ceil(self.bank_groups)).max().unwrap_or(0)
    }

    /// The groups of a member that a bank holds.
    pub fn groups_in(&self, bank: usize, member: &Member) -> Range<usize> {
        let bound = |bank: usize| self.groups(member).min(bank * self.bank_groups);
        bound(bank)..bound(bank + 1)
    }

    /// For each modulus of each member, its batch and its place there.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.members.iter().flat_map(|member| member.places.iter().map(|&place| (member.index, place)))
    }
}

/// Packs some batches, each after its index, into rounds, and hands each to `run` as it fills.
/// `wanted` lists, for each index, the places of the moduli to run.
pub fn for_each_round<'a, E: From<Error>>(
    batches: &[(usize, Batch<'a>)],
    wanted: &[Vec<usize>],
    limits: &Limits,
    unrolls: bool,
    mut run: impl FnMut(&Round<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let mut open = BTreeMap::new();
    for &(index, batch) in batches {
        let room = Room::of(batch.stencil);
        for arithmetic in Arithmetic::ALL {
            let is_its = |place: &usize| Arithmetic::of(batch.moduli[*place]) == arithmetic;
            let places = Vec::from_iter(wanted[index].iter().copied().filter(is_its));
            if places.is_empty() {
                continue;
            }
            let program = room.program(arithmetic, places.len(), limits).tuned_for(batch.stencil, unrolls);
            // This comes before the lowering that so large a stencil would make slow, and is halved to be safe.
            batch.stencil.check_size()?;
            Room { cells: room.cells / 2.0, list_bytes: room.list_bytes / 4.0 }.check(program, limits)?;

            // Equal shares leave no small round at the end.
            let groups = places.len().div_ceil(program.group_len());
            let share = groups.div_ceil(groups.div_ceil(room.groups(program, limits)));
            for places in places.chunks(share * program.group_len()) {
                let member = Member { index, batch, places: places.to_vec(), room };
                let round = open.entry(program).or_insert_with(|| Round::new(program, *limits));
                if !round.members.is_empty() && !round.has_room(&member) {
                    run(&std::mem::replace(round, Round::new(program, *limits)))?;
                }
                round.admit(member);
            }
        }
    }
    open.values().try_for_each(run)
}
