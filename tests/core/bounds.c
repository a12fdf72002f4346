/* Each bound against the error that is measured where it is nearly reached. A bound must hold, and
 * the input must come near it, or the test would not notice a weaker one. */
#include "core/scan/anchor.h"
#include "core/scan/exact.h"
#include "core/scan/lanes.h"
#include "core/scan/screen.h"
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEATURES = 4096, ROWS = 64 };

static double x[ROWS * FEATURES];
static double w[FEATURES];
static const int32_t LABELS[MAX_BLOCK];

static void expect_tight(double error, double bound, double least_share, const char *what)
{
    cr_assert(fabs(error) <= bound, "%s on %s: %g passes %g", what, pla_backend(), error, bound);
    cr_assert(fabs(error) >= least_share * bound, "%s on %s: %g is far from %g", what,
              pla_backend(), error, bound);
}

static sequence dense_rows(size_t rows, size_t features)
{
    samples data = {.labels = LABELS};
    cr_assert(
        !pla_matrix_open(&(pla_matrix){PLA_F64, x, rows, .features = features}, &data.x, NULL));
    return in_row_order(&data, (scaling){0});
}

/* For the first row of x. One estimator reads the rows in place. Five pack them, and have the
 * longest sums. */
static void expect_tight_band(packing p, size_t features, double least_share, const char *what)
{
    const sequence q = dense_rows(1, features);
    const plane weights = {w, 0};
    for (size_t count = 1; count <= 5; count += 4) {
        pool memory = {0};
        judge j;
        pla_judge_open(&j, pla_packed_rows(&q, p), NULL, 0, &memory);
        estimator *e = pla_estimators_open(p, features, count, &memory);
        pla_estimator_set(e, p, features, weights, 0);
        pla_judge_estimate(&j, 0, e, count);
        const estimates *found = j.estimates;
        expect_tight(found->scores[0][0] -
                         pla_rule_score(q.data.x.form, row_at(&q.data.x, 0), weights),
                     e->error * found->norms[0] + e->length * found->slacks[0],
                     count == 1 && !has_integers(p) ? 0 : least_share, what);
        pla_pool_release(&memory);
    }
}

/* Each of `sums` partial sums starts large, and then loses every product to rounding. */
static void fill_lost_products(size_t sums, double unit)
{
    for (size_t j = 0; j < FEATURES; j++)
        x[j] = w[j] = j < sums ? 64 : 64 * (float)sqrt(0.98 * unit);
}

Test(estimates, allow_for_sums_that_lose_every_product)
{
    FOR_EACH_BACKEND (name) {
        fill_lost_products(pla_simd()->lanes, 0x1p-24);
        expect_tight_band(AS_FLOATS, FEATURES, 0.7, "floats");
    }
}

/* A deep pass over a panel has one sum for each estimator. */
Test(estimates, allow_for_a_panels_longer_sums)
{
    const sequence q = dense_rows(1, FEATURES);
    fill_lost_products(1, 0x1p-24);
    FOR_EACH_BACKEND (name) {
        pool memory = {0};
        judge j;
        pla_judge_open(&j, pla_packed_rows(&q, AS_PANELS), NULL, 0, &memory);
        estimator *e = pla_estimators_open(AS_PANELS, FEATURES, 8, &memory);
        pla_estimator_set(e, AS_PANELS, FEATURES, (plane){w, 0}, 0);
        pla_judge_estimate(&j, 0, e, 8);
        expect_tight(j.estimates->scores[0][0] -
                         pla_rule_score(q.data.x.form, row_at(&q.data.x, 0), (plane){w, 0}),
                     e->error * j.estimates->norms[0] + e->length * j.estimates->slacks[0], 0.7,
                     "panels");
        pla_pool_release(&memory);
    }
}

Test(estimates, allow_for_narrowing_one_value)
{
    x[0] = w[0] = 1024 * (1 + 0.99 * 0x1p-24);
    FOR_EACH_BACKEND (name)
        expect_tight_band(AS_FLOATS, 1, 0.05, "narrowing");
}

Test(estimates, allow_for_weights_that_underflow)
{
    x[0] = 1e10;
    w[0] = 0x1p-151;
    FOR_EACH_BACKEND (name)
        expect_tight_band(AS_FLOATS, 1, 0x1p-82, "underflow");
}

Test(estimates, allow_for_residuals_that_all_point_one_way)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t j = 0; j < 500; j++) {
            x[j] = sign * (j ? 3.49 : sign > 0 ? 255 : 254);
            w[j] = j ? 1 : 0;
        }
        FOR_EACH_BACKEND (name)
            expect_tight_band(AS_BYTES, 500, 0.9, "residuals");
    }
}

Test(estimates, allow_for_residuals_of_shorts)
{
    for (size_t j = 0; j < 500; j++) {
        x[j] = j ? -3.49 : -1023;
        w[j] = j ? 1 : 0;
    }
    FOR_EACH_BACKEND (name)
        expect_tight_band(AS_SHORTS, 500, 0.9, "residuals");
}

/* The row is nearly all zeros, which are bytes of 255, so its sums dwarf its norm. It is packed
 * exactly, and its residual alone must cover their roundings. */
Test(estimates, allow_for_the_roundings_of_a_large_zero)
{
    const sequence q = dense_rows(1, FEATURES - 1);
    generator g = {1};
    x[0] = -254;
    FOR_EACH_BACKEND (name) {
        for (size_t j = 1; j < FEATURES; j++)
            w[j] = 32000 - random_below(&g, 1000);
        pool memory = {0};
        judge j;
        pla_judge_open(&j, pla_packed_rows(&q, AS_BYTES), NULL, 0, &memory);
        estimator *e = pla_estimators_open(AS_BYTES, FEATURES - 1, 1, &memory);
        pla_estimator_set(e, AS_BYTES, FEATURES - 1, (plane){w, 0}, 0);
        pla_judge_estimate(&j, 0, e, 1);
        const row_tail *tail = (const row_tail *)(j.block.values + j.block.pitch) - 1;
        expect_tight(j.estimates->scores[0][0], e->length * tail->residual, 0, "the zero");
        pla_pool_release(&memory);
    }
}

Test(estimates, bound_the_norm_of_each_row_that_is_read_in_place)
{
    enum { FEW = 8, WIDTH = 21 };
    const sequence q = dense_rows(FEW, WIDTH);
    FOR_EACH_BACKEND (name) {
        for (size_t long_row = 0; long_row < FEW; long_row++) {
            for (size_t e = 0; e < (size_t)FEW * WIDTH; e++)
                x[e] = e / WIDTH == long_row ? 100 : 0;
            pool memory = {0};
            judge j;
            pla_judge_open(&j, pla_packed_rows(&q, AS_FLOATS), NULL, 0, &memory);
            pla_judge_estimate(&j, 0, pla_estimators_open(AS_FLOATS, WIDTH, 1, &memory), 1);
            expect_tight(100 * sqrt(WIDTH), j.estimates->norms[long_row], 0.7, "the norm");
            pla_pool_release(&memory);
        }
    }
}

/* The largest products, in sums that would pass 32 bits if a run were twice as long. */
Test(estimates, sum_integers_in_runs_that_fit)
{
    for (size_t j = 0; j < FEATURES; j++)
        x[j] = w[j] = 1;
    FOR_EACH_BACKEND (name) {
        expect_tight_band(AS_BYTES, FEATURES, 0, "runs of bytes");
        expect_tight_band(AS_SHORTS, FEATURES, 0, "runs of shorts");
    }
}

Test(estimates, allow_for_weights_that_all_round_one_way)
{
    for (size_t j = 0; j < 500; j++) {
        x[j] = j ? 255 : 0;
        w[j] = j ? 0.49 : 32000;
    }
    FOR_EACH_BACKEND (name) {
        expect_tight_band(AS_BYTES, 500, 0.6, "weights for bytes");
        expect_tight_band(AS_SHORTS, 500, 0.6, "weights for shorts");
    }
}

/* Scans rows that are all mistakes, and compares the estimator with the weights that they give. */
static void expect_tight_drift(packing p, size_t rows, size_t features, double eta, double growth,
                               double least_share, const char *what)
{
    const sequence q = dense_rows(rows, features);
    const rule r = {eta, 1e30, 0, false};
    const packed_rows packed = pla_packed_rows(&q, p);
    pool memory = {0};
    const packer room = pla_packer_open(&packed, &memory);
    const block b = pla_packed_block(&packed, 0, &room);
    const scan_rule scanned = pla_scan_rule(&r, &packed, &memory);
    estimator *e = pla_estimators_open(p, features, 1, &memory);
    plane truth = {pla_pool_array(&memory, features, sizeof *w), 0};
    for (size_t j = 0; j < features; j++)
        truth.w[j] = w[j];
    pla_estimator_set(e, p, features, truth, growth);
    e->notes = pla_pool_array(&memory, rows, sizeof *e->notes);
    e->end = (uint32_t)b.count;
    pla_scans(p)->scan(&b, 0, &scanned, e, 1);
    cr_assert(e->noted > 8, "%s", what);

    /* The update that ends a scan early is noted but not made. */
    for (size_t i = 0; i < e->noted - (e->end < b.count); i++)
        rule_update(q.data.x.form, &r, row_at(&q.data.x, i), eta, &truth);
    double squares = 0;
    for (size_t j = 0; j < features; j++) {
        const double stand_in =
            has_integers(p) ? ((int16_t *)e->w)[j] * (double)e->unit : ((float *)e->w)[j];
        squares += (stand_in - truth.w[j]) * (stand_in - truth.w[j]);
    }
    expect_tight(sqrt(squares), e->error, least_share, what);
    expect_tight(pla_norm(PLA_F64, features, truth.w, 0), 1.001 * e->length, 0.4, "the length");
    pla_pool_release(&memory);
}

static void fill_rows(size_t rows, size_t features, double first, double others)
{
    for (size_t e = 0; e < rows * features; e++)
        x[e] = e % features ? others : first;
}

/* Each row scores its first value. The error and the precision each give the band a quarter of the
 * row's norm, so that it ends at 1 / sqrt(3). */
static void expect_notes(packing p, size_t features)
{
    static const double scores[] = {0.5, 0.7, -0.5, -0.7};
    static const unsigned notes[] = {40, 120 | NOTE_UPDATED, 160 | NOTE_UPDATED | NOTE_SURE};
    fill_rows(256, features, 9, 0);
    for (size_t i = 0; i < 4; i++)
        x[40 * (i + 1) * features] = scores[i];
    memset(w, 0, sizeof w);
    w[0] = 1;
    const sequence q = dense_rows(256, features);
    const packed_rows packed = pla_packed_rows(&q, p);
    pool memory = {0};
    const packer room = pla_packer_open(&packed, &memory);
    const block b = pla_packed_block(&packed, 0, &room);
    scan_rule scanned = pla_scan_rule(&(rule){0}, &packed, &memory);
    scanned.precision = p == AS_PANELS ? 0 : 0.25F; /* a panel's norms would grow by it */
    estimator *e = pla_estimators_open(p, features, 1, &memory);
    pla_estimator_set(e, p, features, (plane){w, 0}, 1);
    e->error = 0.5F - scanned.precision;
    e->notes = pla_pool_array(&memory, b.count, sizeof *e->notes);
    e->end = (uint32_t)b.count;
    pla_scans(p)->scan(&b, 0, &scanned, e, 1);
    cr_assert_eq(e->noted, 3, "%s, packing %d, %zu features", pla_backend(), p, features);
    for (size_t n = 0; n < 3; n++)
        cr_assert_eq(e->notes[n], notes[n]);
    pla_pool_release(&memory);
}

Test(scans, are_sure_only_outside_the_band)
{
    FOR_EACH_BACKEND (name)
        for (packing p = 0; p < PACKINGS; p++)
            for (size_t features = 4; features < 128; features *= 3)
                expect_notes(p, features);
}

Test(scans, allow_for_updates_that_floats_lose)
{
    fill_rows(MAX_BLOCK, 1, 0.99, 0);
    w[0] = 0x1p24;
    FOR_EACH_BACKEND (name) {
        expect_tight_drift(AS_PANELS, MAX_BLOCK, 1, 1, 0, 0.2, "panels");
        expect_tight_drift(AS_FLOATS, MAX_BLOCK, 1, 1, 0, 0.2, "floats");
    }
}

/* At 2^24 a float loses every step of 1. Short rows and wide ones take different loops. */
Test(scans, allow_for_an_exact_estimator_whose_bias_loses_its_updates)
{
    static const double zeros[500];
    FOR_EACH_BACKEND (name) {
        for (size_t features = 4; features <= 500; features *= 125) {
            fill_rows(ROWS, features, 0, 0);
            const sequence q = dense_rows(ROWS, features);
            const packed_rows packed = pla_packed_rows(&q, AS_BYTES);
            pool memory = {0};
            const packer room = pla_packer_open(&packed, &memory);
            const block b = pla_packed_block(&packed, 0, &room);
            const scan_rule scanned = pla_scan_rule(&(rule){1, 1e30, 1, false}, &packed, &memory);
            estimator *e = pla_estimators_open(AS_BYTES, features, 1, &memory);
            e->least_unit = 1;
            pla_estimator_set(e, AS_BYTES, features, (plane){(double *)zeros, 0x1p24}, 0);
            e->exact = true;
            e->notes = pla_pool_array(&memory, ROWS, sizeof *e->notes);
            e->end = ROWS;
            pla_scans(AS_BYTES)->scan(&b, 0, &scanned, e, 1);
            cr_assert(e->exact && e->noted == ROWS);
            expect_tight(0x1p24 + ROWS - e->bias, e->error, 0.2, "the bias");
            pla_pool_release(&memory);
        }
    }
}

Test(scans, allow_for_steps_and_products_that_all_round_one_way)
{
    fill_rows(ROWS, 500, 255, 127);
    FOR_EACH_BACKEND (name) /* with a unit of 1 */
        expect_tight_drift(AS_BYTES, ROWS, 500, 1.49 / 256, INT16_MAX - 2, 0.9, "bytes");
    fill_rows(ROWS, 500, 1023, 511);
    FOR_EACH_BACKEND (name)
        expect_tight_drift(AS_SHORTS, ROWS, 500, 1.49 / 1024, INT16_MAX - 2, 0.9, "shorts");
}

Test(scans, allow_for_residuals_that_add_up)
{
    fill_rows(ROWS, 500, 255, 0.49);
    FOR_EACH_BACKEND (name)
        expect_tight_drift(AS_BYTES, ROWS, 500, 1, 255 * (ROWS + 1), 0.4, "residual updates");
}

Test(scans, stop_before_an_integer_overflows)
{
    fill_rows(ROWS, 500, 255, 255);
    FOR_EACH_BACKEND (name) {
        expect_tight_drift(AS_BYTES, ROWS, 500, 1, 255 * 20, 0, "the range, from bytes");
        expect_tight_drift(AS_SHORTS, ROWS, 500, 1, 255 * 20, 0, "the range, from shorts");
    }
}

Test(lanes, allow_for_sums_that_lose_every_product)
{
    static uint32_t columns[FEATURES];
    for (uint32_t j = 0; j < FEATURES; j++) {
        columns[j] = j;
        w[j] = 1;
        x[j] = j ? (float)(0.98 * 0x1p-24) : 1;
    }
    const form f = {PLA_F64, sizeof *columns};
    const row entries = {x, columns, FEATURES};
    FOR_EACH_BACKEND (name) {
        pool memory = {0};
        lane_groups *l = pla_lanes_open(FEATURES, 3, false, &memory);
        pla_lanes_set(l, 1, (plane){w, 0}, 0, FEATURES);
        const lane_ranks found =
            pla_simd()->rank_lanes(l->of, &(lanes_row){f, entries, columns, STRIP});
        cr_assert(found.winner == 1 && found.second == 0);
        expect_tight(found.best - pla_rule_score(f, entries, (plane){w, 0}), found.band, 0.3,
                     "lanes");
        pla_pool_release(&memory);
    }
}

/* Equal products, of which the rule's last 2048 sums each lose nearly half a unit. At the smaller
 * scale their squares underflow. */
Test(vector_scores, allow_for_another_order_of_sums)
{
    const form f = {PLA_F64, 0};
    const row values = {x, NULL, FEATURES};
    for (int tiny = 0; tiny <= 1; tiny++) {
        for (size_t j = 0; j < FEATURES; j++) {
            x[j] = tiny ? 0x1p-540 : 1;
            w[j] = 1 + 0.49 * 0x1p-41;
        }
        FOR_EACH_BACKEND (name) {
            double band;
            const double score = pla_banded_score(f, values, (plane){w, 0}, &band);
            expect_tight(score - pla_rule_score(f, values, (plane){w, 0}), band, tiny ? 0 : 0.04,
                         "doubles");
        }
    }
}

/* The weights have not moved, so the anchor's own rounding is all the error. */
Test(anchor, allows_for_rounding_its_scores)
{
    const sequence q = dense_rows(1, MAX_LANES);
    const plane weights = {w, 0};
    x[0] = 1024;
    w[0] = 1 + 0.99 * 0x1p-24;
    pool memory = {0};
    anchor a;
    pla_anchor_open(&a, &q, &memory);
    pla_anchor_set(&a, weights);
    estimator *e = pla_estimators_open(AS_BYTES, MAX_LANES, 1, &memory);
    pla_anchor_estimator(&a, e, weights, 0);
    expect_tight(a.scores[0] - x[0] * w[0], e->error * x[0], 0.1, "the anchor");
    pla_pool_release(&memory);
}

/* The room for weights that have come `distance` from `multiple` times the snapshot (1, 0). */
static double room_at(double multiple, double distance, double radius, double margin)
{
    pool memory = {0};
    screen sc;
    pla_screen_open(&sc, 2, NULL, &memory);
    sc.snapshot.w[0] = sc.snapshot_squared = 1;
    sc.radius = radius;
    sc.listed = true;
    pla_screen_watch(&sc, (plane){(double[]){multiple, distance}, 0}, margin);
    pla_pool_release(&memory);
    return sc.room;
}

Test(screen, allows_for_a_distance_whose_square_is_lost_to_rounding)
{
    cr_assert(room_at(1, 1e-8, 0.9e-8, 0) <= 0);
    cr_assert(room_at(1, 1e-8, 1e-6, 0) > 0);
}

Test(screen, leaves_no_more_room_than_the_radius_and_the_margin_do)
{
    expect_tight(room_at(2, 0.3, 0.4, 5), 0.9999 * (2 * 0.4 - 0.3), 0.99, "longer weights");
    expect_tight(room_at(0.5, 0.1, 0.8, 0.2), 0.9999 * (0.5 * 0.8 - 0.1 - 0.5 * 0.2), 0.99,
                 "shorter weights");
}
