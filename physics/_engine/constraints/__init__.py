"""What the solver works on: solver bodies, and the constraints between them."""
