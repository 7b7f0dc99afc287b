/* Ray queries through Embree 3 or 4. */
#pragma once

#include "base/arena.h"
#include "device/cpu/packet.h"

typedef struct Embree Embree;

/* Embree reads the scene's vertices and triangles in place. */
Embree *embree_create(const KernelScene *scene, uint32_t threads, Report *report);
void embree_destroy(Embree *embree);

Hit embree_closest(const Embree *embree, const Ray *ray);
/* Which of two faces in one place a ray hits may depend on the other rays of its packet. */
void embree_closest_of_packet(const Embree *embree, const Packet *packet, Hit hits[PACKET_SIZE]);
/* The colour channels that stay clear. */
void embree_shadows_of_packet(const Embree *embree, const Packet *packet, uint32_t clear[PACKET_SIZE]);
