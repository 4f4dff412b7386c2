// A workgroup is one subgroup, so its lanes trade packs by shuffles, with no barrier.

fn share(values: Pack) {}

fn neighbour(values: Pack, offset: i32) -> Pack {
    return subgroupShuffle(values, (lane + u32(offset)) % LANES);
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) local_index: u32,
    @builtin(subgroup_invocation_id) subgroup_index: u32,
) {
    if !find_task(group, local_index) {
        return;
    }
    strip();
    // No work counts if the driver dealt the lanes out otherwise.
    work *= u32(subgroup_index == local_index);
    end_work_count();
}
