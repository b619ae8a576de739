# The functions that compute.

"""
    enrich(genes; universe = nothing, method = :fisher, catalog = "human", namespace = nothing, keywords...)

Finds the terms that explain `genes`, which are symbols, Entrez ids or Ensembl ids. `universe` is the genes that were
measured, or a prepared [`Universe`](@ref). `method` is `:fisher`, `:elim`, `:weight01`, `:parent_child`, `:b_value` or
`:select`. The other keywords are the command line's options with `_` for `-`, such as `min_size = 10`,
`simplify = true` or `seed = 7`.
"""
function enrich(genes; keywords...)::Table
    roots = Roots()
    return analyse(roots, genes, prepare(roots; keywords...)...)
end

function analyse(roots::Roots, ids, universe::Universe, options::Options)::Table
    samples(options) && return finish(Sampler(roots, ids, universe, options))
    genes, out = c_genes(roots, ids), Ref{Ptr{Cvoid}}()
    GC.@preserve roots @checked bayora_enrich(universe.handle::Ptr{Cvoid}, genes::Ref{Genes}, options::Ref{Options}, out::Ref{Ptr{Cvoid}})
    return Table(out[])
end

const Outcome = Union{Table, BayoraError}

function receive(outcomes::Vector{Outcome}, ::Csize_t, table::Ptr{Cvoid}, error::Ptr{Cvoid})::Cint
    push!(outcomes, table == C_NULL ? BayoraError(error) : Table(table))
    return 0
end

"""
    enrich_many(lists; keywords...)

Analyses many gene lists on all cores, with the keywords of [`enrich`](@ref). It returns a table for each list, or a
`BayoraError` for one that cannot be used. For a dictionary of lists it returns a dictionary.
"""
function enrich_many(lists; keywords...)::Vector{Outcome}
    roots, outcomes = Roots(), Outcome[]
    universe, options = prepare(roots; keywords...)
    callback = @cfunction(receive, Cint, (Ref{Vector{Outcome}}, Csize_t, Ptr{Cvoid}, Ptr{Cvoid}))
    # Ctrl-C gets its turn between calls, so each call takes only a few lists, and a sampler is pulled.
    for some in Iterators.partition(lists, samples(options) ? 1 : 128)
        if samples(options)
            try
                push!(outcomes, analyse(roots, only(some), universe, options))
            catch error
                error isa BayoraError ? push!(outcomes, error) : rethrow()
            end
        else
            own_roots = Roots()
            genes = Genes[c_genes(own_roots, list) for list in some]
            GC.@preserve roots own_roots outcomes @checked bayora_enrich_many(
                universe.handle::Ptr{Cvoid}, genes::Ptr{Genes}, length(genes)::Csize_t, options::Ref{Options},
                callback::Ptr{Cvoid}, pointer_from_objref(outcomes)::Ptr{Cvoid}
            )
        end
    end
    return outcomes
end

enrich_many(lists::AbstractDict; keywords...)::Dict = Dict(zip(keys(lists), enrich_many(values(lists); keywords...)))

"""
    similarity(rows, columns = rows; measure = :default, catalog = "human")

The similarity of two term ids, or the matrix for two collections of them. `measure` is `:wang`, `:resnik`, `:lin`,
`:rel` or `:jaccard`.
"""
function similarity(rows, columns = rows; measure = :default, catalog = "human")::Matrix{Float64}
    roots, source, kind = Roots(), as_catalog(catalog), choice(:measure, measure, CHOICES.measure)
    down, across = c_strings(roots, rows), c_strings(roots, columns)
    matrix = Matrix{Float64}(undef, down.count, across.count)
    # The library writes row after row, and Julia reads column after column.
    GC.@preserve roots @checked bayora_similarity(
        source.handle::Ptr{Cvoid}, across::Strings, down::Strings, kind::UInt32, C_NULL::Ptr{Cvoid}, matrix::Ptr{Float64}, length(matrix)::Csize_t
    )
    return matrix
end

similarity(one::AbstractString, other::AbstractString; keywords...)::Float64 = only(similarity([one], [other]; keywords...))

const FisherResult = @NamedTuple{p_value::Float64, log10_p::Float64, odds_ratio::Float64, ci_low::Float64, ci_high::Float64}

"""
    fisher_test(a, b, c, d; alternative = :greater, level = 0.95)
    fisher_test(tables; ...)

Fisher's exact test of the table `[a b; c d]`, or of each tuple `(a, b, c, d)` in a vector. The odds ratio is the
conditional estimate.
"""
function fisher_test(tables::AbstractVector; alternative = :greater, level::Real = 0.95)::Vector{FisherResult}
    counts, tail = NTuple{4, UInt64}[Tuple(table) for table in tables], choice(:alternative, alternative, CHOICES.alternative)
    results = Vector{FisherResult}(undef, length(counts))
    @checked bayora_fisher_test(counts::Ptr{NTuple{4, UInt64}}, length(counts)::Csize_t, tail::UInt32, level::Float64, results::Ptr{FisherResult})
    return results
end

fisher_test(a::Integer, b::Integer, c::Integer, d::Integer; keywords...)::FisherResult = only(fisher_test([(a, b, c, d)]; keywords...))
