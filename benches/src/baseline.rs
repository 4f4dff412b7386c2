//! What a careful programmer would write with `BigUint`: one thread, an eighth of an odd board, one colour a step.

use turanga::BigUint;

const MOVES: [(i64, i64); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The knight's walks from the centre, for each length from 0 to `steps`.
pub fn counts(side: usize, steps: usize) -> impl Iterator<Item = BigUint> {
    let half = side as i64 / 2;
    let place = |a: i64, b: i64| {
        let (far, near) = (a.abs().max(b.abs()), a.abs().min(b.abs()));
        (far * (far + 1) / 2 + near) as usize
    };
    let mut walks = vec![BigUint::ZERO; place(half, half) + 1];
    walks[0] = 1u8.into();
    let later = (1..=steps as i64).map(move |step| {
        // By the size of the orbit: 1, 4 and 8.
        let mut totals = [BigUint::ZERO, BigUint::ZERO, BigUint::ZERO];
        for far in 0..=half.min(2 * step) {
            for near in ((far + step) % 2..=far.min(3 * step - far)).step_by(2) {
                // The neighbours have the other colour, so one array holds both steps.
                let mut sum = std::mem::take(&mut walks[place(far, near)]);
                sum.clone_from(&BigUint::ZERO);
                for (a, b) in MOVES.map(|(a, b)| (far + a, near + b)) {
                    if a.abs().max(b.abs()) <= half {
                        sum += &walks[place(a, b)];
                    }
                }
                totals[usize::from(far > 0) + usize::from(near > 0 && near < far)] += &sum;
                walks[place(far, near)] = sum;
            }
        }
        let [centre, axes, rest] = totals;
        centre + axes * 4u8 + rest * 8u8
    });
    std::iter::once(1u8.into()).chain(later)
}

#[test]
fn the_baseline_counts_rightly() {
    for side in [1, 3, 5, 13] {
        assert_eq!(Vec::from_iter(counts(side, 30)), turanga_oracle::Case::knight(side as i64, side as i64).counts(30));
    }
}
