// Lanes trade words through workgroup memory.

// Even and odd levels have a half each. A lane that writes one has passed the barrier of the other, so every lane has
// finished with what it overwrites, and one barrier is enough for each trade.
var<workgroup> traded: array<array<array<u32, LANES>, 4>, 2>;

fn share(level: u32, word: u32, value: u32) {
    traded[level % 2u][word][lane] = value;
}

fn await_neighbours() {
    workgroupBarrier();
}

fn neighbour(level: u32, word: u32, value: u32, offset: i32) -> u32 {
    return traded[level % 2u][word][(lane + u32(offset)) % LANES];
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local_index: u32) {
    if !find_task(group, local_index) {
        return;
    }
    run_strip();
    end_work_count();
}
