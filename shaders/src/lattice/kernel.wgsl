// Does one operation to a list of spans. Needs an arithmetic whose `add` reduces fully.

// To the dispatch's `first`, which is 0 or 1.
const SET = 0u;
// To a sum of other cells, by the `second` instructions that begin at `first` in `lists`. Each is the distance to a
// cell to add, or DOUBLE: weights are taken a bit at a time.
const GATHER = 1u;
// The same, starting from the cell's own value.
const GATHER_MORE = 2u;
// To the cells that begin at the span's `first`.
const COPY = 3u;
// Adds the cells, times the span's `first`, to the sum at the dispatch's `first` in `results`. If its `second` is 1,
// they are then set to zero.
const SUM = 4u;
// Here a span is a line, with cells that lie `second` apart. The cell `first` is set to their sum.
const SUM_LINE = 5u;
// Adds the sum of each cell's line, less the cell as it was, which is the dispatch's `first` away. The lines' sums
// begin at the span's `first`, and lie `second` apart.
const SLIDE = 6u;
// From `lists`, or to `results`, at the span's `first`. There the values lie by cell, and then by modulus.
const UPLOAD = 7u;
const FETCH = 8u;

const DOUBLE = 0u;
const DIGITS = 2u * WORDS;

// Drivers drop work without a word, so each lane counts the words that it handles, once for each iteration of its
// inner loop, and the host checks the total.
var<private> work: u32;
// This lane's sum, in digits of 16 bits. A span has at most 128 cells, with a weight of at most 384, so each fits.
var<private> digits: vec4u;
// The workgroup's digits and then its work, each of 64 bits.
var<workgroup> totals: array<atomic<u32>, 10>;

fn gather(cells: vec4u, words: u32) -> Pack {
    var sum = Pack();
    if dispatch.operation == GATHER_MORE {
        sum = load(cells);
    }
    for (var index = 0u; index < dispatch.second; index++) {
        let distance = lists[dispatch.first + index];
        var term = sum;
        if distance != DOUBLE {
            term = load(cells + distance);
        }
        sum = add(sum, term);
        work += words;
    }
    return sum;
}

fn add_digits(values: Pack, weight: u32) {
    let low = values & vec4(0xffffu);
    let high = values >> vec4(16u);
    let pairs = vec4(low.x + low.z, high.x + high.z, low.y + low.w, high.y + high.w);
    digits += weight * select(pairs, vec4(pairs.xy + pairs.zw, 0u, 0u), WORDS == 1u);
}

fn fetch(at: vec4u, values: Pack, is_wanted: vec4<bool>) {
    if is_wanted.x { atomicStore(&results[at.x], values.x); }
    if is_wanted.y { atomicStore(&results[at.y], values.y); }
    if is_wanted.z { atomicStore(&results[at.z], values.z); }
    if is_wanted.w { atomicStore(&results[at.w], values.w); }
}

// Neighbouring lanes take neighbouring cells, so their accesses to memory coalesce.
fn run_span(span: Span, first_place: u32) {
    for (var place = first_place; place < span.length; place += dispatch.lanes * (4u / WORDS)) {
        let spread = place + dispatch.lanes * CELL_OF_WORD;
        let is_within = spread < vec4(span.length);
        // What lies beyond the span is computed from its last cell, and dropped.
        let places = min(spread, vec4(span.length - 1u));
        let cells = span.start + places;
        let listed = span.first + (places * dispatch.tasks + task) * WORDS + WORD_OF_CELL;
        let words = dot(vec4u(is_within), vec4(1u));

        var values = Pack();
        var is_stored = true;
        switch dispatch.operation {
            case SET {
                values = add(values, dispatch.first * (1u - WORD_OF_CELL));
            }
            case GATHER, GATHER_MORE {
                values = gather(cells, words);
            }
            case COPY {
                values = load(span.first + places);
            }
            case SUM {
                add_digits(select(Pack(), load(cells), is_within), span.first);
                is_stored = dispatch.second == 1u;
            }
            case SLIDE {
                let others = add(load(span.first + places * span.second), negated(load(cells + dispatch.first)));
                values = add(load(cells), others);
            }
            case UPLOAD {
                values = Pack(lists[listed.x], lists[listed.y], lists[listed.z], lists[listed.w]);
            }
            default {
                fetch(listed, load(cells), is_within);
                is_stored = false;
            }
        }
        store(cells, values, is_within & vec4(is_stored));
        work += words;
    }
}

fn sum_line(line: Span) {
    var sum = Pack();
    for (var index = 0u; index < line.length; index++) {
        sum = add(sum, load(vec4(line.start + index * line.second)));
        work += WORDS;
    }
    store(vec4(line.first), sum, CELL_OF_WORD == vec4u());
}

fn add_to_total(total: u32, amount: u32) {
    if amount != 0u && atomicAdd(&totals[2u * total], amount) > ~amount {
        atomicAdd(&totals[2u * total + 1u], 1u);
    }
}

fn add_to_result(place: u32, total: u32) {
    let low = atomicLoad(&totals[2u * total]);
    let high = atomicLoad(&totals[2u * total + 1u]) + u32(atomicAdd(&results[place], low) > ~low);
    if high != 0u {
        atomicAdd(&results[place + 1u], high);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    task = group.y;
    modulus = vec2(lists[2u * task], lists[2u * task + 1u]);
    if lane < 10u {
        atomicStore(&totals[lane], 0u);
    }
    workgroupBarrier();

    let index = (group.x * LANES + lane) / dispatch.lanes;
    if index < dispatch.spans {
        let at = dispatch.first_span + 4u * index;
        let span = Span(lists[at], lists[at + 1u], lists[at + 2u], lists[at + 3u]);
        if dispatch.operation == SUM_LINE {
            sum_line(span);
        } else {
            run_span(span, lane % dispatch.lanes);
        }
    }
    add_to_total(0u, digits.x);
    add_to_total(1u, digits.y);
    add_to_total(2u, digits.z);
    add_to_total(3u, digits.w);
    add_to_total(4u, work);
    workgroupBarrier();

    if lane == 4u {
        add_to_result(0u, lane);
    } else if lane < DIGITS && dispatch.operation == SUM {
        add_to_result(dispatch.first + 2u * (task * DIGITS + lane), lane);
    }
}
