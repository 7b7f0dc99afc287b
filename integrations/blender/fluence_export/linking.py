"""Cycles' light linking as Fluence's lightGroup and lightMask."""

from dataclasses import dataclass

import bpy

from .common import Losses

LAST_GROUP = 31
ALL_GROUPS = 0xFFFFFFFF
GEOMETRY_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME", "GREASEPENCIL"}


@dataclass(frozen=True)
class Rule:
    """A light reaches what it includes, or everything if it includes nothing; and never what it excludes."""

    included: frozenset[bpy.types.Object]
    excluded: frozenset[bpy.types.Object]

    def reaches(self, receiver: bpy.types.Object) -> bool:
        return receiver not in self.excluded and (receiver in self.included or not self.included)


def read_rule(receivers: bpy.types.Collection) -> Rule:
    """A child collection's state goes for all that it holds, at any depth."""
    members: dict[str, set[bpy.types.Object]] = {"INCLUDE": set(), "EXCLUDE": set()}
    for member, entry in zip(receivers.objects, receivers.collection_objects, strict=True):
        members[entry.light_linking.link_state].add(member)
    for child, entry in zip(receivers.children, receivers.collection_children, strict=True):
        members[entry.light_linking.link_state].update(child.all_objects)
    included = (member for member in members["INCLUDE"] if member.type in GEOMETRY_TYPES or member.is_instancer)
    return Rule(frozenset(included), frozenset(members["EXCLUDE"]))


class Linking:
    """Lights with the same rule share a group. Group 0 lights everything."""

    def __init__(self, emitters: list[bpy.types.Object], losses: Losses) -> None:
        self._rule_groups: dict[Rule, int] = {}
        self._collection_groups: dict[bpy.types.Collection | None, int] = {None: 0}
        for emitter in emitters:
            receivers = emitter.light_linking.receiver_collection
            if receivers not in self._collection_groups:
                self._add(receivers)
            if receivers not in self._collection_groups:
                losses.add(emitter, f"only {LAST_GROUP} different light links fit, so it lights everything")
            if emitter.light_linking.blocker_collection:
                losses.add(emitter, "shadow linking is left out")
        self._named = {member for rule in self._rule_groups for member in rule.included | rule.excluded}

    def _add(self, receivers: bpy.types.Collection) -> None:
        rule = read_rule(receivers)
        group = self._rule_groups.get(rule, len(self._rule_groups) + 1)
        if group <= LAST_GROUP:
            self._rule_groups[rule] = self._collection_groups[receivers] = group

    def group(self, emitter: bpy.types.Object) -> int:
        return self._collection_groups.get(emitter.light_linking.receiver_collection, 0)

    def mask(self, receiver: bpy.types.Object, instancer: bpy.types.Object | None) -> int:
        """An instancer that any link names stands for all of its instances."""
        subject = instancer if instancer in self._named else receiver
        return ALL_GROUPS - sum(1 << group for rule, group in self._rule_groups.items() if not rule.reaches(subject))
