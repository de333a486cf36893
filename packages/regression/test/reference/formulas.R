# Writes formulas.json: R's own fits of formulas, on simulated data and on mtcars (Henderson and Velleman 1981, as
# distributed with R). Run it from this folder.
set.seed(1)
n <- 90
d <- data.frame(
  x = round(runif(n, 0.5, 4), 2), z = round(rnorm(n), 2), m = sample(20:60, n, TRUE), w = sample(1:4, n, TRUE),
  g = rep(c("a", "b", "c"), n / 3), h = rep(c("u", "v"), n / 2), k = rep(c(2, 10, 33), each = n / 3)
)
d$y <- round(exp(0.5 + 0.3 * d$x + 0.3 * d$z * (d$g == "b") + rnorm(n, 0, 0.3)), 3)
d$event <- rbinom(n, 1, plogis(-1 + 0.5 * d$x + d$z * (d$h == "v")))
d$count <- rpois(n, d$m * exp(-2 + 0.2 * d$x + 0.3 * (d$g == "c")))
new <- data.frame(x = c(0.3, 5, 2), z = c(1, -2, 0), m = c(10, 70, 30), g = c("c", "a", "b"), h = "v", k = c(33, 10, 10))

# Each fit's coefficients are in R's order, under R's names.
summarise <- function(formula, fit, rows = new) list(
  formula = formula, names = I(names(coef(fit))), coefficients = I(unname(coef(fit))),
  predictions = unname(predict(fit, rows, type = "response"))
)
linear <- lapply(c(
  "y ~ 1", "y ~ x * g", "y ~ g:x + z", "y ~ x + g:x", "y ~ g * h * x", "y ~ g / h", "y ~ (g + h) / x", "y ~ h / (g + z)",
  "y ~ (x + z + g + h)^2", "y ~ (x + z + h)^3 - x:z", "y ~ (x + z):(g + h) - z:h", "y ~ g:h + h", "y ~ x:z:h + z:g",
  "y ~ x - 1", "y ~ 0 + g + h", "y ~ -1 + x + h * g", "y ~ g:h - 1", "y ~ 0 + x:g + h", "y ~ x - 1 + 1",
  "y ~ x - 0", "y ~ z * (x - 1)", "y ~ x:z + z + z:x + x + x",
  "log(y) ~ g * z + poly(x, 2) + I(z^2) + offset(log(m)) - 1", "sqrt(y) ~ log2(x) + log10(m) + abs(z) + exp(z)",
  "log1p(y) ~ log(x, base = 3) + log(m, 2)", "I(y/m) ~ scale(x) * scale(z, scale = FALSE) + scale(m, center = FALSE)",
  "y ~ poly(x, 6)", "y ~ poly(log(x), degree = 2) * h", "y ~ poly(z, 3, raw = TRUE) + poly(x, 1)",
  "y ~ I(-x^2 + 2^-z) + I(x - z - m/2/x) + I(2^x^0.5) + I((x + z) * 1.5)", "y ~ I(x > 2) * z + I(!z > 0 & x <= 3 | m == 30)",
  "y ~ 0 + I(x > 2)", "y ~ I(g == \"b\") + I(z * (h != \"u\"))", "y ~ factor(k) * z", "y ~ relevel(factor(g), ref = \"b\") * x",
  "y ~ x + offset(z) + offset(m/10)", "I(y - x) ~ x + I(z^3)"
), function(f) summarise(f, lm(as.formula(f), d)))

# The average marginal effects of x and of the levels of g.
effects <- function(fit, weights = rep(1, n)) {
  at <- function(...) weighted.mean(predict(fit, transform(d, ...), type = "response"), weights)
  c((at(x = x + 1e-5) - at(x = x - 1e-5)) / 2e-5, at(g = "b") - at(g = "a"), at(g = "c") - at(g = "a"))
}
exact <- glm.control(epsilon = 1e-14, maxit = 100)
general <- function(f, family, weighted = FALSE) {
  d$weights <- if (weighted) d$w else rep(1, n)
  fit <- glm(as.formula(f), family, d, weights = weights, control = exact)
  c(summarise(f, fit), family = family, weighted = weighted, effects = list(effects(fit, d$weights)))
}
marginal <- list(
  general("y ~ x + g", "gaussian"), general("log(y) ~ g * log(x) + poly(x, 2):z + offset(x / m)", "gaussian"),
  general("y ~ 0 + g * x + I(x^2)", "gaussian", TRUE), general("event ~ g + x * h + z", "binomial"),
  general("event ~ g + sqrt(x) * z", "binomial", TRUE), general("event ~ 0 + g + x + offset(z)", "binomial"),
  general("count ~ g * x + offset(log(m))", "poisson")
)

f <- "log(y) ~ g * z + x"
draws <- boot::boot(d, function(rows, i) {
  fit <- lm(as.formula(f), rows[i, ])
  c(coef(fit), mean(predict(fit, transform(rows[i, ], g = "b")) - predict(fit, transform(rows[i, ], g = "a"))))
}, 2000)
errors <- list(formula = f, resamples = 2000, standardErrors = apply(draws$t, 2, sd))

cars <- lapply(c("mpg ~ .", "log(mpg) ~ . - disp - drat + wt:hp", "mpg ~ wt * hp + factor(cyl)"), function(f) {
  summarise(f, lm(as.formula(f), mtcars), mtcars[1:2, ])
})
out <- list(data = d, new = new, linear = linear, marginal = marginal, errors = errors, mtcars = as.list(mtcars), cars = cars)
jsonlite::write_json(out, "formulas.json", dataframe = "columns", digits = I(12), auto_unbox = TRUE)
