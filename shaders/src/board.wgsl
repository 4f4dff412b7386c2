// From places in a plane to squares and back. A place is a line and a pack.
//
// Needs CELL_LOG, the base-2 logarithms of a cell's height and width.

const CELLS = 4u / WORDS;
// From each word's square to the first square of its pack.
const WORD_COLUMNS = vec4i((vec4(0u, 1u, 2u, 3u) / WORDS) << vec4(CELL_LOG.y));

fn first_square(step: u32, place: vec2i) -> vec2i {
    let phase = board.phases >> (4u * (step & 1u) + 2u * u32(place.x & 1));
    let cell = vec2(place.x, place.y * i32(CELLS));
    return board.origin + cell * vec2i(vec2(1u) << CELL_LOG) + vec2i(vec2(phase >> 1u, phase) & vec2(1u));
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
