/* Small files of each kind that Fluence reads. */
#pragma once

/* Writes these into the working directory:
 * - model.glb, with a PNG inside it and map.jpg and map.webp beside it, a normal map, a light and an animation
 * - packed.glb, under Draco
 * - plain.json, with a cube; and scene.json, with two of model.glb under sky.hdr
 * - sky.exr and cameras.json */
void write_inputs(void);
