// DEPTH steps for each pass over memory, from an even step to an even step.
//
// The lanes of a workgroup stand side by side, a pack each, and move down a strip. A line that is read falls through
// DEPTH levels. Each level adds it to the sums that it holds in registers, and hands the line that this completes to
// the level below. The tile is read with a halo, unfolded, so mirrors and joins matter only to the reading.
//
// Needs LANES and DEPTH; the halo, as ABOVE and BELOW lines and LEFT and RIGHT lanes; PENDING, the unfinished lines
// at a level; `descend_even` and `descend_odd`, which take a line through every level and give the line BELOW lines
// up; and `accumulate_levels`. Those three have no loops, so that every index is a constant and the arrays are registers.

var<private> pending: array<array<Pack, PENDING>, DEPTH>;
// The host keeps tiles so short that a lane's weights add up to at most 2^16, as `weighted_digits` asks.
var<private> partials: array<vec4u, DEPTH>;
var<private> own_pack: i32;

fn load(address: u32, word: u32) -> u32 {
    return now[plane + address][word];
}

fn fetch(line: i32) -> Pack {
    let first = first_square(0u, vec2(line, own_pack));
    if is_within_region(first) {
        return now[plane + address_of(vec2(line, own_pack))];
    }
    return folded_pack(first);
}

// The rest is halo, which goes wrong from the outside in, by one move at each level.
fn is_in_tile(line: i32) -> bool {
    return all(vec2(u32(line - tile.line), lane - LEFT) < vec2(tile.lines, tile.packs));
}

// Applies walls, holes and the read-out to a line that a level has completed.
fn apply_marks(level: u32, line: i32, sums: Pack) -> Pack {
    if tile.marks == UNMARKED {
        return sums;
    }
    let word_marks = marks_at(level + 1u, vec2(line, own_pack));
    let values = unblocked(sums, word_marks);
    if is_in_tile(line) {
        partials[level] += weighted_digits(values, word_marks);
    }
    return values;
}

fn store(line: i32, values: Pack) {
    if is_in_tile(line) && is_stored(first_square(0u, vec2(line, own_pack))) {
        next[plane + address_of(vec2(line, own_pack))] = values;
    }
}

fn strip() {
    // Lanes that a narrow tile has no use for repeat the last one's reads.
    own_pack = tile.pack - i32(LEFT) + i32(min(lane, LEFT + tile.packs + RIGHT - 1u));
    let top = (tile.line - ABOVE) & ~1i;
    var even = fetch(top);
    var odd = fetch(top + 1);
    for (var line = top; line < tile.line + i32(tile.lines) + BELOW; line += 2) {
        // These arrive from memory while the two before them descend.
        let next_even = fetch(line + 2);
        let next_odd = fetch(line + 3);
        store(line - BELOW, descend_even(line, even));
        store(line + 1 - BELOW, descend_odd(line + 1, odd));
        even = next_even;
        odd = next_odd;
        work++;
    }
    accumulate_levels();
}

fn accumulate_level(level: u32) {
    accumulate(dispatch.step + level, PartialSum(partials[level], vec4u()));
}
