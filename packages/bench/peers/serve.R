# Times one job for each line of JSON on standard input, as serve.py does, for the models that R fits best.
fixest::setFixest_nthreads(1)

design <- function(columns) cbind(1, columns[, -ncol(columns)])
target <- function(columns) columns[, ncol(columns)]

# Each gives a function of the number of resamples.
jobs <- list(
  glm.fit = function(columns) function(count) {
    x <- design(columns)
    y <- target(columns)
    for (b in seq_len(count)) {
      rows <- sample.int(length(y), replace = TRUE)
      glm.fit(x[rows, ], y[rows], family = poisson())
    }
  },
  boot.rq = function(columns) function(count) quantreg::boot.rq(design(columns), target(columns), 0.5, R = count),
  # Ten fits stand against a whole run, however many resamples that has.
  feols = function(columns) {
    panel <- setNames(as.data.frame(columns), c("x0", "x1", "x2", "y", "firm", "state"))
    function(count) for (k in 1:10) fixest::feols(y ~ x0 + x1 + x2 | firm, panel, cluster = ~state)
  }
)

seconds <- function(run, count) system.time(run(count), gcFirst = FALSE)[["elapsed"]]

scaled <- function(run, full) {
  count <- min(full, max(20, ceiling(20 * 0.5 / max(seconds(run, 20), 1e-3))))
  min(replicate(3, seconds(run, count))) * full / count
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::fromJSON(line)
  run <- jobs[[request$name]](matrix(readBin(request$file, "double", file.size(request$file) / 8), request$n))
  run(2)
  whole <- request$name == "feols"
  time <- if (whole) min(replicate(3, seconds(run, 1))) else scaled(run, request$resamples)
  cat(sprintf('{"R, %s%s": %f}\n', if (whole) "10 fits by " else "", request$name, 1000 * time))
}
