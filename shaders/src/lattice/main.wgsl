// The entry point of the lattice kernels. Needs LANES; ITEM_LANES, which share an item; READS_OUT; and `run_item`,
// which is given an item's place among the task's and the first of its columns that this lane takes.

// Drivers drop work without a word, so each lane counts the iterations of its loops, and the host checks the total.
var<private> work: u32;
// The workgroup's read-out, as the low half and the high half of each word of a pack; and then its work.
var<workgroup> totals: array<atomic<u32>, 9>;

fn read_out_word(index: u32, word: u32, weight: u32) {
    atomicAdd(&totals[2u * index], (word & 0xffffu) * weight);
    atomicAdd(&totals[2u * index + 1u], (word >> 16u) * weight);
}

// The sums are exact, and the host reduces them. A lane calls this once at the most, with a weight of up to 384. So the
// totals of 128 lanes fit 32 bits, and the accumulators of a task of up to 2^16 workgroups fit 64.
fn read_out(values: Pack, weight: u32) {
    if task.result != 0u && weight != 0u {
        read_out_word(0u, values.x, weight);
        read_out_word(1u, values.y, weight);
        read_out_word(2u, values.z, weight);
        read_out_word(3u, values.w, weight);
    }
}

// Adds `low_half` + 2^16 `high_half`.
fn accumulate(accumulator: u32, low_half: u32, high_half: u32) {
    let low = low_half + (high_half << 16u);
    let carry = u32(atomicAdd(&accumulators[2u * accumulator], low) > ~low);
    let high = (high_half >> 16u) + u32(low < low_half) + carry;
    if high != 0u {
        atomicAdd(&accumulators[2u * accumulator + 1u], high);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
    find_task(workgroup);
    let first = workgroup.x * (LANES / ITEM_LANES);
    // A dispatch is as large as its largest task. All the lanes agree on this, so they may leave before a barrier.
    if first >= task.items || group >= task.groups {
        return;
    }
    if lane < 9u {
        atomicStore(&totals[lane], 0u);
    }
    workgroupBarrier();

    let index = first + lane / ITEM_LANES;
    if index < task.items {
        run_item(index, lane % ITEM_LANES);
    }
    atomicAdd(&totals[8], work);
    workgroupBarrier();

    if lane == 4u {
        accumulate(0u, atomicLoad(&totals[8]), 0u);
    } else if READS_OUT && lane < 4u && task.result != 0u {
        let low_half = atomicLoad(&totals[2u * lane]);
        accumulate(task.result + 4u * group + lane, low_half, atomicLoad(&totals[2u * lane + 1u]));
    }
}
