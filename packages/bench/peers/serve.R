# Times R's boot on one statistic for each line "file n resamples name" on standard input. Answers in milliseconds.
library(boot)
statistics <- list(
  mean = function(d, i) mean(d[i, 1]),
  variance = function(d, i) var(d[i, 1]),
  median = function(d, i) median(d[i, 1]),
  quantile = function(d, i) quantile(d[i, 1], 0.95, names = FALSE),
  ratio = function(d, i) sum(d[i, 1]) / sum(d[i, 2]),
  pearson = function(d, i) cor(d[i, 1], d[i, 2]),
  spearman = function(d, i) cor(d[i, 1], d[i, 2], method = "spearman")
)
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  words <- strsplit(line, "\t")[[1]]
  n <- as.numeric(words[2])
  full <- as.numeric(words[3])
  statistic <- statistics[[words[4]]]
  answer <- "{}"
  if (!is.null(statistic)) {
    data <- matrix(readBin(words[1], "double", file.size(words[1]) / 8), n)
    # boot holds every resample's indices at once, so large jobs are timed on fewer and scaled.
    count <- min(full, max(2, floor(4e6 / n)))
    took <- system.time(quantile(boot(data, statistic, count)$t, c(0.025, 0.975), na.rm = TRUE))[["elapsed"]]
    answer <- sprintf('{"R boot":%f}', 1000 * took * (full + 1) / (count + 1))
  }
  cat(answer, "\n", sep = "")
  flush(stdout())
}
