// Moduli below 2^63. Every value is below the modulus, as a low word and then a high word.

const WORDS = 2u;

// The sum less the modulus lies strictly between -2^63 and 2^63, so its top bit is its sign.
fn add(a: Pack, b: Pack) -> Pack {
    let low = a.xz + b.xz;
    let high = a.yw + b.yw + vec2u(low < a.xz);
    let excess_low = low - modulus.xz;
    let excess_high = high - modulus.yw - vec2u(low < modulus.xz);
    let negative = excess_high >= vec2(0x80000000u);
    return select(vec4(excess_low, excess_high), vec4(low, high), negative.xyxy).xzyw;
}

fn reduce(sum: Pack) -> Pack {
    return sum;
}

fn negated(values: Pack) -> Pack {
    let difference = vec4(modulus.xz - values.xz, modulus.yw - values.yw - vec2u(modulus.xz < values.xz)).xzyw;
    return select(difference, Pack(), (values | values.yxwz) == Pack());
}
