// Step 0: one walk on each start, or the values that the host has put in the plane.

const EVERYWHERE = -1i;
const GIVEN = -2i;

fn initial(first: vec2i) -> Pack {
    let one = add(Pack(), Pack(vec4(0u, 1u, 2u, 3u) % WORDS == vec4u()));
    let on_start = select(Pack(), one, first.y + WORD_COLUMNS == board.start.yyyy) * u32(first.x == board.start.x);
    return select(on_start, one, board.start.x == EVERYWHERE);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local_index: u32) {
    if !find_task(group, local_index) {
        return;
    }
    var partial = PartialSum();
    for (var index = lane; index < tile.lines * tile.packs; index += LANES) {
        let place = place_in_tile(index);
        let first = first_square(0u, place);
        let slot = plane + address_of(place) - dispatch.next_start;
        if is_stored(first) && slot < arrayLength(&next) {
            let word_marks = marks_at(0u, place);
            let values = unblocked(select(initial(first), next[slot], board.start.x == GIVEN), word_marks);
            partial = add_weighted(partial, values, word_marks);
            next[slot] = values;
        }
        work++;
    }
    accumulate(0u, partial);
    end_work_count();
}
