# Results.

"""
A vector of named tuples, one for each row, and so a Tables.jl source. `table.p_adjusted` is a whole column, copied from
the library when it is first used, and `summary(table)` tells how the result was made.
"""
struct Table <: AbstractVector{NamedTuple}
    handle::Handle{:table}
    copied::Base.Lockable{Dict{Symbol, Vector}, ReentrantLock}
end

Table(pointer::Ptr{Cvoid}) = Table(Handle{:table}(pointer), Base.Lockable(Dict{Symbol, Vector}()))

handle(table::Table)::Handle{:table} = getfield(table, :handle)

Base.size(table::Table)::Tuple{Int} = (Int(@ccall libbayora.bayora_table_row_count(handle(table)::Ptr{Cvoid})::Csize_t),)

function Base.propertynames(table::Table, ::Bool = false)::Tuple{Vararg{Symbol}}
    name(index::Int) = String(@ccall libbayora.bayora_table_column_name(handle(table)::Ptr{Cvoid}, index::Csize_t)::Text)
    return Tuple(Symbol(text) for text in Iterators.takewhile(!isempty, Iterators.map(name, Iterators.countfrom(0))))
end

function Base.getproperty(table::Table, name::Symbol)::Vector
    copied = getfield(table, :copied)
    return @lock copied get!(() -> copy_column(table, name), copied[], name)
end

function copy_column(table::Table, name::Symbol)::Vector
    out = Ref{Column}()
    @checked bayora_table_column(handle(table)::Ptr{Cvoid}, name::Cstring, out::Ref{Column})
    return GC.@preserve table copy_values(out[])
end

function copy_values(column::Column)::Vector
    copied(values::Ptr) = copy(unsafe_wrap(Array, values, column.rows))
    values = column.kind == 0 ? copied(column.integers) :
        column.kind == 1 ? copied(column.reals) :
        column.kind == 2 ? copied(column.booleans) :
        column.kind == 3 ? copy_texts(column, 1:Int(column.rows)) :
        Vector{String}[copy_texts(column, span(column.list_offsets, row)) for row in 1:Int(column.rows)]
    return column.missing == C_NULL ? values : with_gaps(values, column.missing)
end

"The places, from 1, of the parts of item `index` in Arrow's layout."
span(offsets::Ptr{Csize_t}, index::Int)::UnitRange{Int} = (unsafe_load(offsets, index) + 1):unsafe_load(offsets, index + 1)

"Neighbours that are equal, as namespaces are, share one string."
function copy_texts(column::Column, items::UnitRange{Int})::Vector{String}
    texts, latest = Vector{String}(undef, length(items)), ""
    for (place, item) in enumerate(items)
        bytes = span(column.text_offsets, item)
        start, count = column.text + first(bytes) - 1, length(bytes)
        is_same = count == sizeof(latest) && @ccall(memcmp(start::Ptr{Cvoid}, latest::Ptr{UInt8}, count::Csize_t)::Cint) == 0
        texts[place] = latest = is_same ? latest : unsafe_string(start, count)
    end
    return texts
end

function with_gaps(values::Vector{T}, is_missing::Ptr{Bool})::Vector{Union{Missing, T}} where {T}
    gapped = Vector{Union{Missing, T}}(undef, length(values))
    for row in eachindex(values)
        gapped[row] = unsafe_load(is_missing, row) ? missing : values[row]
    end
    return gapped
end

"All the columns as a named tuple of vectors, which is the quickest way into a `DataFrame`."
function columns(table::Table)::NamedTuple
    names = propertynames(table)
    return NamedTuple{names}(map(name -> getproperty(table, name), names))
end

Base.getindex(table::Table, row::Int)::NamedTuple = map(column -> column[row], columns(table))

function Base.iterate(table::Table, (all, row)::Tuple{NamedTuple, Int} = (columns(table), 1))
    return row > length(table) ? nothing : (map(column -> column[row], all), (all, row + 1))
end

function summary_text(table::Table, as_json::Bool)::String
    out = Ref{Text}()
    @checked bayora_table_summary(handle(table)::Ptr{Cvoid}, as_json::Cint, out::Ref{Text})
    return GC.@preserve table String(out[])
end

is_account(table::Table)::Bool = first(propertynames(table)) === :source

Base.summary(io::IO, table::Table) = print(io, is_account(table) ? "$(length(table)) ids" : rstrip(summary_text(table, false)))

"The whole summary as JSON: the options, the catalog's release and hash, counts, diagnostics and groups."
summary_json(table::Table)::String = summary_text(table, true)

"Whether a sampler gave up before it converged."
reached_cap(table::Table)::Bool = @ccall(libbayora.bayora_table_reached_cap(handle(table)::Ptr{Cvoid})::Cint) != 0

"What became of every id behind a result, as a table with the columns `source`, `id`, `fate` and `used`."
function account(table::Table)::Table
    out = Ref{Ptr{Cvoid}}()
    @checked bayora_table_account(handle(table)::Ptr{Cvoid}, out::Ref{Ptr{Cvoid}})
    return Table(out[])
end

const SHOWN = (:term, :name, :p_elim, :p_weight01, :p_parent_child, :b_value, :posterior, :group_posterior, :count, :term_size, :p_adjusted)

shown(value::Float64)::String = string(round(value; sigdigits = 3))
shown(value::String)::String = rtruncate(escape_string(value), 48)
shown(value)::String = string(value)

Base.show(io::IO, table::Table) = print(io, "Bayora.Table with ", length(table), " rows")

# The best rows of each namespace.
function Base.show(io::IO, ::MIME"text/plain", table::Table)
    names = is_account(table) ? propertynames(table) : filter(in(propertynames(table)), SHOWN)
    parts = is_account(table) ? table.source : table.namespace
    summary(io, table)
    for part in unique(parts)
        rows = findall(==(part), parts)
        cells = [[string(name); map(shown, getproperty(table, name)[first(rows, 8)])] for name in names]
        print(io, "\n\n", part, ", ", length(rows), " rows")
        for line in eachindex(first(cells))
            print(io, "\n ", rstrip(join((rpad(column[line], maximum(textwidth, column)) for column in cells), "  ")))
        end
    end
    return nothing
end
