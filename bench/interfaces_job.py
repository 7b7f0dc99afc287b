"""A job of bench/interfaces through Python, with the arguments of interfaces.c."""

import math
import sys

import fluence

model, sky, device, folder = *sys.argv[1:4], sys.argv[9]
width, height, samples, count, depth = map(int, sys.argv[4:9])
angles = [2 * math.pi * i / count for i in range(count)]
cameras = [fluence.Camera(eye=(2 * math.sin(a), 0, 2 * math.cos(a)), look_at=(0, 0, 0), fovy=40) for a in angles]
paths = [f"{folder}/{i:03}.png" for i in range(count)]
with fluence.Renderer(device=device) as renderer, fluence.Scene(model, env=sky, normalize=True) as scene:
    if count > 1:
        renderer.render_views(scene, cameras, out=paths, res=(width, height), spp=samples, depth=depth)
    else:
        renderer.render(scene, cameras[0], out=paths, res=(width, height), spp=samples, depth=depth)
