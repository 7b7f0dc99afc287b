"""A job of bench/interfaces through Python, with the arguments of interfaces.c."""

import math
import sys

import fluence


def main() -> None:
    model, sky, device, folder = *sys.argv[1:4], sys.argv[9]
    width, height, samples, count, depth = map(int, sys.argv[4:9])
    with fluence.Renderer(device=device) as renderer, fluence.Scene(model, env=sky, normalize=True) as scene:
        angles = [2 * math.pi * i / count for i in range(count)]
        eyes = [(2 * math.sin(angle), 0, 2 * math.cos(angle)) for angle in angles]
        cameras = [fluence.Camera(eye=eye, look_at=(0, 0, 0), fovy=40) for eye in eyes]
        paths = [f"{folder}/{i:03}.png" for i in range(count)]
        if count > 1:
            renderer.render_views(scene, cameras, out=paths, res=(width, height), spp=samples, depth=depth)
        else:
            renderer.render(scene, cameras[0], out=paths, res=(width, height), spp=samples, depth=depth)


main()
