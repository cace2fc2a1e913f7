# The PiPER's ROS driver: joints in radians, and the gripper's opening in metres.
format: compsim-joint-map
version: 1
joints: radians
gripper: metres
stroke: 0.07
