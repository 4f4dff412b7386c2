//! Dividing a sweep among machines that never talk to one another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use turanga_core::{Error, Result, error};

use crate::Spec;
use crate::cost::Cost;

/// A job is split if it is more than this fraction of one shard's work.
const GRAINS_PER_SHARD: u128 = 16;

/// One of several parts of a sweep with about equal work, so that separate machines can each run one. Shards are
/// numbered from 1, and `2/8` parses as the second of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

/// A shard's part in one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkItem {
    pub job: usize,
    /// Of the job's bits. [`Shard::WHOLE`] unless the job is split.
    pub share: Shard,
}

impl Shard {
    /// The whole sweep, as the only shard.
    pub const WHOLE: Self = Self { number: 1, count: 1 };
    /// The greatest number of shards that a sweep may have.
    pub const MAX_COUNT: u32 = 100_000;

    pub(crate) fn number(self) -> u32 {
        self.number
    }

    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// This shard's items, by job. They follow from the spec alone: not from the machine, nor from what is done.
    pub(crate) fn items(self, spec: &Spec) -> Result<Vec<WorkItem>> {
        if self == Self::WHOLE {
            return Ok((0..spec.job_count()).map(|job| WorkItem { job, share: Self::WHOLE }).collect());
        }
        Ok(self.assign(&spec.jobs().map(|job| Ok(Cost::of(&job?))).collect::<Result<Vec<_>>>()?))
    }

    /// Assigns the largest pieces first, each to the shard that has least so far.
    fn assign(self, costs: &[Cost]) -> Vec<WorkItem> {
        let grain =
            costs.iter().map(|cost| u128::from(cost.work)).sum::<u128>() / (GRAINS_PER_SHARD * u128::from(self.count));
        let shares = |cost: Cost| if u128::from(cost.work) > grain { cost.most_shares.min(self.count) } else { 1 };
        let piece = |cost: Cost| cost.work / u64::from(shares(cost));
        let mut order = Vec::from_iter(0..costs.len());
        order.sort_by_key(|&job| Reverse(piece(costs[job])));

        let mut loads: BinaryHeap<_> = (1..=self.count).map(|number| Reverse((0u128, number))).collect();
        let mut items = Vec::new();
        for job in order {
            let count = shares(costs[job]);
            let lightest: Vec<_> = (0..count).filter_map(|_| loads.pop()).collect();
            for (number, Reverse((load, shard))) in (1..).zip(lightest) {
                loads.push(Reverse((load + u128::from(piece(costs[job])), shard)));
                items.extend((shard == self.number).then_some(WorkItem { job, share: Self { number, count } }));
            }
        }
        items.sort_by_key(|item| item.job);
        items
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts =
            text.split_once('/').and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        parts
            .filter(|&(number, count)| (1..=count).contains(&number) && count <= Self::MAX_COUNT)
            .map(|(number, count)| Self { number, count })
            .ok_or_else(|| {
                error!(InvalidInput, "`{text}` is not a shard; write 1/8 up to 8/8, of at most {}", Self::MAX_COUNT)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_share_is_assigned_once_and_the_loads_are_even() {
        let mut rng = fastrand::Rng::with_seed(8);
        for count in [2, 3, 8, 50] {
            let mut costs: Vec<_> = (0..400).map(|_| Cost { work: rng.u64(1..100).pow(3), most_shares: 1 }).collect();
            costs.extend([1_000_000_000, 30_000_000].map(|work| Cost { work, most_shares: 64 }));
            let (mut assigned, mut loads) = (vec![Vec::new(); costs.len()], Vec::new());
            for number in 1..=count {
                let items = Shard { number, count }.assign(&costs);
                items.iter().for_each(|item| assigned[item.job].push(item.share));
                loads.push(items.iter().map(|item| costs[item.job].work / u64::from(item.share.count)).sum::<u64>());
            }
            for shares in &mut assigned {
                shares.sort_by_key(|share| share.number);
                let count = shares.len().max(1) as u32;
                assert_eq!(*shares, Vec::from_iter((1..=count).map(|number| Shard { number, count })));
            }
            assert_eq!(assigned[400].len(), count as usize);
            assert!(loads.iter().max().unwrap() * 100 < loads.iter().min().unwrap() * 110, "{loads:?}");
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/8".parse(), Ok(Shard { number: 2, count: 8 }));
        for text in ["0/8", "9/8", "0/0", "2", "-1/8", "1/1e9", "1/100001", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
