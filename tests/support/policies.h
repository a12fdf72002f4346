/* Policies that take each stage wherever it is valid, whether or not it pays. */
#ifndef PLA_TESTS_POLICIES_H
#define PLA_TESTS_POLICIES_H

#include "core/scan/policy.h"

enum { RESTLESS = ROUTES, DEFAULT_POLICY, POLICIES };

/* For a route, the policy that keeps to it, with copies, screens and, in the last 50 epochs, an
 * anchor. RESTLESS changes its mind at every chance, and DEFAULT_POLICY is the library's own. */
policy_fn *test_policy(unsigned kind);

#endif
