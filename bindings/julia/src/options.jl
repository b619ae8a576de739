# Keyword arguments as a bayora_options, whose defaults come from the library.

mutable struct Options
    size::Csize_t
    method::UInt32
    alternative::UInt32
    adjust::UInt32
    family::UInt32
    alpha::Float64
    min_size::Int64
    max_size::Int64
    slim::Strings
    intervals::Float64
    top::Int64
    significant_only::UInt32
    threads::UInt32
    cancel::Ptr{Cvoid}
    elim_cutoff::Float64
    join::UInt32
    simplify::UInt32
    simplify_cutoff::Float64
    simplify_by::Cstring
    measure::UInt32
    track::UInt32
    track_best::Csize_t
    track_terms::Strings
    seed::UInt64
    mcse::Float64
    iterations::Int64
    burn_in::Int64
    max_iterations::Int64
    thin::UInt64
    sigma::Float64
    variance_shape::Float64
    variance_scale::Float64
    bayes_fdr::Float64
    go_set_terms::Int64
    rates::UInt32
    candidates::UInt32
    prior::Float64
    false_positive::Float64
    false_negative::Float64
    n_terms::Csize_t
    top_by::Cstring
    terms::Strings
    posterior_cutoff::Float64
    Options() = new()
end

const CHOICES = (
    method = (:fisher, :elim, :weight01, :parent_child, :b_value, :select),
    alternative = (:greater, :less, :two_sided, :doubled),
    adjust = (:bh, :by, :holm, :bonferroni, :storey, :none),
    family = (:all, :hits),
    join = (:union, :intersection),
    measure = (:default, :wang, :resnik, :lin, :rel, :jaccard),
    rates = (:beta, :grid),
    candidates = (:all, :significant, :top),
)

const PRIVATE_FIELDS = (:size, :cancel, :track_best, :track_terms)

function Options(roots::Roots, keywords::AbstractDict{Symbol})
    options = Options()
    @checked bayora_options_init(options::Ref{Options}, sizeof(Options)::Csize_t)
    for (name, value) in keywords
        hasfield(Options, name) && !(name in PRIVATE_FIELDS) || throw(ArgumentError("there is no option $name"))
        isnothing(value) || set!(options, roots, name, value)
    end
    return options
end

function set!(options::Options, roots::Roots, name::Symbol, value)::Nothing
    if name === :track && value isa Integer
        options.track, options.track_best = 1, value
    elseif name === :track
        options.track, options.track_terms = value === :all ? (3, c_strings(roots, nothing)) : (2, c_strings(roots, value))
    elseif haskey(CHOICES, name)
        setproperty!(options, name, choice(name, value, CHOICES[name]))
    else
        type = fieldtype(Options, name)
        setproperty!(options, name, type === Strings ? c_strings(roots, value) : type === Cstring ? c_string(roots, value) : value)
    end
    return nothing
end

samples(options::Options)::Bool = get(CHOICES.method, options.method + 1, :none) in (:b_value, :select)

"Parts the keywords into a universe and the options of the analysis."
function prepare(roots::Roots; universe = nothing, catalog = nothing, namespace = nothing, background = nothing, keywords...)
    options = Options(roots, keywords)
    if universe isa Universe
        all(isnothing, (catalog, namespace, background)) ||
            throw(ArgumentError("a prepared Universe already has its catalog, namespace and background"))
        return universe, options
    end
    return Universe(universe; catalog = something(catalog, "human"), namespace, background = something(background, :default)), options
end
