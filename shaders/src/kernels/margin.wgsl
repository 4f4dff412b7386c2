// Gives each word around the region the value of the square that stands for it, or 0, so that the strip kernel need
// not know of mirrors and joins. In place of lines, a tile here has a run of `packs` copies in the board's list.

// The plane again, word by word: to write one component of a vector may rewrite the others.
@group(0) @binding(7) var<storage, read_write> next_words: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local_index: u32) {
    if !find_task(group, local_index) {
        return;
    }
    for (var index = lane; index < tile.packs; index += LANES) {
        // To the first word from the second, which is negative for a 0.
        let words = lists[board.first_copy + u32(tile.pack) + index];
        let value = next_words[4u * plane + u32(select(words.y, words.x, words.y < 0))];
        next_words[4u * plane + u32(words.x)] = select(value, 0u, words.y < 0);
        work++;
    }
    end_work_count();
}
