#include "prepare/exit_pupil.h"

#include "base/threads.h"

enum {
    RING_EDGES = LENS_PUPIL_RINGS + 1,
    COARSE_CELLS = 32,
    FINE_CELLS = 64,
    AREA_SPOKES = 16,
    BISECTIONS = 24
};

static const PupilBox EMPTY = {INFINITY, -INFINITY, 0};

static bool is_empty(PupilBox box) {
    return box.left > box.right;
}

static PupilBox box_union(PupilBox a, PupilBox b) {
    return (PupilBox){fminf(a.left, b.left), fmaxf(a.right, b.right), fmaxf(a.half_height, b.half_height)};
}

static bool passes(const Lens *lens, float film_x, Vec2 rear) {
    LensRay ray = lens_aim(lens, vec2(film_x, 0), rear);
    return lens_trace(lens, &ray);
}

/* The rim lies off the plane, so from the side it covers a shifted circle there. */
static PupilBox rear_box(const Lens *lens, float rim_sag, float film_x) {
    LensFace rear = lens->faces[0];
    float rim = sqrtf(rear.rim_squared), scale = rear.gap / (rear.gap - rim_sag), centre = film_x * (1 - scale);
    return box_union((PupilBox){-rim, rim, rim}, (PupilBox){centre - scale * rim, centre + scale * rim, scale * rim});
}

/* The bounds of the points of a grid over `box` that pass, widened by a cell. Rows run from the outside in, so that
 * most points already lie within the bounds and need no ray. */
static PupilBox tighten(const Lens *lens, float film_x, PupilBox box, int cells) {
    Vec2 cell = vec2((box.right - box.left) / (float)cells, 2 * box.half_height / (float)cells);
    PupilBox found = EMPTY;
    for (int row = cells / 2; row >= 0; row--) {
        for (int column = 0; column <= cells; column++) {
            Vec2 point = vec2(box.left + (float)column * cell.x, (float)row * cell.y);
            if ((point.x < found.left || point.x > found.right) && passes(lens, film_x, point))
                found = box_union(found, (PupilBox){point.x, point.x, point.y});
        }
    }
    return (PupilBox){found.left - cell.x, found.right + cell.x, found.half_height + cell.y};
}

/* A small pupil would slip between the points of any one grid. So the stop starts as wide as the widest surface and
 * closes by halves, each pupil lying within the last. */
static PupilBox find_pupil(const Lens *lens, float rim_sag, float film_x) {
    Lens round = *lens;
    round.iris.blades = 0;
    float *stop = &round.faces[lens->iris.face].rim_squared, narrowest = *stop;
    for (uint32_t i = 0; i < lens->face_count; i++)
        *stop = fmaxf(*stop, lens->faces[i].rim_squared);
    PupilBox box = rear_box(lens, rim_sag, film_x);
    do {
        *stop = fmaxf(*stop / 4, narrowest);
        PupilBox found = tighten(&round, film_x, box, COARSE_CELLS);
        box = is_empty(found) ? box : found;
    } while (*stop > narrowest);
    box = tighten(&round, film_x, box, FINE_CELLS);
    return is_empty(box) ? EMPTY : box;
}

typedef struct Survey {
    const Lens *lens;
    float rim_sag;
    PupilBox edges[RING_EDGES];
} Survey;

static bool survey_edges(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Survey *survey = context;
    for (size_t i = begin; i < end; i++)
        survey->edges[i] = find_pupil(survey->lens, survey->rim_sag, (float)i / survey->lens->rings_per_mm);
    return true;
}

static void fill_rings(Lens *lens, const PupilBox edges[RING_EDGES]) {
    for (int i = 0; i < LENS_PUPIL_RINGS; i++) {
        PupilBox box = box_union(edges[i], edges[i + 1]);
        if (is_empty(box))
            box.left = box.right = 0;
        /* By member, so that the padding stays zero and equal lenses have equal bytes. */
        lens->pupils[i].left = box.left;
        lens->pupils[i].right = box.right;
        lens->pupils[i].half_height = box.half_height;
    }
}

void exit_pupil_cover_rear(Lens *lens, float rim_sag) {
    PupilBox edges[RING_EDGES];
    for (int i = 0; i < RING_EDGES; i++)
        edges[i] = rear_box(lens, rim_sag, (float)i / lens->rings_per_mm);
    fill_rings(lens, edges);
}

void exit_pupil_tabulate(Lens *lens, float rim_sag, uint32_t threads) {
    Survey survey = {.lens = lens, .rim_sag = rim_sag};
    parallel_for(threads, RING_EDGES, 1, survey_edges, &survey);
    fill_rings(lens, survey.edges);
}

/* The sectors that the blades cut are alike, so the spokes span one of them. */
double exit_pupil_area(const Lens *lens) {
    double sum = 0;
    for (int spoke = 0; spoke < AREA_SPOKES; spoke++) {
        float turns = ((float)spoke + 0.5f) / (float)(AREA_SPOKES * uint_max(lens->iris.blades, 1));
        float inside = 0, outside = lens->pupils[0].half_height;
        for (int i = 0; i < BISECTIONS; i++) {
            float middle = (inside + outside) / 2;
            *(passes(lens, 0, circle_point(middle, turns)) ? &inside : &outside) = middle;
        }
        sum += M_PI * inside * inside;
    }
    return sum / AREA_SPOKES;
}
