# Finds the few terms that explain the example list, and looks at the sampler's draws.
using Bayora

genes, measured = (readlines(joinpath(@__DIR__, "..", "data", name)) for name in ("prostate.txt", "measured.txt"))
universe = Universe(measured; namespace = :bp)

result = enrich(genes; universe, method = :select, significant_only = true)
display(result)

sampler = Sampler(genes; universe, method = :select, thin = 100)
sizes = draws(sampler)[:, :, 1]
println("\nactive terms: ", sum(sizes) / length(sizes), " on average")
