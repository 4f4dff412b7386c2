// All that goes back to the host: a count of the work done, then the weighted sum of each step of each task.
//
// The sums are exact integers, so the order of their terms cannot matter. A value is cut into limbs of 16 bits, and
// each limb has a 64-bit counter. The host joins the limbs and reduces.

const LIMBS = 2u * WORDS;
// In place of a tile's marks, if none of its squares is blocked or read out.
const UNMARKED = 0xffffffffu;
// The mark of a hole, or of a square beyond a wall. Any other mark is a weight.
const BLOCKED = 0xffffu;

// A mark for each word of a pack.
fn marks_at(step: u32, place: vec2i) -> vec4u {
    if tile.marks == UNMARKED {
        return vec4u();
    }
    let offset = vec2u(place - vec2(tile.line, tile.pack));
    let pairs = marks[tile.marks + (step & 1u) * tile.marks_parity + offset.x * tile.marks_pitch + offset.y];
    return (pairs.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
}

fn unblocked(values: Pack, word_marks: vec4u) -> Pack {
    return select(values, Pack(), word_marks == vec4(BLOCKED));
}

// The weighted sum of each limb. Sums of these fit 32 bits while all their weights add up to at most 2^16.
// Blocked values must be 0.
fn weigh(values: Pack, weights: vec4u) -> vec4u {
    let low = (values & vec4(0xffffu)) * weights;
    let high = (values >> vec4(16u)) * weights;
    let limbs = vec4(low.x + low.z, high.x + high.z, low.y + low.w, high.y + high.w);
    return select(limbs, vec4(limbs.xy + limbs.zw, 0u, 0u), WORDS == 1u);
}

// A 64-bit sum for each limb.
struct Tally {
    low: vec4u,
    high: vec4u,
}

fn carrying(tally: Tally, term: vec4u) -> Tally {
    let low = tally.low + term;
    return Tally(low, tally.high + vec4u(low < term));
}

// For any weights. One alone may be near 2^16, so the words are weighed apart.
fn tallied(before: Tally, values: Pack, weights: vec4u) -> Tally {
    if all(weights == vec4u()) {
        return before;
    }
    var tally = carrying(before, weigh(values, vec4(weights.x, 0u, 0u, 0u)));
    tally = carrying(tally, weigh(values, vec4(0u, weights.y, 0u, 0u)));
    tally = carrying(tally, weigh(values, vec4(0u, 0u, weights.z, 0u)));
    return carrying(tally, weigh(values, vec4(0u, 0u, 0u, weights.w)));
}

fn add_to_counter(counter: u32, low: u32, high: u32) {
    if (low | high) != 0u {
        let carry = u32(atomicAdd(&ledger[2u * counter], low) > ~low);
        if high + carry != 0u {
            atomicAdd(&ledger[2u * counter + 1u], high + carry);
        }
    }
}

fn credit(step: u32, tally: Tally) {
    let first = 1u + ((step - dispatch.ledger_step) * dispatch.tasks + task) * LIMBS;
    add_to_counter(first, tally.low.x, tally.high.x);
    add_to_counter(first + 1u, tally.low.y, tally.high.y);
    if WORDS == 2u {
        add_to_counter(first + 2u, tally.low.z, tally.high.z);
        add_to_counter(first + 3u, tally.low.w, tally.high.w);
    }
}

// Drivers drop work without a word: whole dispatches, or the rest of a long loop. That can leave every modulus
// wrong alike, so each lane counts the turns of its loops, and the host checks the total.
var<private> work: u32;
var<workgroup> group_work: atomic<u32>;

fn open_account() {
    if lane == 0u {
        atomicStore(&group_work, 0u);
    }
    workgroupBarrier();
}

fn close_account() {
    atomicAdd(&group_work, work);
    workgroupBarrier();
    if lane == 0u {
        add_to_counter(0u, atomicLoad(&group_work), 0u);
    }
}
