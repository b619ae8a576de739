//! A move between two explanations of the same genes.

use super::cover::Cover;
use super::model::Model;

/// Two sets of terms that can trade places. The move is its own inverse, so its proposal ratio is 1.
///
/// Each side has its largest term first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Jump([Vec<u32>; 2]);

impl Jump {
    /// Neither side may be empty.
    pub(super) fn new(model: &Model, mut sides: [Vec<u32>; 2]) -> Self {
        sides.iter_mut().for_each(|side| side.sort_unstable_by_key(|&term| (!model.sizes[term as usize], term)));
        sides.sort();
        Self(sides)
    }

    /// If one side is all on and the other all off: the largest term that is on, and the largest that is off.
    #[inline(always)]
    pub(super) fn leaders(&self, cover: &Cover) -> Option<[u32; 2]> {
        let [first, second] = &self.0;
        let (on, off) = if cover.is_active(first[0]) { (first, second) } else { (second, first) };
        let applies = on.iter().all(|&term| cover.is_active(term)) && !off.iter().any(|&term| cover.is_active(term));
        applies.then(|| [on[0], off[0]])
    }

    /// Switches every term but the leaders.
    #[inline(always)]
    pub(super) fn flip_followers(&self, cover: &mut Cover, model: &Model) {
        for &term in self.0.iter().flat_map(|side| &side[1..]) {
            cover.flip(model, term);
        }
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flatten().copied()
    }
}
