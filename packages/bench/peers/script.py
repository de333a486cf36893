"""What an analyst would run in place of `redeal ci`: script.py FILE STATISTIC RESAMPLES."""
import sys

import numpy as np
from scipy import stats

x = np.loadtxt(sys.argv[1], skiprows=1)
batch = max(1, 2**18 // len(x))
print(stats.bootstrap((x,), getattr(np, sys.argv[2]), n_resamples=int(sys.argv[3]), batch=batch, method="percentile"))
