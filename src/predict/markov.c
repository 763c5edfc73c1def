#include "predict/markov.h"

#include "predict/chances_kernel.h"

static bool share_out(const uint32_t counts[FS_BINS], FsChances *chances)
{
    uint32_t total = 0;
    for (int bin = 0; bin < FS_BINS; bin++)
        total += counts[bin];
    for (int bin = 0; bin < FS_BINS && total > 0; bin++)
        chances->of[bin] = (float)counts[bin] / (float)total;
    return total > 0;
}

void fs_chain_train(FsChain *chain, const uint8_t *bins, const bool *follows, size_t count,
                    int order)
{
    uint32_t pairs[FS_BINS][FS_BINS] = {0}, triples[FS_BINS][FS_BINS][FS_BINS] = {0};
    for (size_t i = 1; i < count; i++) {
        if (!follows[i])
            continue;
        pairs[bins[i - 1]][bins[i]]++;
        if (order == 2 && i >= 2 && follows[i - 1])
            triples[bins[i - 2]][bins[i - 1]][bins[i]]++;
    }
    chain->kernel = fs_chances_kernel_pick();
    uint16_t states = 0;
    for (int current = 0; current < FS_BINS; current++) {
        FsChances *simple = &chain->after_one[current];
        bool stays = !share_out(pairs[current], simple);
        for (int bin = 0; bin < FS_BINS && stays; bin++)
            simple->of[bin] = bin == current;
        for (int previous = 0; previous < FS_BINS; previous++) {
            if (pairs[previous][current] == 0 && !(stays && previous == current))
                continue;
            if (!share_out(triples[previous][current], &chain->after_two[states]))
                chain->after_two[states] = *simple;
            chain->previous[states++] = (uint8_t)previous;
        }
        chain->ends[current] = states;
    }
}

void fs_chain_forecast(const FsChain *chain, int previous, int current, size_t steps,
                       FsChances *ahead, size_t stride)
{
    const FsChances *first = &chain->after_one[current];
    for (int state = current ? chain->ends[current - 1] : 0; state < chain->ends[current]; state++)
        if (chain->previous[state] == previous)
            first = &chain->after_two[state];
    chain->kernel->advance(chain, current, first, steps, ahead, stride);
}
