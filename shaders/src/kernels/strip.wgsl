// DEPTH steps for each pass over memory, from an even step to an even step.
//
// The lanes of a task stand side by side, a pack each, and move down a strip. A line that is read falls through
// DEPTH levels. Each level adds it to the sums that it holds in registers, and hands the line that this completes to
// the level below. The margin kernel has put the fold into the plane, so every read is a plain one.
//
// Needs DEPTH; the halo, as ABOVE and BELOW lines and LEFT and RIGHT lanes; PENDING, the unfinished lines at a level;
// `descend_even` and `descend_odd`, which fetch the next line, take this one through every level, and give the line
// BELOW lines up; `load_shifts` and `accumulate_levels`. Those have no loops, so every index is a constant and the
// arrays are registers.

var<private> pending: array<array<Pack, PENDING>, DEPTH>;
var<private> shifts: array<Shift, DEPTH / 2u>;
// The host keeps tiles so short that a lane's weights add up to at most 2^16, as `weighted_digits` asks.
var<private> partials: array<vec4u, DEPTH>;
// The next line, which arrives from memory while the one before it descends.
var<private> fetched: Pack;
var<private> own_pack: i32;
// Its address on line 0.
var<private> own_start: u32;
// The first line that the lane reads, and how many. Likewise those that it writes.
var<private> readable: vec2u;
var<private> writable: vec2u;

// The first of the lines on which the lane's pack meets an octagon, and the one after the last.
fn lines_within(low: vec4i, high: vec4i) -> vec2i {
    let left = board.origin.y + own_pack * i32(CELLS << CELL_LOG.y);
    let right = left + i32(CELLS << CELL_LOG.y) - 1;
    let rows = vec2(max(low.x, max(low.z - right, low.w + left)), min(high.x, min(high.z - left, high.w + right)));
    let is_missed = left > high.y || right < low.y || rows.x > rows.y;
    return select(((rows - board.origin.x) >> vec2(CELL_LOG.x)) + vec2(0, 1), vec2i(), is_missed);
}

fn own_address(line: i32) -> u32 {
    return own_start + u32(line) * board.pitch;
}

// Beyond the margin any value will do. The branch also keeps the load here: a compiler would move it down to where
// the value is used, and wait for it at once.
fn fetch(line: i32) {
    fetched = Pack();
    if u32(line) - readable.x < readable.y {
        fetched = now[own_address(line)];
    }
}

fn store(line: i32, values: Pack) {
    if u32(line) - writable.x < writable.y {
        next[own_address(line)] = values;
    }
}

// The other lanes are halo, which goes wrong from the outside in, by one move at each level.
fn is_in_tile() -> bool {
    return has_task && lane % TASK_LANES - LEFT < tile.packs;
}

fn fetch_marks(level: u32, line: i32) -> vec2u {
    return marks[marks_index(level + 1u, vec2(line, own_pack))];
}

// Applies walls, holes and the read-out to a line that a level has completed.
fn apply_marks(is_marked: bool, level: u32, line: i32, pairs: vec2u, sums: Pack) -> Pack {
    if !is_marked {
        return sums;
    }
    let word_marks = unpack_marks(pairs);
    let values = unblocked(sums, word_marks);
    let partial = partials[level];
    let is_own_line = u32(line - tile.line) < tile.lines;
    partials[level] = select(partial, partial + weighted_digits(values, word_marks), is_own_line);
    return values;
}

fn accumulate_level(level: u32) {
    accumulate(dispatch.step + level, PartialSum(partials[level], vec4u()));
}

fn move_down(is_marked: bool) {
    let top = (tile.line - ABOVE) & ~1i;
    fetch(top);
    for (var line = top; line < tile.line + i32(tile.lines) + BELOW; line += 2) {
        store(line - BELOW, descend_even(is_marked, line));
        store(line + 1 - BELOW, descend_odd(is_marked, line + 1));
        work++;
    }
}

fn run_strip() {
    // Lanes that a narrow tile has no use for repeat the last one's reads.
    own_pack = tile.pack - i32(LEFT) + i32(min(lane % TASK_LANES, LEFT + tile.packs + RIGHT - 1u));
    own_start = plane + address_of(vec2(0, own_pack));
    let padded = lines_within(board.padded_low, board.padded_high);
    readable = vec2u(vec2(padded.x, padded.y - padded.x));
    let stored = lines_within(board.low, board.high);
    let first = max(stored.x, tile.line);
    let lines = min(stored.y, tile.line + i32(tile.lines)) - first;
    writable = vec2u(vec2(first, select(0, max(lines, 0), is_in_tile())));
    load_shifts();

    // Two loops, so that the interior's has nothing of the marks in it.
    if tile.marks == UNMARKED {
        move_down(false);
    } else {
        move_down(true);
        if is_in_tile() {
            accumulate_levels();
        }
    }
}
