# The options of the last `compsim run`.
format: compsim-run
version: 1
recordings: recordings
fps: 30.0
camera: cam_high
points:
  pen: [240.0, 88.0]
