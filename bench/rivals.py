"""Measuring a rival in a process of its own, so that its crash, its memory and its chatter end with the scene."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from measure import Job, Plan, Renderer, RenderError, Result, measure

PACKAGES = {"mitsuba": "mitsuba", "cycles": "bpy"}  # On PyPI.


def load(rival: str, job: Job, device: str) -> Renderer:
    if rival == "mitsuba":
        from mitsuba_renderer import Mitsuba

        return Mitsuba(job, device)
    from cycles_renderer import Cycles

    return Cycles(job, device)


def measure_here(rival: str, job: Job, device: str, plan: Plan) -> Result:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return measure(load(rival, job, device), plan, plan.reference_path(rival, job))


def measure_rival(rival: str, job: Job, device: str, plan: Plan) -> Result:
    """`device` is Fluence's: cpu or cuda:N."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        try:
            return process.submit(measure_here, rival, job, device, plan).result()
        except Exception as problem:
            raise RenderError(str(problem)) from problem
