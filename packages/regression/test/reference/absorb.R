# Writes absorb.json: fixed effects by lm, glm and fixest, and the wild restricted interval by refitting every resample.
# Run it from this folder. The panels are simulated. ChickWeight is from R's datasets package (Crowder and Hand 1990).
library(fixest)
library(jsonlite)
setFixest_notes(FALSE)
set.seed(1)

# Unbalanced, with singletons. Firms 1 to 15 and 16 to 30 share no year, and workers move within those two sets.
firm <- rep(1:30, c(1, sample(1:6, 28, TRUE), 1))
n <- length(firm)
late <- firm > 15
panel <- data.frame(
  firm, year = 2000 + unlist(lapply(table(firm), function(k) sample(6, k))) + 6 * late, state = (firm - 1) %/% 3,
  worker = sample(9, n, TRUE) + 9 * late, w = round(runif(n, 0.2, 3), 2), x = round(rnorm(n) + firm / 10, 3),
  z = rbinom(n, 1, 0.4), row.names = NULL
)
panel$y <- with(panel, round(x - z + rnorm(30)[firm] + sin(year) + rnorm(n), 3))
panel$count <- with(panel, rpois(n, exp(0.4 * x - 0.5 * z + rnorm(30)[firm] - 0.5)))

fits <- list()
for (absorb in list("firm", c("firm", "year"), c("firm", "year", "worker"))) for (weighted in c(FALSE, TRUE)) {
  weights <- if (weighted) panel$w else rep(1, n)
  dummies <- reformulate(c(sprintf("factor(%s)", absorb), "x", "z"), "y")
  slopes <- function(rows) unname(coef(lm(dummies, cbind(panel, weights)[rows, ], weights = weights))[c("x", "z")])
  within <- feols(as.formula(paste("y ~ x + z |", paste(absorb, collapse = "+"))), panel, weights = weights, fixef.tol = 1e-10)
  stopifnot(max(abs(coef(within) - slopes(1:n))) < 1e-7)
  rows <- sample(n, n, TRUE)
  states <- sample(0:9, 10, TRUE)
  counts <- fepois(as.formula(paste("count ~ x + z |", paste(absorb, collapse = "+"))), panel, weights = weights,
                   glm.tol = 1e-12, fixef.tol = 1e-10)
  fits[[length(fits) + 1]] <- list(
    absorb = I(absorb), weighted = weighted, slopes = slopes(1:n), poisson = unname(coef(counts)),
    rows = rows - 1, ofRows = slopes(rows),
    states = states, ofStates = slopes(unlist(lapply(states, function(s) which(panel$state == s))))
  )
}

# The interval for the first column of X, by all sign patterns, with every fit made afresh.
restricted <- function(X, y, g, w, alpha) {
  X <- X * sqrt(w)
  y <- y * sqrt(w)
  g <- as.integer(factor(g))
  signs <- t(as.matrix(expand.grid(rep(list(c(1, -1)), max(g)))))
  fit <- function(X, y) {
    b <- as.matrix(qr.coef(qr(X), y))
    b[is.na(b)] <- 0
    b
  }
  others <- X[, -1]
  partial <- qr.resid(qr(others), X[, 1])
  # The cluster-robust t, for each column of Y. Its small-sample factor cancels.
  t <- function(Y, null) {
    b <- fit(X, Y)
    (b[1, ] - null) / sqrt(colSums(rowsum(partial * (Y - X %*% b), g)^2)) * sum(partial^2)
  }
  p <- function(null) {
    u <- drop(y - null * X[, 1] - others %*% fit(others, y - null * X[, 1]))
    mean(abs(t(y - u + u * signs[g, ], null)) >= abs(t(y, null)) * (1 - 1e-9))
  }
  estimate <- fit(X, y)[1]
  end <- function(outside, inside = estimate) {
    for (step in 1:32) {
      middle <- (inside + outside) / 2
      if (p(middle) > alpha) inside <- middle else outside <- middle
    }
    inside
  }
  list(lower = end(estimate - 5), upper = end(estimate + 5), null = 0.8, p = p(0.8))
}
wild <- list(
  plain = restricted(with(panel, cbind(x, z, 1)), panel$y, panel$state, 1, 0.05),
  weighted = restricted(with(panel, cbind(x, z, 1)), panel$y, panel$state, panel$w, 0.05),
  absorbed = restricted(model.matrix(~ x + z + factor(firm) + factor(year) - 1, panel), panel$y, panel$state, panel$w, 0.05)
)

chicks <- with(ChickWeight, data.frame(weight, time = Time, chick = as.integer(as.character(Chick))))
chick <- feols(weight ~ time | chick, chicks, cluster = ~chick)
write_json(
  list(panel = panel, fits = fits, wild = wild, chicks = chicks, chick = list(slope = unname(coef(chick)), se = unname(se(chick))[1])),
  "absorb.json", dataframe = "columns", auto_unbox = TRUE, digits = 12
)
