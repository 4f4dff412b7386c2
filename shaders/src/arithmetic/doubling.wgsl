// Multiples by doubling and adding, for any factor. Needs `add`, and `negated`, on values below the modulus.

fn multiple(values: Pack, factor: u32) -> Pack {
    var power = values;
    var sum = Pack();
    for (var rest = factor; rest != 0u; rest >>= 1u) {
        sum = add(sum, select(Pack(), power, (rest & 1u) == 1u));
        power = add(power, power);
    }
    return sum;
}

fn small_multiple(values: Pack, factor: u32) -> Pack {
    return multiple(values, factor);
}

alias Shift = u32;

fn prepare_shift(factor: u32) -> Shift {
    return factor;
}

fn negated_multiple(values: Pack, shift: Shift) -> Pack {
    return multiple(negated(values), shift);
}
