#include "shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstring>
#include <sstream>

int shim_start(char **argv)
{
    /* It has read the environment already, so what the caller took from there is overruled. */
    std::string settings[] = {"--benchmark_out=", "--benchmark_list_tests=false",
                              "--benchmark_format=json", "--benchmark_out_format=json",
                              "--benchmark_enable_random_interleaving=true"};
    std::vector<char *> all = {argv[0]};
    for (auto &setting : settings)
        all.push_back(const_cast<char *>(setting.c_str()));
    if (getenv("BENCHMARK_ENABLE_RANDOM_INTERLEAVING") != nullptr)
        all.pop_back();
    for (char **next = argv + 1; *next != nullptr; next++)
        all.push_back(*next);
    int count = static_cast<int>(all.size());
    all.push_back(nullptr);
    benchmark::Initialize(&count, all.data());
    std::copy_n(all.begin(), count, argv);
    return count;
}

const char *shim_filter(void)
{
    static const std::string filter = benchmark::GetBenchmarkFilter();
    return filter.c_str();
}

static void measure(benchmark::State &state, const shim_job *job)
{
    const auto iterations = static_cast<uint64_t>(state.max_iterations);
    job->enter(job->context);
    while (state.KeepRunningBatch(state.max_iterations))
        job->run(job->context, iterations);
    job->leave(job->context, iterations);
}

char *shim_measure(const shim_job *jobs, size_t count)
{
    for (const shim_job *job = jobs; job != jobs + count; job++) {
        auto *registered = benchmark::RegisterBenchmark("job", measure, job);
        registered->ReportAggregatesOnly(false)->Repetitions(job->repetitions);
        if (job->iterations > 0)
            registered->Iterations(job->iterations);
        else
            registered->MinTime(job->min_seconds);
    }
    std::ostringstream json;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&json);
    benchmark::RunSpecifiedBenchmarks(&reporter, "all");
    benchmark::ClearRegisteredBenchmarks();
    return strdup(json.str().c_str());
}
