//! Moves at fixed phi elsewhere. They are slow to mix, but they free a chain from places where the Gaussian tree
//! is a poor guide.

use fearless_simd::prelude::*;
use rand_distr::{Distribution, Gamma};

use super::lanes::{Lanes, Sum};
use super::model::Model;
use super::state::{State, Target, exponentiate, of_parent, pick, total};
use super::variance::VARIANCES;

impl<V: Lanes> State<V> {
    /// A random walk of each hub on the posterior with the chosen parents summed out. It must be followed by
    /// [`Self::redraw_parents`].
    #[inline(always)]
    pub(super) fn walk_hubs(&mut self, target: Target) {
        let (model, sigma) = (target.model, self.variance.sqrt());
        let precision = self.variance.same(-0.5) / self.variance;
        for &hub in &model.hubs {
            let (hub, site) = (hub as usize, target.sites[hub as usize]);
            let is_long = self.random.uniform().simd_lt(0.5);
            let old = self.phi[hub];
            let new = old + is_long.select(sigma * 3.0, sigma) * self.random.normal();
            let remainder = target.remainder(hub, new);
            let site_gain = (new - old) * (new + old).mul_add(-0.5 * site.w, site.h);
            let before = self.ln_prior_around(model, hub, precision);
            self.phi[hub] = new;
            let prior_gain = self.ln_prior_around(model, hub, precision) - before;
            let accept =
                self.random.uniform().simd_lt((remainder - self.remainders[hub] + site_gain + prior_gain).exp());
            self.phi[hub] = accept.select(new, old);
            self.remainders[hub] = accept.select(remainder, self.remainders[hub]);
        }
    }

    /// The log of the mixture prior of a node and of its children, up to a constant.
    #[inline(always)]
    fn ln_prior_around(&mut self, model: &Model, hub: usize, precision: V) -> V {
        let (mut sum, mut product) = (self.zero, self.zero.same(1.0));
        for (place, &node) in [hub as u32].iter().chain(&model.children[hub]).enumerate() {
            let (phi, parents) = (self.phi[node as usize], &model.parents[node as usize]);
            let weights = parent_ln_densities(&mut self.weights, &self.phi, parents, phi, precision);
            if let [only] = weights {
                sum += *only;
            } else {
                sum += exponentiate(weights);
                product *= total(weights);
            }
            // Each factor is at most the number of parents, so a few at a time cannot overflow.
            if place % 4 == 3 {
                sum += std::mem::replace(&mut product, sum.same(1.0)).ln();
            }
        }
        sum + product.ln()
    }

    /// Draws each node's parent given phi.
    #[inline(always)]
    pub(super) fn redraw_parents(&mut self, model: &Model) {
        let precision = self.variance.same(-0.5) / self.variance;
        for node in 1..model.len() {
            self.chosen[node] = match &model.parents[node] {
                &[only] => V::Bits::splat(self.zero.token(), only),
                parents => {
                    let weights = parent_ln_densities(&mut self.weights, &self.phi, parents, self.phi[node], precision);
                    exponentiate(weights);
                    pick(parents, weights, self.random.uniform() * total(weights)).0
                }
            };
        }
    }

    /// Draws sigma^2 given phi and the parents, from its inverse gamma conditional.
    #[inline(always)]
    pub(super) fn redraw_variance(&mut self, model: &Model) {
        let mut squares = Sum::new(self.zero);
        for node in 1..model.len() {
            let step = self.phi[node] - of_parent(&self.phi, &model.parents[node], self.chosen[node]);
            squares.add(step * step);
        }
        let shape = model.options.variance_shape + 0.5 * (model.len() - 1) as f64;
        let gamma = Gamma::new(shape, 1.0).expect("the options hold a positive shape");
        for (lane, generator) in self.generators.iter_mut().enumerate() {
            let variance =
                (model.options.variance_scale + 0.5 * f64::from(squares.total()[lane])) / gamma.sample(generator);
            if VARIANCES.contains(&variance) {
                self.variance[lane] = variance as f32;
            }
        }
    }
}

/// -(phi - parent)^2 / 2 sigma^2 for each parent. `precision` is -1 / 2 sigma^2.
#[inline(always)]
fn parent_ln_densities<'a, V: Lanes>(
    room: &'a mut [V],
    all: &[V],
    parents: &[u32],
    phi: V,
    precision: V,
) -> &'a mut [V] {
    let densities = &mut room[..parents.len()];
    for (density, &parent) in densities.iter_mut().zip(parents) {
        let step = phi - all[parent as usize];
        *density = step * step * precision;
    }
    densities
}
