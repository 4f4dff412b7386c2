// Reading any point through the fold.
//
// Needs WRAPS, whether either axis may wrap, and from the kernel `load(address, word)`, a word of the step before.

const OFF_BOARD = -1i;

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
    let cell = vec2u(square - board.origin) >> CELL_LOG;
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
