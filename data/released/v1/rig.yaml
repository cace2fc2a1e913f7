# Metres, radians and seconds. `compsim doctor` checks the equipment without moving it.
format: compsim-rig
version: 1
ports: [can0, can1]     # one CAN adapter for each arm: left, then right
twin: null              # the calibrated twin.yaml, from this file's folder; no policy runs without it
stroke: 0.07            # the grippers' full opening
grip_effort: 1.0        # N·m
control_rate: 100       # setpoints a second
think_time: 0.1         # how early a policy starts on its next chunk; 0: the arms pause while it thinks
camera:
  kind: uvc             # or orbbec
  device: 0             # a number, a path such as /dev/video2, or an Orbbec's serial number
  size: [640, 480]
  fps: 30
limits:                 # an action that breaks one is not sent, and the arms hold
  joints: null          # six [lowest, highest]; null: the PiPER's own
  speed: 1.0            # share of each joint's rated speed, which is 3.1 to 3.9 a second
  step: 0.9             # between a joint's command and its reading
  desk_depth: 0.01      # how far below the twin's desk top a command may aim; negative keeps above it
  workspace: null       # {x: [..], y: [..], z: [..]} for the grippers; null: over the desk and the bases
  arm_gap: 0.002        # the least distance between the arms
  stale_joints: 0.1     # the greatest age of a joint reading
  stale_frames: 0.5     # and of a picture
  approach_speed: 0.5   # of the slow move to the start pose, at the fastest joint
