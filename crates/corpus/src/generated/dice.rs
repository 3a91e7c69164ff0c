//! Seeded choices. Only ChaCha's raw output is used, since that is fixed across versions and platforms.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    pub(super) fn for_facts(seed: u64, case: usize) -> Self {
        Self::new(seed, 0, case)
    }

    pub(super) fn for_wording(seed: u64, form: usize) -> Self {
        Self::new(seed, 1, form)
    }

    /// Each number has its own stream, so no form depends on those before it.
    fn new(seed: u64, purpose: u8, number: usize) -> Self {
        let mut key = [purpose; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(number as u64);
        Self(rng)
    }

    /// Both ends are included.
    pub(super) fn between(&mut self, low: u64, high: u64) -> u64 {
        low + self.0.next_u64() % (high - low + 1)
    }

    pub(super) fn index(&mut self, length: usize) -> usize {
        self.between(0, length as u64 - 1) as usize
    }

    pub(super) fn one_in(&mut self, chances: u64) -> bool {
        self.between(1, chances) == 1
    }

    pub(super) fn pick<T: Copy>(&mut self, pool: &[T]) -> T {
        pool[self.index(pool.len())]
    }

    pub(super) fn shuffled<T: Copy>(&mut self, pool: &[T]) -> Vec<T> {
        let mut pool = pool.to_vec();
        for last in (1..pool.len()).rev() {
            pool.swap(last, self.index(last + 1));
        }
        pool
    }
}
