"""Finds which of 100,000 boxes touch, where dust ignores dust but meets the brooms."""

import numpy as np

import tamis

DUST, BROOM = 1, 2

centers = np.random.default_rng(1).uniform(0, 32, (100_000, 3))
is_broom = np.arange(len(centers)) < 100
layers = np.where(is_broom, BROOM, DUST)
masks = np.where(is_broom, DUST | BROOM, BROOM)

pairs = tamis.find_pairs(centers - 0.5, centers + 0.5, layers, masks)
print(f"{len(pairs)} pairs, of which {np.count_nonzero(~is_broom[pairs].any(axis=1))} are of dust with dust")
