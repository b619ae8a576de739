# The structs of bayora.h, field for field.

struct Text
    data::Ptr{UInt8}
    length::Csize_t
end

Base.String(text::Text)::String = unsafe_string(text.data, text.length)

struct Strings
    items::Ptr{Cstring}
    count::Csize_t
end

struct Genes
    ids::Ptr{Cstring}
    indices::Ptr{UInt32}
    count::Csize_t
end

struct Input
    path::Cstring
    data::Ptr{Cvoid}
    length::Csize_t
end

struct CatalogOptions
    size::Csize_t
    name::Cstring
    annotations::Input
    ontology::Input
    term_names::Input
    aliases::Input
    gene_column::Cstring
    term_column::Cstring
    evidence::Strings
    drop_evidence::Strings
    relations::UInt32
    taxon::UInt32
end

struct Arrays
    size::Csize_t
    name::Cstring
    release::Cstring
    genes::Strings
    terms::Strings
    term_names::Strings
    term_namespaces::Strings
    annotations::Ptr{NTuple{2, UInt32}}
    annotation_count::Csize_t
    edges::Ptr{NTuple{3, UInt32}}
    edge_count::Csize_t
    relations::UInt32
end

struct CatalogInfo
    name::Text
    release::Text
    hash::Text
    term_count::Csize_t
    gene_count::Csize_t
end

struct Column
    kind::UInt32
    rows::Csize_t
    missing::Ptr{Bool}
    integers::Ptr{Int64}
    reals::Ptr{Float64}
    booleans::Ptr{Bool}
    text::Ptr{UInt8}
    text_offsets::Ptr{Csize_t}
    list_offsets::Ptr{Csize_t}
end

struct Layout
    name::Text
    namespaces::Csize_t
    chains::Csize_t
    parameters::Csize_t
end

struct Batch
    done::Cint
    namespace_index::Csize_t
    draws::Csize_t
    iterations::UInt64
    largest_mcse::Float64
    largest_rhat::Float64
    fraction::Float64
    active_terms::Ptr{UInt32}
    active_offsets::Ptr{Csize_t}
end

"The Julia objects that a struct points into. Preserve it for as long as the struct is in use."
struct Roots
    objects::Vector{Any}
end

Roots() = Roots([])

keep(roots::Roots, object::T) where {T} = (push!(roots.objects, object); object)

c_string(::Roots, ::Nothing)::Cstring = C_NULL
c_string(roots::Roots, text)::Cstring = Base.unsafe_convert(Cstring, keep(roots, string(text)::AbstractString |> String))

c_strings(::Roots, ::Nothing)::Strings = Strings(C_NULL, 0)
c_strings(roots::Roots, one::Union{AbstractString, Symbol})::Strings = c_strings(roots, [one])
function c_strings(roots::Roots, all)::Strings
    strings = keep(roots, String[string(item) for item in all])
    return Strings(pointer(keep(roots, Cstring[Base.unsafe_convert(Cstring, item) for item in strings])), length(strings))
end

"Genes by their numbers in a catalog, from [`gene_indices`](@ref). Plain integers are taken for Entrez ids."
struct GeneIndices
    values::Vector{UInt32}
end

c_genes(roots::Roots, genes::GeneIndices)::Genes = Genes(C_NULL, pointer(keep(roots, genes.values)), length(genes.values))
function c_genes(roots::Roots, ids)::Genes
    strings = c_strings(roots, ids isa AbstractArray{>:Missing} ? skipmissing(ids) : ids)
    return Genes(strings.items, C_NULL, strings.count)
end
