#include "predict/model.h"

#include <math.h>

#include "predict/chances_kernel.h"

typedef struct {
    FsChain chain;
    uint32_t place;
    double low, bins_per_unit;
    int usual_bin;      /* stands in for a missing value */
    int previous, last; /* the bins that the forecast in hand started from */
} Attribute;

struct FsModel {
    FsTan tan;
    Attribute *attributes;
    size_t steps;
    FsChances *ahead; /* by step, from now, and then by attribute */
    float *log_odds;
};

static int bin_of(const Attribute *attribute, float value, int if_missing)
{
    double place = (value - attribute->low) * attribute->bins_per_unit;
    return isnan(place) ? if_missing : (int)CLAMP(place, 0, FS_BINS - 1);
}

static void learn_bins(Attribute *attribute, const FsExample *examples, size_t rows, uint8_t *bins)
{
    double low = INFINITY, high = -INFINITY, sum = 0, known = 0;
    for (size_t row = 0; row < rows; row++) {
        float value = examples[row].values[attribute->place];
        if (isnan(value))
            continue;
        low = MIN(low, value);
        high = MAX(high, value);
        sum += examples[row].abnormal ? 0 : value;
        known += !examples[row].abnormal;
    }
    attribute->low = high > low ? low : 0;
    attribute->bins_per_unit = high > low ? FS_BINS / (high - low) : 0;
    attribute->usual_bin = bin_of(attribute, (float)(sum / known), 0);
    for (size_t row = 0; row < rows; row++)
        bins[row] = (uint8_t)bin_of(attribute, examples[row].values[attribute->place],
                                    attribute->usual_bin);
}

static FsModel *model_new(size_t count)
{
    FsModel *model = g_new0(FsModel, 1);
    model->tan = (FsTan){.count = count, .nodes = g_new(FsTanNode, count)};
    model->attributes = g_new(Attribute, count);
    return model;
}

FsModel *fs_model_train(const FsExample *examples, size_t rows, const uint32_t *attributes,
                        size_t count, int order)
{
    g_autofree bool *abnormal = g_new(bool, rows + 1), *follows = g_new(bool, rows + 1);
    size_t abnormal_rows = 0;
    for (size_t row = 0; row < rows; row++) {
        abnormal_rows += abnormal[row] = examples[row].abnormal;
        follows[row] = examples[row].follows;
    }
    if (abnormal_rows == 0 || abnormal_rows == rows || count == 0)
        return NULL;

    FsModel *model = model_new(count);
    g_autofree uint8_t *bins = g_new(uint8_t, rows * count);
    for (size_t i = 0; i < count; i++) {
        model->attributes[i].place = attributes[i];
        learn_bins(&model->attributes[i], examples, rows, bins + i * rows);
        fs_chain_train(&model->attributes[i].chain, bins + i * rows, follows, rows, order);
    }
    fs_tan_train(&model->tan, bins, abnormal, rows);
    return model;
}

void fs_model_free(FsModel *model)
{
    if (!model)
        return;
    g_free(model->tan.nodes);
    g_free(model->attributes);
    g_free(model->ahead);
    g_free(model->log_odds);
    g_free(model);
}

const float *fs_model_foresee(FsModel *model, const float *before, const float *now, size_t steps)
{
    size_t count = model->tan.count;
    bool is_first = !model->ahead || model->steps != steps, has_moved = is_first;
    if (is_first) {
        model->steps = steps;
        model->ahead = g_renew(FsChances, model->ahead, (steps + 1) * count);
        model->log_odds = g_renew(float, model->log_odds, steps + 1);
    }
    for (size_t i = 0; i < count; i++) {
        Attribute *attribute = &model->attributes[i];
        int last = bin_of(attribute, now[attribute->place], attribute->usual_bin);
        int previous = bin_of(attribute, before[attribute->place], last);
        if (!is_first && previous == attribute->previous && last == attribute->last)
            continue;
        has_moved = true;
        attribute->previous = previous;
        attribute->last = last;
        model->ahead[i] = (FsChances){0};
        model->ahead[i].of[last] = 1;
        fs_chain_forecast(&attribute->chain, previous, last, steps, model->ahead + count + i,
                          count);
    }
    for (size_t step = 0; step <= steps && has_moved; step++)
        model->log_odds[step] = fs_tan_log_odds(&model->tan, model->ahead + step * count);
    return model->log_odds;
}

size_t fs_model_explain(const FsModel *model, size_t step, uint32_t *attributes, size_t most)
{
    size_t count = model->tan.count, found = 0;
    g_autofree float *impacts = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        impacts[i] = fs_tan_impact(&model->tan, model->ahead + step * count, i);
    for (; found < MIN(most, count); found++) {
        size_t strongest = 0;
        for (size_t i = 1; i < count; i++)
            strongest = impacts[i] > impacts[strongest] ? i : strongest;
        if (impacts[strongest] <= 0)
            break;
        attributes[found] = model->attributes[strongest].place;
        impacts[strongest] = 0;
    }
    return found;
}

static void pass_chain(FsWire *wire, FsChain *chain)
{
    chain->kernel = fs_chances_kernel_pick();
    FS_WIRE_BITS(wire, chain->after_one);
    int state = 0;
    for (int bin = 0; bin < FS_BINS; bin++) {
        FS_WIRE(wire, chain->ends[bin]);
        fs_wire_expect(wire, chain->ends[bin] >= state && chain->ends[bin] <= FS_BIN_PAIRS);
        for (; state < chain->ends[bin] && !wire->broken; state++) {
            FS_WIRE(wire, chain->previous[state]);
            FS_WIRE_BITS(wire, chain->after_two[state]);
            fs_wire_expect(wire, chain->previous[state] < FS_BINS);
        }
    }
}

void fs_model_pass(FsWire *wire, FsModel **passed, size_t width)
{
    size_t count = fs_wire_count(wire, *passed ? (*passed)->tan.count : 0);
    if (count == 0 || !fs_wire_expect(wire, count <= width))
        return;
    if (!*passed)
        *passed = model_new(count);
    FsModel *model = *passed;
    model->tan.kernel = fs_chances_kernel_pick();
    FS_WIRE_BITS(wire, model->tan.prior);
    for (size_t i = 0; i < count; i++) {
        Attribute *attribute = &model->attributes[i];
        FsTanNode *node = &model->tan.nodes[i];
        pass_chain(wire, &attribute->chain);
        FS_WIRE(wire, attribute->place);
        FS_WIRE_BITS(wire, attribute->low);
        FS_WIRE_BITS(wire, attribute->bins_per_unit);
        FS_WIRE(wire, attribute->usual_bin);
        FS_WIRE_BITS(wire, node->impact);
        FS_WIRE(wire, node->parent);
        fs_wire_expect(wire, attribute->place < width && node->parent < count &&
                                 attribute->usual_bin >= 0 && attribute->usual_bin < FS_BINS);
    }
}
