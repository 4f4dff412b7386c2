// What the lattice kernel is given. Needs LANES, and IS_PAGED: whether the cells take more than one binding.
//
// Each modulus has an array of cells: its planes one after another, and then the sums of a sliding piece's lines.
// A workgroup works on the cells of one modulus.

// Four cells, or two cells of two words each. They need not be adjacent.
alias Pack = vec4u;

struct Dispatch {
    operation: u32,
    // Where its spans begin in `lists`, and how many there are.
    first_span: u32,
    spans: u32,
    // How many lanes share a span.
    lanes: u32,
    // Each operation says what it takes these for.
    first: u32,
    second: u32,
    // The number of moduli, and the cells of each.
    tasks: u32,
    task_cells: u32,
    // The length of each page but the last.
    page_words: u32,
}

// Adjacent cells, and two numbers for the operation.
struct Span {
    start: u32,
    length: u32,
    first: u32,
    second: u32,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
// The moduli, of two words each; then spans, and what they refer to.
@group(0) @binding(1) var<storage, read> lists: array<u32>;
// A 64-bit count of the work done; then sums, and the values of cells.
@group(0) @binding(2) var<storage, read_write> results: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> page_0: array<u32>;
@group(0) @binding(4) var<storage, read_write> page_1: array<u32>;
@group(0) @binding(5) var<storage, read_write> page_2: array<u32>;
@group(0) @binding(6) var<storage, read_write> page_3: array<u32>;
@group(0) @binding(7) var<storage, read_write> page_4: array<u32>;
@group(0) @binding(8) var<storage, read_write> page_5: array<u32>;

var<private> task: u32;
var<private> modulus: vec2u;

// For each word of a pack, which of the pack's cells it belongs to, and which word of that cell it is.
const CELL_OF_WORD = vec4u(0u, 1u, 2u, 3u) / vec4(WORDS);
const WORD_OF_CELL = vec4u(0u, 1u, 2u, 3u) % vec4(WORDS);

fn addresses(cells: vec4u) -> vec4u {
    return (task * dispatch.task_cells + cells) * WORDS + WORD_OF_CELL;
}

fn load_word(address: u32) -> u32 {
    if !IS_PAGED {
        return page_0[address];
    }
    let place = address % dispatch.page_words;
    var word: u32;
    switch address / dispatch.page_words {
        case 0u { word = page_0[place]; }
        case 1u { word = page_1[place]; }
        case 2u { word = page_2[place]; }
        case 3u { word = page_3[place]; }
        case 4u { word = page_4[place]; }
        default { word = page_5[place]; }
    }
    return word;
}

fn store_word(address: u32, word: u32) {
    if !IS_PAGED {
        page_0[address] = word;
        return;
    }
    let place = address % dispatch.page_words;
    switch address / dispatch.page_words {
        case 0u { page_0[place] = word; }
        case 1u { page_1[place] = word; }
        case 2u { page_2[place] = word; }
        case 3u { page_3[place] = word; }
        case 4u { page_4[place] = word; }
        default { page_5[place] = word; }
    }
}

fn load(cells: vec4u) -> Pack {
    let at = addresses(cells);
    return Pack(load_word(at.x), load_word(at.y), load_word(at.z), load_word(at.w));
}

fn store(cells: vec4u, values: Pack, is_wanted: vec4<bool>) {
    let at = addresses(cells);
    if is_wanted.x { store_word(at.x, values.x); }
    if is_wanted.y { store_word(at.y, values.y); }
    if is_wanted.z { store_word(at.z, values.z); }
    if is_wanted.w { store_word(at.w, values.w); }
}
