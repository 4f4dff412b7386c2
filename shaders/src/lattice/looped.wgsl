// Does one operation to an item. Needs SPAN_CELLS; IS_LIGHT, if there is no shift and no weight above 9; and OPERATION,
// which is one of these.

// Sets cells to zero. There is no list: the items are the spans of `stride` cells from the cell `source` on.
const CLEAR = 0u;
// Copies the cells of the block before that begin at the item's third word. There the first group's plane is at the
// address `source`, and the groups lie `stride` apart.
const MOVE = 1u;
// Sets cells to the sum of `terms` terms from `first_term` on, less `shift` times their old value. If `first_term` is
// not 0, it adds to them. The item goes on with each term's source, and the table has each term's plane and weight.
const STEP = 2u;
// The item is a line of cells that lie its third word apart. Their sum goes to the cell `source` plus its fourth.
const SUM_LINE = 3u;
// Adds the sum of each cell's line, less its value in the plane `source`. The sums begin at the cell `table` plus the
// item's third word, and lie `stride` apart.
const SLIDE = 4u;
// One cell gains so many passages as the item's length. They begin at its third word, and each is a cell, and then a
// face times 2^16 plus a weight. The table has the plane of each face.
const GAIN = 5u;
// One cell is copied to the item's third word, or if that has the bit EXIT, is read out so many times and cleared.
const MARK = 6u;
// Reads out cells, times the item's third word.
const SUM = 7u;

const EXIT = 0x80000000u;

fn plus(a: Pack, b: Pack) -> Pack {
    return reduce(add(a, b));
}

// The product counts for up to nine reduced values.
fn times(values: Pack, weight: u32) -> Pack {
    if IS_LIGHT {
        return small_multiple(values, weight);
    }
    if weight == 1u {
        return values;
    }
    return multiple(values, weight);
}

fn stepped(item: u32, cell: u32, column: u32) -> Pack {
    var sum = Pack();
    if task.first_term != 0u {
        sum = load(cell);
    } else if !IS_LIGHT && task.shift != 0u {
        sum = negated(multiple(load(cell), task.shift));
    }
    for (var term = task.first_term; term < task.first_term + task.terms; term++) {
        let source = origin + table(2u * term) + lists[item + 2u + term];
        sum = plus(sum, times(load(source + column), table(2u * term + 1u)));
        work++;
    }
    return sum;
}

fn run_item(index: u32, first_column: u32) {
    let item = task.first_item + index * task.item_words;
    let plane = origin + task.plane;
    var first = task.source + index * SPAN_CELLS;
    var length = min(task.stride - index * SPAN_CELLS, SPAN_CELLS);
    var third = 0u;
    if OPERATION != CLEAR {
        first = lists[item];
        length = lists[item + 1u];
        third = lists[item + 2u];
    }

    var sum = Pack();
    for (var column = first_column; column < length; column += ITEM_LANES) {
        let cell = plane + first + column;
        switch OPERATION {
            case CLEAR {
                store(cell, Pack());
            }
            case MOVE {
                store(cell, load_earlier(task.source + group * task.stride + third + column));
            }
            case STEP {
                store(cell, stepped(item, cell, column));
            }
            case SUM_LINE {
                sum = plus(sum, load(plane + first + column * third));
            }
            case SLIDE {
                let line = load(origin + task.table + third + column * task.stride);
                let others = plus(line, negated(load(origin + task.source + first + column)));
                store(cell, plus(load(cell), others));
            }
            case GAIN {
                let passage = task.first_word + third + 2u * column;
                let code = lists[passage + 1u];
                sum = plus(sum, times(load(origin + table(code >> 16u) + lists[passage]), code & 0xffffu));
            }
            case MARK {
                if third < EXIT {
                    store(plane + third, load(cell));
                } else {
                    if third != EXIT {
                        sum = load(cell);
                    }
                    store(cell, Pack());
                }
            }
            default {
                sum = plus(sum, load(cell));
            }
        }
        work++;
    }

    if OPERATION == SUM_LINE {
        store(origin + task.source + lists[item + 3u], sum);
    } else if OPERATION == GAIN {
        store(plane + first, plus(load(plane + first), sum));
    } else if OPERATION == SUM || (OPERATION == MARK && third >= EXIT) {
        read_out(sum, third & ~EXIT);
    }
}
