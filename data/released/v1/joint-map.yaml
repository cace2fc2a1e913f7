# A PiPER recorded through the lerobot_robot_piper plug-in, which stores each joint's travel as -100 to 100
# and the gripper's as 0 to 100. Each line pairs two stored values with what they mean.
format: compsim-joint-map
version: 1
joints:
  - {stored: [-100, 100], degrees: [-150, 150]}
  - {stored: [-100, 100], degrees: [0, 180]}
  - {stored: [-100, 100], degrees: [-170, 0]}
  - {stored: [-100, 100], degrees: [-100, 100]}
  - {stored: [-100, 100], degrees: [-65, 65]}
  - {stored: [-100, 100], degrees: [-100, 130]}
gripper: {stored: [0, 100], metres: [0, 0.068]}
stroke: 0.07
