# Metres, radians, kilograms and seconds. The world's +z is up. Colours: RGB, 0 to 255.
format: compsim-twin
version: 2
camera:
  intrinsics:
    width: 640
    height: 480
    fx: 490.8590720584175
    fy: 490.8590720584175
    cx: 312.6309269162958
    cy: 211.26749982229012
    distortion: [-0.1386777891577177, 0.03439810717600817, 0.0008255111545554434, 0.00021327155153435975, 0.0]
  world_to_camera:
  - [0.999951264, 0.009051812, 0.003941361, -0.000170782]
  - [0.009722521, -0.833506339, -0.552424342, 0.340112413]
  - [-0.001715292, 0.552435739, -0.833553724, 1.359915371]
  - [0.0, 0.0, 0.0, 1.0]
arms:
- position: [-0.305142, -0.453007, 0.753606]
  yaw: 1.554058
  tilt: [-0.002242, -0.002523]
  stroke: 0.07
  joint_offsets: [0.0, 0.003236, -0.000736, -0.000237, 0.001311, 0.0]
  color: [205, 205, 208]
  gripper_color: [175, 175, 180]
- position: [0.292152, -0.453848, 0.751396]
  yaw: 1.564967
  tilt: [-8.1e-05, -0.001481]
  stroke: 0.07
  joint_offsets: [0.0, 0.001652, -0.002048, -8.4e-05, 0.001107, 0.0]
  color: [205, 205, 208]
  gripper_color: [175, 175, 180]
table:
  size: [1.2, 0.7]
  centre: [0.0, 0.0]
  height: 0.74
  yaw: 0.0
  color: [129, 103, 71]
objects:
  tray:
    shape: tray
    size: [0.15, 0.12, 0.02]
    color: [128, 128, 128]
    mass: 0.05
    friction: 0.6
    thickness: 0.004
    fixed: [0.15, -0.2, 0.0]
latency: 0.046
