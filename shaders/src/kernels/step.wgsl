// The reference: one step for each pass over memory, for any stencil.
//
// A plane that is larger than a binding is cut into pages, and a dispatch adds what one page of `now` gives to one
// page of `next`. The read-out is linear, so each dispatch sums its own part.
//
// Needs `gather(first)`: the reduced sum of `read(first - m)` over the moves m.

fn load(address: u32, word: u32) -> u32 {
    let slot = plane + address - dispatch.now_start;
    if slot >= arrayLength(&now) {
        return 0u;
    }
    return now[slot][word];
}

fn read(first: vec2i) -> Pack {
    if is_within_region(first) {
        return Pack(word_after(first, 0u), word_after(first, 1u), word_after(first, 2u), word_after(first, 3u));
    }
    return folded_pack(first);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local_index: u32) {
    if !find_task(group, local_index) {
        return;
    }
    var partial = PartialSum();
    for (var index = lane; index < tile.lines * tile.packs; index += LANES) {
        let place = place_in_tile(index);
        let first = first_square(dispatch.step, place);
        let slot = plane + address_of(place) - dispatch.next_start;
        if is_stored(first) && slot < arrayLength(&next) {
            let word_marks = marks_at(dispatch.step, place);
            // A page's first dispatch reads that same page, and finds the values of two steps before in `next`.
            let is_first = dispatch.now_start == dispatch.next_start;
            var values = gather(first);
            if is_first {
                values = shifted(dispatch.step, values, next[slot]);
            }
            values = unblocked(values, word_marks);
            partial = add_weighted(partial, values, word_marks);
            if !is_first {
                values = reduce(add(values, next[slot]));
            }
            next[slot] = values;
        }
        work++;
    }
    accumulate(dispatch.step, partial);
    end_work_count();
}
