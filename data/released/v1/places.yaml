# Metres and radians, in the world's frame.
format: compsim-places
version: 1
objects:
  card_red: {x: -0.0364, y: -0.1499, yaw: -0.3358}
