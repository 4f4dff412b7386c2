// Moduli below 2^31. Every value is below the modulus.

const WORDS = 1u;

// The sum is below 2^32. If it is below the modulus too, the difference wraps round to something larger.
fn add(a: Pack, b: Pack) -> Pack {
    let sum = a + b;
    return min(sum, sum - modulus);
}

fn reduce(sum: Pack) -> Pack {
    return sum;
}

fn negated(values: Pack) -> Pack {
    return select(modulus - values, Pack(), values == Pack());
}
