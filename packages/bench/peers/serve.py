"""Times one job for each line of JSON on standard input, and answers with milliseconds for each peer."""
import json
import sys
import time
import warnings

import numpy as np

import jobs
import models
import rankings
import shaped

warnings.simplefilter("ignore")
ENOUGH = 0.1
JOBS = {**jobs.JOBS, **models.JOBS, **rankings.JOBS, **shaped.JOBS}


def seconds(run, count):
    began = time.perf_counter()
    run(count)
    return time.perf_counter() - began


def scaled(run, full):
    """The time for `full` resamples. A slow peer is timed on fewer, at two sizes, and extended along that line."""
    count, took = 2, seconds(run, 2)
    while True:
        fewer, before = count, took
        count = min(full, max(2 * count, min(16 * count, int(count * ENOUGH / took))))
        took = seconds(run, count)
        if count == full:
            return min([took] + [seconds(run, full) for _ in range(min(20, int(2 * ENOUGH / took)))])
        if took - before > ENOUGH / 3:
            return took + (took - before) / (count - fewer) * (full - count)


for line in sys.stdin:
    request = json.loads(line)
    columns = tuple(np.fromfile(request["file"]).reshape(-1, request["n"]))
    times = {}
    for peer, runs in JOBS[request["job"]](columns, request.get("name")).items():
        runs[0](2)  # Compiles, so that Numba is timed warm.
        times[peer] = 1000 * min(scaled(run, request["resamples"]) for run in runs)
    print(json.dumps(times), flush=True)
