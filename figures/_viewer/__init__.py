"""The 3D viewer.

`scene` turns recordings into meshes and arrays, and knows nothing of who draws them. There are two
renderers: one for the browser (`packing`, `js/`, `widget`) and one for a picture (`raster`,
`render`, `still`). Both take their light and colours from `look`, and joints from `joints`.
"""
