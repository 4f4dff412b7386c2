// Lanes trade packs through workgroup memory.

// The halves alternate. A lane that writes one has passed the barrier of the other, so every lane has finished
// with what it overwrites, and one barrier is enough for each trade.
var<workgroup> traded: array<Pack, 2u * LANES>;
var<private> side: u32;

fn share(values: Pack) {
    side = LANES - side;
    traded[side + lane] = values;
    workgroupBarrier();
}

fn neighbour(values: Pack, offset: i32) -> Pack {
    return traded[side + (lane + u32(offset)) % LANES];
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local_index: u32) {
    if !find_task(group, local_index) {
        return;
    }
    strip();
    end_work_count();
}
