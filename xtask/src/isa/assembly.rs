//! Reading what Mesa's AMD driver prints of a shader.

use anyhow::{Context, Result};

pub struct Assembly {
    pub registers: u64,
    /// Vector and scalar registers that were spilled, and bytes of scratch memory.
    pub spills: u64,
    pub subgroup_lanes: u64,
    /// Vector instructions outside every loop.
    pub straight: u64,
    /// The outermost loops, shortest first.
    pub loops: Vec<Loop>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loop {
    /// Vector instructions, if every branch within it is taken.
    pub length: u64,
    /// The fewest vector instructions between the load of a pack and the wait for it.
    pub load_distance: Option<u64>,
}

/// Arithmetic, and the accesses to workgroup and device memory.
fn is_vector(instruction: &str) -> bool {
    ["v_", "ds_", "buffer_", "global_", "scratch_"].iter().any(|prefix| instruction.starts_with(prefix))
}

fn count(lines: &[&str]) -> u64 {
    lines.iter().filter(|line| is_vector(line)).count() as u64
}

impl Assembly {
    pub fn parse(printed: &str) -> Result<Self> {
        let figure = |name: &str| {
            let value = printed.lines().rev().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
            value
                .and_then(|value| value.trim().parse::<u64>().ok())
                .with_context(|| format!("the driver gave no {name}"))
        };
        let code = printed.rsplit_once("disasm:").context("the driver printed no machine code")?.1;
        let lines = Vec::from_iter(code.lines().map(|line| line.split(';').next().unwrap_or_default().trim()));

        // A loop ends with a branch back to a label. From the end, the outermost is met first.
        let (mut loops, mut end) = (Vec::new(), lines.len());
        while let Some(last) = end.checked_sub(1) {
            let target = lines[last].split_once(' ').filter(|(name, _)| name.contains("branch"));
            let start =
                target.and_then(|(_, label)| lines[..last].iter().position(|line| *line == format!("{label}:")));
            loops.extend(start.map(|start| Loop::of(&lines[start..last])));
            end = start.unwrap_or(last);
        }
        loops.sort();
        Ok(Self {
            registers: figure("VGPRs")?,
            spills: figure("Spilled VGPRs")? + figure("Spilled SGPRs")? + figure("Scratch size")?,
            subgroup_lanes: if code.contains("exec_lo, exec_lo") || code.contains("saveexec_b32") { 32 } else { 64 },
            straight: count(&lines) - loops.iter().map(|found| found.length).sum::<u64>(),
            loops,
        })
    }
}

impl Loop {
    fn of(lines: &[&str]) -> Self {
        // Loads end in order, and a wait gives the number that may still be in flight.
        let distance = |load: usize| {
            let (mut later_loads, mut distance) = (0, 0);
            for line in lines[load + 1..].iter().chain(lines) {
                let allowed =
                    line.split_once("vmcnt(").and_then(|(_, rest)| rest.split(')').next()?.parse::<u64>().ok());
                if allowed.is_some_and(|allowed| allowed <= later_loads) {
                    break;
                }
                later_loads += u64::from(line.starts_with("buffer_load"));
                distance += u64::from(is_vector(line));
            }
            distance
        };
        let is_pack_load = |line: &str| line.starts_with("buffer_load_dwordx4") || line.starts_with("buffer_load_b128");
        let loads = (0..lines.len()).filter(|&at| is_pack_load(lines[at]));
        Self { length: count(lines), load_distance: loads.map(distance).min() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_loads_and_spills_are_found() {
        let printed = "disasm:\nBB0:\n v_mov_b32 v0, 0 ; 7e000280\n s_cbranch_scc0 BB2\nBB1:\n \
            buffer_load_dwordx4 v[0:3]\n v_add_u32 v4\n buffer_load_dwordx2 v[8:9]\n s_waitcnt vmcnt(2)\n \
            v_add_u32 v4\n s_waitcnt vmcnt(1)\n ds_read_b32 v5\n s_branch BB1\nBB2:\n buffer_store_dword v0\n s_endpgm\n\
            VGPRs: 24\nSpilled SGPRs: 1\nSpilled VGPRs: 2\nScratch size: 0\n";
        let Assembly { registers, spills, straight, loops, .. } = Assembly::parse(printed).unwrap();
        assert_eq!((registers, spills, straight, loops), (24, 3, 2, vec![Loop { length: 5, load_distance: Some(3) }]));
    }
}
