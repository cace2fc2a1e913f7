# DROID's recorder: joints in radians, and a gripper from 0 (open) to 1 (closed). The stroke is the robot's.
format: compsim-joint-map
version: 1
joints: radians
gripper: {stored: [0, 1], fraction: [1, 0]}
