//! The moves that every chain tries in turn.
//!
//! The terms whose state is most in doubt have the largest errors, and among thousands of others a random proposal
//! comes to them too seldom.

use super::jump::Jump;

/// Each is its own inverse.
pub(super) enum Move {
    Flip(u32),
    Jump(Jump),
}

/// Moves in ascending order of n, each to be tried once in 2^n iterations.
pub(super) struct Routine(Vec<(u32, Move)>);

/// Below this chance of its rarer state, a term is left to the random proposals.
const LEAST_DOUBT: f64 = 0.04;
/// This bounds the cost of an iteration.
const MOST_MOVES: usize = 200;

impl Routine {
    /// `heat` is a guess at each term's posterior.
    pub(super) fn new(heat: &[f64], jumps: &[Jump]) -> Self {
        let doubt = |term: u32| heat[term as usize].min(1.0 - heat[term as usize]);
        let flips = (0..heat.len() as u32).map(|term| (doubt(term), Move::Flip(term)));
        let jumps = jumps.iter().map(|jump| (jump.terms().map(doubt).fold(0.5, f64::min), Move::Jump(jump.clone())));
        let mut moves: Vec<_> = flips.chain(jumps).filter(|&(doubt, _)| doubt >= LEAST_DOUBT).collect();
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self(moves.into_iter().take(MOST_MOVES).map(|(doubt, step)| ((0.5 / doubt).log2() as u32, step)).collect())
    }

    #[inline(always)]
    pub(super) fn at(&self, iteration: u64) -> impl Iterator<Item = &Move> {
        self.0.iter().take_while(move |(rarity, _)| *rarity <= iteration.trailing_zeros()).map(|(_, step)| step)
    }
}
