# Finding libbayora, calling it, and owning its handles.

libbayora::String = ""

function __init__()
    chosen = get(ENV, "BAYORA_LIBRARY", "")
    folders = [joinpath(homedir(), ".local", "lib"), "/usr/local/lib"]
    global libbayora = Libdl.find_library(isempty(chosen) ? ["libbayora.so.1", "libbayora.1"] : [chosen], folders)
    isempty(libbayora) && error(
        isempty(chosen) ?
            "libbayora was not found: run `scripts/install.sh ~/.local` in Bayora's source, or set BAYORA_LIBRARY to the file" :
            "BAYORA_LIBRARY names $chosen, which cannot be loaded"
    )
    return nothing
end

const STATUSES = (:invalid_argument, :no_match, :bad_input, :unreadable, :limit, :buffer_too_small, :cancelled, :internal)

"A refusal by the library. `status` is a symbol such as `:no_match`, and `message` names the cause."
struct BayoraError <: Exception
    status::Symbol
    message::String
end

function BayoraError(error::Ptr{Cvoid})
    status = @ccall libbayora.bayora_error_status(error::Ptr{Cvoid})::UInt32
    message = @ccall libbayora.bayora_error_message(error::Ptr{Cvoid})::Cstring
    return BayoraError(get(STATUSES, status, :internal), unsafe_string(message))
end

Base.showerror(io::IO, error::BayoraError) = print(io, "BayoraError: ", error.message)

function raise(error::Ptr{Cvoid})
    exception = BayoraError(error)
    @ccall libbayora.bayora_error_free(error::Ptr{Cvoid})::Cvoid
    throw(exception)
end

"""
Calls a function of the library that can fail, with its error as the last argument, and throws that.

Other threads can collect garbage meanwhile. Ctrl-C waits until the call has returned, since an exception must not
unwind through the library.
"""
macro checked(call::Expr)
    error = gensym(:error)
    invocation = Expr(:call, :(libbayora.$(call.args[1])), call.args[2:end]..., :($error::Ref{Ptr{Cvoid}}))
    return esc(
        quote
            let $error = Ref{Ptr{Cvoid}}(C_NULL)
                disable_sigint(() -> @ccall(gc_safe = true, $invocation::UInt32)) == 0 || raise($error[])
            end
        end
    )
end

"A pointer that the library's `bayora_<kind>_free` releases once nothing refers to it."
mutable struct Handle{kind}
    pointer::Ptr{Cvoid}
    Handle{kind}(pointer::Ptr{Cvoid}) where {kind} = finalizer(release, new{kind}(pointer))
end

for kind in (:catalog, :universe, :table, :sampler)
    free = Symbol(:bayora_, kind, :_free)
    @eval function release(handle::Handle{$(QuoteNode(kind))})
        pointer, handle.pointer = handle.pointer, C_NULL
        return @ccall libbayora.$free(pointer::Ptr{Cvoid})::Cvoid
    end
end

# Passing the handle itself to a call keeps it alive until the call returns.
Base.unsafe_convert(::Type{Ptr{Cvoid}}, handle::Handle)::Ptr{Cvoid} = handle.pointer

"The number that the library has for a choice, counted from 0."
function choice(name::Symbol, value::Union{Symbol, AbstractString}, values::Tuple{Vararg{Symbol}})::UInt32
    index = findfirst(==(value isa Symbol ? value : Symbol(replace(value, '-' => '_'))), values)
    isnothing(index) && throw(ArgumentError("$name must be one of $(join(repr.(values), ", ")), and is $(repr(value))"))
    return index - 1
end
