# Times every feature through Julia, as src/doors.rs does through Rust: features.jl ONTOLOGY ANNOTATIONS NAMESPACE GENES.
using Bayora

"A first run compiles, and tells whether the feature suits the catalog."
function measure(job::Function, name::String)::Nothing
    try
        job()
    catch error
        error isa BayoraError ? (return nothing) : rethrow()
    end
    GC.gc()
    start, times = time(), Float64[]
    while time() - start < 0.33
        push!(times, @elapsed job())
    end
    return println(name, '\t', sort!(times)[end ÷ 2 + 1])
end

"What Julia must do to own a column."
fresh(column::Vector)::Vector = copy(column)
fresh(column::Vector{String})::Vector{String} = [GC.@preserve(text, unsafe_string(pointer(text), sizeof(text))) for text in column]

function main(ontology::String, annotations::String, namespace::String, path::String)::Nothing
    load() = Catalog(; ontology = isempty(ontology) ? nothing : ontology, annotations)
    measure(load, "read")
    universe, genes = Universe(; catalog = load(), namespace = isempty(namespace) ? nothing : namespace), readlines(path)
    all_columns(table) = foreach(name -> name === :genes || getproperty(table, name), propertynames(table))
    for method in ("fisher", "elim", "weight01", "parent-child", "b-value", "select")
        iterations = method == "select" ? 2000 : 12
        measure(() -> all_columns(enrich(genes; universe, method, iterations, burn_in = iterations)), method)
    end
    table = enrich(genes; universe)
    columns = [getproperty(table, name) for name in propertynames(table) if name !== :genes]
    measure(() -> foreach(fresh, columns), "write")
    measure(() -> enrich(genes; universe).p_adjusted, "query")
    return measure(() -> all_columns(enrich(genes; universe, simplify = true)), "simplify")
end

main(ARGS...)
