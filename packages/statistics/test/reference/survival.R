# Writes survival.json beside this file: Rscript packages/statistics/test/reference/survival.R
# lung, aml, veteran and ovarian are from R's survival package (Therneau; LGPL), and gehan from MASS (Venables and Ripley; GPL).
library(survival)

case <- function(name, time, event, at, weight = NULL) {
  fit <- survfit(Surv(time, event) ~ 1, weights = weight)
  c(list(name = name, time = time, event = as.integer(event), at = I(at),
         median = unname(summary(fit)$table["median"]), survival = I(summary(fit, times = at)$surv)),
    if (is.null(weight)) list(error = I(summary(fit, times = at)$std.err)) else list(weight = weight))
}

set.seed(1)
cases <- list(
  with(lung, case("lung", time, status == 2, c(180, 365, 730))),
  with(aml, case("aml", time, status, c(13, 28, 45))),
  with(veteran, case("veteran", time, status, c(30, 100, 365))),
  with(ovarian, case("ovarian", futime, fustat, c(365, 730))),
  with(subset(MASS::gehan, treat == "6-MP"), case("gehan, 6-MP", time, cens, c(6, 10, 23))),
  with(subset(MASS::gehan, treat == "control"), case("gehan, control", time, cens, c(8, 12))),
  case("on a half", 1:8, c(1, 1, 1, 1, 0, 0, 1, 1), 4),
  case("on a half to the end", 1:6, c(1, 1, 1, 0, 0, 0), 6),
  case("on a half after censoring", 1:12, c(1, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1), 9),
  case("tied but for rounding", c(0.1, 0.3, 0.1 + 0.2, 0.3, 0.5, 0.7), c(0, 0, 1, 0, 1, 1), 0.4),
  case("simulated ties", rpois(80, 4), rbinom(80, 1, 0.7), c(0, 3, 5)),
  case("simulated weights", round(rexp(60), 2), rbinom(60, 1, 0.7), c(0.5, 1), round(runif(60, 0.2, 3), 2))
)
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
lines <- sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(17))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file.path(here, "survival.json"))
