"""Writes penalised.json: scikit-learn's weighted fits to the data of glm.json. Run it from this folder."""
import json

import numpy as np
from sklearn.linear_model import ElasticNet, Lasso, Ridge

data = json.load(open("glm.json"))["data"]
x, w = np.c_[data["a"], data["b"]], np.array(data["w"])


def fits(weights, **options):
    options.update(tol=1e-14, max_iter=100000)
    models = {"ridge": Ridge(20, **options), "lasso": Lasso(0.1, **options), "elasticNet": ElasticNet(0.1, **options)}
    return {name: [model.fit(x, data["amount"], weights).intercept_, *model.coef_] for name, model in models.items()}


json.dump({"counted": fits(w), "scaled": fits(w / w.mean()), "origin": fits(None, fit_intercept=False)}, open("penalised.json", "w"))
