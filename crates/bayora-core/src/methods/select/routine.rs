//! The moves that every chain tries in turn.
//!
//! The terms whose state is most in doubt have the largest errors, and among thousands of others a random proposal
//! comes to them too seldom.

use super::jump::Jump;
use super::model::Model;

/// Each is its own inverse.
pub(super) enum Move {
    Flip(u32),
    Jump(Jump),
}

/// Moves in ascending order of n, each to be tried once in 2^n iterations.
pub(super) struct Routine(Vec<(u32, Move)>);

/// Below this chance of its rarer state, a term is left to the random proposals.
const LEAST_DOUBT: f64 = 0.08;
/// This bounds the cost of an iteration.
const MOST_MOVES: usize = 200;

impl Routine {
    /// `heat` is a guess at each term's posterior. A late routine also seeks out the minor explanations.
    pub(super) fn new(model: &Model, heat: &[f64], jumps: &[Jump], is_late: bool) -> Self {
        let doubt = |term: u32| heat[term as usize].min(1.0 - heat[term as usize]);
        let flips = (0..heat.len() as u32).map(|term| (doubt(term), Move::Flip(term)));
        // No other move can do a jump's work, so one that has few genes to switch is worth trying at less doubt.
        let of_jump = |jump: &Jump| {
            let genes: u32 = jump.terms().map(|term| model.sizes[term as usize]).sum();
            let weight = if is_late { (1000.0 / f64::from(genes)).clamp(1.0, 8.0) } else { 1.0 };
            jump.terms().map(|term| weight * doubt(term)).fold(0.5, f64::min)
        };
        let jumps = jumps.iter().map(|jump| (of_jump(jump), Move::Jump(jump.clone())));
        let mut moves: Vec<_> = flips.chain(jumps).filter(|&(doubt, _)| doubt >= LEAST_DOUBT).collect();
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self(moves.into_iter().take(MOST_MOVES).map(|(doubt, step)| ((0.5 / doubt).log2() as u32, step)).collect())
    }

    #[inline(always)]
    pub(super) fn at(&self, iteration: u64) -> impl Iterator<Item = &Move> {
        self.0.iter().take_while(move |(rarity, _)| *rarity <= iteration.trailing_zeros()).map(|(_, step)| step)
    }
}
