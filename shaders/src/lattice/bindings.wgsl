// What the lattice kernels are given. Needs `Cell`, with `widened` and `narrowed` between it and a pack, and
// PAGE_CELLS: the cells of a binding if they take more than one, and otherwise 0.
//
// A cell holds one point's values for a group of moduli. Each group has an array of cells: the planes of every face,
// and then the sums of a sliding piece's lines. A workgroup does some items of one task, for one group.

// The values of four moduli, or of two that take two words each.
alias Pack = vec4u;

// It holds nothing that a branch depends on, since lavapipe would compile the shader again for each value.
struct Dispatch {
    // Where its tasks begin in `lists`.
    first_task: u32,
}

// One operation on one plane of one stencil. It takes 16 words of `lists`.
struct Task {
    // Its items are in `lists`. Each is a cell of the plane, a length, and what the operation needs.
    first_item: u32,
    items: u32,
    item_words: u32,
    groups: u32,
    // The address of the first group's array, and the distance to the next.
    origin: u32,
    group_cells: u32,
    // Where the stencil's lists begin. They open with a pack of moduli for each group, and this is the first group's.
    first_word: u32,
    first_group: u32,
    // Where the plane begins in the array.
    plane: u32,
    // Each operation says what it takes these for.
    source: u32,
    stride: u32,
    table: u32,
    first_term: u32,
    terms: u32,
    shift: u32,
    // The first of its accumulators, which are four for each group, or 0 if it has no read-out.
    result: u32,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(1) var<storage, read> lists: array<u32>;
// The cells of the block before.
@group(0) @binding(2) var<storage, read> earlier_0: array<Cell>;
@group(0) @binding(3) var<storage, read> earlier_1: array<Cell>;
@group(0) @binding(4) var<storage, read> earlier_2: array<Cell>;
@group(0) @binding(5) var<storage, read_write> cells_0: array<Cell>;
@group(0) @binding(6) var<storage, read_write> cells_1: array<Cell>;
@group(0) @binding(7) var<storage, read_write> cells_2: array<Cell>;
// Of 64 bits each: a count of the work done, and then sums.
@group(0) @binding(8) var<storage, read_write> accumulators: array<atomic<u32>>;

var<private> task: Task;
var<private> group: u32;
var<private> modulus: Pack;
// The address of this group's array.
var<private> origin: u32;

fn pack_at(word: u32) -> vec4u {
    return vec4(lists[word], lists[word + 1u], lists[word + 2u], lists[word + 3u]);
}

fn find_task(workgroup: vec3u) {
    let word = dispatch.first_task + 16u * workgroup.y;
    let a = pack_at(word);
    let b = pack_at(word + 4u);
    let c = pack_at(word + 8u);
    let d = pack_at(word + 12u);
    task = Task(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w);
    group = workgroup.z;
    modulus = pack_at(task.first_word + 4u * (task.first_group + group));
    origin = task.origin + group * task.group_cells;
}

// A word of the task's table.
fn table(index: u32) -> u32 {
    return lists[task.first_word + task.table + index];
}

fn load_earlier(address: u32) -> Pack {
    if PAGE_CELLS == 0u || address < PAGE_CELLS {
        return widened(earlier_0[address]);
    }
    if address - PAGE_CELLS < PAGE_CELLS {
        return widened(earlier_1[address - PAGE_CELLS]);
    }
    return widened(earlier_2[address - PAGE_CELLS - PAGE_CELLS]);
}

fn load(address: u32) -> Pack {
    if PAGE_CELLS == 0u || address < PAGE_CELLS {
        return widened(cells_0[address]);
    }
    if address - PAGE_CELLS < PAGE_CELLS {
        return widened(cells_1[address - PAGE_CELLS]);
    }
    return widened(cells_2[address - PAGE_CELLS - PAGE_CELLS]);
}

fn store(address: u32, values: Pack) {
    if PAGE_CELLS == 0u || address < PAGE_CELLS {
        cells_0[address] = narrowed(values);
    } else if address - PAGE_CELLS < PAGE_CELLS {
        cells_1[address - PAGE_CELLS] = narrowed(values);
    } else {
        cells_2[address - PAGE_CELLS - PAGE_CELLS] = narrowed(values);
    }
}
