# Metres, radians and seconds. `compsim doctor` checks the equipment without moving it.
format: compsim-rig
version: 2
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
limits:
  speed: 0.3            # share of each joint's rated 3.1 to 3.9 a second; a faster action is given more time
  approach_speed: 0.5   # of the slow moves to the start pose and back to the masters, at the fastest joint
  collision_level: 1    # 1 to 8, for each joint whose own collision protection is off; 0 leaves it off
  # An action that breaks one of the next is not sent, and the arms hold.
  joints: null          # six [lowest, highest]; null: those that plans keep to. Joint 6 can reach 2.96
  jump: 1.0             # share of the rated speed that an action may ask for
  step: 0.9             # between a joint's command and its reading
  desk_depth: 0.01      # a command this far under the twin's desk is lifted onto it; negative keeps above it
  workspace: null       # {x: [..], y: [..], z: [..]} for the grippers; null: over the desk and the bases
  arm_gap: 0.002        # the least distance between the arms
  # They hold, too, if one of the next is passed.
  following_error: 0.15 # how far a joint may be from every setpoint that it has been given
  following_time: 0.4   # in this time
  stale_joints: 0.1     # the greatest age of a joint reading
  stale_frames: 0.5     # and of a picture
