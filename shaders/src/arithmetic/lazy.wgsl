// Moduli 2^28 - c, with c at most 2^24. A reduced value is below 2^29, though not always below the modulus.

const WORDS = 1u;

// Eight values below 2^29 add up to less than 2^32.
fn add(a: Pack, b: Pack) -> Pack {
    return a + b;
}

// 2^28 is congruent to c, and the result is below 2^28 + 15 * 2^24 < 2^29.
fn reduce(sum: Pack) -> Pack {
    return (sum & vec4(0xfffffffu)) + (sum >> vec4(28u)) * (0x10000000u - modulus.x);
}
