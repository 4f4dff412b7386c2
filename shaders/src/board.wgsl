// From places in a plane to squares and back. A place is a line and a pack.
//
// Needs SHIFT, the base-2 logarithms of a cell's height and width; WRAPS, whether either axis may wrap; and from the
// kernel `load(address, word)`, a word of the step before.

const CELLS = 4u / WORDS;
// From each word's square to the first square of its pack.
const WORD_COLUMNS = vec4i((vec4(0u, 1u, 2u, 3u) / WORDS) << vec4(SHIFT.y));
const OFF_BOARD = -1i;

fn first_square(step: u32, place: vec2i) -> vec2i {
    let phase = board.phases >> (4u * (step & 1u) + 2u * u32(place.x & 1));
    let cell = vec2(place.x, place.y * i32(CELLS));
    return board.origin + cell * vec2i(vec2(1u) << SHIFT) + vec2i(vec2(phase >> 1u, phase) & vec2(1u));
}

fn address_of(place: vec2i) -> u32 {
    return u32(place.x) * board.pitch + u32(place.y) - board.indent;
}

// Whether the region reaches as far left as one column of a row, and as far right as another.
fn region_reaches(row: i32, leftward: i32, rightward: i32) -> bool {
    let first = max(board.low.y, max(board.low.z - row, row - board.high.w));
    let last = min(board.high.y, min(board.high.z - row, row - board.low.w));
    return all(vec4(board.low.x, row, first, rightward) <= vec4(row, board.high.x, leftward, last));
}

// Only a pack with a square in the region has an address of its own.
fn is_stored(first: vec2i) -> bool {
    return region_reaches(first.x, first.y + WORD_COLUMNS.w, first.y);
}

fn is_within_region(first: vec2i) -> bool {
    return region_reaches(first.x, first.y, first.y + WORD_COLUMNS.w);
}

fn wrap(coordinate: i32, axis: u32) -> i32 {
    let period = u32(board.length[axis]);
    if !WRAPS || board.wraps[axis] == 0u || u32(coordinate) < period {
        return coordinate;
    }
    // Drivers differ over the remainder of a negative number.
    let rest = u32(max(coordinate, ~coordinate)) % period;
    return i32(select(rest, period - 1u - rest, coordinate < 0));
}

fn fold_axis(coordinate: i32, axis: u32) -> i32 {
    let inside = wrap(coordinate, axis);
    let kept = select(min(inside, wrap(board.mirror[axis] - inside, axis)), inside, board.mirror[axis] < 0);
    return select(OFF_BOARD, kept, u32(inside) < u32(board.length[axis]));
}

// Counts words from the first of a square in the region, along its line.
fn word_after(square: vec2i, words: u32) -> u32 {
    let cell = vec2u(square - board.origin) >> SHIFT;
    let word = cell.y * WORDS + words;
    return load(address_of(vec2i(vec2(cell.x, word / 4u))), word % 4u);
}

fn folded_word(first: vec2i, word: u32) -> u32 {
    var square = vec2(fold_axis(first.x, 0u), fold_axis(first.y + WORD_COLUMNS[word], 1u));
    square = select(square, square.yx, board.diagonal != 0u && square.x < square.y);
    if !region_reaches(square.x, square.y, square.y) {
        return 0u;
    }
    return word_after(square, word % WORDS);
}

// The pack that begins at any point. Holes need no test, since they hold 0.
fn folded_pack(first: vec2i) -> Pack {
    return Pack(folded_word(first, 0u), folded_word(first, 1u), folded_word(first, 2u), folded_word(first, 3u));
}
