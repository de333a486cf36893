# Writes domains.json: the survey package's answers for a simulated survey under five designs.
# Run it from this folder: Rscript domains.R
suppressMessages({ library(survey); library(jsonlite) })
set.seed(1)
sizes <- sample(8:16, 60, replace = TRUE)
cluster <- rep(1:60, sizes)
n <- length(cluster)
d <- data.frame(
  cluster, pair = (cluster + 1) %/% 2, psu = 1 + cluster %% 2,
  region = findInterval(cluster, c(1, 3, 5, 7, 9, 12, 15, 20, 30, 45))
)
d$w <- round(runif(n, 20, 60) * (1 + d$region / 5))
d$x <- round(rnorm(n, 10, 2), 2)
# Each cluster lacks one age group, so every group has a lonely cluster in many strata.
lacks <- sample(0:2, 60, replace = TRUE)
d$age <- c("mid", "old", "young")[1 + (lacks[cluster] + sample(1:2, n, replace = TRUE)) %% 3]
d$y <- round(5 + 0.3 * d$region + 0.5 * d$x + (d$age == "old") + rnorm(60)[cluster] + rnorm(n), 2)
d$high <- as.numeric(d$y > 12)

of <- function(x) list(estimate = unname(coef(x)), se = unname(as.vector(SE(x))))
answers <- function(design) {
  by <- function(formula, f, ...) svyby(formula, ~age, design, f, covmat = TRUE, ...)
  contrast <- function(x) of(svycontrast(x, list(old = c(-1, 1, 0), young = c(-1, 0, 1))))
  old <- subset(design, age == "old")
  medians <- svyby(~y, ~age, design, svyquantile, quantiles = 0.5)
  list(
    whole = list(
      mean = of(svymean(~y, design)), total = of(svytotal(~y, design)), share = of(svymean(~high, design)),
      ratio = of(svyratio(~y, ~x, design)), linear = of(svyglm(y ~ x + age, design)),
      logistic = of(svyglm(high ~ x, design, family = quasibinomial(), epsilon = 1e-12))
    ),
    domains = list(
      mean = of(by(~y, svymean)), total = of(by(~y, svytotal)), share = of(by(~high, svymean)),
      ratio = of(by(~y, svyratio, denominator = ~x))
    ),
    contrasts = list(mean = contrast(by(~y, svymean)), total = contrast(by(~y, svytotal)), share = contrast(by(~high, svymean))),
    medians = of(medians), old = of(svyglm(y ~ x, old)), degrees = degf(design)
  )
}
designs <- list(
  pairs = svydesign(~psu, strata = ~pair, weights = ~w, data = d, nest = TRUE),
  uneven = svydesign(~cluster, strata = ~region, weights = ~w, data = d),
  clusters = svydesign(~cluster, weights = ~w, data = d),
  strata = svydesign(~1, strata = ~region, weights = ~w, data = d),
  weights = svydesign(~1, weights = ~w, data = d)
)
write_json(c(list(data = as.list(d)), lapply(designs, answers)), "domains.json", digits = 10)
