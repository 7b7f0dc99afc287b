#include "device/rounding.h"

/* How far rounding may move a ray, as a share of the largest coordinate involved. */
#define SHIFT (16.0 * UNIT_ROUNDOFF)

/* A ray and one face. */
typedef struct Meeting {
    double t, t_error;
    double shift;      /* SHIFT as a distance. */
    double slimness;   /* Length over width, as the ray sees the face. Errors in u and v grow with it. */
    bool inside, edge; /* The ray passes through it; or within `shift` of its outline. */
} Meeting;

/* From the ray to `p`, at right angles. */
static Point offset_from_ray(const Ray *ray, Point p) {
    Point direction = vec3_to_point(ray->direction), offset = point_sub(p, vec3_to_point(ray->origin));
    return point_add_scaled(offset, direction, -point_dot(offset, direction) / point_dot(direction, direction));
}

static double distance_to_segment(Point a, Point b) {
    Point span = point_sub(b, a);
    return point_length(point_add_scaled(a, span, fmin(fmax(-point_dot(a, span) / point_dot(span, span), 0), 1)));
}

static Meeting meet_polygon(const Ray *ray, const Point *corners, int count) {
    Point origin = vec3_to_point(ray->origin), direction = vec3_to_point(ray->direction);
    double reach = 0, nearest = INFINITY, longest = 0, area = 0;
    int left_turns = 0;
    for (int i = 0; i < count; i++) {
        Point next = corners[(i + 1) % count], a = offset_from_ray(ray, corners[i]), b = offset_from_ray(ray, next);
        double turn = point_dot(point_cross(a, b), direction);
        left_turns += turn > 0;
        area += turn;
        reach = fmax(reach, point_length(corners[i]));
        longest = fmax(longest, point_length(point_sub(next, corners[i])));
        nearest = fmin(nearest, distance_to_segment(a, b));
    }
    Point normal = point_cross(point_sub(corners[1], corners[0]), point_sub(corners[2], corners[0]));
    double shift = SHIFT * (reach + point_length(origin)), slope = point_dot(normal, direction);
    return (Meeting){.t = point_dot(normal, point_sub(corners[0], origin)) / slope,
                     .t_error = shift * point_length(normal) / fabs(slope),
                     .shift = shift,
                     .slimness = longest * longest / fabs(area),
                     .inside = left_turns % count == 0,
                     .edge = nearest <= shift};
}

static Meeting meet_cube_face(const Ray *ray, const Instance *cube, uint32_t face) {
    Transform to_world = affine_to_transform(cube->to_world);
    Point corners[4];
    for (int i = 0; i < 4; i++) {
        Vec3 corner = vec3(face % 2 ? 0.5f : -0.5f, i < 2 ? 0.5f : -0.5f, i % 3 ? 0.5f : -0.5f);
        corners[i] = transform_point(&to_world, vec3_to_point(axis_restore(corner, face / 2)));
    }
    return meet_polygon(ray, corners, 4);
}

static Meeting meet_sphere(const Ray *ray, const Instance *sphere, SurfacePoint point) {
    Transform to_object = affine_to_transform(sphere->to_object);
    Point origin = vec3_to_point(ray->origin), direction = vec3_to_point(ray->direction);
    Point start = transform_point(&to_object, origin), heading = transform_vector(&to_object, direction);
    Point nearest = point_add_scaled(start, heading, -point_dot(start, heading) / point_dot(heading, heading));
    Point gradient = vec3_to_point(affine_transposed_vector(sphere->to_object, point_to_vec3(nearest)));
    double gap = (point_length(nearest) - SHAPE_RADIUS) * point_length(nearest) / point_length(gradient);
    double shift = SHIFT * (vec3_length(point.position) + point_length(origin));
    double cosine = fabsf(vec3_dot(point.normal, ray->direction));
    return (Meeting){.t = point_dot(point_sub(vec3_to_point(point.position), origin), direction),
                     .t_error = shift / cosine,
                     .shift = shift,
                     .slimness = 1 / cosine,
                     .inside = gap < 0,
                     .edge = fabs(gap) <= shift};
}

/* Whether the alpha test changes its mind close by. */
static bool on_alpha_edge(const KernelScene *scene, const Ray *ray, Hit hit) {
    const float step = 1e-4f;
    int passes = 0;
    for (int i = 0; i < 4; i++) {
        Vec2 uv = vec2(hit.u + (i & 1 ? step : -step), hit.v + (i & 2 ? step : -step));
        passes += hit_passes_alpha(scene, hit_at(hit.instance, hit.triangle, uv), ray->alpha_seed);
    }
    return passes % 4 != 0;
}

static Meeting meet(const Rig *rig, const Ray *ray, Hit hit) {
    if (hit.instance == NO_INDEX)
        return (Meeting){.t = INFINITY, .inside = true};
    const KernelScene *scene = &rig->prepared.kernel;
    const Instance *instance = &scene->geometry.instances[hit.instance];
    if (instance->flags & INSTANCE_SPHERE)
        return meet_sphere(ray, instance, rig_surface(rig, hit));
    if (instance->flags & INSTANCE_CUBE)
        return meet_cube_face(ray, instance, hit.triangle);
    Point corners[] = {rig_corner(rig, hit, 0), rig_corner(rig, hit, 1), rig_corner(rig, hit, 2)};
    Meeting meeting = meet_polygon(ray, corners, 3);
    meeting.edge |= (instance->flags & INSTANCE_ALPHA) && on_alpha_edge(scene, ray, hit);
    return meeting;
}

const char *beyond_rounding(const Rig *rig, const Ray *ray, Hit found, Hit expected) {
    Meeting own = meet(rig, ray, found), other = meet(rig, ray, expected);
    if (!own.edge && !(own.inside && own.t >= -own.t_error))
        return "the ray does not cross that face";
    if (found.instance != NO_INDEX) {
        double offset = point_length(offset_from_ray(ray, vec3_to_point(rig_surface(rig, found).position)));
        if (!(offset <= own.shift * fmax(own.slimness, 1)))
            return "the point is off the ray";
    }
    if (found.instance == expected.instance && (found.instance == NO_INDEX || found.triangle == expected.triangle))
        return own.t == other.t || own.edge || fabs(own.t - other.t) <= own.t_error ? NULL : "it is the other side";

    Meeting nearer = own.t < other.t ? own : other;
    double tie = own.t_error + other.t_error + ray_tie_distance(ray, (float)nearer.t);
    if (fabs(own.t - other.t) <= tie || nearer.edge || fabs(nearer.t) <= nearer.t_error)
        return NULL;
    return own.t < other.t ? "it should have been passed" : "a nearer face was missed";
}
