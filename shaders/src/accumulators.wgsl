// All that goes back to the host: a count of the work done, then the weighted sum of each step of each task.
//
// The sums are exact integers, so the order of their terms cannot matter. A value is cut into digits of 16 bits, and
// each digit has a 64-bit accumulator. The host joins the digits and reduces.

const DIGITS = 2u * WORDS;
// In place of a tile's marks, if none of its squares is blocked or read out.
const UNMARKED = 0xffffffffu;
// The mark of a hole, or of a square beyond a wall. Any other mark is a weight.
const BLOCKED = 0xffffu;

// A mark for each word of a pack.
fn marks_at(step: u32, place: vec2i) -> vec4u {
    if tile.marks == UNMARKED {
        return vec4u();
    }
    return unpack_marks(marks[marks_index(step, place)]);
}

fn marks_index(step: u32, place: vec2i) -> u32 {
    let offset = vec2u(place - vec2(tile.line, tile.pack));
    return tile.marks + (step & 1u) * tile.marks_parity + offset.x * tile.marks_pitch + offset.y;
}

fn unpack_marks(pairs: vec2u) -> vec4u {
    return (pairs.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
}

fn unblocked(values: Pack, word_marks: vec4u) -> Pack {
    return select(values, Pack(), word_marks == vec4(BLOCKED));
}

// The weighted sum of each digit. Sums of these fit 32 bits while all their weights add up to at most 2^16.
// Blocked values must be 0.
fn weighted_digits(values: Pack, weights: vec4u) -> vec4u {
    let low = (values & vec4(0xffffu)) * weights;
    let high = (values >> vec4(16u)) * weights;
    let digits = vec4(low.x + low.z, high.x + high.z, low.y + low.w, high.y + high.w);
    return select(digits, vec4(digits.xy + digits.zw, 0u, 0u), WORDS == 1u);
}

// A 64-bit sum for each digit.
struct PartialSum {
    low: vec4u,
    high: vec4u,
}

fn add_with_carry(partial: PartialSum, term: vec4u) -> PartialSum {
    let low = partial.low + term;
    return PartialSum(low, partial.high + vec4u(low < term));
}

// For any weights. One alone may be near 2^16, so the words are weighed apart.
fn add_weighted(before: PartialSum, values: Pack, weights: vec4u) -> PartialSum {
    if all(weights == vec4u()) {
        return before;
    }
    var partial = add_with_carry(before, weighted_digits(values, vec4(weights.x, 0u, 0u, 0u)));
    partial = add_with_carry(partial, weighted_digits(values, vec4(0u, weights.y, 0u, 0u)));
    partial = add_with_carry(partial, weighted_digits(values, vec4(0u, 0u, weights.z, 0u)));
    return add_with_carry(partial, weighted_digits(values, vec4(0u, 0u, 0u, weights.w)));
}

fn add_to_accumulator(accumulator: u32, low: u32, high: u32) {
    if (low | high) != 0u {
        let carry = u32(atomicAdd(&accumulators[2u * accumulator], low) > ~low);
        if high + carry != 0u {
            atomicAdd(&accumulators[2u * accumulator + 1u], high + carry);
        }
    }
}

fn accumulate(step: u32, partial: PartialSum) {
    let first = 1u + ((step - dispatch.first_sum_step) * dispatch.tasks + task) * DIGITS;
    add_to_accumulator(first, partial.low.x, partial.high.x);
    add_to_accumulator(first + 1u, partial.low.y, partial.high.y);
    if WORDS == 2u {
        add_to_accumulator(first + 2u, partial.low.z, partial.high.z);
        add_to_accumulator(first + 3u, partial.low.w, partial.high.w);
    }
}

// Drivers drop work without a word: whole dispatches, or the rest of a long loop. That can leave every modulus
// wrong alike, so each lane counts the iterations of its loops, and the host checks the total.
var<private> work: u32;
var<workgroup> group_work: atomic<u32>;

fn begin_work_count() {
    if lane == 0u {
        atomicStore(&group_work, 0u);
    }
    workgroupBarrier();
}

fn end_work_count() {
    atomicAdd(&group_work, work);
    workgroupBarrier();
    if lane == 0u {
        add_to_accumulator(0u, atomicLoad(&group_work), 0u);
    }
}
