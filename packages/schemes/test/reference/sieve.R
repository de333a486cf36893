# Reference values for the sieve, from R's ar and boot's tsboot. Run it from this folder.
# Data, all from R: LakeHuron (Brockwell & Davis 1991), lh (Diggle 1990), Nile (Cobb 1978), lynx (Campbell & Walker 1977).
library(boot)
set.seed(1)
entry <- function(series) {
  x <- as.numeric(series)
  fit <- ar(x)
  residuals <- na.omit(fit$resid) - mean(fit$resid, na.rm = TRUE)
  simulate <- function(data, n, args) {
    fit$x.mean + arima.sim(list(ar = fit$ar), n, rand.gen = function(n, ...) sample(residuals, n, TRUE), n.start = 300)
  }
  replicates <- tsboot(x, function(x) c(mean(x), sd(x)), R = 10000, sim = "model", ran.gen = simulate)$t
  list(x = x, order = fit$order, coefficients = I(fit$ar), third = ar(x, FALSE, 3)$ar, errors = apply(replicates, 2, sd))
}
sets <- lapply(list(LakeHuron = LakeHuron, lh = lh, Nile = Nile, lynx = lynx), entry)
writeLines(jsonlite::toJSON(sets, digits = 12, auto_unbox = TRUE), "sieve.json")
