// The sum over moves that are too many to write out. Needs `read` from the kernel.

fn gather(first: vec2i) -> Pack {
    var sum = Pack();
    var index = 0u;
    for (; index < board.moves; index++) {
        sum = reduce(add(sum, read(first - lists[board.first_move + index])));
    }
    // A loop that was cut short does not count this pack as done.
    work -= u32(index != board.moves);
    return sum;
}
