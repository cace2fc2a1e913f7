# The rig of one public PiPER episode: DGIST-JaeminBaek/lerobot_robot_piper at 6a54a0e,
# record_sample/local/piper_write_light_rs_10s_3eps_v5, camera "top". It came with no calibration, so this is
# what `compsim run` finds in it, less the things that never move. The world is the arm's base frame.
format: compsim-twin
version: 2
camera:
  intrinsics: {width: 424, height: 240, fx: 296.82, fy: 296.82, cx: 211.5, cy: 119.5}
  world_to_camera:  # looking almost straight down, image right along -x
    - [-0.997836, -0.046489, 0.046492, 0.393533]
    - [-0.04755, 0.998627, -0.021978, -0.089355]
    - [-0.045407, -0.024141, -0.998677, 0.955682]
    - [0, 0, 0, 1]
arms:
  - position: [0, 0, 0]
    color: [29, 33, 31]
    gripper_color: [22, 28, 29]
table: {size: [0.91, 0.65], centre: [0.5515, -0.0296], height: -0.0091, yaw: -0.0349, color: [129, 136, 137]}
objects:
  marker: {size: [0.0228, 0.1424, 0.013], color: [129, 137, 138], mass: 0.021, friction: 0.6}
