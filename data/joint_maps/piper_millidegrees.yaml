# The integers of piper_sdk: thousandths of a degree, and thousandths of a millimetre.
format: compsim-joint-map
version: 1
joints: millidegrees
gripper: micrometres
stroke: 0.07
