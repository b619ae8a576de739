# Catalogs and universes.

const RELATIONS = (:is_a, :part_of, :regulates, :positively_regulates, :negatively_regulates)

"""
    Catalog(name = "human"; aliases, evidence, drop_evidence, relations)
    Catalog(; annotations, ontology, term_names, taxon, gene_column, term_column, ...)
    Catalog(sets::AbstractDict; parents = ())

Genes, terms, and which genes belong to which terms: a built-in or pulled catalog; one from files, given as paths, bytes
or streams; or one from a dictionary of each term's genes, with any edges as pairs `child => parent`.
"""
struct Catalog
    handle::Handle{:catalog}
end

const Source = Union{Nothing, AbstractString, AbstractVector{UInt8}, IO}

c_input(roots::Roots, path::Union{Nothing, AbstractString})::Input = Input(c_string(roots, path), C_NULL, 0)
c_input(roots::Roots, bytes::AbstractVector{UInt8})::Input = Input(C_NULL, pointer(keep(roots, collect(bytes))), length(bytes))
c_input(roots::Roots, stream::IO)::Input = c_input(roots, read(stream))

function Catalog(
        name::Union{Nothing, AbstractString} = nothing;
        annotations::Source = nothing, ontology::Source = nothing, term_names::Source = nothing, aliases::Source = nothing,
        taxon::Integer = 0, gene_column = nothing, term_column = nothing,
        evidence = nothing, drop_evidence = nothing, relations = (:is_a, :part_of),
    )
    roots, out = Roots(), Ref{Ptr{Cvoid}}()
    options = CatalogOptions(
        sizeof(CatalogOptions), c_string(roots, name),
        (c_input(roots, source) for source in (annotations, ontology, term_names, aliases))...,
        c_string(roots, gene_column), c_string(roots, term_column),
        c_strings(roots, evidence), c_strings(roots, drop_evidence),
        reduce(|, 1 << choice(:relations, relation, RELATIONS) for relation in relations), taxon,
    )
    GC.@preserve roots @checked bayora_catalog_load(options::Ref{CatalogOptions}, out::Ref{Ptr{Cvoid}})
    return Catalog(Handle{:catalog}(out[]))
end

function Catalog(sets::AbstractDict; parents = (), name::AbstractString = "sets")
    number!(numbers::Dict{String, UInt32}, id) = get!(numbers, string(id), length(numbers))
    in_order(numbers::Dict{String, UInt32}) = sort!(collect(keys(numbers)); by = id -> numbers[id])
    roots, out, genes, terms = Roots(), Ref{Ptr{Cvoid}}(), Dict{String, UInt32}(), Dict{String, UInt32}()
    annotations = NTuple{2, UInt32}[(number!(genes, gene), number!(terms, term)) for term in sort!(collect(keys(sets))) for gene in sets[term]]
    edges = NTuple{3, UInt32}[(number!(terms, child), number!(terms, parent), 0) for (child, parent) in parents]
    arrays = Arrays(
        sizeof(Arrays), c_string(roots, name), C_NULL, c_strings(roots, in_order(genes)), c_strings(roots, in_order(terms)),
        c_strings(roots, nothing), c_strings(roots, nothing), pointer(annotations), length(annotations), pointer(edges), length(edges), 0,
    )
    GC.@preserve roots annotations edges @checked bayora_catalog_from_arrays(arrays::Ref{Arrays}, out::Ref{Ptr{Cvoid}})
    return Catalog(Handle{:catalog}(out[]))
end

function Base.show(io::IO, catalog::Catalog)
    out = Ref{CatalogInfo}()
    GC.@preserve catalog begin
        @checked bayora_catalog_describe(catalog.handle::Ptr{Cvoid}, out::Ref{CatalogInfo})
        info = out[]
        print(io, "Catalog($(String(info.name)) $(String(info.release)): $(info.term_count) terms, $(info.gene_count) genes)")
    end
    return nothing
end

function term_id(catalog::Catalog, term::Integer)::String
    label = Ref{NTuple{2, Text}}()
    @checked bayora_catalog_term(catalog.handle::Ptr{Cvoid}, term::Csize_t, label::Ref{NTuple{2, Text}})
    return GC.@preserve catalog String(label[][1])
end

"The genes that a catalog knows among `ids`, in a form that any function here takes without matching them again."
function gene_indices(catalog::Catalog, ids)::GeneIndices
    roots = Roots()
    strings = c_strings(roots, ids)
    indices = Vector{UInt32}(undef, strings.count)
    GC.@preserve roots @checked bayora_catalog_find_genes(catalog.handle::Ptr{Cvoid}, strings::Strings, indices::Ptr{UInt32})
    return GeneIndices(filter!(!=(typemax(UInt32)), indices))
end

const NAMED_CATALOGS = Base.Lockable(Dict{String, Catalog}())

"A catalog that is given by name is loaded once."
as_catalog(name::AbstractString)::Catalog = @lock NAMED_CATALOGS get!(() -> Catalog(name), NAMED_CATALOGS[], name)
as_catalog(catalog::Catalog)::Catalog = catalog

"""
    Universe(measured = nothing; catalog = "human", namespace = nothing, background = :default)

A catalog cut to the genes that were measured, or else to all annotated genes. Prepare it once to analyse many lists.
`namespace` is `:bp`, `:mf`, `:cc` or a name, and `background` is `:annotated` or `:given`.
"""
struct Universe
    handle::Handle{:universe}
    catalog::Catalog
end

function Universe(measured = nothing; catalog = "human", namespace = nothing, background = :default)
    roots, out, source = Roots(), Ref{Ptr{Cvoid}}(), as_catalog(catalog)
    genes, name = isnothing(measured) ? C_NULL : Ref(c_genes(roots, measured)), c_string(roots, namespace)
    kind = choice(:background, background, (:default, :annotated, :given))
    GC.@preserve roots @checked bayora_universe_new(
        source.handle::Ptr{Cvoid}, genes::Ptr{Genes}, name::Cstring, kind::UInt32, out::Ref{Ptr{Cvoid}}
    )
    return Universe(Handle{:universe}(out[]), source)
end

Base.show(io::IO, universe::Universe) = print(io, "Universe of ", universe.catalog)
