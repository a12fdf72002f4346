#include "policies.h"

#define KEEP_TO(taken)                                                                             \
    static choice only_##taken(const workload *w, const choice *last, const tally *recent)         \
    {                                                                                              \
        (void)last, (void)recent;                                                                  \
        return (choice){taken, .copy = true, .anchor = w->epochs < 50 && w->visits > 1000,         \
                        .screen_rate = 2, .snapshot_passes = 1};                                   \
    }

KEEP_TO(BY_PANELS)
KEEP_TO(BY_FLOATS)
KEEP_TO(BY_BYTES)
KEEP_TO(BY_SHORTS)
KEEP_TO(BY_LANES)
KEEP_TO(BY_RULE)

static choice restless(const workload *w, const choice *last, const tally *recent)
{
    (void)w;
    const uint64_t bits = recent->mistakes + recent->visits / 3;
    return (choice){(route)((last->route + 1 + bits % 3) % ROUTES), .copy = bits % 2,
                    .anchor = bits % 5 < 3};
}

policy_fn *test_policy(unsigned kind)
{
    static policy_fn *const all[POLICIES] = {only_BY_PANELS, only_BY_FLOATS, only_BY_BYTES,
                                             only_BY_SHORTS, only_BY_LANES,  only_BY_RULE,
                                             restless,       pla_policy};
    return all[kind];
}
