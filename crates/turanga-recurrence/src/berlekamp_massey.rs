//! The shortest recurrence of a sequence modulo one prime.

use turanga_crt::modular::{self, Modulus};

/// The shortest `q`, starting with 1, such that `q[0] a(t) + q[1] a(t-1) + ...` is zero wherever all those terms exist.
///
/// It ends in zeros if the sequence has a transient. The terms are reduced and the prime is below 2^63. `None` means
/// that the modulus is not prime after all.
pub fn shortest_relation(terms: &[u64], prime: Modulus) -> Option<Vec<u64>> {
    let newest_first: Vec<u64> = terms.iter().rev().copied().collect();
    let mut relation = vec![1];
    // The relation that last failed and had to grow: how many terms ago, and the inverse of what it missed by.
    let (mut failed, mut age, mut inverse_miss) = (vec![1], 0, 1);

    for t in 0..terms.len() {
        age += 1;
        let miss = prime.dot(&relation, &newest_first[terms.len() - 1 - t..]);
        if miss == 0 {
            continue;
        }
        let outgrown = (failed.len() + age > relation.len()).then(|| relation.clone());
        relation.resize(relation.len().max(failed.len() + age), 0);
        subtract_multiple(&mut relation[age..], &failed, prime.mul(miss, inverse_miss), prime.get());
        if let Some(outgrown) = outgrown {
            (failed, age, inverse_miss) = (outgrown, 0, modular::inverse(miss, prime.get())?);
        }
    }
    Some(relation)
}

/// `target -= factor * source`, by Shoup's multiplication.
fn subtract_multiple(target: &mut [u64], source: &[u64], factor: u64, prime: u64) {
    // `ratio` is short of `2^64 factor / prime` by less than 1, so the quotient is short by less than 2, and the
    // product's remainder lies below `2 prime`, which fits a word.
    let ratio = (u128::from(factor) << 64) / u128::from(prime);
    for (target, &source) in target.iter_mut().zip(source) {
        let quotient = ((u128::from(ratio as u64) * u128::from(source)) >> 64) as u64;
        let product = factor.wrapping_mul(source).wrapping_sub(quotient.wrapping_mul(prime));
        *target = modular::sub(*target, product.min(product.wrapping_sub(prime)), prime);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_shortest_relation_of_every_ternary_sequence() {
        let digits = |code: u64, len: u32| (0..len).map(move |place| code / 3u64.pow(place) % 3);
        for code in 0..3u64.pow(6) {
            let terms: Vec<u64> = digits(code, 6).collect();
            let holds = |relation: &[u64]| {
                let defect = |window: &[u64]| window.iter().rev().zip(relation).map(|(a, q)| a * q).sum::<u64>();
                terms.windows(relation.len()).all(|window| defect(window) % 3 == 0)
            };
            let exists = |&len: &u32| {
                (0..3u64.pow(len)).any(|code| holds(&[1].into_iter().chain(digits(code, len)).collect::<Vec<_>>()))
            };
            let relation = shortest_relation(&terms, Modulus::new(3).unwrap()).unwrap();
            assert!(relation[0] == 1 && holds(&relation), "{terms:?}");
            assert_eq!((0..).find(exists), Some(relation.len() as u32 - 1), "{terms:?}");
        }
    }
}
