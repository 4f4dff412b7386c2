// Many steps of a board that fits workgroup memory. The tile is the whole board, and a pass starts from an even step.
//
// Needs CAPACITY, the most packs in a plane, and `gather(first)`, as the step kernel does.

var<workgroup> held: array<Pack, 2u * CAPACITY>;
// Where in `held` the step before begins.
var<private> before: u32;

fn load(address: u32, word: u32) -> u32 {
    return held[before + address][word];
}

fn read(first: vec2i) -> Pack {
    return folded_pack(first);
}

fn advance(step: u32) {
    let after = CAPACITY - before;
    var partial = PartialSum();
    for (var index = lane; index < tile.lines * tile.packs; index += LANES) {
        let place = place_in_tile(index);
        let first = first_square(step, place);
        if is_stored(first) {
            let word_marks = marks_at(step, place);
            let values = unblocked(shifted(step, gather(first), held[after + address_of(place)]), word_marks);
            partial = add_weighted(partial, values, word_marks);
            held[after + address_of(place)] = values;
        }
        work++;
    }
    accumulate(step, partial);
    before = after;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local_index: u32) {
    if !find_task(group, local_index) {
        return;
    }
    for (var address = lane; address < board.packs; address += LANES) {
        held[address] = now[plane + address];
        work++;
    }
    workgroupBarrier();
    for (var step = dispatch.step; step < min(dispatch.step + dispatch.steps, board.last_step + 1u); step++) {
        advance(step);
        workgroupBarrier();
    }
    for (var address = lane; address < board.packs; address += LANES) {
        next[plane + address] = held[before + address];
        work++;
    }
    end_work_count();
}
