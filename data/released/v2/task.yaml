# Metres, radians and seconds, in the world of the lab's twin.
# A step picks an object up, and then: put_on, put_in or put_beside its target, put_at, put_back or hold.
# place is from the target's middle, or in the world for put_at. Gripper commands run from 0 (shut) to 1.
# An object starts anywhere in its whole region but not_in. The motions at the end are as recorded.
format: compsim-task
version: 2
name: put_block_in_tray
instruction: put the block in the tray
steps:
- pick: block
  arm: nearest
  then: put_in
  target: tray
  place: [0.0, 0.0]
  yaw: -0.774
  height: 0.002
  opening: 1.0
  squeeze: 0.0
  release: 1.0
  after: rest
  like: block
roles:
- known: block
  in_domain: {x: [-0.035, -0.025], y: [-0.205, -0.195]}
  whole: {x: [-0.105, 0.022], y: [-0.275, -0.125]}
  yaw: [-0.52, 0.28]
- known: tin
  in_domain: {x: [-0.205, -0.195], y: [-0.205, -0.195]}
  whole: {x: [-0.275, -0.125], y: [-0.275, -0.125]}
  yaw: [0.0, 0.0]
  arms: []
goal:
- {kind: inside, object: block, container: tray}
- {kind: lifted, object: block, height: 0.02}
- {kind: let_go, object: block}
seconds: 13.0
objects:
  block:
    size: [0.04, 0.04, 0.04]
  tin:
    shape: cylinder
    size: [0.04, 0.04, 0.03]
  tray:
    shape: tray
    size: [0.15, 0.12, 0.02]
    fixed: [0.15, -0.2, 0.0]
start: [0.0, 0.6, -0.7, 0.0, 0.9, 0.0, 0.0]
motions:
  block:
  - {arm: 0, start: [-0.031, -0.2], joints: [0.12, 1.69, -0.75, 0.0, 0.72, 0.24], facing: 1.451, across: 1.571,
    lean: [0.0, 0.0], pinch: [0.0018, 0.018], grasp: {transit_seconds: 0.73, way_in: {seconds: 1.11, knots: [[-0.002,
            0.0, 0.04, 0.0, -0.002, 0.0], [-0.001, -0.004, 0.08, -0.003, -0.112, 0.016]]}, grip_seconds: 0.43, way_out: {
        seconds: 0.6, knots: [[-0.001, -0.002, 0.02, 0.0, 0.0, 0.0], [-0.004, -0.004, 0.04, 0.0, 0.0, 0.0]]}, roll: -0.24},
    put: {transit_seconds: 1.07, way_in: {seconds: 0.7, knots: [[-0.005, -0.004, 0.024, 0.0, 0.0, 0.0], [-0.011,
            -0.007, 0.048, 0.0, 0.0, 0.001]]}, grip_seconds: 0.43, way_out: {seconds: 0.98, knots: [[-0.003, 0.002,
            0.04, 0.0, -0.003, 0.003], [-0.009, 0.02, 0.077, 0.002, -0.096, 0.087]]}, roll: -0.219}, rest: [0.0,
      0.6, -0.7, 0.0, 0.9, 0.0, 1.0], rest_seconds: 0.87}
