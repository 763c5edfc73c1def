#include "predict/diagnosis.h"

#include <math.h>

enum { MOST_WITNESSES = 16 };

#define CLEAR_SIZE 3.0F
#define LARGEST_SIZE 16.0F
#define LARGE_SHARE 0.35F /* of the level; load wanders by less */
#define AT_LIMIT 0.85F
#define NEAR_LIMIT 0.75F
#define FAR_FROM_LIMIT 0.6F

static bool has_risen(FsChange change)
{
    return change.now > change.usual;
}

/* In doublings of the odds. A cause comes before its effects or just with the violation, and tends
 * to be a resource that fills up. A size beyond doubt says no more, since effects are often the
 * larger. */
static float suspicion_of(const FsAttribute *attribute, FsChange change, int lag, size_t troubled)
{
    bool is_towards_limit = !isnan(attribute->limit) && has_risen(change) == (attribute->sign > 0);
    float fullness = !is_towards_limit                     ? NAN
                     : fs_attribute_has_ceiling(attribute) ? change.now
                                                           : 1 - change.now / change.usual;
    bool is_large =
        fullness >= NEAR_LIMIT || (change.is_gradual && fs_change_share(change) >= LARGE_SHARE);
    /* Earlier faults that were prevented widen what looks usual, but not up to the limit. */
    bool is_full = fullness >= AT_LIMIT && fs_change_share(change) >= LARGE_SHARE;
    if (change.size < (is_full ? 1 : is_large ? 2 : CLEAR_SIZE))
        return 0;
    bool is_with_violation =
        change.age + 1 >= troubled && change.age <= troubled + 1 && troubled > 0;
    float earliness = MIN(0.75F * log2f(1 + (float)change.age / (float)MAX(lag, 1)), 3);
    /* A count of uptime drifts too, but a resource may have leaked since before the record. */
    bool is_idle_drift = change.is_drift && !(attribute->is_resource && is_large);
    float timing = is_idle_drift ? -2 : is_with_violation ? MAX(earliness, 2) : earliness;

    float suspicion = log2f(MIN(change.size, LARGEST_SIZE)) + timing +
                      2 * log2f(CLAMP(fs_change_share(change) / LARGE_SHARE, 0.35F, 1)) +
                      (float)attribute->is_resource +
                      (float)(has_risen(change) || is_towards_limit) + attribute->alarm / 2;
    suspicion += fullness >= NEAR_LIMIT ? 4 : fullness < FAR_FROM_LIMIT ? -1 : 0;
    return MAX(suspicion, 0.01F);
}

/* Under a rising load all components change alike. With no limit to go by, the one that is highest
 * is likeliest to be the bottleneck. */
static void favour_highest(FsPredictor *predictor)
{
    typedef struct {
        float *suspicion, level;
        bool has_rival;
    } Highest;
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (FsComponent *component = predictor->components;
         component < predictor->components + predictor->count; component++) {
        for (size_t i = 0; i < component->count; i++) {
            const FsAttribute *attribute = &component->attributes[i];
            FsChange change = component->changes[i];
            if (!attribute->is_resource || !isnan(attribute->limit) || !has_risen(change) ||
                component->suspicions[i] == 0)
                continue;
            Highest own = {&component->suspicions[i], change.now, false};
            Highest *highest = g_hash_table_lookup(by_name, attribute->name);
            if (highest && own.level > highest->level)
                *highest = own;
            if (highest)
                highest->has_rival = true;
            else
                g_hash_table_insert(by_name, attribute->name, g_memdup2(&own, sizeof own));
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, by_name);
    for (void *highest; g_hash_table_iter_next(&each, NULL, &highest);)
        *((Highest *)highest)->suspicion += ((Highest *)highest)->has_rival ? 1.5F : 0;
}

/* A leak that began before the oldest row has no change point, and is known only by its alert. */
static bool has_filled_slowly(const FsComponent *component, size_t place)
{
    const FsAttribute *attribute = &component->attributes[place];
    float fullness = attribute->level / attribute->limit;
    return component->outlook.is_pressing && component->outlook.causes[0] == place &&
           fs_attribute_has_ceiling(attribute) && fullness >= AT_LIMIT &&
           fullness > attribute->harmless;
}

void fs_diagnose(const FsPredictor *predictor, FsComponent *component)
{
    if (component->diagnosed_at == predictor->steps)
        return;
    component->diagnosed_at = predictor->steps;
    int lag = predictor->pace.lag;
    size_t troubled = fs_predictor_troubled(predictor);
    for (size_t i = 0; i < component->count; i++) {
        const FsAttribute *attribute = &component->attributes[i];
        FsChange change = fs_change_find(attribute, &component->experience, i, lag, troubled);
        if (change.size < CLEAR_SIZE && has_filled_slowly(component, i))
            change = (FsChange){.size = LARGEST_SIZE,
                                .usual = attribute->harmless,
                                .now = attribute->level / attribute->limit,
                                .age = fs_experience_recent(&component->experience),
                                .is_gradual = true};
        component->changes[i] = change;
        component->suspicions[i] = suspicion_of(attribute, change, lag, troubled);
    }
}

void fs_diagnose_all(FsPredictor *predictor)
{
    for (size_t i = 0; i < predictor->count; i++)
        fs_diagnose(predictor, &predictor->components[i]);
    favour_highest(predictor);
}

float fs_diagnosis_suspicion(const FsComponent *component)
{
    float most = 0;
    for (size_t i = 0; i < component->count; i++)
        most = MAX(most, component->suspicions[i]);
    return most;
}

size_t fs_diagnosis_rank(const FsComponent *component, uint32_t *places, size_t count, size_t most)
{
    for (; count < most; count++) {
        float strongest = 0;
        for (uint32_t i = 0; i < component->count; i++) {
            bool is_new = component->suspicions[i] > strongest;
            for (size_t j = 0; j < count && is_new; j++)
                is_new = places[j] != i;
            if (is_new) {
                strongest = component->suspicions[i];
                places[count] = i;
            }
        }
        if (strongest == 0)
            break;
    }
    return count;
}

static bool has_attribute(const FsComponent *component, const char *name)
{
    for (size_t i = 0; i < component->count; i++)
        if (g_str_equal(component->attributes[i].name, name))
            return true;
    return false;
}

/* Load shows in the same attribute everywhere. Another one has to be beyond doubt, and to have
 * outlasted a burst if there is a choice. */
static bool changed_with(const FsComponent *other, const char *name, FsChange first, int lag)
{
    size_t least_age = has_attribute(other, name) ? (size_t)lag : 0;
    for (size_t i = 0; i < other->count; i++) {
        FsChange change = other->changes[i];
        size_t later = MIN(change.age, first.age), earlier = MAX(change.age, first.age);
        bool is_clear =
            g_str_equal(other->attributes[i].name, name)
                ? change.size >= CLAMP(first.size / 2, 1.5F, 4) &&
                      fs_change_share(change) >= 0.4F * MIN(fs_change_share(first), 0.6F)
                : change.size >= 5 && fs_change_share(change) >= LARGE_SHARE && !change.is_drift &&
                      change.age >= least_age;
        if (has_risen(change) && is_clear && earlier <= 3 * later + 2)
            return true;
    }
    return false;
}

/* A sample of the others has to do, or an alert would cost more the larger the application is. */
bool fs_diagnosis_is_workload(FsPredictor *predictor, const FsComponent *component,
                              uint32_t attribute)
{
    size_t own = (size_t)(component - predictor->components), others = predictor->count - 1;
    size_t witnesses = MIN(others, MOST_WITNESSES);
    if (witnesses == 0 || component->changes[attribute].size == 0)
        return false;
    /* A large application has some component that idles. */
    size_t may_idle = witnesses / 4;
    for (size_t i = 0; i < witnesses; i++) {
        FsComponent *other =
            &predictor->components[(own + 1 + i * others / witnesses) % predictor->count];
        fs_diagnose(predictor, other);
        if (!changed_with(other, component->attributes[attribute].name,
                          component->changes[attribute], predictor->pace.lag) &&
            may_idle-- == 0)
            return false;
    }
    return true;
}

FsComponent *fs_diagnosis_bottleneck(FsPredictor *predictor, FsComponent *suspect,
                                     uint32_t attribute)
{
    const FsAttribute *strained = &suspect->attributes[attribute];
    if (!fs_attribute_has_ceiling(strained) ||
        !fs_diagnosis_is_workload(predictor, suspect, attribute))
        return suspect;
    FsComponent *fullest = suspect;
    float most = strained->level / strained->limit + suspect->changes[attribute].now;
    for (FsComponent *other = predictor->components;
         other < predictor->components + predictor->count; other++) {
        for (size_t i = 0; i < other->count; i++) {
            const FsAttribute *rival = &other->attributes[i];
            if (other->suspicions[i] == 0 || !fs_attribute_has_ceiling(rival) ||
                !g_str_equal(rival->name, strained->name))
                continue;
            /* The median is late, and the latest values may be a burst. */
            float fullness = rival->level / rival->limit + other->changes[i].now;
            if (fullness > most) {
                most = fullness;
                fullest = other;
            }
        }
    }
    return fullest;
}
