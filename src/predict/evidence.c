#include "predict/evidence.h"

#include <math.h>

#include "detect/detector.h"
#include "series/grid.h"

static const FsDetectorOptions options = {.tuning = &fs_default_tuning};

struct FsEvidence {
    void *scorer;
    FsBlock *block;
};

FsEvidence *fs_evidence_new(size_t count, double step)
{
    int64_t seconds = MAX(llround(step), 1);
    FsEvidence evidence = {fs_online_detector.open(&options, count, seconds),
                           fs_block_new(count, seconds, 1)};
    evidence.block->rows = 1;
    return g_memdup2(&evidence, sizeof evidence);
}

void fs_evidence_free(FsEvidence *evidence)
{
    fs_online_detector.close(evidence->scorer);
    fs_block_free(evidence->block);
    g_free(evidence);
}

void fs_evidence_weigh(FsEvidence *evidence, FsAttribute *attributes, int64_t number, FsPace pace)
{
    FsBlock *block = evidence->block;
    block->first_cell = number;
    block->clock[0] = number * block->step;
    for (size_t i = 0; i < block->series; i++) {
        FsAttribute *attribute = &attributes[i];
        if (isnan(attribute->origin))
            attribute->origin = attribute->level;
        block->origin[i] = attribute->origin;
        block->reading[i] = attribute->level;
        block->value[i] =
            (float)CLAMP(attribute->level - attribute->origin, -FS_LARGEST_CELL, FS_LARGEST_CELL);
    }
    fs_online_detector.score(evidence->scorer, block);
    float kept = 1 - 0.5F / (float)pace.lookahead;
    for (size_t i = 0; i < block->series; i++) {
        float faded = attributes[i].alarm < 1e-6F ? 0 : attributes[i].alarm * kept;
        attributes[i].alarm = isnan(attributes[i].level) ? faded : MAX(faded, block->alarm[i]);
    }
}

void fs_evidence_pass(FsEvidence *evidence, FsWire *wire, size_t attribute)
{
    size_t size = fs_online_detector.state_size(&options), passed = fs_wire_count(wire, size);
    g_autofree void *state = g_malloc(passed + 1);
    if (wire->out)
        fs_online_detector.save(evidence->scorer, attribute, state);
    fs_wire_raw(wire, state, passed);
    if (!wire->out && !wire->broken && passed == size)
        fs_online_detector.load(evidence->scorer, attribute, state);
}
