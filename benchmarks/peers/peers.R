# Times one of the R peers in CPU seconds, after its set-up: peers.R PEER SETS.gmt GENES UNIVERSE.
# The sets are biological process, propagated, best first. A peer that is not installed prints nothing.
arguments <- commandArgs(trailingOnly = TRUE)
if (!requireNamespace(arguments[1], quietly = TRUE)) quit()

lines <- strsplit(readLines(arguments[2]), "\t")
sets <- setNames(lapply(lines, tail, -2), vapply(lines, head, "", 1))
universe <- intersect(readLines(arguments[4]), unlist(sets))
genes <- intersect(readLines(arguments[3]), universe)

report <- function(name, job) {
  cat(name, "\t", sum(system.time(suppressMessages(job))[1:2]), "\n", sep = "")
}

if (arguments[1] == "mgsa") {
  report("mgsa", mgsa::mgsa(genes, sets, population = universe, threads = 1))
} else if (arguments[1] == "GOSemSim") {
  graph <- suppressMessages(GOSemSim::godata(ont = "BP", computeIC = FALSE))
  terms <- head(names(sets), 200)
  report("wang", GOSemSim::mgoSim(terms, terms, graph, measure = "Wang", combine = NULL))
} else {
  suppressMessages(library(topGO))
  listed <- setNames(factor(as.integer(universe %in% genes)), universe)
  data <- suppressMessages(
    new("topGOdata", ontology = "BP", allGenes = listed, annot = annFUN.GO2genes, GO2genes = sets)
  )
  algorithms <- c(elim = "elim", weight01 = "weight01", "parent-child" = "parentchild")
  for (name in names(algorithms)) report(name, runTest(data, algorithm = algorithms[[name]], statistic = "fisher"))
}
