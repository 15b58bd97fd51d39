"""Says why bodies are outside the picture."""

from collections import Counter
from collections.abc import Sequence

from physics import Body, World

_REST_SPEED = 0.05  # m/s
_ROLLING_SLIP = 0.1  # of a body's speed; its point of contact moves less than this if it rolls


def explanation(world: World, bodies: Sequence[Body]) -> str:
    if not bodies:
        return ""
    reasons = Counter(_reason(world, body) for body in bodies)
    count = "1 body is" if len(bodies) == 1 else f"{len(bodies)} bodies are"
    parts = [f"{number} {reason}" for reason, number in reasons.most_common()]
    return f"{count} outside the picture: {'; '.join(parts)}."


def _reason(world: World, body: Body) -> str:
    speed, material = body.velocity.length(), body.material
    if speed < _REST_SPEED:
        return "at rest there"
    if not any(world.gravity):
        return "drifting, since there is no gravity"
    below = world.raycast(origin=body.centre_of_mass, direction=world.gravity, ignore=[body])
    if below is None:
        return "falling, with nothing below"
    if material.dynamic_friction * below.body.material.dynamic_friction == 0:
        return "moving on, since there is no friction"
    contacts = world.contacts
    points = contacts.points[(contacts.bodies == body.__index__()).any(axis=1)]
    if not len(points):
        return "in the air"
    if body.velocity_at(points[0]).length() > _ROLLING_SLIP * speed:
        return "sliding"
    if material.rolling_resistance + below.body.material.rolling_resistance == 0:
        return "rolling on, since there is no rolling resistance"
    return "rolling to a stop"
