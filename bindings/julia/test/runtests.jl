using Bayora
using Test

const SETS = Dict("a" => ["g$i" for i in 0:4], "b" => ["g$i" for i in 5:11], "root" => ["g$i" for i in 12:19])
const TOY = Catalog(SETS; parents = ["a" => "root", "b" => "root"])
const STUDY = ["g0", "g1", "g2", "g3", "g9"]
const P_VALUE = 76 / 15504

@testset "a result is a vector of rows with whole columns" begin
    result = enrich([STUDY; "7-Sep"; missing]; catalog = TOY, simplify = true)
    @test result isa AbstractVector{<:NamedTuple}
    @test result[1].p_value ≈ P_VALUE
    @test result.genes[1] == STUDY[1:4]
    @test isequal(result.representative, ["a", missing, missing])
    @test [row.term for row in result] == Bayora.columns(result).term
    @test account(result)[6] == (source = "study", id = "7-Sep", fate = "date", used = false)
    @test occursin("1 of 3 terms significant", sprint(show, MIME"text/plain"(), result))
    @test occursin("7-Sep", sprint(show, MIME"text/plain"(), account(result)))
    @test isempty(enrich(STUDY; catalog = TOY, alpha = 0, significant_only = true).name)
end

@testset "catalogs come by name, from bytes and from dictionaries" begin
    gmt = join((join([name, "", genes...], '\t') for (name, genes) in SETS), '\n')
    @test enrich(STUDY; catalog = Catalog(annotations = IOBuffer(gmt)))[1].p_value ≈ P_VALUE
    @test enrich(Bayora.gene_indices(TOY, STUDY); catalog = TOY)[1].p_value ≈ P_VALUE
    @test enrich([983, 891]; namespace = :cc)[1].name == "cyclin B1-CDK1 complex"
    @test occursin("2022-07-01", string(Catalog(drop_evidence = "IEA", relations = [:is_a])))
end

@testset "every option reaches its field" begin
    given = (
        alpha = 0.11, min_size = 2, max_size = 30, slim = ["a", "b"], intervals = 0.9, top = 5, elim_cutoff = 0.02, simplify_by = "count",
        seed = 3, mcse = 0.04, burn_in = 17, max_iterations = 19, thin = 2, sigma = 0.7, variance_shape = 1.5, variance_scale = 2.5,
        bayes_fdr = 0.15, go_set_terms = 4, prior = 0.25, false_positive = 0.35, false_negative = 0.45, n_terms = 6,
    )
    json = Bayora.summary_json(enrich(STUDY; catalog = TOY, simplify = true, posterior_cutoff = 0.55, join = :intersection, given...))
    for (name, value) in pairs(given)
        @test occursin("\"$(name === :simplify_by ? :by : name)\":" * replace(repr(value), ' ' => ""), json)
    end
    @test occursin("\"cutoff\":0.55", json) && occursin("\"join\":\"intersection\"", json)
end

@testset "errors are exceptions" begin
    @test_throws "no id matches" enrich(["x"]; catalog = TOY)
    @test_throws BayoraError Catalog("unicorn")
    @test_throws ArgumentError enrich(STUDY; catalog = TOY, method = :magic)
    @test_throws ArgumentError enrich(STUDY; catalog = TOY, colour = 1)
    @test_throws ArgumentError enrich(["a\0b"]; catalog = TOY)
    @test_throws BayoraError enrich(STUDY; catalog = TOY).nothing
end

@testset "draws" begin
    sampler = Sampler(STUDY; catalog = TOY, iterations = 600, track = ["a"])
    array = draws(sampler)
    @test size(array) == (600, 16, 2) && Bayora.parameters(sampler) == ["sigma", "phi[a]"]
    @test sum(array[:, :, 2]) / (600 * 16) ≈ only(row.phi_mean for row in finish(sampler) if row.term == "a") rtol = 1.0e-4
    @test all(draw -> length.(draw.active) == draw.values[:, 1], Sampler(STUDY; catalog = TOY, method = :select, iterations = 200))
    @test Bayora.reached_cap(@test_logs (:warn,) enrich(STUDY; catalog = TOY, method = :b_value, max_iterations = 3))
end

@testset "many lists, tables and terms" begin
    for method in (:fisher, :select)
        results = enrich_many(Dict(:good => STUDY, :bad => ["x"]); catalog = TOY, method)
        @test results[:good][1].p_value ≈ P_VALUE && results[:bad].status === :no_match
    end
    @test fisher_test(9, 6, 3, 14; alternative = :two_sided).p_value ≈ 0.02688011 rtol = 1.0e-6
    @test similarity(["a", "b"], ["root"]; catalog = TOY, measure = :jaccard) == [5 / 20; 7 / 20;;]
    @test similarity("a", "b"; catalog = TOY) ≈ 1.6 / 3.6
end

@testset "threads and garbage collection" begin
    shared = enrich(STUDY; catalog = TOY)
    tasks = map(1:8) do task
        Threads.@spawn all(1:60) do round
            round % 10 == task && GC.gc(round == task)
            universe = Universe(; catalog = Catalog(SETS))
            results = [enrich(copy(STUDY); universe), enrich_many([STUDY, STUDY]; universe)..., shared]
            all(result -> result.p_value[1] ≈ P_VALUE && result.genes[1] == STUDY[1:4], results)
        end
    end
    @test all(fetch, tasks)
end
