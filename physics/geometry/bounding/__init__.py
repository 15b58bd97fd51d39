"""Bounding volumes, and the trees that are built from them: the BVH and the BSP tree."""
