# Writes two-sided.json: R's two-sided rules, on made-up groups whose permutation distribution is skewed.
# Run it from this folder: Rscript two-sided.R
suppressMessages({ library(coin); library(jsonlite) })
a <- c(1.2, 2.3, 2.9, 4.1, 5.6, 6.2, 7.7)
b <- c(5.1, 9.4, 21.5)
d <- data.frame(y = c(a, b), g = factor(rep(c("a", "b"), c(7, 3))))
write_json(list(
  a = a, b = b, wilcox = wilcox.test(a, b)$p.value, ansari = ansari.test(a, b)$p.value,
  coin = as.numeric(pvalue(oneway_test(y ~ g, d, distribution = "exact")))
), "two-sided.json", digits = NA, auto_unbox = TRUE)
