/* Held-out accuracy, tuning, the metrics, and the rules' cases that are worked by hand. */
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static pla_data dense(size_t rows, size_t features, const double *x, const int32_t *labels)
{
    return (pla_data){{PLA_F64, x, rows, .features = features}, .labels = labels};
}

static pla_options one_epoch(void)
{
    pla_options o = PLA_OPTIONS_INIT;
    o.order = PLA_ORDER_CYCLIC;
    o.keep = PLA_KEEP_LAST;
    o.max_epochs = 1;
    return o;
}

static void expect_weights(const pla_data *data, const pla_options *o, const double *weights,
                           const double *bias)
{
    pla_model *model;
    cr_assert(!pla_train(data, o, &model, NULL, NULL));
    const size_t count = pla_model_classifiers(model);
    cr_expect_arr_eq(pla_model_weights(model), weights, count * data->x.features * sizeof *weights);
    cr_expect_arr_eq(pla_model_bias(model), bias, count * sizeof *bias);
    pla_model_free(model);
}

/* The first rival is class 0, by a tie, and the second class 2, which scores 3. */
Test(rules, a_joint_update_moves_the_class_and_its_best_rival)
{
    const pla_data data = dense(3, 1, (double[]){1, 2, -1}, (int32_t[]){2, 1, 0});
    pla_options o = one_epoch();
    o.multiclass = PLA_MULTICLASS_JOINT;
    o.max_updates = 2;
    expect_weights(&data, &o, (double[]){-1, 2, -1}, (double[]){-1, 1, 0});
}

/* The first row sets w = (4, 1), and the other two are right. */
Test(rules, penalties_shrink_the_weights_at_each_visit_and_spare_the_bias)
{
    const pla_data data = dense(3, 2, (double[]){4, 1, -2, 0, -2, 0}, (int32_t[]){1, 0, 0});
    pla_options o = one_epoch();
    o.alpha = 0.25;
    o.penalty = PLA_PENALTY_L2;
    expect_weights(&data, &o, (double[]){4 * 0.5625, 0.5625}, (double[]){1});
    o.penalty = PLA_PENALTY_L1;
    expect_weights(&data, &o, (double[]){3.25, 0.75}, (double[]){1});
    o.eager_l1 = true;
    expect_weights(&data, &o, (double[]){3.25, 0.25}, (double[]){1});
}

/* Each epoch of XOR in this order makes four updates. */
Test(rules, a_run_stalls_after_its_patience_in_epochs_and_in_updates)
{
    const pla_data data = dense(4, 2, (double[]){0, 0, 0, 1, 1, 0, 1, 1}, (int32_t[]){0, 1, 1, 0});
    pla_options o = one_epoch();
    o.max_epochs = 100;
    o.patience = 3;
    for (size_t waits = 0; waits < 2; waits++) {
        pla_model *model;
        pla_report report;
        o.patience_updates = 21 * waits;
        cr_assert(!pla_train(&data, &o, &model, &report, NULL));
        cr_expect(report.stop == PLA_STOP_STALLED && report.epochs == (waits ? 7 : 4));
        cr_expect_eq(pla_model_last_row(model, 0), 3);
        pla_model_free(model);
    }
}

static size_t oracle_errors(const problem *kept, const problem *held, const pla_options *o)
{
    const answer right = oracle_train(kept, o);
    size_t errors = 0;
    for (size_t i = 0; i < held->rows; i++)
        errors += oracle_predict(held, right.planes, i) != held->labels[i];
    free(right.planes);
    return errors;
}

/* Gives column 0 the mean of the kept rows wherever it is NaN. */
static void fill_from_kept(problem *kept, problem *held)
{
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < kept->rows; i++) {
        const double x = kept->x[i * kept->features];
        sum += isnan(x) ? 0 : x;
        count += isnan(x) ? 0 : 1;
    }
    for (problem *p = kept; p; p = p == kept ? held : NULL)
        for (size_t i = 0; i < p->rows; i++)
            p->x[i * p->features] =
                isnan(p->x[i * p->features]) ? sum / count : p->x[i * p->features];
}

static size_t held_out_errors(const problem *p, const pla_options *o, const pla_split *split)
{
    size_t errors = 0;
    for (size_t fold = 0; fold < larger(split->folds, 1); fold++) {
        problem kept;
        problem held;
        oracle_split(p, o->seed, split, fold, &kept, &held);
        fill_from_kept(&kept, &held);
        errors += oracle_errors(&kept, &held, o);
        free_problem(&kept);
        free_problem(&held);
    }
    return errors;
}

/* Every third row lacks its first value, and the view holds something far from any mean there. */
Test(holdout, each_part_is_trained_scaled_and_filled_without_its_held_out_rows)
{
    for (unsigned i = 0; i < 40; i++) {
        generator g = {i};
        problem p = make_problem(&g, 60 + 7 * i, 1 + i % 9, 2 + i % 3, OFF_CENTRE, PLA_F64, 0.1);
        size_t filled[200];
        pla_split split = {sizeof split, i % 2 ? 2 + i % 5 : 0, i % 2 ? 0 : 0.3, .filled = filled};
        p.uncentred = i % 4 == 3;
        pla_data view = make_view(&p, PLA_F64, p.uncentred, 0);
        for (size_t row = 0; row < p.rows; row += 3) {
            filled[split.filled_count++] = row * p.features;
            ((double *)view.x.values)[row * p.features] = 1e6;
            p.x[row * p.features] = NAN;
        }
        pla_options o = PLA_OPTIONS_INIT;
        o.seed = i;
        o.max_epochs = 5;
        o.threads = i % 3;
        o.standardize = true;
        o.balanced = i % 5 == 0;
        pla_holdout found;
        cr_assert(!pla_validate(&view, &o, &split, &found, NULL));
        cr_assert_eq(found.errors, held_out_errors(&p, &o, &split), "case %u", i);
        cr_assert_eq(found.rows, i % 2 ? p.rows : (size_t)((double)p.rows * 0.3 + 0.5));
        free_view(&view);
        free_problem(&p);
    }
}

Test(holdout, every_fold_has_its_share_of_a_rare_class)
{
    static double x[100];
    static int32_t labels[100] = {[0 ... 9] = 1};
    const pla_data data = dense(100, 1, x, labels);
    pla_options o = PLA_OPTIONS_INIT;
    o.max_epochs = 3;
    o.keep = PLA_KEEP_AVERAGE;
    pla_holdout found;
    cr_assert(!pla_validate(&data, &o, &(pla_split){sizeof(pla_split), .folds = 10}, &found, NULL));
    cr_expect(found.errors == 10 && found.baseline_errors == 10 && found.deviation < 1e-9);
    cr_expect_eq(
        pla_validate(&data, &o, &(pla_split){sizeof(pla_split), .folds = 101}, &found, NULL),
        PLA_ERROR_DATA);
    cr_expect_eq(
        pla_validate(&data, &o, &(pla_split){sizeof(pla_split), .fraction = 0.001}, &found, NULL),
        PLA_ERROR_DATA);
    cr_expect_eq(pla_validate(&data, &o, &(pla_split){sizeof(pla_split), .folds = 1}, &found, NULL),
                 PLA_ERROR_ARGUMENT);
}

Test(tune, it_scales_where_that_helps_keeps_what_is_fixed_and_ignores_the_threads)
{
    generator g = {3};
    problem p = make_problem(&g, 600, 6, 3, BELL, PLA_F64, 0.05);
    for (size_t i = 0; i < p.rows; i++)
        p.x[i * p.features] *= 1e4;
    pla_data view = make_view(&p, PLA_F64, false, 0);
    pla_options tuned[2] = {PLA_OPTIONS_INIT, PLA_OPTIONS_INIT};
    pla_holdout found[3];
    cr_assert(!pla_validate(&view, &tuned[0], NULL, &found[2], NULL));
    for (unsigned i = 0; i < 2; i++) {
        tuned[i].threads = 1 + 3 * i;
        cr_assert(!pla_tune(&view, &tuned[i], NULL, &found[i], NULL));
    }
    cr_expect(tuned[0].standardize && 2 * found[0].errors < found[2].errors);
    cr_expect(tuned[0].margin == tuned[1].margin && found[0].errors == found[1].errors);
    cr_assert(!pla_validate(&view, &tuned[0], NULL, &found[1], NULL));
    cr_expect_eq(found[0].errors, found[1].errors);

    pla_options o = PLA_OPTIONS_INIT;
    o.max_epochs = 3;
    cr_assert(!pla_tune(&view, &o, &(pla_split){sizeof(pla_split), .tuned = PLA_TUNE_MARGIN}, NULL,
                        NULL));
    cr_expect(o.margin > 0 && o.max_epochs == 3 && !o.standardize && o.keep == PLA_KEEP_AUTO);
    free_view(&view);
    free_problem(&p);
}

/* The score is x. Of the 12 pairs, the later class wins 9 and ties 1. */
Test(metrics, batches_give_the_measures_worked_by_hand)
{
    const double x[] = {2, 3, -1, 0.5, -1, 1, -4, 9};
    const int32_t labels[] = {1, 1, 1, 0, 0, 0, 0, 7};
    pla_model *model;
    pla_evaluator *e;
    const pla_metrics *m;
    cr_assert(!pla_model_create(1, 2, NULL, (double[]){1}, NULL, &model, NULL));
    cr_assert(!pla_evaluator_create(model, true, &e, NULL));
    for (size_t first = 0; first < 8; first += 4) {
        const pla_data batch = dense(4, 1, x + first, labels + first);
        cr_assert(!pla_evaluator_add(e, &batch, 1, NULL) && !pla_evaluator_metrics(e, &m, NULL));
    }
    cr_expect(m->rows == 8 && m->errors == 4 && m->baseline_errors == 4 && m->majority == 0);
    cr_expect_eq(m->auc, 9.5 / 12);
    cr_expect_eq(m->balanced_accuracy, (2.0 / 4 + 2.0 / 3) / 2);
    cr_expect_eq(m->macro_f1, (4.0 / 7 + 4.0 / 8) / 2);
    cr_expect_eq(m->loss, 1 + 0.5 + 1 + 9);
    cr_expect_arr_eq(m->confusion, ((size_t[]){2, 2, 1, 2}), 4 * sizeof(size_t));
    pla_evaluator_free(e);
    pla_model_free(model);
}
