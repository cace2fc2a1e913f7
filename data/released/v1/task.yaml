# Metres, radians and seconds. World: +x right, +y away from the arms.
format: compsim-task
version: 1
name: place_mouse_pad
instruction: put the mouse on the pad
roles:
- known: mouse_violet
  new: [mouse_yellow]
  in_domain:
    x: [0.06, 0.14]
    y: [-0.28, -0.2]
  whole:
    x: [-0.14, 0.14]
    y: [-0.3, -0.1]
- known: pad_red
  new: [pad_blue, pad_green]
  in_domain:
    x: [-0.09, -0.01]
    y: [-0.19, -0.11]
  whole:
    x: [-0.14, 0.14]
    y: [-0.27, -0.07]
  arms: []
goal:
- {kind: 'on', object: mouse, support: pad, within: null}
- {kind: stays, object: pad, within: 0.02}
seconds: 11.0
program: |
  arm = nearest_arm("mouse")
  pad = where("pad")
  grasp(arm, "mouse")
  lift(arm)
  place(arm, pad.x, pad.y, pad.yaw)
