# Writes glm.json: R's fits to simulated data. Run it from this folder, and then penalised.py.
library(sandwich)
set.seed(16)
n <- 120
d <- data.frame(a = round(rnorm(n), 2), b = round(rexp(n), 2), g = sample(c("p", "q", "r"), n, TRUE))
d$time <- round(runif(n, 0.5, 8), 1)
d$w <- round(rgamma(n, 2, 0.3), 1) + 0.1
mu <- exp(0.3 + 0.4 * d$a - 0.2 * d$b + 0.5 * (d$g == "q"))
d$count <- rpois(n, mu)
d$events <- rnbinom(n, size = 2, mu = mu * d$time)
d$amount <- round(mu * rgamma(n, 2, 2), 3)
d$won <- rbinom(n, 1, mu / (1 + mu))

fit <- function(formula, family, w = rep(1, n)) {
  environment(formula) <- environment()
  d$w <- w
  glm(formula, family, d, weights = w, control = glm.control(1e-13, 100))
}
of <- function(...) unname(coef(fit(...)))
plain <- fit(count ~ a + b + g, poisson)
# confint() interpolates, so the profile's ends are found here by root search.
end <- function(j, side) {
  x <- model.matrix(plain)
  rise <- function(b) glm.fit(x[, -j], d$count, offset = b * x[, j], family = poisson(), control = plain$control)$deviance - plain$deviance - qchisq(0.95, 1)
  uniroot(rise, sort(coef(plain)[j] + c(0, side)), tol = 1e-12)$root
}
spread <- fit(events ~ a + b + g, quasipoisson)
out <- list(
  data = d,
  count = unname(coef(plain)), lower = sapply(1:5, end, -1), upper = sapply(1:5, end, 1), deviance = plain$deviance,
  events = unname(coef(spread)), dispersion = summary(spread)$dispersion,
  errors = unname(sqrt(diag(vcovHC(spread, "HC0")))), widerErrors = unname(sqrt(diag(vcovHC(spread, "HC3")))),
  amount = of(amount ~ a + b + g, quasipoisson),
  weighted = list(
    ols = unname(coef(lm(amount ~ a + b, d, weights = w))),
    logistic = of(won ~ a + b, quasibinomial, d$w), poisson = of(events ~ a + b, poisson, d$w)
  ),
  offset = list(logistic = of(won ~ a + b + offset(log(time)), binomial), poisson = of(events ~ a + b + offset(log(time)), poisson)),
  origin = list(logistic = of(won ~ a + b + offset(log(time)) - 1, binomial), poisson = of(events ~ a + b + offset(log(time)) - 1, poisson))
)
writeLines(jsonlite::toJSON(out, dataframe = "columns", digits = NA, auto_unbox = TRUE), "glm.json")
