// Takes a step as `looped.wgsl` does, with each term's address in a register and a reduction only where a sum needs it.
//
// Needs TERMS and HAS_SHIFTS; `find_terms`, which calls `find_term` for each; and `gather`, the reduced sum of the
// terms at a column. Those have no loops, so every index is a constant.

var<private> sources: array<u32, TERMS>;
var<private> weights: array<Shift, TERMS>;

fn find_term(item: u32, term: u32) {
    sources[term] = origin + table(2u * term) + lists[item + 2u + term];
    weights[term] = prepare_shift(table(2u * term + 1u));
}

fn run_item(index: u32, first_column: u32) {
    let item = task.first_item + index * task.item_words;
    let first = origin + task.plane + lists[item];
    let length = lists[item + 1u];
    let shift = prepare_shift(task.shift);
    find_terms(item);
    // Neighbouring lanes take neighbouring cells, so their accesses to memory coalesce.
    for (var column = first_column; column < length; column += ITEM_LANES) {
        var sum = gather(column);
        if HAS_SHIFTS && task.shift != 0u {
            sum = reduce(add(sum, negated_multiple(load(first + column), shift)));
        }
        store(first + column, sum);
        work += 1u + TERMS;
    }
}
