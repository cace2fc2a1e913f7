# Metres, radians and seconds. Correct any line, or delete it to have it found again.
# gripper: each joint's position when closed, then when open.
# tip: where the closed fingertips meet, from the flange; +z is along the fingers, which open along y.
format: compsim-robot
version: 1
urdf: jaw.urdf
name: jaw
joints: [axis1, axis2, axis3, axis4, axis5]
base: base
flange: axis5_link
gripper:
  jaw: [0.0, 1.2]
tip:
  xyz: [0.0, 0.0, 0.12]
  rpy: [0.0, 0.0, 0.0]
home: [0.0, 0.28, 1.37, 1.48, 0.0]
speeds: [3.0, 3.0, 3.0, 3.0, 3.0]
