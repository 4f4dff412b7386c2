// The entry point of the lattice kernels. Needs LANES, and `run_item`, which is given an item's place among the task's
// and the first of its columns that this lane takes.

// Drivers drop work without a word, so each lane counts the iterations of its loops, and the host checks the total.
var<private> work: u32;
// What this lane adds to the task's read-out.
var<private> read_out: Pack;
// The workgroup's sum of each word of that, and then its work, each of 64 bits. They are exact, and the host reduces.
var<workgroup> totals: array<atomic<u32>, 10>;

fn add_to_total(total: u32, amount: u32) {
    if amount != 0u && atomicAdd(&totals[2u * total], amount) > ~amount {
        atomicAdd(&totals[2u * total + 1u], 1u);
    }
}

fn add_to_accumulator(accumulator: u32, total: u32) {
    let low = atomicLoad(&totals[2u * total]);
    let high = atomicLoad(&totals[2u * total + 1u]) + u32(atomicAdd(&accumulators[2u * accumulator], low) > ~low);
    if high != 0u {
        atomicAdd(&accumulators[2u * accumulator + 1u], high);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
    find_task(workgroup);
    let first = (workgroup.x * LANES) >> task.lanes_log;
    // A dispatch is as large as its largest task. All the lanes agree on this, so they may leave before a barrier.
    if first >= task.items || group >= task.groups {
        return;
    }
    if lane < 10u {
        atomicStore(&totals[lane], 0u);
    }
    workgroupBarrier();

    let index = first + (lane >> task.lanes_log);
    if index < task.items {
        run_item(index, lane & ((1u << task.lanes_log) - 1u));
    }
    add_to_total(0u, read_out.x);
    add_to_total(1u, read_out.y);
    add_to_total(2u, read_out.z);
    add_to_total(3u, read_out.w);
    atomicAdd(&totals[8], work);
    workgroupBarrier();

    if lane == 4u || (lane < 4u && task.result != 0u) {
        add_to_accumulator(select(task.result + 4u * group + lane, 0u, lane == 4u), lane);
    }
}
