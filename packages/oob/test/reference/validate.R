# Writes validate.json. Run from this folder: Rscript validate.R
# Data: birthwt (Hosmer and Lemeshow 1989) from MASS, and swiss (Mosteller and Tukey 1977) from R's datasets.
suppressMessages(library(rms))
set.seed(1)
RUNS <- 20
EACH <- 100

# Runs of equal length, whose spread gives the Monte Carlo error of their mean.
summarise <- function(fit, rows, scale = c(1, 1, 1), shift = c(0, 0, 0)) {
  runs <- replicate(RUNS, unclass(validate(fit, B = EACH))[rows, c("index.orig", "optimism")])
  scores <- lapply(seq_along(rows), function(k) list(
    apparent = shift[k] + scale[k] * runs[k, 1, 1],
    optimism = scale[k] * mean(runs[k, 2, ]),
    error = scale[k] * sd(runs[k, 2, ]) / sqrt(RUNS)
  ))
  setNames(scores, names(rows))
}

births <- MASS::birthwt[c("low", "age", "lwt", "smoke", "ptl", "ht", "ui")]
logistic <- lrm(low ~ age + lwt + smoke + ptl + ht + ui, births, x = TRUE, y = TRUE)
linear <- ols(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, swiss, x = TRUE, y = TRUE)

jsonlite::write_json(list(
  resamples = RUNS * EACH,
  logistic = list(data = as.list(births), target = "low",
    # The AUC is (1 + Dxy) / 2.
    scores = summarise(logistic, c(auc = "Dxy", calibrationSlope = "Slope", brier = "B"), c(0.5, 1, 1), c(0.5, 0, 0))),
  ols = list(data = as.list(swiss), target = "Fertility",
    scores = summarise(linear, c(r2 = "R-square", calibrationSlope = "Slope", mse = "MSE")))
), "validate.json", auto_unbox = TRUE, digits = 12)
