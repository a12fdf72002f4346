#include "shim.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <sstream>

void shim_start(int *argc, char **argv)
{
    benchmark::Initialize(argc, argv);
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
        registered->ReportAggregatesOnly(false);
        if (job->iterations > 0)
            registered->Iterations(job->iterations);
        if (job->repetitions > 0)
            registered->Repetitions(job->repetitions);
        if (job->min_seconds > 0)
            registered->MinTime(job->min_seconds);
    }
    std::ostringstream json;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&json);
    benchmark::RunSpecifiedBenchmarks(&reporter, "all");
    benchmark::ClearRegisteredBenchmarks();
    return strdup(json.str().c_str());
}
