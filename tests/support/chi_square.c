#include "support/chi_square.h"

#include "support/random.h"

enum {
    DEFAULT_SAMPLES = 100000,
    RINGS = 16,
    SECTORS = 32,
    LEAST_EXPECTED = 10, /* Smaller cells are pooled, since their counts are far from normal. */
    MOST_SPLITS = 9,
    CAREFUL_SPLITS = 4,
};

/* ---- The statistic ---- */

/* In samples. `error` bounds that of integrating `expected`. */
typedef struct Cell {
    double observed, expected, error;
} Cell;

typedef struct Table {
    Cell pool, total;
    double statistic;
    uint32_t cells;
} Table;

static Cell cell_sum(Cell a, Cell b) {
    return (Cell){a.observed + b.observed, a.expected + b.expected, a.error + b.error};
}

static void table_score(Table *table, Cell cell) {
    double excess = cell.observed - cell.expected;
    table->statistic += excess * excess / (fmax(cell.expected, LEAST_EXPECTED) + cell.error * cell.error);
    table->cells += cell.expected >= LEAST_EXPECTED;
}

static void table_add(Table *table, Cell cell) {
    table->total = cell_sum(table->total, cell);
    if (cell.expected < LEAST_EXPECTED)
        table->pool = cell_sum(table->pool, cell);
    else
        table_score(table, cell);
}

/* What no cell holds is a cell of its own. */
static ChiSquare table_finish(Table *table, double samples) {
    Cell total = table->total;
    table_score(table, table->pool);
    table_score(table, (Cell){samples - total.observed, samples - total.expected, total.error});
    uint32_t degrees = table->cells ? table->cells - 1 : 0;
    return (ChiSquare){chi_square_tail(table->statistic, uint_max(degrees, 1)), table->statistic, degrees,
                       total.expected / samples, total.observed / samples};
}

/* The finite series of Abramowitz and Stegun, 26.4.4 and 26.4.5. */
double chi_square_tail(double statistic, uint32_t degrees) {
    if (statistic == 0)
        return 1;
    double half = statistic / 2, tail = degrees % 2 ? erfc(sqrt(half)) : 0;
    for (uint32_t twice = degrees % 2; twice < degrees; twice += 2)
        tail += exp(0.5 * twice * log(half) - half - lgamma(0.5 * twice + 1));
    return tail;
}

static Uniforms draw_uniforms(Rng *rng) {
    Uniforms random;
    for (int i = 0; i < 4; i++) {
        random.bits[i] = rng_bits(rng);
        random.u[i] = (float)(random.bits[i] >> 8) * 0x1p-24f;
    }
    return random;
}

/* ---- Outcomes ---- */

ChiSquare chi_square_even(const uint32_t *counts, uint32_t cell_count) {
    double samples = 0;
    for (uint32_t i = 0; i < cell_count; i++)
        samples += counts[i];
    Table table = {0};
    for (uint32_t i = 0; i < cell_count; i++)
        table_add(&table, (Cell){counts[i], samples / cell_count, 0});
    return table_finish(&table, samples);
}

ChiSquare chi_square_outcomes(const OutcomeSampling *sampling) {
    uint32_t samples = sampling->samples ? sampling->samples : DEFAULT_SAMPLES;
    uint32_t *counts = test_calloc((size_t)sampling->count + 1, sizeof *counts);
    Rng rng = {0};
    for (uint32_t i = 0; i < samples; i++) {
        Uniforms random = draw_uniforms(&rng);
        counts[uint_min(sampling->sample(sampling->context, &random), sampling->count)]++;
    }
    Table table = {0};
    for (uint32_t i = 0; i < sampling->count; i++)
        table_add(&table, (Cell){counts[i], samples * sampling->probability(sampling->context, i), 0});
    test_free(counts);
    return table_finish(&table, samples);
}

/* ---- Directions ---- */

/* Cells are equal steps of the angles from the axis and round it. */
typedef struct Grid {
    const DirectionSampling *sampling;
    Transform to_world;
    double ring_angle, sector_angle;
    uint32_t samples;
} Grid;

/* A square of the grid, in units of cells. */
typedef struct Patch {
    double ring, sector, size;
} Patch;

static Grid make_grid(const DirectionSampling *sampling) {
    Point z = point_normalize_or((Point){sampling->axis.x, sampling->axis.y, sampling->axis.z}, (Point){0, 0, 1});
    Point x = point_normalize_or(point_cross(fabs(z.y) < 0.9 ? (Point){0, 1, 0} : (Point){0, 0, 1}, z), z);
    return (Grid){sampling, transform_from_columns(x, point_cross(z, x), z, (Point){0}),
                  (sampling->half_angle > 0 ? fmin(sampling->half_angle, M_PI) : M_PI) / RINGS, 2 * M_PI / SECTORS,
                  sampling->samples ? sampling->samples : DEFAULT_SAMPLES};
}

/* Samples to expect at 5 x 5 points of a patch, if all of it were like that point. The points stay just inside, clear
 * of the poles and of steps that run along the grid. */
static void probe_patch(const Grid *grid, Patch patch, double values[5][5]) {
    static const double places[5] = {1e-3, 0.25, 0.5, 0.75, 1 - 1e-3};
    double area = patch.size * grid->ring_angle * patch.size * grid->sector_angle;
    Point around[5];
    for (int k = 0; k < 5; k++) {
        double angle = (patch.sector + places[k] * patch.size) * grid->sector_angle;
        around[k] = transform_vector(&grid->to_world, (Point){cos(angle), sin(angle), 0});
    }
    for (int i = 0; i < 5; i++) {
        double polar = (patch.ring + places[i] * patch.size) * grid->ring_angle, sine = sin(polar);
        Point along = transform_vector(&grid->to_world, (Point){0, 0, cos(polar)});
        for (int k = 0; k < 5; k++) {
            Point p = point_add_scaled(along, around[k], sine);
            float pdf = grid->sampling->pdf(grid->sampling->context, vec3((float)p.x, (float)p.y, (float)p.z));
            values[i][k] = pdf * sine * area * grid->samples;
        }
    }
}

/* Simpson's rule at two resolutions, splitting where they differ. An edge crosses two of four parts, so each gets
 * half of the tolerance. */
static Cell integrate(const Grid *grid, Patch patch, double tolerance, int splits, int least_splits) {
    static const double coarse_weights[5] = {1, 0, 4, 0, 1}, fine_weights[5] = {1, 4, 2, 4, 1};
    if (splits >= least_splits) {
        double values[5][5], coarse = 0, fine = 0;
        probe_patch(grid, patch, values);
        for (int i = 0; i < 5; i++)
            for (int k = 0; k < 5; k++) {
                coarse += coarse_weights[i] * coarse_weights[k] * values[i][k] / 36;
                fine += fine_weights[i] * fine_weights[k] * values[i][k] / 144;
            }
        if (!(fabs(fine - coarse) > tolerance) || splits == MOST_SPLITS)
            return (Cell){0, fine, fmin(fabs(fine - coarse), tolerance)};
    }
    Cell sum = {0};
    double half = patch.size / 2;
    for (int part = 0; part < 4; part++) {
        Patch quarter = {patch.ring + (part & 1 ? half : 0), patch.sector + (part & 2 ? half : 0), half};
        sum = cell_sum(sum, integrate(grid, quarter, tolerance / 2, splits + 1, least_splits));
    }
    return sum;
}

/* A surprising count earns a closer look, in case a thin feature slipped between the points. */
static Cell measure_cell(const Grid *grid, int ring, int sector, double observed) {
    double noise = sqrt(observed + 1);
    Patch patch = {ring, sector, 1};
    Cell cell = integrate(grid, patch, 0.05 * noise, 0, 0);
    if (fabs(observed - cell.expected) > 3 * fmin(noise, sqrt(cell.expected)))
        cell = integrate(grid, patch, 0.05 * noise, 0, CAREFUL_SPLITS);
    cell.observed = observed;
    return cell;
}

/* False if a direction is not a unit vector. */
static bool count_directions(const Grid *grid, uint32_t counts[RINGS][SECTORS]) {
    Transform to_grid;
    transform_invert(&grid->to_world, &to_grid);
    Rng rng = {0};
    for (uint32_t i = 0; i < grid->samples; i++) {
        Uniforms random = draw_uniforms(&rng);
        Vec3 direction;
        if (!grid->sampling->sample(grid->sampling->context, &random, &direction))
            continue;
        Point p = transform_vector(&to_grid, (Point){direction.x, direction.y, direction.z});
        if (!(fabs(point_dot(p, p) - 1) < 1e-3))
            return false;
        double ring = atan2(sqrt(p.x * p.x + p.y * p.y), p.z) / grid->ring_angle;
        if (ring < RINGS)
            counts[(int)ring][(int)(atan2(p.y, p.x) / grid->sector_angle + SECTORS) % SECTORS]++;
    }
    return true;
}

ChiSquare chi_square_directions(const DirectionSampling *sampling) {
    Grid grid = make_grid(sampling);
    uint32_t counts[RINGS][SECTORS] = {0};
    if (!count_directions(&grid, counts))
        return (ChiSquare){.p_value = NAN};
    Table table = {0};
    for (int ring = 0; ring < RINGS; ring++)
        for (int sector = 0; sector < SECTORS; sector++)
            table_add(&table, measure_cell(&grid, ring, sector, counts[ring][sector]));
    return table_finish(&table, grid.samples);
}
