// Moduli 2^28 - c, with c at most 2^23. A reduced value is below 47 * 2^23, though not always below the modulus.

const WORDS = 1u;

// Ten reduced values add up to less than 2^32.
fn add(a: Pack, b: Pack) -> Pack {
    return a + b;
}

// 2^28 is congruent to c, and the result is below 2^28 + 15 * 2^23. Masks that change nothing, here and below, let a
// compiler use its multiplication of 24 bits.
fn reduce(sum: Pack) -> Pack {
    return (sum & vec4(0xfffffffu)) + (sum >> vec4(28u)) * ((0x10000000u - modulus) & vec4(0xffffffu));
}

// A factor a of at most 2304, and a * 2^32 / modulus rounded down by less than 2.2.
struct Shift {
    factor: u32,
    ratio: vec4u,
}

fn prepare_shift(factor: u32) -> Shift {
    return Shift(factor, (factor * (0xffffffffu / ((modulus >> vec4(12u)) + 1u))) >> vec4(12u));
}

// Congruent to -a times a reduced value. The quotient by the modulus falls short by less than 0.6 for the value's low
// half, 0.2 for the ratio and 1 for the rounding. With 2 added, the result is from 0 to twice the modulus.
fn negated_multiple(values: Pack, shift: Shift) -> Pack {
    let quotient = ((values >> vec4(16u)) * (shift.ratio & vec4(0xffffu)) + 0x20000u) >> vec4(16u);
    return quotient * modulus + values * (0u - shift.factor);
}

// For values up to twice the modulus, which a reduced value and a negated multiple are.
fn negated(values: Pack) -> Pack {
    return reduce(2u * modulus - values);
}

// It counts for as many reduced values as the factor.
fn small_multiple(values: Pack, factor: u32) -> Pack {
    return values * factor;
}

// For any factor, with one multiplication for each 11 bits of it.
fn multiple(values: Pack, factor: u32) -> Pack {
    var power = values;
    var sum = negated_multiple(power, prepare_shift(factor & 0x7ffu));
    for (var rest = factor >> 11u; rest != 0u; rest >>= 11u) {
        power = negated(negated_multiple(power, prepare_shift(0x800u)));
        sum = reduce(sum + negated_multiple(power, prepare_shift(rest & 0x7ffu)));
    }
    return negated(sum);
}
