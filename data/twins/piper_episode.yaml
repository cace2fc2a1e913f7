# The rig of one public PiPER episode: DGIST-JaeminBaek/lerobot_robot_piper at 6a54a0e,
# record_sample/local/piper_write_light_rs_10s_3eps_v5, camera "top". It came with no calibration, so the camera
# is a rough fit to the arm's outline. The world is the arm's base frame, with the desk at height 0.
format: compsim-twin
version: 1
camera:
  intrinsics: {width: 424, height: 240, fx: 308, fy: 308, cx: 211.5, cy: 119.5}
  world_to_camera:  # at (0.415, 0.103, 0.987), looking straight down, image right along -x
    - [-1, 0, 0, 0.415]
    - [0, 1, 0, -0.103]
    - [0, 0, -1, 0.987]
    - [0, 0, 0, 1]
arms:
  - position: [0, 0, 0]
    color: [35, 41, 36]
    gripper_color: [24, 26, 27]
table: {size: [2, 1.4], centre: [0.4, 0.1], height: 0, color: [128, 134, 135]}
wall: {y: 1, color: [128, 134, 135]}
