/// Small numbers in the order of their last use. Every operation takes constant time.
#[derive(Default)]
pub(super) struct Lru {
    /// A ring through slot 0. Number n has slot n + 1, and one that is not in the ring links to itself.
    links: Vec<Link>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Link {
    older: u32,
    newer: u32,
}

impl Lru {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn oldest(&self) -> Option<usize> {
        (self.links.first()?.newer as usize).checked_sub(1)
    }

    /// Makes `number` the newest.
    pub(super) fn touch(&mut self, number: usize) {
        let slot = number as u32 + 1;
        if self.links.first().is_some_and(|ends| ends.older == slot) {
            return;
        }
        self.links.extend((self.links.len() as u32..=slot).map(|own| Link { older: own, newer: own }));
        self.remove(number);
        let older = std::mem::replace(&mut self.links[0].older, slot);
        self.links[older as usize].newer = slot;
        self.links[slot as usize] = Link { older, newer: 0 };
        self.len += 1;
    }

    pub(super) fn remove(&mut self, number: usize) {
        let slot = number as u32 + 1;
        let Link { older, newer } =
            std::mem::replace(&mut self.links[slot as usize], Link { older: slot, newer: slot });
        if older != slot {
            self.links[older as usize].newer = newer;
            self.links[newer as usize].older = older;
            self.len -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Lru;

    proptest! {
        #[test]
        fn it_agrees_with_a_list(uses in prop::collection::vec(prop::option::of(0..8usize), 0..60)) {
            let (mut lru, mut list) = (Lru::default(), Vec::new());
            for used in uses {
                match (used, lru.oldest()) {
                    (Some(number), _) => {
                        lru.touch(number);
                        list.retain(|&other| other != number);
                        list.push(number);
                    }
                    (None, Some(oldest)) => {
                        lru.remove(oldest);
                        list.remove(0);
                    }
                    (None, None) => {}
                }
                prop_assert_eq!((lru.oldest(), lru.len()), (list.first().copied(), list.len()));
            }
        }
    }
}
