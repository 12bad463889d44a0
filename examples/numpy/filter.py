"""The reference of filter.toml. Its arguments are the folders of the inputs and of the outputs."""

import sys

import numpy as np

inputs, outputs = sys.argv[1:]
samples = np.load(f"{inputs}/samples.npy")
kept = samples[samples > np.load(f"{inputs}/threshold.npy")]
np.save(f"{outputs}/kept.npy", kept)
np.save(f"{outputs}/count.npy", [len(kept)])
