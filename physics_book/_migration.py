"""Running the answers in a notebook from an earlier release.

Its imports may name parts of the engine that have since moved, and an answer may use those. So the
imports are translated as the notebook is run. The file itself is never changed.
"""

import ast

_SHAPES, _BOUNDING = "physics.geometry.shapes", "physics.geometry.bounding"
_NARROW, _QUERIES = "physics.geometry.narrowphase", "physics.geometry.queries"

# From each old module to the new one. Functions on the engine's own tables are left out, since no
# answer can call them.
_MOVED_MODULES = {
    "physics.geometry.advancement": f"{_QUERIES}.advancement",
    "physics.geometry.bounds": f"{_BOUNDING}.aabb",
    "physics.geometry.boxes": f"{_NARROW}.boxes",
    "physics.geometry.convex": f"{_SHAPES}.convex",
    "physics.geometry.descent": f"{_BOUNDING}.mesh_hierarchy",
    "physics.geometry.gjk": f"{_NARROW}.gjk",
    "physics.geometry.hull_sat": f"{_NARROW}.hull_sat",
    "physics.geometry.manifold": f"{_NARROW}.manifold",
    "physics.geometry.narrow": f"{_NARROW}.dispatch",
    "physics.geometry.sat": f"{_NARROW}.sat",
    "physics.geometry.shapes": f"{_SHAPES}.basic",
    "physics.geometry.solid": f"{_SHAPES}.primitive",
    "physics.geometry.spheres": f"{_NARROW}.spheres",
    "physics.geometry.splitting": f"{_BOUNDING}.splitting",
    "physics._engine.bodies": "physics._engine.state.body",
    "physics._engine.lookahead": "physics._engine.collision.time_of_impact",
    "physics._engine.pairs": "physics._engine.collision.pairs",
    "physics._engine.resting": "physics._engine.constraints.contact",
}
# For the names that are imported from those modules.
_RENAMED = {
    "BOUNCE_SPEED": "RESTITUTION_THRESHOLD",
    "Corner": "SimplexVertex",
    "FENCE_ROOM": "FAT_AABB_MARGIN",
    "Move": "Motion",
    "NEARLY_LEVEL": "ALIGNED_COSINE",
    "STUCK_SPEED": "STATIC_FRICTION_SPEED",
    "Solid": "Primitive",
    "bounds_of": "aabb_of",
    "candidate": "candidate_axis",
    "merit": "point_score",
    "nearest_on_first_line": "closest_on_first_line",
    "opens_first": "should_descend_a",
    "padded": "add_radii",
    "swing_along": "angular_bound",
    "widest_axis": "max_separation_axis",
}


class ImportMigration(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.ImportFrom]:
        """One statement for each name, so that a name that has gone does not hide the others."""
        if node.level > 0 or node.module not in _MOVED_MODULES:
            return [node]
        aliases = (
            ast.alias(_RENAMED[each.name], each.asname or each.name)
            if each.name in _RENAMED
            else each
            for each in node.names
        )
        imports = (ast.ImportFrom(_MOVED_MODULES[node.module], [each], 0) for each in aliases)
        return [ast.fix_missing_locations(ast.copy_location(each, node)) for each in imports]
