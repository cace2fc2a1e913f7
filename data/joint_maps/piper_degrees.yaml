# Joints in degrees, and the gripper's opening in millimetres.
format: compsim-joint-map
version: 1
joints: degrees
gripper: millimetres
stroke: 0.07
