//! Even selections, which always have the first item and the last.

/// Up to `most` indices below `count`.
pub fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}

/// Up to `MOST` items of a stream of unknown length, and its last.
#[derive(Clone, Debug)]
pub struct Thinned<T, const MOST: usize> {
    items: Vec<T>,
    seen: usize,
    stride: usize,
}

impl<T, const MOST: usize> Thinned<T, MOST> {
    pub fn new() -> Self {
        Self { items: Vec::new(), seen: 0, stride: 1 }
    }

    pub fn push(&mut self, item: T) {
        // The item before this one may have been held only because it was the last.
        self.items.truncate(self.seen.div_ceil(self.stride));
        if self.items.len() > MOST {
            self.items = std::mem::take(&mut self.items).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
        self.items.push(item);
        self.seen += 1;
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.items.last_mut()
    }

    /// How many were pushed.
    pub fn seen(&self) -> usize {
        self.seen
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_keeps_its_ends_and_is_even_between_them() {
        for count in 1..200 {
            let mut thinned = Thinned::<_, 10>::new();
            (0..count).for_each(|item| thinned.push(item));
            let items = thinned.items();
            let (last, rest) = items.split_last().unwrap();
            assert_eq!((items[0], *last), (0, count - 1));
            assert!((count.min(6)..=11).contains(&items.len()), "{items:?}");
            assert!(rest.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]), "{items:?}");
        }
    }
}
