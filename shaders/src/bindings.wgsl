// What every kernel is given. A workgroup runs one tile of one board for TASKS moduli, on LANES lanes in all.
//
// A plane holds one step of a board in cells, each of which is the one live square among 1, 2 or 4. A row of cells
// is a line. Points are (row, column).

// Sixteen bytes of a line: four cells, or two cells of two words each.
alias Pack = vec4u;

struct Dispatch {
    // The first step to compute, and how many.
    step: u32,
    steps: u32,
    first_tile: u32,
    // Among the workgroups of a tile.
    first_group: u32,
    // The accumulators have a sum for each step from this one on, for each of so many tasks: a board and a modulus.
    first_sum_step: u32,
    tasks: u32,
    // The addresses at which `now` and `next` begin. They are 0 unless a plane is larger than a binding.
    now_start: u32,
    next_start: u32,
}

struct Tile {
    board: u32,
    line: i32,
    pack: i32,
    lines: u32,
    packs: u32,
    // The index of its first pack's marks at even steps, and the distances to the next line and to odd steps.
    marks: u32,
    marks_pitch: u32,
    marks_parity: u32,
}

struct Board {
    // The region, as inclusive bounds on row, column, row + column and row - column.
    low: vec4i,
    high: vec4i,
    // The same with the margin.
    padded_low: vec4i,
    padded_high: vec4i,
    // The square at the corner of cell (0, 0).
    origin: vec2i,
    // The fold, for each axis. A mirror is negative where there is none.
    length: vec2i,
    mirror: vec2i,
    wraps: vec2u,
    // A square, or EVERYWHERE or GIVEN.
    start: vec2i,
    diagonal: u32,
    // For each parity of step and of line, two bits that place the live square in its cell.
    phases: u32,
    // Pack p of line l has the address l * pitch + p - indent.
    pitch: u32,
    indent: u32,
    // The planes of its moduli lie side by side, so many packs each.
    first_pack: u32,
    packs: u32,
    first_task: u32,
    moduli: u32,
    // Its entries in `lists`: the moves, the cycle of Newton shifts, and the copies that fill the margin.
    first_move: u32,
    moves: u32,
    first_shift: u32,
    shifts: u32,
    first_copy: u32,
    last_step: u32,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(1) var<storage> tiles: array<Tile>;
@group(0) @binding(2) var<storage> boards: array<Board>;
@group(0) @binding(3) var<storage> moduli: array<vec2u>;
@group(0) @binding(4) var<storage> lists: array<vec2i>;
@group(0) @binding(5) var<storage> marks: array<vec2u>;
@group(0) @binding(6) var<storage> now: array<Pack>;
@group(0) @binding(7) var<storage, read_write> next: array<Pack>;
@group(0) @binding(8) var<storage, read_write> accumulators: array<atomic<u32>>;

const TASK_LANES = LANES / TASKS;

var<private> lane: u32;
var<private> tile: Tile;
var<private> board: Board;
var<private> task: u32;
// Lanes to spare repeat the board's last task, and write nothing.
var<private> has_task: bool;
// The low word and the high word.
var<private> modulus: Pack;
// The address of the task's first pack.
var<private> plane: u32;

// Boards that share a dispatch differ in their number of moduli, so a workgroup may find that it has no task.
// All its lanes agree on that, so they may leave before a barrier.
fn find_task(group: vec3u, local_index: u32) -> bool {
    lane = local_index;
    tile = tiles[dispatch.first_tile + group.y];
    board = boards[tile.board];
    let first = (dispatch.first_group + group.x) * TASKS;
    let wanted = first + select(lane / TASK_LANES, 0u, TASKS == 1u);
    let index = min(wanted, board.moduli - 1u);
    has_task = index == wanted;
    task = board.first_task + index;
    modulus = select(moduli[task].xyxy, moduli[task].xxxx, WORDS == 1u);
    plane = board.first_pack + index * board.packs;
    begin_work_count();
    return first < board.moduli;
}

// The multiple of the values of two steps before that an even step subtracts.
fn shift_at(step: u32) -> Shift {
    return prepare_shift(u32(lists[board.first_shift + (step / 2u - 1u) % board.shifts].x));
}

// Finishes a step from its reduced sums. Needs HAS_SHIFTS.
fn shifted(step: u32, sums: Pack, two_steps_before: Pack) -> Pack {
    if HAS_SHIFTS && step % 2u == 0u {
        return reduce(add(sums, negated_multiple(two_steps_before, shift_at(step))));
    }
    return sums;
}

// The line and the pack of the tile's packs, in reading order.
fn place_in_tile(index: u32) -> vec2i {
    return vec2(tile.line, tile.pack) + vec2i(vec2(index / tile.packs, index % tile.packs));
}
