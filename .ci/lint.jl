# Checks Bayora.jl with what the standard library has: ambiguous methods, unbound type parameters, undocumented
# names, and return types that inference cannot settle.
using Test

# Loading the package looks for libbayora, and nothing here calls it.
ENV["BAYORA_LIBRARY"] = "libjulia"
using Bayora

@testset "lint" begin
    @test isempty(detect_ambiguities(Bayora))
    @test isempty(detect_unbound_args(Bayora))
    @test isempty(Docs.undocumented_names(Bayora))
    calls = [(enrich, Vector{String}), (enrich_many, Vector{Vector{String}}), (similarity, Vector{String}), (draws, Sampler), (finish, Sampler)]
    for (callable, argument) in calls
        @test isconcretetype(Base.infer_return_type(callable, (argument,)))
    end
end
