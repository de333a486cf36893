# Reference values for quantile regression, from quantreg. Run it from this folder.
# Data: engel (Koenker & Bassett 1982) and barro (Barro & Lee 1994) from quantreg; stackloss (Brownlee 1965) from R.
suppressMessages(library(quantreg))
data(engel)
data(barro)
set.seed(1)
sets <- list(
  engel = data.frame(y = round(engel$foodexp, 3), income = round(engel$income, 3)),
  stackloss = setNames(stackloss[c(4, 1:3)], c("y", "air", "water", "acid")),
  barro = setNames(signif(barro[c(1, 2, 3, 7, 10)], 5), c("y", "gdp", "school", "life", "investment"))
)
fits <- list()
for (name in names(sets)) for (p in c(0.1, 0.5, 0.9)) for (kind in c("plain", "weighted", "origin")) {
  data <- sets[[name]]
  w <- if (kind == "weighted") 1 + seq_len(nrow(data)) %% 7 / 3 else rep(1, nrow(data))
  unique <- TRUE
  fit <- withCallingHandlers(
    rq(if (kind == "origin") y ~ . - 1 else y ~ ., p, data, weights = w),
    warning = function(found) { unique <<- FALSE; invokeRestart("muffleWarning") }
  )
  errors <- data$y - predict(fit, data)
  entry <- list(name = name, p = p, kind = kind, unique = unique, coefficients = I(unname(coef(fit))),
                loss = sum(w * errors * (p - (errors < 0))))
  if (kind == "plain" && name == "engel") entry$errors <- unname(summary(fit, se = "boot", R = 20000)$coefficients[, 2])
  fits[[length(fits) + 1]] <- entry
}
writeLines(jsonlite::toJSON(list(sets = lapply(sets, as.list), fits = fits), digits = 12, auto_unbox = TRUE), "quantile.json")
