// A strip lies within one subgroup, so its lanes trade words by shuffles, with no barrier.

var<private> subgroup_lane: u32;

// The lane so many places on, going round the lanes of one task.
fn lane_in_task(index: u32, offset: i32) -> u32 {
    return index - index % TASK_LANES + (index + u32(offset)) % TASK_LANES;
}

fn share(level: u32, word: u32, value: u32) {}

fn await_neighbours() {}

fn neighbour(level: u32, word: u32, value: u32, offset: i32) -> u32 {
    return subgroupShuffle(value, lane_in_task(subgroup_lane, offset));
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) local_index: u32,
    @builtin(subgroup_invocation_id) subgroup_index: u32,
    @builtin(subgroup_size) subgroup_lanes: u32,
) {
    if !find_task(group, local_index) {
        return;
    }
    subgroup_lane = subgroup_index;
    // Nothing promises how lanes are dealt out to subgroups, so no work counts unless they are in order.
    let is_in_order = neighbour(0u, 0u, lane, 1) == lane_in_task(lane, 1);
    run_strip();
    work *= u32(is_in_order && subgroup_lanes >= TASK_LANES);
    end_work_count();
}
