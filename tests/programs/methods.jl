# Prints every method's score for each term: methods.jl GENES UNIVERSE.
using Bayora

genes, universe = readlines(ARGS[1]), readlines(ARGS[2])
scores = (fisher = :p_adjusted, elim = :p_elim, weight01 = :p_weight01, parent_child = :p_parent_child, b_value = :b_value, select = :posterior)
for (method, score) in pairs(scores)
    result = enrich(genes; universe, method, namespace = :cc, seed = 7)
    foreach((term, value) -> println(replace(string(method), '_' => '-'), " ", term, " ", value), result.term, getproperty(result, score))
end
