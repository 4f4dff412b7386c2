//! How fast the lanes of a stencil can grow, which decides how often they are reduced or carried.

use turanga_core::Stencil;

#[derive(Clone, Copy)]
pub struct Growth<'a> {
    /// A step multiplies the largest lane by at most this.
    pub weight: u64,
    pub shifts: &'a [u32],
    /// A cell of a face gains at most so many lanes more. Faces are reduced at every step.
    pub inflow: u64,
    /// Whether the board is reduced at every step too.
    pub is_stepwise: bool,
}

impl<'a> Growth<'a> {
    pub fn of(stencil: &'a Stencil) -> Self {
        // A term with a lag reads a plane from before the last reduction.
        let is_stepwise = stencil.faces()[0].longest_lag() > 1 || stencil.slides() > 0;
        Self { weight: stencil.growth().max(2), shifts: stencil.shifts(), inflow: stencil.inflow(), is_stepwise }
    }

    /// No lane grows by more than this factor between two reductions that are `period` steps apart.
    pub fn over(self, period: u64) -> u128 {
        let weight = u128::from(self.weight);
        // Two steps multiply by the square of the weight, plus the shift.
        let from = |first| {
            let shifts = self.shifts.iter().cycle().skip(first).take(period.div_ceil(2) as usize);
            shifts.map(|&shift| weight * weight + u128::from(shift)).product()
        };
        let on_board = (0..self.shifts.len()).map(from).max().unwrap_or_else(|| weight.pow(period as u32));
        let largest_shift = self.shifts.iter().copied().max().unwrap_or(0);
        on_board.max(if self.inflow > 0 { weight + u128::from(self.inflow) + u128::from(largest_shift) } else { 0 })
    }

    /// The longest period whose growth `fits`. With shifts it is even.
    pub fn longest_period(self, fits: impl Fn(u128) -> bool) -> Option<u64> {
        let stride = if self.shifts.is_empty() { 1 } else { 2 };
        let periods = (1..).map(|times| times * stride).take(if self.is_stepwise { 1 } else { usize::MAX });
        periods.take_while(|&period| fits(self.over(period))).last()
    }
}
