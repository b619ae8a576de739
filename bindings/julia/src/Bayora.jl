"""
Gene-set and Gene Ontology enrichment: exact tests, and Bayesian posteriors that converge.

```julia
result = enrich(["CDK1", "CCNB1", "PLK1", "AURKB"]; method = :select)
```
"""
module Bayora

import Libdl

export BayoraError, Catalog, Sampler, Universe
export account, draws, enrich, enrich_many, finish, fisher_test, similarity
public columns, gene_indices, parameters, reached_cap, summary_json

include("library.jl")
include("structs.jl")
include("catalog.jl")
include("options.jl")
include("table.jl")
include("sampler.jl")
include("analysis.jl")

end
