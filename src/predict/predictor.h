/* Foresees an application's SLO violations, and names the component and attributes at fault.
 * docs/prediction.md has the method. No I/O and no clock: `replay` and `agent` both drive this. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    FS_DEFAULT_LOOKAHEAD = 24,
    FS_MOST_LOOKAHEAD = 1000,
    FS_DEFAULT_BURST = 30,
    FS_MOST_CAUSES = 5
};

typedef struct {
    double step;   /* seconds */
    int lookahead; /* steps */
    double burst;  /* seconds: the longest that is harmless, and is passed over */
} FsPredictorOptions;

typedef struct {
    const char *name;
    bool is_resource; /* it is the use of something that can run out */
} FsAttributeName;

typedef struct {
    const char *name;
    size_t count;
    const FsAttributeName *attributes;
} FsComponentName;

typedef enum { FS_SLO_UNKNOWN, FS_SLO_MET, FS_SLO_VIOLATED } FsSloState;

/* One step. The arrays have every attribute of the first component, then of the second, and so on,
 * with NaN for what is not known. */
typedef struct {
    int64_t number; /* the time over the step; it rises, and those left out are a gap */
    const float *values, *limits;
    FsSloState slo;
} FsObservation;

typedef enum {
    FS_BY_MODEL,      /* the component's Markov chains and classifier */
    FS_BY_EXHAUSTION, /* a steady course towards a limit, or a level that did harm before */
    FS_BY_VIOLATION,  /* it was not foreseen */
} FsBasis;

/* A component's alert. It opens once for an episode. */
typedef struct {
    bool is_open;
    bool is_new;      /* it opened at this step */
    bool is_pressing; /* at this step a violation is confirmed as coming, or is its fault */
    bool is_blamed;   /* for the violation that is under way */
    bool is_workload; /* all components changed together */
    FsBasis basis;
    double seconds;                  /* to the violation, by the latest estimate */
    size_t count;                    /* of causes; none if nothing was seen to change */
    uint32_t causes[FS_MOST_CAUSES]; /* places among its attributes, the strongest first */
    double usual, now, limit;        /* of the first cause, in its own units; each may be NaN */
    double slope;                    /* of that, per second; 0 unless it is on a steady course */
} FsOutlook;

typedef struct FsPredictor FsPredictor;

FsPredictor *fs_predictor_new(const FsPredictorOptions *options, const FsComponentName *components,
                              size_t count);
void fs_predictor_free(FsPredictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsPredictor, fs_predictor_free)

/* For the next observation: that attribute's growth is already costing something. A limit that a
 * cache shares is so reached long before the attribute itself gets there. */
void fs_predictor_note_strain(FsPredictor *predictor, size_t component, size_t attribute);

void fs_predictor_observe(FsPredictor *predictor, const FsObservation *observation);
const FsOutlook *fs_predictor_outlook(const FsPredictor *predictor, size_t component);

/* The share of its ceiling at which that attribute is expected to do harm. */
double fs_predictor_danger(const FsPredictor *predictor, size_t component, size_t attribute);

/* How many steps of the violation that is under way were violated, or 0. Breaches with a short lull
 * between them are one violation. */
int64_t fs_predictor_violated_steps(const FsPredictor *predictor);

/* The component was scaled or moved. If no violation follows, that does not show that its state was
 * harmless. */
void fs_predictor_note_action(FsPredictor *predictor, size_t component);

/* All that it has learnt. A predictor that restores this goes on as the one that saved it. */
GBytes *fs_predictor_save(const FsPredictor *predictor);

/* Into a new predictor. Components are matched by name, and one whose attributes differ stays new,
 * as all do if the step or the burst differs. False if the bytes are damaged or of a later release,
 * and the predictor is then only fit to be freed. */
bool fs_predictor_restore(FsPredictor *predictor, GBytes *saved);
