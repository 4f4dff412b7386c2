//! The coarsest equitable partition of a directed multigraph, by Hopcroft's rule of splitting with the smaller parts.

use std::ops::Range;

use crate::Result;
use crate::task::Task;

const NODES_PER_REPORT: usize = 1 << 14;

/// Splits the blocks of `labels` until all nodes of a block have edges of equal weight into each block.
/// `sources[starts[v]..starts[v + 1]]` are the nodes with an edge into v, and its weight. Returns each node's block.
pub fn refine(task: &Task, labels: &[u32], starts: &[u32], sources: &[(u32, u32)]) -> Result<Vec<u32>> {
    let mut partition = Partition::new(labels);
    let mut edges_in = vec![0u32; labels.len()];
    let mut touched = Vec::new();
    let mut unreported = 0;
    while let Some(splitter) = partition.pending.pop() {
        unreported += partition.blocks[splitter].len();
        if unreported > NODES_PER_REPORT {
            task.progress(partition.blocks.len() as f64 / labels.len() as f64)?;
            unreported = 0;
        }
        partition.is_pending[splitter] = false;
        for &node in &partition.nodes[partition.blocks[splitter].clone()] {
            for &(source, weight) in &sources[starts[node as usize] as usize..starts[node as usize + 1] as usize] {
                if edges_in[source as usize] == 0 {
                    touched.push(source);
                }
                edges_in[source as usize] += weight;
            }
        }
        let key = |node: u32| (partition.block_of[node as usize], std::mem::take(&mut edges_in[node as usize]), node);
        let mut keyed: Vec<_> = touched.drain(..).map(key).collect();
        keyed.sort_unstable();
        for members in keyed.chunk_by(|a, b| a.0 == b.0) {
            partition.split(members);
        }
    }
    Ok(partition.block_of)
}

struct Partition {
    /// Each block is a range of this.
    nodes: Vec<u32>,
    position: Vec<u32>,
    blocks: Vec<Range<usize>>,
    block_of: Vec<u32>,
    /// The blocks that others are still to be split by.
    pending: Vec<usize>,
    is_pending: Vec<bool>,
}

impl Partition {
    fn new(labels: &[u32]) -> Self {
        let nodes: Vec<u32> = (0..labels.len() as u32).collect();
        let mut keyed: Vec<_> = nodes.iter().map(|&node| (0, labels[node as usize], node)).collect();
        keyed.sort_unstable();
        let mut partition = Self {
            position: nodes.clone(),
            blocks: vec![Range { start: 0, end: nodes.len() }],
            block_of: vec![0; nodes.len()],
            pending: vec![0],
            is_pending: vec![true],
            nodes,
        };
        partition.split(&keyed);
        partition
    }

    /// Parts one block by the keys of some of its members, given as (block, key, node) in order.
    fn split(&mut self, members: &[(u32, u32, u32)]) {
        let (block, first_new) = (members[0].0 as usize, self.blocks.len());
        for group in members.chunk_by(|a, b| a.1 == b.1) {
            if group.len() < self.blocks[block].len() {
                self.move_out(block, group.iter().map(|member| member.2));
            }
        }
        // Edges into the largest part follow from those into the others and into the whole.
        let parts = || std::iter::once(block).chain(first_new..self.blocks.len());
        let spared =
            if self.is_pending[block] { Some(block) } else { parts().max_by_key(|&part| self.blocks[part].len()) };
        self.is_pending.resize(self.blocks.len(), false);
        for part in parts().filter(|&part| Some(part) != spared) {
            self.is_pending[part] = true;
            self.pending.push(part);
        }
    }

    fn move_out(&mut self, block: usize, nodes: impl Iterator<Item = u32>) {
        let end = self.blocks[block].end;
        for node in nodes {
            self.blocks[block].end -= 1;
            let (from, to) = (self.position[node as usize] as usize, self.blocks[block].end);
            self.position.swap(node as usize, self.nodes[to] as usize);
            self.nodes.swap(from, to);
            self.block_of[node as usize] = self.blocks.len() as u32;
        }
        self.blocks.push(self.blocks[block].end..end);
    }
}
