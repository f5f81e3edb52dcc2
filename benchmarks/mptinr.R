# Times one job with MPTinR's defaults. Prints the seconds, then any G-squared values.
# Usage: Rscript mptinr.R fit|bootstrap|fia|fia_order MODEL DATA
suppressMessages(library(MPTinR))
arguments <- commandArgs(trailingOnly = TRUE)
model <- arguments[2]
counts <- as.matrix(read.csv(arguments[3])[, -1])
pooled <- colSums(counts)
quietly <- function(job) suppressWarnings(suppressMessages(job))
set.seed(1)

if (arguments[1] == "bootstrap") {
  estimates <- quietly(fit.mpt(pooled, model, show.messages = FALSE))$parameters[, 1]
}
g2 <- NULL
elapsed <- system.time(invisible(capture.output(quietly(switch(arguments[1],
  fit = g2 <- fit.mpt(counts, model)$goodness.of.fit$individual$G.Squared,
  bootstrap = fit.mpt(gen.data(estimates, 1000, model, data = pooled), model, fit.aggregated = FALSE),
  fia = get.mpt.fia(pooled, model, Sample = 200000),
  fia_order = get.mpt.fia(pooled, model, list("G1 < G2 < G3 < G4 < G5"), Sample = 200000)
)))))[["elapsed"]]
cat(format(c(elapsed, g2), digits = 12), "\n")
