"""Live views: a world that the kernel steps whenever the browser asks for a frame."""
