# Pulling draws from a sampler.

"""
    Sampler(genes; method = :b_value, thin, track, keywords...)

A run that advances only as it is iterated. It takes the keywords of [`enrich`](@ref), and `track` is a number of the
best terms, their ids, or `:all`. Each item is one draw of every chain:

- `namespace`, since namespaces are sampled one after another;
- `values`, a matrix of chains by [`parameters`](@ref);
- `active`, for select, the ids of each chain's active terms;
- `largest_mcse` and `largest_rhat`, so far.

[`finish`](@ref) runs what is left and returns the table.
"""
mutable struct Sampler
    const handle::Handle{:sampler}
    const catalog::Catalog
    const layouts::Vector{@NamedTuple{namespace::String, chains::Int, parameters::Vector{String}}}
    const values::Vector{Float64}
    const ready::Vector{NamedTuple}
    # The library allows one thread at a time.
    const lock::ReentrantLock
    result::Union{Nothing, Table}
end

function Sampler(genes; method = :b_value, keywords...)
    roots = Roots()
    return Sampler(roots, genes, prepare(roots; method, keywords...)...)
end

function Sampler(roots::Roots, ids, universe::Universe, options::Options)
    genes, out = c_genes(roots, ids), Ref{Ptr{Cvoid}}()
    GC.@preserve roots @checked bayora_sampler_new(universe.handle::Ptr{Cvoid}, genes::Ref{Genes}, options::Ref{Options}, out::Ref{Ptr{Cvoid}})
    handle = Handle{:sampler}(out[])
    layouts = GC.@preserve handle [describe(handle, index) for index in 0:(Int(layout(handle, 0).namespaces) - 1)]
    room = max(1 << 15, maximum(part -> part.chains * length(part.parameters), layouts))
    return Sampler(handle, universe.catalog, layouts, Vector{Float64}(undef, room), [], ReentrantLock(), nothing)
end

function layout(handle::Handle{:sampler}, index::Int)::Layout
    out = Ref{Layout}()
    @checked bayora_sampler_layout(handle::Ptr{Cvoid}, index::Csize_t, out::Ref{Layout})
    return out[]
end

function describe(handle::Handle{:sampler}, index::Int)::NamedTuple
    own, out = layout(handle, index), Ref{Text}()
    names = map(0:(Int(own.parameters) - 1)) do parameter
        @checked bayora_sampler_parameter(handle::Ptr{Cvoid}, index::Csize_t, parameter::Csize_t, out::Ref{Text})
        String(out[])
    end
    return (; namespace = String(own.name), chains = Int(own.chains), parameters = names)
end

"The names of the columns of a draw's `values`, for the first namespace or the one named."
function parameters(sampler::Sampler, namespace::AbstractString = first(sampler.layouts).namespace)::Vector{String}
    return only(part.parameters for part in sampler.layouts if part.namespace == namespace)
end

# Each call takes some tens of milliseconds, and Ctrl-C gets its turn between them.
function next_batch(sampler::Sampler, keeps_draws::Bool)::Batch
    out, values, room = Ref{Batch}(), keeps_draws ? sampler.values : C_NULL, keeps_draws ? length(sampler.values) : 0
    @checked bayora_sampler_next(sampler.handle::Ptr{Cvoid}, values::Ptr{Float64}, room::Csize_t, out::Ref{Batch})
    yield()
    return out[]
end

function unpack!(sampler::Sampler, batch::Batch)::Nothing
    (; namespace, chains, parameters) = sampler.layouts[batch.namespace_index + 1]
    values = reshape(view(sampler.values, 1:(length(parameters) * chains * Int(batch.draws))), length(parameters), chains, :)
    terms(place::Int) = String[term_id(sampler.catalog, unsafe_load(batch.active_terms, item)) for item in span(batch.active_offsets, place)]
    GC.@preserve sampler for draw in axes(values, 3)
        active = batch.active_terms == C_NULL ? nothing : [terms((draw - 1) * chains + chain) for chain in 1:chains]
        push!(sampler.ready, (; namespace, values = permutedims(values[:, :, draw]), active, batch.largest_mcse, batch.largest_rhat))
    end
    return nothing
end

Base.IteratorSize(::Type{Sampler}) = Base.SizeUnknown()
Base.eltype(::Type{Sampler}) = NamedTuple

function Base.iterate(sampler::Sampler, ::Nothing = nothing)
    return @lock sampler.lock begin
        while isempty(sampler.ready)
            isnothing(sampler.result) || return nothing
            batch = next_batch(sampler, true)
            batch.done == 0 ? unpack!(sampler, batch) : return nothing
        end
        popfirst!(sampler.ready), nothing
    end
end

"Runs what is left of a sampler, and returns its table."
function finish(sampler::Sampler)::Table
    return @lock sampler.lock begin
        if isnothing(sampler.result)
            while next_batch(sampler, false).done == 0 end
            out = Ref{Ptr{Cvoid}}()
            @checked bayora_sampler_finish(sampler.handle::Ptr{Cvoid}, out::Ref{Ptr{Cvoid}})
            sampler.result = Table(out[])
            reached_cap(sampler.result) && @warn "A sampler reached its cap before it converged. The summary names the terms."
        end
        sampler.result
    end
end

"""
    draws(sampler)

All the remaining draws as an array of draws × chains × [`parameters`](@ref). The sampler must have one namespace.
"""
function draws(sampler::Sampler)::Array{Float64, 3}
    length(sampler.layouts) == 1 || throw(ArgumentError("each namespace has its own draws: choose one, as in namespace = :bp"))
    matrices, (; chains, parameters) = [draw.values for draw in sampler], only(sampler.layouts)
    return isempty(matrices) ? zeros(0, chains, length(parameters)) : stack(matrices; dims = 1)
end

Base.show(io::IO, sampler::Sampler) = print(io, "Sampler of ", join((part.namespace for part in sampler.layouts), ", "))
